// A piece stays part of its parent until the last of its cracks has come. Meanwhile each point of
// the parent moves as the pieces that meet there do, so each is in place when it is freed.
#include "playback/running.h"

#include "base/map.h"
#include "geom/closest.h"
#include "skin/crack_times.h"

#include <assert.h>

// Cracks are seen to run if they take at least this many frames.
static const double FEWEST_FRAMES = 4;
// A chip shows once it has moved by this share of its size.
static const double CLEAR_SHARE = 0.25;
// A thick body's grains start within this share of its size from a crack.
static const double GRAIN_REACH = 0.05;
// The least angle that a corner counts for, so that one of a flat triangle has a weight.
static const double LEAST_ANGLE = 1e-6;
// Curves are finer than this share of the solid only in a damaged cache.
static const double FINEST = 1e-7;

// The times here count from the break.
typedef struct cz_crack_run {
    const cz_crack_record *cracks;
    bool sound;           // its curves fit its pieces; else it is not shown
    cz_timed_solid timed; // its pieces are the children, and then the chips
    cz_int_array ids;     // by piece
    cz_map pieces;        // by id
    double *free_times;   // by piece
    bool *cut_out;        // by piece: it has triangles of `timed`
    int *homes;           // by piece: the one that a chip comes off; else itself
    int first_particle;
    cz_double_array particle_times; // from that one on
    cz_fragment_record shown;
    cz_bend bend;
} cz_crack_run;

static double duration_of(const cz_crack_record *cracks) {
    double last = 0;
    for (int i = 0; i < cracks->curves.count; i++)
        last = cz_max(last, cracks->curves.data[i].time);
    return last;
}

// The answer is the same for all frames of a shot, so no crack ever closes again.
static bool is_slow_enough(const cz_retiming *timing, double start, double duration) {
    return FEWEST_FRAMES * cz_min(cz_time_per_frame(timing, start),
                                  cz_time_per_frame(timing, start + duration)) <=
           duration;
}

static bool can_cut(const cz_crack_record *cracks) {
    const cz_box bounds = cz_surface_bounds(&cracks->solid);
    const double size = cz_box_diagonal(bounds);
    double length = 0;
    for (int i = 0; i < cracks->curves.count; i++) {
        const cz_curve_point *point = &cracks->curves.data[i];
        if (!(cz_distance(point->bottom, bounds.low) + cz_distance(point->top, bounds.low) +
                  point->overshoot * cracks->roughness + point->overshoot <
              size / FINEST))
            return false;
        if (point->next >= 0)
            length += cz_distance(point->top, cracks->curves.data[point->next].top);
    }
    return length > FINEST * size * cracks->curves.count && cz_surface_is_closed(&cracks->solid);
}

// Debris comes when the nearest crack has. What lies far from all came from another fragment.
static void time_debris(cz_crack_run *run, const cz_bake_contents *contents) {
    const cz_crack_record *cracks = run->cracks;
    cz_surface faces = {.points = run->timed.surface.points};
    cz_int_array sources = {0};
    for (int t = 0; t < run->timed.times.count; t++)
        if (isfinite(run->timed.times.data[t])) {
            cz_push(&faces.triangles, run->timed.surface.triangles.data[t]);
            cz_push(&sources, t);
        }
    cz_bvh bvh = cz_bvh_of_surface(&faces);
    double height = cracks->ends.count > 0
                        ? GRAIN_REACH * cz_box_diagonal(cz_surface_bounds(&cracks->solid))
                        : 0;
    for (int i = 0; i < cracks->curves.count; i++)
        height =
            cz_max(height, cz_distance(cracks->curves.data[i].bottom, cracks->curves.data[i].top));
    for (int i = 0; i < contents->particles.count; i++) {
        const cz_particle_record *particle = &contents->particles.data[i];
        if (particle->birth.time != cracks->time || particle->body != run->shown.body)
            continue;
        const cz_vec3 origin =
            cz_pose_apply(cz_pose_inverse(cracks->pose), particle->birth.motion.position);
        const int nearest =
            cz_closest_on_surface(&faces, &bvh, origin, particle->chip ? INFINITY : height)
                .triangle;
        assert(nearest < sources.count);
        const double time = nearest < 0 ? 0 : run->timed.times.data[sources.data[nearest]];
        if (run->particle_times.count == 0)
            run->first_particle = i;
        cz_resize(&run->particle_times, i + 1 - run->first_particle);
        run->particle_times.data[i - run->first_particle] = time;
        const int piece =
            particle->chip ? cz_map_get(&run->pieces, contents->chips.data[particle->chip - 1].id)
                           : -1;
        if (piece >= 0 && !run->cut_out[piece] && nearest >= 0) {
            run->free_times[piece] = time;
            run->homes[piece] = run->timed.pieces.data[sources.data[nearest]];
        }
    }
    cz_bvh_free(&bvh);
    cz_array_free(&sources);
    cz_array_free(&faces.triangles);
}

