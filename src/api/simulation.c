// The public simulation: a shot whose cache is in memory, and is read as each frame is made.
#include "api/host_scene.h"
#include "api/job.h"
#include "api/listing.h"
#include "api/means.h"
#include "api/meshing.h"
#include "world/state.h"

#include <strings.h>

// Shares of the progress bar, from typical runs.
static const double READING_ENDS = 0.1, MESHING_ENDS = 0.9;
// As for a body's `position` in a scene, in metres.
static const double FARTHEST_MOVE = 1e6;

// All that the session's memory is behind.
typedef struct running_shot {
    cz_shot shot;
    cz_live_cache cache;
    cz_playback *playback;
    cz_listing listing;
    bool *moved; // by body: its track is the host's, and not its file's
} running_shot;

struct cz_simulation {
    cz_session session;
    cz_monitor monitor;
    running_shot running;
    int frame, last_frame;
    bool stepping;
    cz_error ending; // CZ_OK until it has ended
};

// Any error ends the simulation, but for a refusal that has changed nothing.
static cz_status run(cz_simulation *simulation, cz_work *work, void *context,
                     const cz_monitor *monitor, cz_error *error) {
    cz_error result = simulation->ending;
    if (result.status == CZ_OK)
        cz_run_in_session(&simulation->session, work, context, monitor, &result);
    if (result.status != CZ_OK && (result.status != CZ_USAGE || simulation->stepping)) {
        cz_session_empty(&simulation->session);
        simulation->running = (running_shot){0};
        simulation->ending = result;
    }
    if (error)
        *error = result;
    return result.status;
}

static bool next_frame(cz_simulation *simulation, double from, cz_task *task) {
    running_shot *running = &simulation->running;
    const int done = simulation->frame, last = simulation->last_frame;
    simulation->stepping = true;
    // The shot's progress runs to its last frame, and this job's to the next.
    cz_begin_stage(task, "simulating", from, done > 0 ? last - done : 1);
    if (!cz_shot_step(&running->shot, done, task))
        return false;
    if (done == 0)
        running->playback = cz_playback_open_live(&running->cache, task);
    if (!running->playback || (done > 0 && !cz_playback_follow(running->playback, task)) ||
        !cz_list_frame(running->playback, done + 1, &running->listing, task))
        return false;
    if (done + 1 == last)
        cz_shot_warn_of_outcome(&running->shot, task);
    simulation->stepping = false;
    simulation->frame++;
    return true;
}

static bool check_memory(const cz_shot *shot, cz_task *task) {
    const cz_cost cost = cz_estimate_bake(&shot->scene, shot->bodies.data,
                                          &(cz_export_request){.formats = "none"}, 0);
    return cz_weigh_cost((cz_cost){.memory = cost.memory}, cz_find_means("."), ".", task);
}

typedef struct creation {
    cz_simulation *simulation;
    const cz_simulation_options *options;
    const cz_monitor *monitor;
} creation;

static bool create(void *context, cz_job *job) {
    const creation *call = context;
    cz_simulation *simulation = call->simulation;
    running_shot *running = &simulation->running;
    cz_shot *shot = &running->shot;
    cz_task *task = &job->task;
    cz_simulation_options options;
    if ((call->monitor &&
         !cz_take_options(&simulation->monitor, sizeof simulation->monitor, call->monitor, task)) ||
        !cz_take_options(&options, sizeof options, call->options, task) ||
        !cz_read_host_scene(&options, shot, task) ||
        !cz_shot_load(shot, false, READING_ENDS, task) || !check_memory(shot, task) ||
        !cz_shot_mesh(shot, READING_ENDS, MESHING_ENDS, task) ||
        !cz_shot_open_cache(shot, &(cz_cache_place){.live = &running->cache}, task))
        return false;
    cz_shot_create_world(shot);
    running->moved = cz_new(bool, shot->bodies.count);
    simulation->monitor.struct_size = sizeof simulation->monitor;
    simulation->last_frame = shot->scene.frames;
    return next_frame(simulation, MESHING_ENDS, task);
}

cz_simulation *cz_simulation_create(const cz_simulation_options *options, const cz_monitor *monitor,
                                    cz_error *error) {
    cz_simulation *simulation = cz_new_handle(sizeof *simulation, error);
    if (simulation &&
        run(simulation, create, &(creation){simulation, options, monitor}, monitor, error) == CZ_OK)
        return simulation;
    cz_simulation_destroy(simulation);
    return NULL;
}

void cz_simulation_destroy(cz_simulation *simulation) {
    if (simulation)
        cz_session_empty(&simulation->session);
    free(simulation);
}

static bool step(void *context, cz_job *job) {
    cz_simulation *simulation = context;
    if (simulation->frame == simulation->last_frame)
        return cz_fail(&job->task, CZ_USAGE,
                       "frame %d is the scene's last; ask for more with the setting scene.frames=N",
                       simulation->frame);
    return next_frame(simulation, 0, &job->task);
}

cz_status cz_simulation_step(cz_simulation *simulation, cz_error *error) {
    return run(simulation, step, simulation, &simulation->monitor, error);
}

