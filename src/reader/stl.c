// STL, text or binary. The facets' normals say nothing of how it should be shaded.
#include "base/limits.h"
#include "reader/formats.h"

enum {
    COMMENT_BYTES = 80,
    HEADER_BYTES = 84, // the comment and the count
    FACET_BYTES = 50,
    WORDS_TO_RECOGNISE = 200,
    RECENT_POINTS = 1 << 16
};

// Each point comes about six times, mostly in facets that are near in the file. `recent` holds
// points by their hash, counted from 1, so that few are stored twice before they are welded.
static void add_corner(cz_builder *builder, int *recent, cz_vec3 position) {
    int *number = &recent[cz_hash_point(position) % RECENT_POINTS];
    if (!*number || !cz_vec3_equal(builder->model.skin.points.data[*number - 1], position)) {
        cz_add_point(builder, position);
        *number = cz_mesh_point_count(builder);
    }
    cz_push(&builder->polygon, *number - 1);
}

static size_t promised_size(cz_span file) {
    uint32_t count = 0;
    if (cz_span_size(file) >= HEADER_BYTES)
        memcpy(&count, file.at + COMMENT_BYTES, sizeof count);
    return HEADER_BYTES + (size_t)count * FACET_BYTES;
}

bool cz_is_whole_binary_stl(cz_span file) {
    return cz_span_size(file) == promised_size(file);
}

bool cz_read_binary_stl(cz_span file, cz_builder *builder, cz_task *task) {
    size_t size = promised_size(file);
    if (cz_span_size(file) < size)
        return cz_fail(
            task, CZ_BAD_INPUT,
            "the file is truncated or is no STL: as binary STL it should have %zu bytes, "
            "and it has %zu; copy or export it again",
            size, cz_span_size(file));
    // A program that writes as it goes may leave the count at zero.
    if (size == HEADER_BYTES && (cz_span_size(file) - HEADER_BYTES) % FACET_BYTES == 0)
        size = cz_span_size(file);
    bool ok = cz_check_triangle_count((int64_t)((size - HEADER_BYTES) / FACET_BYTES), task);
    cz_add_appearance(builder, 0, cz_span_of_text(""));
    int *recent = cz_new(int, RECENT_POINTS);
    for (size_t start = HEADER_BYTES; ok && start < size; start += FACET_BYTES) {
        float vectors[4][3]; // the normal comes first
        memcpy(vectors, file.at + start, sizeof vectors);
        for (int k = 1; k < 4; k++)
            add_corner(builder, recent, cz_v3(vectors[k][0], vectors[k][1], vectors[k][2]));
        ok = cz_end_polygon(builder, task);
    }
    free(recent);
    return ok;
}

// Many binary files start with "solid" too, so it takes the words of a facet.
bool cz_looks_like_text_stl(cz_span text) {
    cz_span previous = cz_next_word(&text);
    const bool starts_solid = cz_span_is(previous, "solid");
    for (int i = 0; i < WORDS_TO_RECOGNISE; i++) {
        const cz_span word = cz_next_word(&text);
        if ((cz_span_is(previous, "loop") && cz_span_is(word, "vertex")) ||
            (starts_solid && cz_span_is(word, "endsolid")))
            return true;
        previous = word;
    }
    return false;
}

static bool read_facets(cz_span text, cz_builder *builder, int *recent, cz_task *task) {
    bool in_loop = false, in_solid = false; // outside a loop, "vertex" may be the solid's name
    for (cz_span word; word = cz_next_word(&text), !cz_span_is_empty(word);) {
        builder->place = word.at;
        if (in_loop && cz_span_is(word, "vertex")) {
            cz_vec3 position;
            if (!cz_read_vector(&text, &position, task))
                return false;
            add_corner(builder, recent, position);
        } else if (cz_span_is(word, "outer")) {
            in_loop = in_solid = cz_span_is(cz_next_word(&text), "loop");
        } else if (cz_span_is(word, "endloop")) {
            in_loop = false;
            if (builder->polygon.count < 3)
                return cz_fail(task, CZ_BAD_INPUT,
                               "this facet has fewer than three vertices; export the model again");
            if (!cz_end_polygon(builder, task))
                return false;
        } else if (cz_span_is(word, "endsolid")) {
            in_solid = false;
        }
    }
    if (in_loop)
        return cz_fail(task, CZ_BAD_INPUT,
                       "the file is truncated inside a facet; copy or export it again");
    if (in_solid)
        cz_warn(task, "%s: there is no endsolid, so the file may be truncated; check the model",
                builder->path);
    return true;
}

bool cz_read_text_stl(cz_span text, cz_builder *builder, cz_task *task) {
    cz_add_appearance(builder, 0, cz_span_of_text(""));
    int *recent = cz_new(int, RECENT_POINTS);
    const bool ok = read_facets(text, builder, recent, task);
    free(recent);
    return ok;
}
