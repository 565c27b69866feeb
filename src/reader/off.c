// Geomview's OFF, as text or binary.
#include "reader/formats.h"
#include "reader/vertices.h"

typedef struct header {
    bool has_uvs, has_colors, has_normals;
    int64_t vertex_count, face_count;
} header;

// The keyword is [ST][C][N]OFF. Some files run the counts into it, as in "OFF8 6 0".
static bool read_keyword(cz_span *text, header *head) {
    cz_span rest = *text;
    const cz_span line = cz_next_content_line(&rest);
    static const char *const PARTS[] = {"ST", "C", "N", "OFF"};
    bool present[CZ_COUNT_OF(PARTS)];
    const char *at = line.at;
    for (int i = 0; i < CZ_COUNT_OF(PARTS); i++) {
        const size_t size = cz_span_size(cz_span_of_text(PARTS[i]));
        present[i] =
            (size_t)(line.end - at) >= size && cz_span_is((cz_span){at, at + size}, PARTS[i]);
        at += present[i] ? size : 0;
    }
    if (!present[3])
        return false;
    *head = (header){.has_uvs = present[0], .has_colors = present[1], .has_normals = present[2]};
    text->at = at;
    return true;
}

static bool read_counts(cz_span *text, header *head) {
    cz_span line = cz_next_content_line(text);
    return cz_span_to_integer(cz_next_word(&line), &head->vertex_count) &&
           cz_span_to_integer(cz_next_word(&line), &head->face_count) && head->vertex_count >= 0 &&
           head->face_count >= 0;
}

// Leaves `text` at the counts.
static bool read_binary_mark(cz_span *text) {
    const char *end = memchr(text->at, '\n', cz_span_size(*text)); // data may start with any byte
    if (!end || !cz_span_is(cz_without_comment((cz_span){text->at, end}), "BINARY"))
        return false;
    text->at = end + 1;
    return true;
}

bool cz_looks_like_off(cz_span text) {
    header head;
    return read_keyword(&text, &head) && (read_binary_mark(&text) || read_counts(&text, &head));
}

// Red, green, blue and perhaps alpha: whole numbers up to 255, or fractions. One number alone is an
// index into a colour map that the file does not hold.
static bool read_color(cz_span words, cz_rgba *color) {
    double numbers[CZ_CHANNELS], brightest = 0;
    int count = 0;
    while (count < CZ_CHANNELS && cz_span_to_number(cz_next_word(&words), &numbers[count]))
        brightest = cz_max(brightest, numbers[count++]);
    if (count < 3)
        return false;
    const double scale = brightest > 1 ? 1.0 / UINT8_MAX : 1;
    *color = cz_rgba_from_srgb(cz_scale(cz_v3(numbers[0], numbers[1], numbers[2]), scale),
                               count > CZ_ALPHA ? scale * numbers[CZ_ALPHA] : 1);
    return true;
}

// x y z, then a normal, a colour of any length, and a UV.
static bool read_vertex(cz_span line, const header *head, cz_builder *builder,
                        cz_vertex_looks *looks, cz_task *task) {
    cz_vec3 vector;
    if (!cz_read_vector(&line, &vector, task))
        return false;
    cz_add_point(builder, vector);
    if (head->has_normals) {
        if (!cz_read_vector(&line, &vector, task))
            return false;
        cz_push(&looks->normals, vector);
    }
    if (head->has_uvs) {
        cz_span rest = line, last[2] = {{line.end, line.end}, {line.end, line.end}};
        for (cz_span word; word = cz_next_word(&rest), !cz_span_is_empty(word); last[1] = word)
            last[0] = last[1];
        cz_vec3 uv = {0, 0, 0};
        cz_span_to_number(last[0], &uv.x);
        cz_span_to_number(last[1], &uv.y);
        cz_push(&looks->uvs, uv);
        line.end = last[0].at;
    }
    if (head->has_colors) {
        cz_rgba color = CZ_WHITE;
        read_color(line, &color);
        cz_push(&looks->colors, color);
    }
    return true;
}

static void color_face(cz_builder *builder, cz_rgba color) {
    for (int i = 0; i < builder->sources.count; i++)
        cz_set_color(builder, i, 0, color);
}

// The indices may run on into the lines of `rest`.
static bool read_face(cz_span line, cz_span *rest, cz_builder *builder,
                      const cz_vertex_looks *looks, cz_task *task) {
    int64_t count, index;
    bool ok = cz_span_to_integer(cz_next_word(&line), &count);
    for (int64_t k = 0; ok && k < count; k++) {
        if (cz_span_is_empty(line))
            line = cz_next_content_line(rest);
        ok = cz_span_to_integer(cz_next_word(&line), &index);
        cz_push(&builder->polygon, index);
    }
    if (!ok)
        return cz_fail(task, CZ_BAD_INPUT,
                       "this is not a count followed by as many vertex indices; "
                       "export the model again");
    ok = cz_end_dressed_polygon(builder, looks, task);
    cz_rgba color;
    if (read_color(line, &color))
        color_face(builder, color);
    return ok;
}

