// A rim is full of slivers, and a bite crosses many. Half-edge collapses leave a chip a dozen
// triangles, and its scar as few.
#include "debris/patch.h"

#include "debris/scar.h"

// How far the loop may cut a corner, in radii.
static const double LOOP_ERROR = 0.22;
// No triangle turns by more than this.
static const double GREATEST_TURN = 40 * CZ_DEGREE;
// Normals, UVs and colours that differ by less are the same.
static const float SAME_LOOK = 1e-4F;
enum { MOST_AROUND = 24, PASSES = 3 };

typedef struct coarsening {
    cz_patch *patch;
    double outer_error, crack_error;
    bool *stuck; // by point: it would not collapse, and no face at it has changed since
    int point;
    int around[MOST_AROUND], count; // the faces at it
} coarsening;

static bool same_floats(const float *a, const float *b, int count) {
    for (int i = 0; i < count; i++)
        if (fabsf(a[i] - b[i]) > SAME_LOOK)
            return false;
    return true;
}

static bool same_corners(const cz_surface *surface, int a, int b) {
    bool same = same_floats(surface->faces.data[a / 3].corners[a % 3].normal,
                            surface->faces.data[b / 3].corners[b % 3].normal, 3);
    for (int set = 0; set <= surface->attributes.more_uv_sets; set++)
        same &= same_floats(cz_surface_uv(surface, a, set), cz_surface_uv(surface, b, set), 2);
    for (int set = 0; set < surface->attributes.color_sets; set++)
        same &= same_floats(cz_attributes_color(&surface->attributes, a, set),
                            cz_attributes_color(&surface->attributes, b, set), 4);
    return same;
}

// Whether two triangles meet without a seam of any kind.
static bool run_together(const cz_surface *surface, int a, int b) {
    const cz_face *faces = surface->faces.data;
    if (faces[a].appearance != faces[b].appearance || faces[a].membership != faces[b].membership)
        return false;
    bool meet = false;
    for (int k = 0; a != b && k < 3; k++) {
        const int other =
            cz_corner_of(surface->triangles.data[b], surface->triangles.data[a].points[k]);
        if (other >= 0 && !same_corners(surface, 3 * a + k, 3 * b + other))
            return false;
        meet |= other >= 0;
    }
    return a == b || meet;
}

static bool is_crack(const cz_patch *patch, const cz_patch_face *face) {
    return patch->surface->faces.data[face->sources[0]].appearance == CZ_CRACK;
}

// Where the face's corner gets its look once it has moved to `target`; -1 if it would lose it.
static int source_at(const coarsening *job, const cz_patch_face *face, int target) {
    const cz_patch *patch = job->patch;
    const int own = face->sources[cz_corner_of(face->triangle, job->point)];
    bool along_crack = false;
    for (int i = 0; i < job->count; i++) {
        const cz_patch_face *other = &patch->faces.data[job->around[i]];
        const int corner = cz_corner_of(other->triangle, target);
        if (corner < 0)
            continue;
        if (run_together(patch->surface, own,
                         other->sources[cz_corner_of(other->triangle, job->point)]))
            return other->sources[corner];
        along_crack |= is_crack(patch, other);
    }
    return along_crack && is_crack(patch, face) ? own : -1;
}

static bool keeps_shape(const coarsening *job, const cz_patch_face *face, int target) {
    const cz_patch *patch = job->patch;
    cz_triangle moved = face->triangle;
    moved.points[cz_corner_of(moved, job->point)] = target;
    const cz_vec3 normal = cz_patch_normal(patch, moved),
                  was = cz_surface_area_normal(patch->surface, face->sources[0]),
                  shift = cz_sub(patch->points.data[target].point,
                                 patch->points.data[job->point].point);
    const double squared = cz_length_squared(normal), agreement = cz_dot(normal, was);
    const double error =
        face->inside || is_crack(patch, face) ? job->crack_error : job->outer_error;
    return agreement > 0 &&
           cz_square(agreement) >
               cz_square(cos(GREATEST_TURN)) * squared * cz_length_squared(was) &&
           cz_square(cz_dot(shift, normal)) < cz_square(error) * squared &&
           cz_triangle_width(cz_patch_corner(patch, moved, 0), cz_patch_corner(patch, moved, 1),
                             cz_patch_corner(patch, moved, 2)) > patch->least_width;
}

// The artist's faces keep their outline, and so do their materials and groups: the sum of each
// one's area vectors stays as it is.
static bool keeps_outlines(const coarsening *job, int target) {
    const cz_patch *patch = job->patch;
    cz_vec3 changes[MOST_AROUND];
    const cz_face *looks[MOST_AROUND];
    for (int i = 0; i < job->count; i++) {
        const cz_patch_face *face = &patch->faces.data[job->around[i]];
        cz_triangle moved = face->triangle;
        moved.points[cz_corner_of(moved, job->point)] = target;
        changes[i] = cz_sub(cz_patch_normal(patch, moved), cz_patch_normal(patch, face->triangle));
        looks[i] = &patch->surface->faces.data[face->sources[0]];
    }
    for (int i = 0; i < job->count; i++) {
        cz_vec3 sum = {0, 0, 0};
        for (int k = 0; looks[i]->appearance != CZ_CRACK && k < job->count; k++)
            if (looks[k]->appearance == looks[i]->appearance &&
                looks[k]->membership == looks[i]->membership)
                sum = cz_add(sum, changes[k]);
        if (cz_length(sum) > patch->least_width * job->crack_error)
            return false;
    }
    return true;
}

