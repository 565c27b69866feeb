#include "world/laminates.h"

#include "film/surface.h"
#include "material/tempering.h"
#include "material/tuning.h"
#include "scene/safety_glass.h"
#include "world/animation.h"
#include "world/cracked_pane.h"

// A large pane gets larger shards, so that it has room for no more than this.
static const double MOST_SHARDS = 2500;
// A shard is shown at rest while it stays within this share of its thickness, and would take the
// second number of seconds to leave that.
static const double RESTING_SHARE = 0.02, RESTING_TIME = 0.01;

typedef struct shard_state {
    int constraint;  // of its body, that holds it; else -1
    int frame;       // the static fragment that it is bonded to; else -1
    bool on_rim;     // by which a pane is carried
    cz_motion shown; // when it last moved
} shard_state;

typedef struct laminate {
    int body, first_fragment; // the shards' fragments follow that one
    int path;                 // that carries it, as in cz_hold
    cz_film film;
    CZ_ARRAY(shard_state) states;
    cz_pose birth_pose;       // from rest coordinates to where it crazed
    int film_id;              // of the fragment that shows the film, or -1
    cz_int_array film_shards; // for each point of that
    cz_film_surface surface;  // made when it is wanted
} laminate;

typedef struct cz_laminates {
    CZ_ARRAY(laminate) list;
    double time; // at or a little ahead of the world's
} cz_laminates;

int cz_world_laminate_count(const cz_world *world) {
    return world->laminates ? world->laminates->list.count : 0;
}

// Its rigid motion only carries it along with its first point.
static cz_posture film_posture(const cz_world *world, const laminate *one) {
    const cz_shard *shards = one->film.shards.data;
    const int first = one->film_shards.data[0];
    const cz_quat back = cz_quat_inverse(one->birth_pose.rotation);
    cz_posture shape = {.sample = {world->time, one->states.data[first].shown}};
    cz_motion *motion = &shape.sample.motion;
    motion->rotation = one->birth_pose.rotation;
    motion->spin = cz_v3(0, 0, 0);
    for (int i = 0; i < one->film_shards.count; i++) {
        const int shard = one->film_shards.data[i];
        const cz_motion *shown = &one->states.data[shard].shown;
        cz_push(&shape.bend.offsets,
                cz_sub(cz_rotate(back, cz_sub(shown->position, motion->position)),
                       cz_sub(shards[shard].centre, shards[first].centre)));
        cz_push(&shape.bend.velocities, cz_rotate(back, cz_sub(shown->velocity, motion->velocity)));
    }
    return shape;
}

static void store_film(cz_world *world, const laminate *one, bool with_bend) {
    if (one->film_id < 0)
        return;
    cz_posture shape = film_posture(world, one);
    cz_cache_add_motion(world->cache, one->film_id, world->time, &shape.sample.motion);
    if (with_bend)
        cz_cache_add_bend(world->cache, one->film_id, &shape.bend);
    cz_bend_free(&shape.bend);
}

// The film runs through the centres of the shards. The world's fragment only keeps its id from
// being used again.
static bool renew_film(cz_world *world, laminate *one, cz_task *task) {
    const int parent = one->film_id;
    cz_film_surface_free(&one->surface);
    one->film_id = one->film.triangles.count > 0 ? world->fragments.count : -1;
    if (one->film_id < 0) {
        if (parent >= 0)
            cz_cache_merge_fragment(world->cache, parent, world->time);
        return true;
    }
    cz_push(&world->fragments, (cz_fragment){.body = one->body, .rigid_id = CZ_NOT_RIGID});
    cz_fragment_record record = {.id = one->film_id,
                                 .body = cz_film_record(world->scene, one->body),
                                 .parent = parent,
                                 .birth_time = world->time};
    cz_surface *surface = &record.surface;
    cz_array_copy(&surface->triangles, &one->film.triangles);
    int *numbers = cz_new(int, one->film.shards.count); // from 1
    one->film_shards.count = 0;
    for (int corner = 0; corner < 3 * surface->triangles.count; corner++) {
        int *point = &surface->triangles.data[corner / 3].points[corner % 3];
        if (!numbers[*point]) {
            cz_push(&one->film_shards, *point);
            cz_push(&surface->points, one->film.shards.data[*point].centre);
            numbers[*point] = surface->points.count;
        }
        *point = numbers[*point] - 1;
    }
    free(numbers);
    cz_surface_compute_normals(surface, CZ_PI);
    record.centre = surface->points.data[0];
    record.volume = cz_surface_area(surface) * one->film.thickness;
    const bool ok = cz_cache_add_fragment(world->cache, &record, task);
    cz_surface_free(surface);
    return ok;
}

