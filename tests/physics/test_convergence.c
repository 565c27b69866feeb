// A coarse bake is a draft of a fine one.
#include "support/check.h"
#include "support/shots.h"

enum { COARSE = 10000, FINE = 30000 };

static int count_shards(const char *body, double speed, int tets, int seed) {
    baked_shot shot =
        bake_shot("[scene]\nfps = 1000\nframes = 2\nseed = %d\n[body one]\n%srotation = 0 0 25\n"
                  "drop = 0.0001\nvelocity = 0 %g 0\ntets = %d\n" NO_DEBRIS,
                  seed, body, -speed, tets);
    const cz_piece_array *pieces = shot_pieces(&shot, 0, 0);
    double volume = 0;
    for (int i = 0; i < pieces->count; i++)
        volume += pieces->data[i].fragment->volume;
    int count = 0;
    for (int i = 0; i < pieces->count; i++)
        count += pieces->data[i].fragment->volume > volume / 1000;
    baked_shot_free(&shot);
    return count;
}

// One seed strays by up to a fifth.
static double mean_count(const char *body, int tets, int seeds) {
    double sum = 0;
    for (int seed = 1; seed <= seeds; seed++)
        sum += count_shards(body, 4.85, tets, seed);
    return sum / seeds;
}

static void assert_converges(const char *body, int coarse_seeds, int fine_seeds) {
    const double coarse = mean_count(body, COARSE, coarse_seeds);
    assert_between(coarse, 15, 100);
    assert_near(mean_count(body, FINE, fine_seeds) / coarse, 1, 0.3);
}

TEST(a_vessel_gives_as_many_shards_on_a_finer_mesh) {
    assert_converges("model = " ASSETS "/vase.obj\n", 8, 4);
}

TEST(a_solid_gives_as_many_shards_on_a_finer_mesh) {
    assert_converges("model = " ASSETS "/statue.obj\nsize = 0.3\n", 3, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vessel_gives_as_many_shards_on_a_finer_mesh),
        cmocka_unit_test(a_solid_gives_as_many_shards_on_a_finer_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
