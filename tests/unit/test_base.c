#include "support/check.h"

#include "base/container.h"
#include "base/file.h"
#include "base/groups.h"
#include "base/guard.h"
#include "base/map.h"
#include "base/order.h"
#include "base/parallel.h"
#include "base/sets.h"

static void assert_text(char *owned, const char *expected) {
    assert_string_equal(owned, expected);
    free(owned);
}

TEST(paths_split_and_join) {
    assert_text(cz_path_stem("a.b/vase.v2.OBJ.GZ"), "vase.v2");
    assert_text(cz_path_stem("a.b/.hidden"), ".hidden");
    assert_text(cz_path_folder("vase.obj"), ".");
    assert_text(cz_path_folder("/vase.obj"), "/");
    assert_text(cz_path_join("a/", "b"), "a/b");
    assert_text(cz_path_join("a", "/b"), "/b");
}

TEST(long_text_is_formatted_whole) {
    char *text = cz_format("%2000d|%g", 7, 0.25);
    cz_bytes bytes = {0};
    cz_print(&bytes, "%s", text);
    assert_int_equal(bytes.size, 2005);
    assert_string_equal((char *)bytes.data + 1999, "7|0.25");
    cz_bytes_free(&bytes);
    free(text);
}

static void keep_notice(void *user, const char *message) {
    *(char **)user = cz_copy_text(message);
}

TEST(a_long_notice_keeps_its_end) {
    char *notice = NULL;
    cz_notify(&(cz_task){.on_notice = keep_notice, .user = &notice}, "%9000d; starting again", 7);
    assert_true(cz_path_ends_with(notice, "7; starting again"));
    free(notice);
}

TEST(a_failed_write_leaves_nothing) {
    cz_task task = {0};
    assert_succeeds(cz_make_folders(scratch_path("out/taken"), &task), &task);
    assert_fails(cz_write_file(scratch_path("out/taken"), &(cz_bytes){0}, &task), &task, CZ_IO,
                 "taken");
    cz_text_array names = {0};
    assert_succeeds(cz_list_folder(scratch_path("out"), &names, &task), &task);
    assert_int_equal(names.count, 1);
    cz_text_array_free(&names);
    cz_bytes contents = {0};
    assert_fails(cz_read_file(scratch_path("out"), &contents, &task), &task, CZ_BAD_INPUT,
                 "folder");
}

TEST(a_container_notices_every_cut_and_changed_byte) {
    cz_task task = {0};
    const char *path = scratch_path("container");
    cz_bytes file = {0}, chunk = {0};
    cz_container_begin(&file, "TEST", 1);
    cz_put_text(&chunk, "hello");
    cz_container_add(&file, "WORD", &chunk);
    assert_succeeds(cz_container_write(&file, path, &task), &task);

    cz_container good, bad;
    assert_succeeds(cz_container_read(path, "TEST", 1, &good, &task), &task);
    cz_reader word = cz_container_chunk(&good, "WORD");
    assert_text(cz_get_text(&word), "hello");
    assert_true(cz_container_chunk(&good, "NONE").failed);
    assert_fails(cz_container_read(path, "TEST", 0, &bad, &task), &task, CZ_BAD_INPUT, "newer");

    for (size_t i = 0; i < 2 * good.file.size; i++) {
        cz_put(&file, good.file.data, i % 2 ? i / 2 : good.file.size);
        if (i % 2 == 0)
            file.data[i / 2] ^= 0x10;
        assert_succeeds(cz_write_file(path, &file, &task), &task);
        assert_fails(cz_container_read(path, "TEST", 1, &bad, &task), &task, CZ_BAD_INPUT, path);
        cz_bytes_free(&file);
    }
    cz_container_free(&good);
}

TEST(a_map_keeps_values_as_it_grows) {
    cz_map map = {0};
    for (int i = 0; i < 5000; i++)
        *cz_map_at(&map, cz_edge_key(i, 3 * i)) = i;
    for (int i = 0; i < 5000; i++)
        assert_int_equal(cz_map_get(&map, cz_edge_key(3 * i, i)), i);
    assert_int_equal(cz_map_get(&map, cz_edge_key(1, 2)), -1);
    cz_map_free(&map);
}

TEST(sets_and_groups_are_in_index_order) {
    cz_sets sets = cz_sets_create(5);
    assert_true(cz_sets_join(&sets, 4, 1) && cz_sets_join(&sets, 3, 0));
    assert_false(cz_sets_join(&sets, 1, 4));
    int labels[5];
    assert_int_equal(cz_sets_label(&sets, labels), 3);
    cz_groups groups = cz_groups_create(labels, 5, 1, 3);
    assert_memory_equal(groups.items, ((int[]){0, 3, 1, 4, 2}), 5 * sizeof(int));
    assert_memory_equal(groups.start, ((int[]){0, 2, 4, 5}), 4 * sizeof(int));
    cz_groups_free(&groups);
    cz_sets_free(&sets);
}

static void count_visits(void *visits, int begin, int end) {
    for (int i = begin; i < end; i++)
        ((int *)visits)[i]++;
}