static bool is_neighbour(const coarsening *job, int point) {
    for (int i = 0; i < job->count; i++)
        if (cz_corner_of(job->patch->faces.data[job->around[i]].triangle, point) >= 0)
            return true;
    return false;
}

// The two ends of the edge may have no neighbour in common but those across it.
static bool keeps_topology(const coarsening *job, int target) {
    int common = 0;
    for (int i = 0; i < job->patch->faces.count; i++) {
        const cz_triangle triangle = job->patch->faces.data[i].triangle;
        const int corner = cz_corner_of(triangle, target), next = triangle.points[(corner + 1) % 3];
        common += corner >= 0 && next != job->point && is_neighbour(job, next);
    }
    return common == 2;
}

static bool collapse_into(const coarsening *job, int target) {
    cz_patch *patch = job->patch;
    for (int i = 0; i < job->count; i++) {
        const cz_patch_face *face = &patch->faces.data[job->around[i]];
        if (cz_corner_of(face->triangle, target) < 0 && !keeps_shape(job, face, target))
            return false;
    }
    int sources[MOST_AROUND];
    for (int i = 0; i < job->count; i++) {
        const cz_patch_face *face = &patch->faces.data[job->around[i]];
        const bool vanishes = cz_corner_of(face->triangle, target) >= 0;
        sources[i] = vanishes ? -1 : source_at(job, face, target);
        if (!vanishes && sources[i] < 0)
            return false;
    }
    if (!keeps_outlines(job, target) || !keeps_topology(job, target))
        return false;
    for (int i = job->count - 1; i >= 0; i--) {
        cz_patch_face *face = &patch->faces.data[job->around[i]];
        const int corner = cz_corner_of(face->triangle, job->point);
        for (int k = 0; k < 3; k++)
            job->stuck[face->triangle.points[k]] = false;
        face->triangle.points[corner] = target;
        face->sources[corner] = sources[i];
        if (sources[i] < 0)
            *face = patch->faces.data[--patch->faces.count];
    }
    patch->points.data[job->point].place = CZ_COLLAPSED;
    return true;
}

static bool collapse_on_loop(const coarsening *job) {
    cz_patch_point *points = job->patch->points.data;
    int before = -1;
    for (int i = 0; i < 3 * job->count; i++) {
        const int point = job->patch->faces.data[job->around[i / 3]].triangle.points[i % 3];
        before = points[point].next == job->point ? point : before;
    }
    const int after = points[job->point].next;
    if (before < 0 || after < 0 || points[after].next < 0 || points[after].next == before ||
        points[points[after].next].next == before)
        return false;
    const cz_vec3 chord = cz_normalize(cz_sub(points[after].unit, points[before].unit));
    const bool collapsed =
        cz_length(cz_cross(chord, cz_sub(points[job->point].unit, points[before].unit))) <
            LOOP_ERROR &&
        (collapse_into(job, after) || collapse_into(job, before));
    if (collapsed)
        points[before].next = after;
    return collapsed;
}

static bool collapse_point(coarsening *job, int point) {
    const cz_patch *patch = job->patch;
    const cz_patch_place place = patch->points.data[point].place;
    if ((place != CZ_INSIDE && place != CZ_ON_LOOP) || job->stuck[point])
        return false;
    job->stuck[point] = true;
    job->point = point;
    job->count = 0;
    for (int i = 0; i < patch->faces.count; i++)
        if (cz_corner_of(patch->faces.data[i].triangle, point) >= 0) {
            if (job->count == MOST_AROUND)
                return false;
            job->around[job->count++] = i;
        }
    if (place == CZ_ON_LOOP)
        return collapse_on_loop(job);
    for (int i = 0; i < job->count; i++) {
        const cz_triangle triangle = patch->faces.data[job->around[i]].triangle;
        if (collapse_into(job, triangle.points[(cz_corner_of(triangle, point) + 1) % 3]))
            return true;
    }
    return false;
}

void cz_patch_coarsen(cz_patch *patch, double outer_error, double crack_error) {
    coarsening job = {.patch = patch, .outer_error = outer_error, .crack_error = crack_error};
    job.stuck = cz_new(bool, patch->points.count);
    bool changed = true;
    for (int pass = 0; changed && pass < PASSES; pass++) {
        changed = false;
        for (int point = 0; point < patch->points.count; point++)
            changed |= collapse_point(&job, point);
    }
    free(job.stuck);
}