static bool cut_solid(cz_crack_run *run, const cz_bake_contents *contents) {
    const cz_crack_record *cracks = run->cracks;
    CZ_ARRAY(const cz_surface *) surfaces = {0};
    int children = 0;
    for (int id = 0; id < cz_record_count(contents); id++) {
        const cz_fragment_record *record = cz_record_of(contents, id);
        if (record->parent != cracks->fragment || record->birth_time != cracks->time)
            continue;
        *cz_map_at(&run->pieces, id) = run->ids.count;
        cz_push(&run->ids, id);
        cz_push(&surfaces, &record->surface);
        children += !record->chip;
    }
    const cz_timed_cut cut = {
        &cracks->solid,
        &cracks->curves,
        {.roughness = cracks->roughness, .uv_length = cracks->uv_length, .seed = cracks->seed},
        cracks->hairlines,
        surfaces.data,
        surfaces.count,
        children};
    const bool ok =
        cracks->ends.count > 0
            ? children == cracks->ends.count &&
                  cz_timed_solid_join(&run->timed, &cracks->solid, &cracks->ends, &cracks->curves)
            : children > 0 && can_cut(cracks) && cz_timed_solid_init(&run->timed, &cut);
    cz_array_free(&surfaces);
    return ok;
}

static cz_crack_run *run_create(const cz_crack_record *cracks, const cz_bake_contents *contents) {
    const cz_fragment_record *parent = &contents->fragments.data[cracks->fragment];
    cz_crack_run *run = cz_new(cz_crack_run, 1);
    run->cracks = cracks;
    run->shown = (cz_fragment_record){.id = parent->id,
                                      .body = parent->body,
                                      .parent = parent->parent,
                                      .birth_time = parent->birth_time,
                                      .centre = parent->centre,
                                      .cracking = true};
    run->sound = cut_solid(run, contents);
    if (!run->sound)
        return run;
    run->free_times = cz_new(double, run->ids.count);
    run->cut_out = cz_new(bool, run->ids.count);
    run->homes = cz_new(int, run->ids.count);
    for (int i = 0; i < run->ids.count; i++)
        run->homes[i] = i;
    for (int t = 0; t < run->timed.times.count; t++) {
        const int piece = run->timed.pieces.data[t];
        run->free_times[piece] = cz_max(run->free_times[piece], run->timed.times.data[t]);
        run->cut_out[piece] = true;
    }
    time_debris(run, contents);
    return run;
}

static void forget_shown(cz_crack_run *run) {
    cz_surface_free(&run->shown.surface);
    cz_array_free(&run->shown.tets);
    cz_bend_free(&run->bend);
    run->shown.volume = 0;
}

static void run_destroy(cz_crack_run *run) {
    if (!run)
        return;
    forget_shown(run);
    cz_timed_solid_free(&run->timed);
    cz_array_free(&run->ids);
    cz_map_free(&run->pieces);
    cz_array_free(&run->particle_times);
    free(run->free_times);
    free(run->cut_out);
    free(run->homes);
    free(run);
}

void cz_crack_runs_free(cz_crack_runs *runs) {
    for (int i = 0; i < runs->count; i++)
        run_destroy(runs->data[i]);
    cz_array_free(runs);
}