static int constraint_of(const cz_world *world, int id, const cz_tile *tile) {
    int constraint = cz_constraint_at(world, id, tile->solid.centre);
    for (int i = 0; constraint < 0 && i < tile->surface.points.count; i++)
        constraint = cz_constraint_at(
            world, id, cz_lerp(tile->surface.points.data[i], tile->solid.centre, 0.01));
    return constraint;
}

// A joint reaches as far from the shard as the wall is thick.
static int frame_of(const cz_neighbours *frames, const cz_shard *shard, const cz_tile *tile) {
    const cz_pose pose = cz_motion_pose(&shard->motion, shard->centre);
    for (int i = 0; i < frames->ids.count; i++)
        for (int k = 0; k < tile->surface.points.count; k++)
            if (cz_obstacle_distance(&frames->obstacles.data[i],
                                     cz_pose_apply(pose, tile->surface.points.data[k]),
                                     shard->thickness, &(cz_shape_distance){0}))
                return frames->ids.data[i];
    return -1;
}

static bool is_on_rim(const cz_shard *shard, const cz_tile *tile) {
    for (int t = 0; t < tile->across.count; t++) {
        const cz_vec3 area = cz_surface_area_normal(&tile->surface, t);
        if (tile->across.data[t] < 0 && 2 * fabs(cz_dot(area, shard->normal)) < cz_length(area))
            return true;
    }
    return false;
}

// The static bodies that share a bond with this one.
static cz_neighbours find_frames(const cz_world *world, int body) {
    cz_neighbours frames = {0};
    for (int i = 0; i < world->scene->bonds.count; i++)
        for (int id = 0; id < world->fragments.count; id++)
            if (cz_fragment_is_rigid(&world->fragments.data[id]) &&
                isinf(world->fragments.data[id].rigid.mass) &&
                cz_bond_has_body(&world->scene->bonds.data[i], body) &&
                cz_bond_has_body(&world->scene->bonds.data[i], world->fragments.data[id].body))
                cz_neighbours_add(&frames, world, id);
    return frames;
}

static bool add_shards(cz_world *world, laminate *one, const cz_cracked_pane *pane, int id,
                       int parent, cz_task *task) {
    cz_neighbours frames = find_frames(world, one->body);
    bool ok = true;
    for (int i = 0; ok && i < pane->count; i++) {
        const cz_tile *tile = &pane->tiles[i];
        if (tile->across.count == 0)
            continue;
        cz_motion motion = pane->pieces[i].motion;
        motion.position = cz_add(motion.position, pane->origin);
        cz_shard *shard = &one->film.shards.data[one->states.count];
        shard->motion = motion;
        cz_push(&one->states,
                (shard_state){constraint_of(world, id, tile), frame_of(&frames, shard, tile),
                              is_on_rim(shard, tile), motion});
        cz_fragment_record record = {.body = one->body,
                                     .parent = parent,
                                     .volume = tile->solid.volume,
                                     .centre = tile->solid.centre,
                                     .surface = tile->surface};
        ok = cz_world_add_shown(world, &record, task);
        if (ok)
            cz_cache_add_motion(world->cache, record.id, world->time, &motion);
    }
    bool closed = true; // it is then carried by all of its shards
    for (int i = 0; i < one->states.count; i++)
        closed &= !one->states.data[i].on_rim;
    for (int i = 0; closed && i < one->states.count; i++)
        one->states.data[i].on_rim = true;
    cz_neighbours_free(&frames);
    return ok;
}