typedef struct move_call {
    cz_simulation *simulation;
    const char *body;
    const double *position, *rotation;
} move_call;

static bool find_collider(const running_shot *running, const char *name, int *index,
                          cz_task *task) {
    const cz_scene *scene = &running->shot.scene;
    for (*index = 0; name && *index < scene->bodies.count; ++*index) {
        const cz_scene_body *body = &scene->bodies.data[*index];
        if (strcasecmp(body->name, name) != 0)
            continue;
        if (body->solver != CZ_SOLVER_STATIC)
            return cz_fail(task, CZ_USAGE, "body '%s' moves by itself; give it solver=static",
                           name);
        const bool animated =
            body->keys.count > 0 || (running->shot.bodies.data[*index].animation.tracks.count > 0 &&
                                     !running->moved[*index]);
        return !animated ||
               cz_fail(task, CZ_USAGE,
                       "body '%s' has an animation of its own; remove that to move it", name);
    }
    return cz_fail(task, CZ_USAGE, "there is no body '%s'; name one of the simulation's",
                   name ? name : "");
}

static bool read_pose(const move_call *call, cz_pose *pose, cz_task *task) {
    const double *at = call->position, *turn = call->rotation;
    if (at)
        pose->translation = cz_v3(at[0], at[1], at[2]);
    if (turn)
        pose->rotation = (cz_quat){{turn[0], turn[1], turn[2]}, turn[3]};
    if (at && !(fabs(at[0]) <= FARTHEST_MOVE && fabs(at[1]) <= FARTHEST_MOVE &&
                fabs(at[2]) <= FARTHEST_MOVE))
        return cz_fail(task, CZ_USAGE,
                       "body '%s' cannot be moved there; keep each coordinate within %g m",
                       call->body, FARTHEST_MOVE);
    if (!isnormal(cz_length_squared(pose->rotation.v) + cz_square(pose->rotation.w)))
        return cz_fail(task, CZ_USAGE,
                       "the rotation of body '%s' is zero or not finite; give a quaternion x y z "
                       "w, such as 0 0 0 1",
                       call->body);
    pose->rotation = cz_quat_normalize(pose->rotation);
    return true;
}

// The moves are the track of the body's animation, which is relative to its place on frame 1.
static bool move(void *context, cz_job *job) {
    const move_call *call = context;
    running_shot *running = &call->simulation->running;
    int index;
    if (!find_collider(running, call->body, &index, &job->task))
        return false;
    cz_animation *animation = &running->shot.bodies.data[index].animation;
    const cz_pose start = running->shot.world->bodies.data[index].start;
    if (!running->moved[index]) {
        running->moved[index] = true;
        cz_resize(&animation->tracks, 1);
        cz_push(animation->tracks.data, CZ_POSE_IDENTITY);
    }
    cz_track *track = animation->tracks.data;
    cz_pose target = cz_pose_multiply(start, track->data[track->count - 1]);
    if (!read_pose(call, &target, &job->task))
        return false;
    const int now = (call->simulation->frame - 1) * CZ_SAMPLES_PER_FRAME;
    while (track->count <= now)
        cz_push(track, track->data[track->count - 1]);
    track->count = now + 1; // this move replaces one since the last step
    const cz_pose from = track->data[now], to = cz_pose_multiply(cz_pose_inverse(start), target);
    const cz_vec3 turn =
        cz_quat_to_vector(cz_quat_multiply(to.rotation, cz_quat_inverse(from.rotation)));
    for (int sample = 1; sample <= CZ_SAMPLES_PER_FRAME; sample++) {
        const double share = (double)sample / CZ_SAMPLES_PER_FRAME;
        cz_push(track, (cz_pose){cz_quat_multiply(cz_quat_from_vector(cz_scale(turn, share)),
                                                  from.rotation),
                                 cz_lerp(from.translation, to.translation, share)});
    }
    return true;
}

cz_status cz_simulation_move(cz_simulation *simulation, const char *body, const double *position,
                             const double *rotation, cz_error *error) {
    // It is too short for progress or a cancel.
    cz_monitor quiet = cz_monitor_defaults();
    quiet.threads = simulation->monitor.threads;
    return run(simulation, move, &(move_call){simulation, body, position, rotation}, &quiet, error);
}

int cz_simulation_frame(const cz_simulation *simulation) {
    return simulation->frame;
}

int cz_simulation_last_frame(const cz_simulation *simulation) {
    return simulation->last_frame;
}

const cz_frame_fragment *cz_simulation_fragment(const cz_simulation *simulation, int index) {
    return cz_listed_fragment(&simulation->running.listing, index);
}

const cz_frame_fragment *cz_simulation_chip(const cz_simulation *simulation, int index) {
    return cz_listed_chip(&simulation->running.listing, index);
}

const cz_frame_grain *cz_simulation_grain(const cz_simulation *simulation, int index) {
    return cz_listed_grain(&simulation->running.listing, index);
}

const cz_frame_event *cz_simulation_event(const cz_simulation *simulation, int index) {
    return cz_listed_event(&simulation->running.listing, index);
}