// The piece of the run that the record is, or has broken from since; else -1.
static int piece_of(const cz_crack_run *run, const cz_bake_contents *contents,
                    const cz_fragment_record *record) {
    while (record->parent > run->cracks->fragment)
        record = &contents->fragments.data[record->parent];
    return cz_map_get(&run->pieces, record->id);
}

// Sums over the corners at a point, by their angles.
typedef struct blend {
    double weight;
    cz_vec3 position, velocity;
    cz_mat3 rotation;
} blend;

static blend *blend_motions(const cz_surface *surface, const int *owners,
                            const cz_piece *const *carriers) {
    blend *blends = cz_new(blend, surface->points.count);
    for (int t = 0; t < surface->triangles.count; t++) {
        const cz_piece *carrier = carriers[owners[t]];
        const cz_pose pose = cz_piece_pose(carrier);
        const cz_mat3 rotation = cz_quat_to_mat3(pose.rotation);
        for (int k = 0; k < 3; k++) {
            const cz_vec3 rest = cz_surface_point(surface, t, k), place = cz_pose_apply(pose, rest),
                          a = cz_sub(cz_surface_point(surface, t, (k + 1) % 3), rest),
                          b = cz_sub(cz_surface_point(surface, t, (k + 2) % 3), rest);
            const double angle = cz_max(cz_angle_between(a, b), LEAST_ANGLE);
            blend *sum = &blends[surface->triangles.data[t].points[k]];
            sum->weight += angle;
            sum->position = cz_add_scaled(sum->position, place, angle);
            sum->velocity =
                cz_add_scaled(sum->velocity, cz_motion_velocity_at(&carrier->motion, place), angle);
            sum->rotation = cz_mat3_add(sum->rotation, cz_mat3_scale(rotation, angle));
        }
    }
    return blends;
}

// Bends the shown surface away from the motion of the whole. Normals turn with the points and not
// with the triangles, so that they do not give away a crack that is yet to come.
static void follow_carriers(cz_crack_run *run, const cz_motion *whole, const int *owners,
                            const cz_piece *const *carriers) {
    cz_surface *surface = &run->shown.surface;
    blend *blends = blend_motions(surface, owners, carriers);
    const cz_pose back = cz_pose_inverse(cz_motion_pose(whole, run->shown.centre));
    for (int i = 0; i < surface->points.count; i++) {
        const cz_vec3 place = cz_scale(blends[i].position, 1 / blends[i].weight),
                      velocity = cz_scale(blends[i].velocity, 1 / blends[i].weight),
                      bent = cz_pose_apply(back, place);
        cz_push(&run->bend.offsets, cz_sub(bent, surface->points.data[i]));
        cz_push(&run->bend.velocities,
                cz_rotate(back.rotation, cz_sub(velocity, cz_motion_velocity_at(whole, place))));
        surface->points.data[i] = bent;
    }
    for (int i = 0; i < 3 * surface->faces.count; i++) {
        cz_corner *corner = &surface->faces.data[i / 3].corners[i % 3];
        const cz_vec3 normal =
            cz_mat3_apply(blends[surface->triangles.data[i / 3].points[i % 3]].rotation,
                          cz_corner_normal(corner));
        if (cz_length(normal) > 0)
            cz_corner_set_normal(corner, cz_rotate(back.rotation, cz_normalize(normal)));
    }
    free(blends);
}

// Appends what is left of the parent, if anything is.
static void show_parent(cz_crack_run *run, const cz_bake_contents *contents, double elapsed,
                        const cz_piece *const *carriers, cz_piece_array *shown) {
    bool *held = cz_new(bool, run->ids.count);
    const cz_piece *largest = NULL;
    for (int i = 0; i < run->ids.count; i++) {
        held[i] = run->cut_out[i] && run->free_times[i] > elapsed;
        if (!held[i])
            continue;
        const cz_fragment_record *record = cz_record_of(contents, run->ids.data[i]);
        run->shown.volume += record->volume;
        for (int k = 0; k < record->tets.count; k++)
            cz_push(&run->shown.tets, record->tets.data[k]);
        if (!largest || carriers[i]->fragment->volume > largest->fragment->volume)
            largest = carriers[i];
    }
    if (largest) {
        cz_int_array owners = {0};
        run->shown.surface =
            cz_solid_at_time(&run->timed, elapsed, held, run->cracks->mouth, &owners);
        cz_motion whole = largest->motion;
        whole.position = cz_pose_apply(cz_piece_pose(largest), run->shown.centre);
        whole.velocity = cz_motion_velocity_at(&largest->motion, whole.position);
        follow_carriers(run, &whole, owners.data, carriers);
        cz_push(shown, (cz_piece){&run->shown, whole, &run->bend});
        cz_array_free(&owners);
    }
    free(held);
}