bool cz_world_craze(cz_world *world, const cz_promoted *promoted, int parent, cz_task *task) {
    const int id = promoted->fragment;
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_scene_body *settings = cz_world_body_of(world, id)->settings;
    const double area = fragment->area / 2, wall = fragment->volume / area;
    const bool dices = cz_body_dices(settings);
    const double width = dices ? 1 / sqrt(cz_dice_density(&settings->material, settings->prestress))
                               : CZ_SHARD_WIDTH * wall;
    const cz_film_recipe recipe = {fragment->rigid.mass / fragment->volume,
                                   settings->material.friction, wall,
                                   cz_max(width, sqrt(area / MOST_SHARDS))};
    cz_cracked_pane pane = cz_crack_pane(world, promoted, recipe.spacing, !dices);
    if (!world->laminates)
        world->laminates = cz_new(cz_laminates, 1);
    cz_laminates *all = world->laminates;
    cz_push(&all->list, (laminate){.body = fragment->body,
                                   .first_fragment = world->fragments.count,
                                   .path = fragment->hold.path,
                                   .film = cz_film_create(pane.tiles, pane.count, &recipe),
                                   .birth_pose = pane.pose,
                                   .film_id = -1});
    laminate *one = &all->list.data[all->list.count - 1];
    const bool ok = add_shards(world, one, &pane, id, parent, task) && renew_film(world, one, task);
    if (ok)
        store_film(world, one, false);
    cz_cracked_pane_free(&pane);
    return ok;
}

// Whether the rim of a carried pane runs into something that cannot give way.
static bool runs_aground(const laminate *one, const cz_neighbours *near, double duration) {
    for (int i = 0; i < one->states.count; i++)
        for (int k = 0; one->states.data[i].on_rim && k < near->ids.count; k++) {
            const cz_obstacle *obstacle = &near->obstacles.data[k];
            const cz_shard *shard = &one->film.shards.data[i];
            const cz_vec3 place = shard->motion.position,
                          velocity = cz_sub(shard->motion.velocity,
                                            cz_motion_velocity_at(&obstacle->motion, place));
            cz_shape_distance found;
            if (shard->held && obstacle->inverse_mass == 0 &&
                cz_obstacle_distance(obstacle, place,
                                     shard->radius + cz_length(velocity) * duration, &found) &&
                -cz_dot(velocity, found.normal) > CZ_HARD_SPEED)
                return true;
        }
    return false;
}

// What holds the rim of a carried pane. It has no axes once that is released.
static cz_constraint carry(const cz_world *world, laminate *one, const cz_neighbours *near,
                           double duration) {
    const cz_body_state *body = &world->bodies.data[one->body];
    if (!one->path || body->paths.count == 0 ||
        (body->settings->release == CZ_RELEASE_CONTACT && runs_aground(one, near, duration))) {
        one->path = 0;
        return (cz_constraint){0};
    }
    return (cz_constraint){.axes = {1, 1, 1},
                           .release = cz_release_time(world->scene, body, one->path - 1),
                           .path = &body->paths.data[one->path - 1]};
}

// Gives each held shard the velocity that takes it along with what holds it.
static void steer_shards(const cz_world *world, laminate *one, const cz_constraint *carrier,
                         double duration) {
    for (int i = 0; i < one->states.count; i++) {
        const int index = one->states.data[i].constraint;
        const cz_constraint *constraint =
            index >= 0                   ? &world->bodies.data[one->body].constraints.data[index]
            : one->states.data[i].on_rim ? carrier
                                         : NULL;
        cz_shard *shard = &one->film.shards.data[i];
        cz_motion *motion = &shard->motion;
        const int frame = one->states.data[i].frame;
        shard->held = frame >= 0 && cz_fragment_is_rigid(&world->fragments.data[frame]);
        if (shard->held) {
            const cz_motion holder = cz_world_motion(world, frame);
            const cz_vec3 midway = cz_add_scaled(
                motion->position,
                cz_sub(cz_motion_velocity_at(&holder, motion->position), holder.velocity),
                duration / 2);
            motion->velocity = cz_motion_velocity_at(&holder, midway);
            motion->spin = holder.spin;
        }
        if (!constraint || !cz_constraint_holds(constraint, world->time))
            continue;
        shard->held = true;
        const cz_pose now = cz_constraint_pose(constraint, world->time),
                      next = cz_constraint_pose(constraint, world->time + duration),
                      move = cz_pose_multiply(next, cz_pose_inverse(now));
        motion->velocity =
            cz_scale(cz_sub(cz_pose_apply(move, motion->position), motion->position), 1 / duration);
        motion->spin = cz_scale(cz_quat_to_vector(move.rotation), 1 / duration);
    }
}

