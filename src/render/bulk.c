// Finds the bulk by weighted quantiles of the pieces' sides.
#include "render/bulk.h"

#include "geom/ray.h"

#include <string.h>

// The share of a body's volume that may lie beyond each side of its bulk. Debris that spreads
// farther than SPREAD sizes of the body from its core would show as specks, so more is let go.
static const double STRAY_VOLUME = 0.07, OUTSIDE_CORE = 0.35, SPREAD = 0.8;
// In diagonals of the bulk. Scenery that is farther away is behind the camera.
static const double FARTHEST_CAMERA = 4;

bool cz_is_previewed(const cz_bake_contents *contents, int body) {
    for (int other = 0; !contents->bodies.data[body].exported && other < contents->bodies.count;
         other++)
        if (contents->bodies.data[other].exported)
            return false;
    return true;
}

// Pieces are ordered by body. Returns where those of the body at `first` end.
static int end_of_body(const cz_piece_array *pieces, int first) {
    int end = first;
    while (end < pieces->count &&
           pieces->data[end].fragment->body == pieces->data[first].fragment->body)
        end++;
    return end;
}

static void explode_body(cz_piece *pieces, int count, double amount, bool has_floor) {
    cz_vec3 middle = {0, 0, 0};
    double total = 0, lowest = INFINITY;
    for (int i = 0; i < count; i++)
        total += pieces[i].fragment->volume;
    for (int i = 0; i < count; i++) {
        const double weight = total > 0 ? pieces[i].fragment->volume / total : 1.0 / count;
        middle = cz_add_scaled(middle, pieces[i].motion.position, weight);
        lowest = cz_min(lowest, pieces[i].motion.position.y);
    }
    if (has_floor)
        middle.y = lowest;
    for (int i = 0; i < count; i++)
        pieces[i].motion.position = cz_lerp(pieces[i].motion.position, middle, -amount);
}

void cz_explode(cz_piece_array *pieces, double amount, double floor) {
    for (int first = 0, end; first < pieces->count; first = end) {
        end = end_of_body(pieces, first);
        explode_body(&pieces->data[first], end - first, amount, !isnan(floor));
    }
}

// What matters to the camera, from least to most.
enum { HIDDEN, SCENERY, MOVER, BREAKER };

typedef struct cz_body_synopsis {
    int role;
    cz_box rest; // of the unbroken body
} body_synopsis;

cz_synopsis cz_synopsis_create(const cz_bake_contents *contents, double explode) {
    cz_synopsis shot = {.bodies = cz_new(body_synopsis, contents->bodies.count),
                        .lead = SCENERY,
                        .first_break = INFINITY,
                        .to_heading = CZ_QUAT_IDENTITY,
                        .swelling = 1 + explode};
    for (int i = 0; i < contents->bodies.count; i++) {
        const char *solver = contents->bodies.data[i].solver;
        shot.bodies[i] =
            (body_synopsis){solver && !strcmp(solver, "static") ? SCENERY : MOVER, CZ_BOX_EMPTY};
        if (!cz_is_previewed(contents, i))
            shot.bodies[i].role = HIDDEN;
    }
    for (int id = 0; id < contents->fragments.count; id++) {
        const cz_fragment_record *fragment = &contents->fragments.data[id];
        body_synopsis *body = &shot.bodies[fragment->body];
        if (body->role == HIDDEN)
            continue;
        if (fragment->parent < 0) {
            body->rest = cz_box_union(body->rest, cz_surface_bounds(&fragment->surface));
        } else if (body->role != SCENERY) {
            body->role = BREAKER;
            shot.first_break = cz_min(shot.first_break, fragment->birth_time);
        }
        shot.lead = body->role > shot.lead ? body->role : shot.lead;
    }
    return shot;
}

void cz_synopsis_free(cz_synopsis *shot) {
    free(shot->bodies);
}

static int role_of(const cz_synopsis *shot, const cz_piece *piece) {
    return shot->bodies[piece->fragment->body].role;
}

static cz_pose pose_in_heading(const cz_synopsis *shot, const cz_piece *piece) {
    return cz_pose_multiply((cz_pose){.rotation = shot->to_heading}, cz_piece_pose(piece));
}

static cz_box piece_bounds(const cz_synopsis *shot, const cz_piece *piece) {
    const cz_pose pose = pose_in_heading(shot, piece);
    const cz_mat3 rotation = cz_quat_to_mat3(pose.rotation);
    const cz_vec3_array *points = &piece->fragment->surface.points;
    cz_box box = CZ_BOX_EMPTY;
    for (int i = 0; i < points->count; i++)
        box = cz_box_include(box, cz_mat3_apply(rotation, points->data[i]));
    return (cz_box){cz_add(box.low, pose.translation), cz_add(box.high, pose.translation)};
}

static bool is_real(cz_box box) {
    return cz_is_finite(box.low) && cz_is_finite(box.high);
}

typedef struct weighted {
    double value, weight;
} weighted;

static int compare_weighted(const void *first, const void *second) {
    const weighted *a = first, *b = second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->weight > b->weight) - (a->weight < b->weight);
}

// The least of the sorted values, once this share of the weight is dropped from the low end.
static double trimmed_least(const weighted *items, int count, double share) {
    double dropped = 0;
    for (int i = 0; i < count; i++)
        dropped += share * items[i].weight;
    int first = 0;
    for (; first < count - 1 && items[first].weight < dropped; first++)
        dropped -= items[first].weight;
    return count ? items[first].value : INFINITY;
}

