// Brings the workmesh's boundary onto the solid. Flat faces between nodes on a curved surface cut
// volume off; the least-squares fit gives it back where it was lost, and draws nodes onto creases.
#include "mesher/polish.h"

#include "base/parallel.h"
#include "geom/closest.h"
#include "mesher/planes.h"

// A node follows the samples along directions in which they hold it at least this firmly.
static const double FIT_FIRMNESS = 0.1;
// A volume error within this share is left alone, so that flat faces stay exactly in place.
static const double VOLUME_TOLERANCE = 0.005;
// A face follows a sample if their normals are within 35 degrees.
static const double FOLLOWING_COSINE = 0.82;
// More samples than this for each boundary triangle add nothing to a fit.
enum { SAMPLES_PER_FACE = 6, VOLUME_ROUNDS = 6 };

bool cz_shed_padding(cz_workmesh *work, double least) {
    bool unfinished = false;
    for (int n = 0; n < work->nodes.count; n++) {
        cz_workmesh_node *node = &work->nodes.data[n];
        if (node->star.count == 0 || cz_length_squared(node->padding) == 0)
            continue;
        const double share = cz_nudge_node(work, n, cz_negate(node->padding), least);
        node->padding = cz_scale(node->padding, 1 - share);
        unfinished |= share > 0 && share < 1;
    }
    return unfinished;
}

// Each face is listed by its lowest node.
static cz_items list_boundary_faces(void *context, int begin, int end) {
    cz_triangle_array faces = {0}, listed = {0};
    for (int n = begin; n < end; n++) {
        cz_workmesh_boundary_at(context, n, &faces);
        for (int f = 0; f < faces.count; f++)
            if (n < faces.data[f].points[1] && n < faces.data[f].points[2])
                cz_push(&listed, faces.data[f]);
    }
    cz_array_free(&faces);
    return (cz_items){listed.data, listed.count};
}

// Shares the workmesh's nodes; only the triangles are its own.
static cz_surface boundary_of(const cz_workmesh *work) {
    cz_surface boundary = {.points = work->mesh.nodes};
    cz_parallel_fill(&boundary.triangles, work->nodes.count, 256, list_boundary_faces,
                     (void *)work);
    return boundary;
}

// For every stride-th surface sample, the nearest place on the boundary that faces its way.
typedef struct matching {
    const cz_workmesh *work;
    const cz_sample *samples;
    int stride, count;
    double reach;
    cz_surface boundary;
    cz_bvh bvh;
    cz_closest *matches;
} matching;

typedef struct query {
    const matching *job;
    const cz_sample *sample;
    double *least; // of the squared distances so far
} query;

static cz_closest closest_on_face(const cz_surface *boundary, int face, cz_vec3 point) {
    cz_closest closest = cz_closest_on_triangle(point, cz_surface_point(boundary, face, 0),
                                                cz_surface_point(boundary, face, 1),
                                                cz_surface_point(boundary, face, 2));
    closest.triangle = face;
    return closest;
}

static double face_distance(const void *context, int face, cz_vec3 point) {
    const query *asked = context;
    const cz_surface *boundary = &asked->job->boundary;
    const int node = boundary->triangles.data[face].points[0];
    if (cz_triangle_is_beyond(point, cz_surface_point(boundary, face, 0),
                              cz_surface_point(boundary, face, 1),
                              cz_surface_point(boundary, face, 2), *asked->least) ||
        asked->job->work->nodes.data[node].piece != asked->sample->piece ||
        cz_dot(cz_surface_area_normal(boundary, face), asked->sample->normal) <= 0)
        return INFINITY;
    const double squared = cz_square(closest_on_face(boundary, face, point).distance);
    *asked->least = cz_min(*asked->least, squared);
    return squared;
}

static void match_samples(void *context, int begin, int end) {
    const matching *job = context;
    for (int i = begin; i < end; i++) {
        const query asked = {job, &job->samples[i * job->stride], &(double){cz_square(job->reach)}};
        const int face =
            cz_bvh_nearest(&job->bvh, asked.sample->point, job->reach, face_distance, &asked);
        job->matches[i] = face < 0 ? (cz_closest){.triangle = -1}
                                   : closest_on_face(&job->boundary, face, asked.sample->point);
    }
}