// The parent is drawn with the matter of its chips, so one is not shown while it lies inside.
static bool is_free(const cz_crack_run *run, int own, double elapsed,
                    const cz_piece *const *carriers) {
    if (run->free_times[own] > elapsed)
        return false;
    const cz_piece *piece = carriers[own], *home = carriers[run->homes[own]];
    return !home || run->free_times[run->homes[own]] <= elapsed ||
           cz_distance(piece->motion.position,
                       cz_pose_apply(cz_piece_pose(home), piece->fragment->centre)) >
               CLEAR_SHARE * cbrt(piece->fragment->volume);
}

// Returns false, and changes nothing, if a piece of the run is not there to be held back.
static bool hold_pieces(cz_crack_run *run, const cz_bake_contents *contents, double elapsed,
                        cz_piece_array *pieces) {
    // A piece that has broken again moves as the largest of its own.
    const cz_piece **carriers = cz_new(const cz_piece *, run->ids.count);
    cz_piece_array shown = {0};
    for (const cz_piece *piece = pieces->data; piece < pieces->data + pieces->count; piece++) {
        const int own = piece_of(run, contents, piece->fragment);
        if (own >= 0 &&
            (!carriers[own] || piece->fragment->volume > carriers[own]->fragment->volume))
            carriers[own] = piece;
    }
    for (const cz_piece *piece = pieces->data; piece < pieces->data + pieces->count; piece++) {
        const int own = piece_of(run, contents, piece->fragment);
        if (own < 0 || is_free(run, own, elapsed, carriers))
            cz_push(&shown, *piece);
    }
    bool complete = true;
    for (int i = 0; i < run->ids.count; i++)
        complete &= carriers[i] || !run->cut_out[i];
    if (complete) {
        show_parent(run, contents, elapsed, carriers, &shown);
        cz_array_free(pieces);
        *pieces = shown;
    } else {
        cz_array_free(&shown);
    }
    free(carriers);
    return complete;
}

static void hold_grains(const cz_crack_run *run, const cz_bake_contents *contents, double elapsed,
                        cz_grain_array *grains) {
    int count = 0;
    for (int i = 0; i < grains->count; i++) {
        const ptrdiff_t own =
            grains->data[i].record - contents->particles.data - run->first_particle;
        if (own < 0 || own >= run->particle_times.count || run->particle_times.data[own] <= elapsed)
            grains->data[count++] = grains->data[i];
    }
    grains->count = count;
}

void cz_run_cracks(cz_crack_runs *runs, const cz_bake_contents *contents, const cz_retiming *timing,
                   double time, cz_piece_array *pieces, cz_grain_array *grains) {
    cz_resize(runs, contents->cracks.count);
    for (int i = 0; i < runs->count; i++) {
        const cz_crack_record *cracks = &contents->cracks.data[i];
        const double elapsed = time - cracks->time, duration = duration_of(cracks);
        if (elapsed < 0 || elapsed >= duration || !is_slow_enough(timing, cracks->time, duration)) {
            run_destroy(runs->data[i]);
            runs->data[i] = NULL;
            continue;
        }
        cz_crack_run *run = runs->data[i] ? runs->data[i] : run_create(cracks, contents);
        runs->data[i] = run;
        forget_shown(run);
        if (run->sound && hold_pieces(run, contents, elapsed, pieces) && grains)
            hold_grains(run, contents, elapsed, grains);
    }
}