static cz_box bulk_of_body(const cz_synopsis *shot, const cz_piece *pieces, int count) {
    weighted *sides = cz_new(weighted, 6 * count); // three low ones, then three negated high ones
    int used = 0;
    for (int i = 0; i < count; i++) {
        const cz_box box = piece_bounds(shot, &pieces[i]);
        const double weight = cz_max(pieces[i].fragment->volume, 0);
        for (int axis = 0; axis < 3; axis++) {
            sides[axis * count + used] = (weighted){cz_axis(box.low, axis), weight};
            sides[(axis + 3) * count + used] = (weighted){-cz_axis(box.high, axis), weight};
        }
        used += is_real(box);
    }
    // The light parts of an unbroken body are no strays.
    bool broken = false;
    for (int i = 0; i < count; i++)
        broken |= pieces[i].fragment->parent >= 0;
    const double spread =
        SPREAD * shot->swelling * cz_box_diagonal(shot->bodies[pieces->fragment->body].rest);
    const double stray =
        shot->swelling > 1 ? 0 : STRAY_VOLUME; // an exploded view is for the chips too
    double least[6];
    for (int k = 0; k < 6; k++) {
        weighted *side = &sides[k * count];
        cz_sort(side, used, sizeof *side, compare_weighted);
        least[k] = broken ? cz_max(trimmed_least(side, used, stray),
                                   trimmed_least(side, used, OUTSIDE_CORE) - spread)
                          : trimmed_least(side, used, 0);
    }
    free(sides);
    return (cz_box){{least[0], least[1], least[2]}, {-least[3], -least[4], -least[5]}};
}

cz_box cz_bulk(const cz_synopsis *shot, const cz_piece_array *pieces) {
    cz_box bulk = CZ_BOX_EMPTY;
    for (int first = 0, end; first < pieces->count; first = end) {
        end = end_of_body(pieces, first);
        if (role_of(shot, &pieces->data[first]) == shot->lead)
            bulk = cz_box_union(bulk, bulk_of_body(shot, &pieces->data[first], end - first));
    }
    const cz_box nearby = cz_box_grow(bulk, cz_box_diagonal(bulk));
    for (int first = 0, end; first < pieces->count && shot->lead == BREAKER; first = end) {
        end = end_of_body(pieces, first);
        if (role_of(shot, &pieces->data[first]) != MOVER)
            continue;
        const cz_box mover = bulk_of_body(shot, &pieces->data[first], end - first);
        if (cz_boxes_overlap(mover, nearby))
            bulk = cz_box_union(bulk, mover);
    }
    // Nothing, or a single point, still needs a camera.
    if (!is_real(bulk))
        bulk = (cz_box){{0, 0, 0}, {0, 0, 0}};
    return cz_box_diagonal(bulk) > 0 ? bulk : cz_box_grow(bulk, 1);
}

// Marks the sights from each point, one along each way, that a piece of scenery bars.
static void bar_sights(const cz_piece *scenery, const cz_vec3_array *points, const cz_vec3 *ways,
                       int count, double reach, bool *barred) {
    const cz_surface *surface = &scenery->fragment->surface;
    const cz_pose back = cz_pose_inverse(cz_piece_pose(scenery));
    cz_bvh bvh = cz_bvh_of_surface(surface);
    for (int i = 0; i < points->count * count; i++)
        barred[i] |= cz_first_hit(surface, &bvh, cz_pose_apply(back, points->data[i / count]),
                                  cz_rotate(back.rotation, ways[i % count]), reach)
                         .triangle >= 0;
    cz_bvh_free(&bvh);
}

void cz_hidden_shares(const cz_synopsis *shot, const cz_piece_array *pieces, const cz_vec3 *ways,
                      int count, double *shares) {
    cz_vec3_array points = {0};
    const cz_piece *end = pieces->data + pieces->count;
    for (const cz_piece *piece = pieces->data; piece < end; piece++)
        if (role_of(shot, piece) == shot->lead && shot->lead > SCENERY && !piece->fragment->chip)
            cz_push(&points, piece->motion.position);
    const double reach = FARTHEST_CAMERA * cz_box_diagonal(cz_bulk(shot, pieces));
    bool *barred = cz_new(bool, points.count *count);
    for (const cz_piece *piece = pieces->data; points.count > 0 && piece < end; piece++)
        if (role_of(shot, piece) == SCENERY)
            bar_sights(piece, &points, ways, count, reach, barred);
    for (int way = 0; way < count; way++) {
        shares[way] = 0;
        for (int i = 0; i < points.count; i++)
            shares[way] += (double)barred[i * count + way] / points.count;
    }
    free(barred);
    cz_array_free(&points);
}

cz_vec3_array cz_points_in_bulk(const cz_synopsis *shot, const cz_piece_array *pieces,
                                cz_box bulk) {
    const cz_box reach = cz_box_grow(bulk, 1e-6 * cz_box_diagonal(bulk)); // against rounding
    cz_vec3_array points = {0};
    for (int i = 0; i < pieces->count; i++) {
        const cz_piece *piece = &pieces->data[i];
        if (role_of(shot, piece) <= SCENERY && role_of(shot, piece) != shot->lead)
            continue;
        const cz_pose pose = pose_in_heading(shot, piece);
        for (int k = 0; k < piece->fragment->surface.points.count; k++) {
            const cz_vec3 point = cz_pose_apply(pose, piece->fragment->surface.points.data[k]);
            if (cz_boxes_overlap(reach, (cz_box){point, point}))
                cz_push(&points, point);
        }
    }
    return points;
}