static matching match(const cz_workmesh *work, const cz_survey *survey, double reach,
                      int per_face) {
    matching job = {.work = work,
                    .samples = survey->surface.samples.data,
                    .reach = reach,
                    .boundary = boundary_of(work)};
    const int available = survey->surface.samples.count;
    job.stride = cz_max_int(1, available / (per_face * job.boundary.triangles.count + 1));
    job.count = available / job.stride;
    job.bvh = cz_bvh_of_surface(&job.boundary);
    job.matches = cz_new(cz_closest, job.count);
    cz_parallel_for(job.count, 1024, match_samples, &job);
    return job;
}

static void free_matching(matching *job) {
    cz_array_free(&job->boundary.triangles);
    cz_bvh_free(&job->bvh);
    free(job->matches);
}

void cz_fit_boundary(cz_workmesh *work, const cz_survey *survey, double reach, double least) {
    matching job = match(work, survey, reach, SAMPLES_PER_FACE);
    cz_planes *planes = cz_new(cz_planes, work->nodes.count);
    for (int i = 0; i < job.count; i++) {
        const cz_sample *sample = &job.samples[i * job.stride];
        const cz_closest *closest = &job.matches[i];
        const double height = cz_dot(sample->normal, cz_sub(sample->point, closest->point));
        for (int k = 0; k < 3 && closest->triangle >= 0; k++)
            cz_planes_add(&planes[job.boundary.triangles.data[closest->triangle].points[k]],
                          sample->normal, height, sample->area * closest->weights[k]);
    }
    for (int n = 0; n < work->nodes.count; n++) {
        const cz_vec3 step = cz_planes_nearest(&planes[n], cz_v3(0, 0, 0), FIT_FIRMNESS);
        if (!work->nodes.data[n].thickened && cz_length_squared(step) > 0 &&
            cz_length(step) < reach)
            cz_nudge_node(work, n, step, least);
    }
    free(planes);
    free_matching(&job);
}

double cz_match_volume(cz_workmesh *work, double volume, double reach, double least) {
    cz_surface boundary = boundary_of(work);
    cz_vec3 *normals = cz_new(cz_vec3, work->nodes.count);
    double *areas = cz_new(double, work->nodes.count);
    for (int f = 0; f < boundary.triangles.count; f++)
        for (int k = 0; k < 3; k++) {
            const int node = boundary.triangles.data[f].points[k];
            const cz_vec3 share = cz_scale(cz_surface_area_normal(&boundary, f), 1.0 / 3);
            normals[node] = cz_add(normals[node], share);
            areas[node] += cz_length(share);
        }
    double growth = 0; // of the volume, for a unit offset
    for (int n = 0; n < work->nodes.count; n++)
        growth += areas[n] > 0 ? cz_length_squared(normals[n]) / areas[n] : 0;
    double lack = volume - cz_surface_mass_properties(&boundary).volume;
    for (int round = 0; round < VOLUME_ROUNDS && fabs(lack) > VOLUME_TOLERANCE * volume; round++) {
        const double offset = cz_clamp(lack / growth, -reach / 2, reach / 2);
        for (int n = 0; n < work->nodes.count; n++)
            if (areas[n] > 0)
                cz_nudge_node(work, n, cz_scale(normals[n], offset / areas[n]), least);
        reach -= fabs(offset);
        lack = volume - cz_surface_mass_properties(&boundary).volume;
    }
    free(normals);
    free(areas);
    cz_array_free(&boundary.triangles);
    return fabs(lack) / volume;
}

static bool is_followed(const matching *job, int index) {
    const int face = job->matches[index].triangle;
    return face >= 0 && cz_dot(cz_normalize(cz_surface_area_normal(&job->boundary, face)),
                               job->samples[index * job->stride].normal) > FOLLOWING_COSINE;
}

double cz_missed_share(const cz_workmesh *work, const cz_survey *survey, double reach) {
    matching job = match(work, survey, reach, 2);
    cz_winding winding = cz_winding_create(&job.boundary);
    double missed = 0, total = 0;
    for (int i = 0; i < job.count; i++) {
        const cz_sample *sample = &job.samples[i * job.stride];
        total += sample->area;
        const double depth = cz_min(sample->thickness / 2, reach);
        if (!is_followed(&job, i) &&
            !cz_winding_inside(&winding, cz_add_scaled(sample->point, sample->normal, -depth)))
            missed += sample->area;
    }
    cz_winding_free(&winding);
    free_matching(&job);
    return total > 0 ? missed / total : 0;
}