static bool read_rows(cz_span text, const header *head, cz_builder *builder, cz_vertex_looks *looks,
                      cz_task *task) {
    for (int64_t i = 0; i < head->vertex_count + head->face_count; i++) {
        const cz_span line = cz_next_content_line(&text);
        builder->place = line.at;
        if (cz_span_is_empty(line))
            return cz_fail(task, CZ_BAD_INPUT,
                           "the file is truncated: it promises %lld vertices and %lld faces; "
                           "copy or export it again",
                           (long long)head->vertex_count, (long long)head->face_count);
        if (!(i < head->vertex_count ? read_vertex(line, head, builder, looks, task)
                                     : read_face(line, &text, builder, looks, task)))
            return false;
    }
    return true;
}

// Geomview's is big-endian, and each face ends with a count of colour values. PMP and OpenMesh
// write little-endian files without that count.
typedef struct binary_file {
    cz_span rest;
    bool big_endian, face_colors;
    bool cut;
} binary_file;

enum { VALUE_BYTES = 4 };

static double next_value(binary_file *file, char kind) {
    double value = 0;
    file->cut |=
        !cz_next_binary(&file->rest, (cz_binary_type){kind, VALUE_BYTES}, file->big_endian, &value);
    return value;
}

static int64_t next_count(binary_file *file) {
    return (int64_t)next_value(file, 'u');
}

static cz_vec3 next_vector(binary_file *file) {
    const double x = next_value(file, 'f'), y = next_value(file, 'f');
    return cz_v3(x, y, next_value(file, 'f'));
}

static cz_rgba next_color(binary_file *file, bool has_alpha) {
    const cz_vec3 color = next_vector(file);
    return cz_rgba_from_srgb(color, has_alpha ? next_value(file, 'f') : 1);
}

static void skip_values(binary_file *file, int64_t count) {
    file->cut |= (size_t)count * VALUE_BYTES > cz_span_size(file->rest);
    file->rest.at += file->cut ? 0 : count * VALUE_BYTES;
}

static void read_binary_counts(binary_file *file, header *head) {
    head->vertex_count = next_count(file);
    head->face_count = next_count(file);
    skip_values(file, 1); // the edges
}

static bool fills_exactly(binary_file file, header head) {
    read_binary_counts(&file, &head);
    skip_values(&file, head.vertex_count * (3 + 3 * head.has_normals +
                                            CZ_CHANNELS * head.has_colors + 2 * head.has_uvs));
    for (int64_t i = 0; !file.cut && i < head.face_count; i++) {
        skip_values(&file, next_count(&file));
        skip_values(&file, file.face_colors ? next_count(&file) : 0);
    }
    return !file.cut && cz_span_is_empty(file.rest);
}

static bool read_binary_face(binary_file *file, cz_builder *builder, const cz_vertex_looks *looks,
                             cz_task *task) {
    for (int64_t left = next_count(file); left > 0; left--)
        cz_push(&builder->polygon, next_count(file));
    const bool ok = cz_end_dressed_polygon(builder, looks, task);
    const int64_t channels = file->face_colors ? next_count(file) : 0;
    if (channels == 3 || channels == CZ_CHANNELS)
        color_face(builder, next_color(file, channels == CZ_CHANNELS));
    else
        skip_values(file, channels);
    return ok;
}

static bool read_binary_rows(cz_span data, header *head, cz_builder *builder,
                             cz_vertex_looks *looks, cz_task *task) {
    binary_file file;
    bool ok = false;
    for (int layout = 0; !ok && layout < 4; layout++) {
        file = (binary_file){data, .big_endian = layout < 2, .face_colors = layout % 2 == 0};
        ok = fills_exactly(file, *head);
    }
    if (!ok)
        return cz_fail(
            task, CZ_BAD_INPUT,
            "the file is truncated, or its size does not fit its counts; copy or export it again");
    read_binary_counts(&file, head);
    for (int64_t i = 0; i < head->vertex_count; i++) {
        cz_add_point(builder, next_vector(&file));
        if (head->has_normals)
            cz_push(&looks->normals, next_vector(&file));
        if (head->has_colors)
            cz_push(&looks->colors, next_color(&file, true));
        if (head->has_uvs) {
            const double u = next_value(&file, 'f');
            cz_push(&looks->uvs, cz_v3(u, next_value(&file, 'f'), 0));
        }
    }
    ok = cz_expect_faces(head->face_count, data, task);
    for (int64_t i = 0; ok && i < head->face_count; i++)
        ok = read_binary_face(&file, builder, looks, task);
    return ok;
}

bool cz_read_off(cz_span text, cz_builder *builder, cz_task *task) {
    header head = {0};
    read_keyword(&text, &head); // it is optional
    const bool binary = read_binary_mark(&text);
    if (!binary && !read_counts(&text, &head))
        return cz_fail(task, CZ_BAD_INPUT,
                       "the file does not start with OFF and the counts of vertices and faces; "
                       "export the model again in three dimensions");
    cz_add_appearance(builder, 0, cz_span_of_text(""));
    cz_vertex_looks looks = {0};
    const bool ok = binary ? read_binary_rows(text, &head, builder, &looks, task)
                           : cz_expect_faces(head.face_count, text, task) &&
                                 read_rows(text, &head, builder, &looks, task);
    cz_vertex_looks_free(&looks);
    cz_show_vertex_colors(&builder->model);
    return ok;
}