TEST(parallel_loops_visit_each_item_once) {
    int visits[1001] = {0};
    for (int threads = 1; threads <= 4; threads++) {
        cz_set_thread_count(threads);
        for (int i = 0; i < 500; i++)
            cz_parallel_for(CZ_COUNT_OF(visits), 7 + i, count_visits, visits);
    }
    for (int i = 0; i < CZ_COUNT_OF(visits); i++)
        assert_int_equal(visits[i], 2000);
}

enum { FAN = 5, NESTED_VISITS = FAN * FAN * FAN * FAN * FAN };

typedef struct nest {
    int *visits, count;
} nest;

// NOLINTNEXTLINE(misc-no-recursion): each level has a fifth of the items
static void visit_nest(void *context, int begin, int end) {
    const nest *outer = context;
    nest inner = {outer->visits + begin, end - begin};
    if (inner.count == 1)
        ++*inner.visits;
    else
        cz_parallel_for(inner.count, inner.count / FAN, visit_nest, &inner);
}

static void visit_all(void *visits) {
    visit_nest(&(nest){visits, NESTED_VISITS}, 0, NESTED_VISITS);
}

TEST(loops_in_loops_and_beside_errands_visit_each_item_once) {
    static int visits[3][NESTED_VISITS];
    for (int threads = 1; threads <= 4; threads++) {
        cz_errand errands[2] = {0};
        cz_set_thread_count(threads);
        for (int i = 0; i < 50; i++) {
            cz_errand_start(&errands[0], visit_all, visits[0]);
            cz_errand_start(&errands[1], visit_all, visits[1]);
            visit_all(visits[2]);
        }
        cz_finish_errands();
        assert_true(cz_errand_is_finished(&errands[0]) && cz_errand_is_finished(&errands[1]));
    }
    for (int i = 0; i < 3 * NESTED_VISITS; i++)
        assert_int_equal(visits[i % 3][i / 3], 200);
}

static cz_items list_multiples_of_97(void *context, int begin, int end) {
    (void)context;
    cz_int_array found = {0};
    for (int i = begin; i < end; i++)
        if (i % 97 == 0)
            cz_push(&found, i);
    return (cz_items){found.data, found.count};
}

TEST(parallel_lists_and_copies_keep_their_order) {
    cz_int_array list = {0};
    for (int threads = 1; threads <= 3; threads++) {
        cz_set_thread_count(threads);
        cz_parallel_fill(&list, 0, 40, list_multiples_of_97, NULL);
        assert_int_equal(list.count, 0);
        cz_parallel_fill(&list, 97 * 20000 + 1, 40, list_multiples_of_97, NULL);
        assert_int_equal(list.count, 20001);
        int *copy = cz_new(int, list.count + 1);
        cz_parallel_copy(copy, list.data, (size_t)list.count * sizeof *copy);
        for (int i = 0; i <= list.count; i++)
            assert_int_equal(copy[i], i < list.count ? 97 * i : 0);
        free(copy);
    }
    cz_array_free(&list);
}

TEST(keys_of_any_sign_and_size_are_ordered_and_ties_stay) {
    const double keys[] = {1e300, 0.0, -INFINITY, 1 + 2e-16, -0.0, -1e-310, 1, INFINITY, -2, 1, -3};
    const int expected[] = {2, 10, 8, 5, 1, 4, 6, 9, 3, 0, 7};
    int *order = cz_rising_order(keys, CZ_COUNT_OF(keys));
    assert_memory_equal(order, expected, sizeof expected);
    free(order);
}

static void allocate_too_much(void *context, int begin, int end) {
    (void)context;
    free(cz_allocate(begin == 40 ? SIZE_MAX / 2 : 1, (size_t)end));
}

static void run_greedy_loop(void *context) {
    cz_parallel_for(50, 1, allocate_too_much, context);
}

static void run_greedy_errand(void *errand) {
    cz_errand_start(errand, run_greedy_loop, NULL);
    cz_errand_finish(errand);
}

TEST(running_out_of_memory_returns_to_the_guard) {
    for (int threads = 1; threads <= 2; threads++) {
        cz_set_thread_count(threads);
        assert_false(cz_guard(run_greedy_loop, NULL));
        assert_false(cz_guard(run_greedy_errand, &(cz_errand){0}));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_split_and_join),
        cmocka_unit_test(long_text_is_formatted_whole),
        cmocka_unit_test(a_long_notice_keeps_its_end),
        cmocka_unit_test(a_failed_write_leaves_nothing),
        cmocka_unit_test(a_container_notices_every_cut_and_changed_byte),
        cmocka_unit_test(a_map_keeps_values_as_it_grows),
        cmocka_unit_test(sets_and_groups_are_in_index_order),
        cmocka_unit_test(parallel_loops_visit_each_item_once),
        cmocka_unit_test(loops_in_loops_and_beside_errands_visit_each_item_once),
        cmocka_unit_test(parallel_lists_and_copies_keep_their_order),
        cmocka_unit_test(keys_of_any_sign_and_size_are_ordered_and_ties_stay),
        cmocka_unit_test(running_out_of_memory_returns_to_the_guard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