static cz_neighbours gather_neighbours(const cz_world *world, const cz_film *film) {
    cz_box box = CZ_BOX_EMPTY;
    for (const cz_shard *shard = film->shards.data; shard < film->shards.data + film->shards.count;
         shard++) {
        const cz_vec3 place = shard->motion.position;
        box = cz_box_union(box, cz_box_grow((cz_box){place, place},
                                            shard->radius + cz_length(shard->motion.velocity) *
                                                                CZ_LONGEST_FILM_STEP));
    }
    double fastest = 0;
    for (int id = 0; id < world->fragments.count; id++)
        if (cz_fragment_is_rigid(&world->fragments.data[id]))
            fastest = cz_max(fastest, cz_length(cz_world_motion(world, id).velocity));
    cz_neighbours near = {0};
    cz_neighbours_gather(&near, world, cz_box_grow(box, fastest * CZ_LONGEST_FILM_STEP), NULL, 0);
    return near;
}

static void advance_laminate(cz_world *world, laminate *one, double duration) {
    cz_neighbours near = gather_neighbours(world, &one->film);
    const cz_constraint carrier = carry(world, one, &near, duration);
    steer_shards(world, one, &carrier, duration);
    cz_film_advance(&one->film,
                    &(cz_film_scene){near.obstacles.data, near.ids.count, world->scene->gravity},
                    duration);
    cz_neighbours_take_impulses(world, &near, duration, CZ_LONGEST_BLOW);
    cz_neighbours_free(&near);
}

bool cz_world_laminates_are_ahead(const cz_world *world) {
    return world->laminates->time > world->time;
}

cz_film_surface *cz_world_film_surface(cz_world *world, int index) {
    laminate *one = &world->laminates->list.data[index];
    cz_film_surface_follow(&one->surface, &one->film);
    return &one->surface;
}

void cz_world_step_laminates(cz_world *world, double *limit) {
    cz_laminates *all = world->laminates;
    if (!all)
        return;
    if (!cz_world_laminates_are_ahead(world)) {
        const double start = cz_seconds(), left = *limit - world->time;
        double steps = 1;
        for (int i = 0; i < all->list.count; i++) {
            const cz_film *film = &all->list.data[i].film;
            cz_neighbours near = gather_neighbours(world, film);
            const cz_film_scene scene = {.obstacles = near.obstacles.data,
                                         .obstacle_count = near.ids.count};
            steps = cz_max(steps, ceil(left / cz_film_plan(film, &scene)));
            cz_neighbours_free(&near);
        }
        // A sliver of time would turn the least error of the solver into a huge force.
        for (int i = 0; left > CZ_SHORTEST_FILM_STEP / 4 && i < all->list.count; i++)
            advance_laminate(world, &all->list.data[i], left / steps);
        all->time = steps > 1 ? world->time + left / steps : *limit;
        world->report->rigid_seconds += cz_seconds() - start;
    }
    *limit = cz_min(*limit, all->time);
}

void cz_world_visit_laminates(cz_world *world, cz_parcel_visitor *visit, void *context) {
    for (int i = 0; i < cz_world_laminate_count(world); i++) {
        const laminate *one = &world->laminates->list.data[i];
        for (int k = 0; k < one->film.shards.count; k++) {
            cz_motion *motion = &one->film.shards.data[k].motion;
            const cz_parcel parcel = {one->body,
                                      -1,
                                      motion->position,
                                      motion->velocity,
                                      one->film.shards.data[k].mass,
                                      one->film.shards.data[k].thickness / 2};
            motion->velocity = cz_add(motion->velocity, visit(context, &parcel));
        }
    }
}

static bool rests(const cz_shard *shard, const cz_motion *shown) {
    const cz_motion *motion = &shard->motion;
    const cz_quat turn = cz_quat_multiply(motion->rotation, cz_quat_inverse(shown->rotation));
    return cz_distance(motion->position, shown->position) + 2 * shard->radius * cz_length(turn.v) <
               RESTING_SHARE * shard->thickness &&
           RESTING_TIME * cz_length(motion->velocity) < RESTING_SHARE * shard->thickness;
}

bool cz_world_record_shards(cz_world *world, cz_task *task) {
    for (int i = 0; i < cz_world_laminate_count(world); i++) {
        laminate *one = &world->laminates->list.data[i];
        for (int k = 0; k < one->states.count; k++) {
            const cz_shard *shard = &one->film.shards.data[k];
            cz_motion *shown = &one->states.data[k].shown;
            *shown = rests(shard, shown)
                         ? (cz_motion){.position = shown->position, .rotation = shown->rotation}
                         : shard->motion;
            cz_cache_add_motion(world->cache, one->first_fragment + k, world->time, shown);
        }
        if (!cz_film_trim(&one->film))
            continue;
        store_film(world, one, true);
        if (!renew_film(world, one, task))
            return false;
        store_film(world, one, false);
    }
    return true;
}

void cz_world_offer_films(cz_world *world) {
    for (int i = 0; i < cz_world_laminate_count(world); i++) {
        const laminate *one = &world->laminates->list.data[i];
        if (one->film_id < 0)
            continue;
        cz_posture shape = film_posture(world, one);
        cz_cache_add_interim(world->cache, one->film_id, &shape,
                             world->bodies.data[one->body].size);
        cz_bend_free(&shape.bend);
    }
}

void cz_world_show_films(cz_world *world) {
    for (int i = 0; i < cz_world_laminate_count(world); i++)
        store_film(world, &world->laminates->list.data[i], true);
}

void cz_world_measure_laminates(const cz_world *world, cz_vec3 ground, cz_frame_report *frame) {
    for (int i = 0; i < cz_world_laminate_count(world); i++) {
        const laminate *one = &world->laminates->list.data[i];
        for (int k = 0; k < one->states.count; k++)
            cz_report_point_mass(world, ground, &one->states.data[k].shown,
                                 world->bodies.data[one->body].material.density *
                                     world->fragments.data[one->first_fragment + k].volume,
                                 frame);
    }
}

void cz_world_free_laminates(cz_world *world) {
    if (!world->laminates)
        return;
    for (int i = 0; i < world->laminates->list.count; i++) {
        laminate *one = &world->laminates->list.data[i];
        cz_film_free(&one->film);
        cz_film_surface_free(&one->surface);
        cz_array_free(&one->states);
        cz_array_free(&one->film_shards);
    }
    cz_array_free(&world->laminates->list);
    free(world->laminates);
}

void cz_archive_laminates(cz_archive *archive, cz_world *world) {
    CZ_ARCHIVES_ALL_OF(cz_laminates, 24);
    CZ_ARCHIVES_ALL_OF(laminate, 328);
    if (!cz_archive_room(archive, &world->laminates, 1))
        return;
    cz_laminates *all = world->laminates;
    cz_archive_length(archive, &all->list);
    for (int i = 0; i < all->list.count; i++) {
        laminate *one = &all->list.data[i];
        cz_archive_value(archive, &one->body);
        cz_archive_value(archive, &one->first_fragment);
        cz_archive_value(archive, &one->path);
        cz_archive_film(archive, &one->film);
        cz_archive_value(archive, &one->surface.next_step);
        cz_archive_array(archive, &one->states);
        cz_archive_value(archive, &one->birth_pose);
        cz_archive_value(archive, &one->film_id);
        cz_archive_array(archive, &one->film_shards);
    }
    cz_archive_value(archive, &all->time);
}
