#include "direct/blast.h"

#include "math/moments.h"
#include "math/random.h"

// The shock's own kicks have this share of the blast's speed. The aim sets the strength against
// them.
static const double SHOCK_SHARE = 0.2;
// The shock is this many times as hard as the blow of a cue, for a blast of this speed in m/s. That
// grows with the root of the speed, within these bounds.
static const double HARDNESS = 3, USUAL_SPEED = 5, LEAST_HARDNESS = 1.5, MOST_HARDNESS = 8;
// A vessel around the blast takes all of the kick as tension, so this share breaks it as finely.
static const double VESSEL_SHARE = 0.5;
// It halves over this share of its reach.
static const double HALVING = 0.3;
// At its reach a body is this many times as strong as near it. A beam or a wall would otherwise
// lead the waves on to crack the far end as finely.
static const double FAR_STRENGTH = 5;
// It is sure to break what is nearest, and any large fragment that gets this share of its speed.
static const double SURE_LEVEL = 0.75;
// A piece's speed differs from its neighbours' by about this share, and its rim turns at this
// other.
static const double SCATTER = 0.2, TUMBLE = 0.2;
// A piece leaves along the normal of its old surface, since pressure acts so and since its
// neighbours bar any other way. Up to this much of the way straight from the blast is added, so
// that they fan out.
static const double FANNING = 0.6;
// The gas begins to fade within this share of its reach, however deep it is buried.
static const double MOST_COVER = 0.75;
// The light side of a body that encloses the blast leaves faster, by at most e to this power.
static const double MOST_TILT = 1;
enum { TILT_ROUNDS = 12 };

static double level_at(double near, double far, double distance) {
    return cz_square(1 - cz_square(cz_clamp((distance - near) / (far - near), 0, 1)));
}

double cz_blast_level(const cz_blast *blast, double distance) {
    return level_at(cz_max(blast->near, cz_min(blast->cover, MOST_COVER * blast->far)), blast->far,
                    distance);
}

static double shock_level(double near, double far, double distance) {
    return level_at(near, far, distance) /
           (1 + cz_max(0, distance - near) / (HALVING * (far - near)));
}

static cz_vec3 shock_kick(const cz_shock *shock, cz_vec3 point) {
    const cz_vec3 arm = cz_sub(point, shock->point);
    return cz_scale(cz_normalize(arm),
                    shock->speed * shock_level(shock->near, shock->far, cz_length(arm)));
}

static double shock_strength(const cz_shock *shock, cz_vec3 point) {
    const double depth =
        (cz_distance(point, shock->point) - shock->near) / (shock->far - shock->near);
    return pow(FAR_STRENGTH, cz_clamp(depth, 0, 3));
}

static double hardness_of(const cz_blast *blast) {
    return (blast->enclosed && blast->near > 0 ? VESSEL_SHARE : 1) *
           cz_clamp(HARDNESS * sqrt(blast->speed / USUAL_SPEED), LEAST_HARDNESS, MOST_HARDNESS);
}

// In a thick body the waves spread out, and fade by themselves.
static double core_of(const cz_blast *blast) {
    return cz_max(blast->near, cz_min(blast->cover, blast->far) / 2);
}

bool cz_blast_cracks(const cz_blast *blast, double distance) {
    const cz_shock shock = {.near = core_of(blast), .far = blast->far};
    return 2 * hardness_of(blast) * shock_level(shock.near, shock.far, distance) >
           shock_strength(&shock, cz_v3(distance, 0, 0));
}

cz_shock cz_blast_shock(const cz_blast *blast, const cz_world *world, int id) {
    const double speed = SHOCK_SHARE * blast->speed;
    return (cz_shock){.kick = shock_kick,
                      .strength = shock_strength,
                      .point = blast->position,
                      .speed = speed,
                      .near = core_of(blast),
                      .far = blast->far,
                      .energy = world->fragments.data[id].rigid.mass * speed * speed / 2};
}

cz_aim cz_blast_aim(const cz_blast *blast, const cz_world *world, int id, double distance,
                    bool major) {
    const bool counted = cz_world_body_of(world, id)->settings->pieces != CZ_UNSET;
    cz_aim aim = cz_aim_create(world, id, SHOCK_SHARE * blast->speed / hardness_of(blast), true);
    const cz_fragment *fragment = &world->fragments.data[id];
    const cz_vec3 point = cz_pose_apply(cz_pose_inverse(cz_world_pose(world, id)), blast->position);
    aim.local = cz_shape_radius(fragment->shape, point) > blast->far;
    const bool close = major && cz_blast_level(blast, distance) > SURE_LEVEL;
    if (!counted && !close && distance > blast->near)
        aim.least = 0;
    return aim;
}

// The sum of n n^T over what is left of the body's first surface.
static cz_mat3 facing_of(const cz_surface *solid) {
    cz_mat3 facing = {0};
    for (int t = 0; t < solid->faces.count; t++) {
        const cz_vec3 normal = cz_surface_area_normal(solid, t);
        if (solid->faces.data[t].appearance != CZ_CRACK)
            facing = cz_mat3_add(facing, cz_outer(normal, cz_normalize(normal)));
    }
    return facing;
}

// Sets the kicks of a rigid fragment's parcels to their ways. No two pieces take the gas alike.
static void aim_piece(const cz_blast *blast, const cz_world *world, const cz_parcel *parcels,
                      int count, cz_vec3 *kicks) {
    const cz_fragment *piece = &world->fragments.data[parcels->fragment];
    const cz_motion motion = cz_world_motion(world, parcels->fragment);
    const cz_mat3 facing = facing_of(&piece->solid);
    const double size = cz_box_diagonal(cz_shape_bounds(piece->shape));
    const bool small = size < blast->far;
    cz_random random = cz_random_create(blast->seed, (uint64_t)parcels->fragment);
    const cz_vec3 shift = cz_scale(cz_random_vector(&random), small * SCATTER),
                  turn = cz_scale(cz_random_vector(&random), small * 2 * TUMBLE / size);
    for (int i = 0; i < count; i++) {
        const cz_vec3 outward =
            cz_normalize(cz_sub(small ? motion.position : parcels[i].position, blast->position));
        cz_vec3 normal =
            cz_rotate(motion.rotation,
                      cz_mat3_apply(facing, cz_rotate(cz_quat_inverse(motion.rotation), outward)));
        // One from deep inside takes the line of least resistance, behind those that covered it.
        if (cz_length(normal) == 0 && blast->enclosed && parcels->body == blast->body)
            normal = cz_mat3_apply(blast->relief, outward);
        const double fanning =
            FANNING * (cz_length(normal) > 0 ? cz_dot(cz_normalize(normal), outward) : 1);
        kicks[i] =
            cz_add(cz_normalize(cz_add_scaled(cz_normalize(normal), outward, fanning)),
                   cz_add(shift, cz_cross(turn, cz_sub(parcels[i].position, motion.position))));
    }
}

static double tilted(cz_vec3 kick, cz_vec3 tilt) {
    return exp(-cz_dot(tilt, cz_normalize(kick)));
}

// Slows the heavy side of the enclosing body and speeds up the light one, so that they nearly
// cancel. Their mean speed stays.
static void tilt_kicks(const cz_blast *blast, const cz_parcel *parcels, int count, cz_vec3 *kicks) {
    cz_vec3 tilt = {0, 0, 0};
    for (int round = 0; round < TILT_ROUNDS; round++) {
        cz_vec3 net = {0, 0, 0};
        double gross = 0;
        for (int i = 0; i < count; i++) {
            const double weight =
                parcels[i].body == blast->body ? parcels[i].mass * tilted(kicks[i], tilt) : 0;
            net = cz_add_scaled(net, kicks[i], weight);
            gross += weight * cz_length(kicks[i]);
        }
        tilt = cz_add_scaled(tilt, net, gross > 0 ? 1 / gross : 0);
        tilt = cz_scale(cz_normalize(tilt), cz_min(cz_length(tilt), MOST_TILT));
    }
    double before = 0, after = 0;
    for (int i = 0; i < count; i++) {
        const double momentum =
            parcels[i].body == blast->body ? parcels[i].mass * cz_length(kicks[i]) : 0;
        before += momentum;
        after += momentum * tilted(kicks[i], tilt);
    }
    for (int i = 0; after > 0 && i < count; i++)
        if (parcels[i].body == blast->body)
            kicks[i] = cz_scale(kicks[i], tilted(kicks[i], tilt) * before / after);
}

// Takes what is left of their momenta out of the kicks on the enclosing body, unless something
// holds a part of it and takes that.
static void keep_momenta(const cz_blast *blast, const cz_world *world, const cz_parcel *parcels,
                         int count, cz_vec3 *kicks) {
    cz_moments moments = {0};
    for (int i = 0; i < count; i++) {
        if (parcels[i].body != blast->body)
            continue;
        if (parcels[i].fragment >= 0 && world->fragments.data[parcels[i].fragment].hold.fast)
            return;
        moments = cz_moments_add(
            moments, cz_moments_of_point(parcels[i].mass,
                                         cz_sub(parcels[i].position, blast->position), kicks[i]));
    }
    const cz_motion common = cz_moments_motion(&moments);
    for (int i = 0; i < count; i++)
        if (parcels[i].body == blast->body && parcels[i].mass > 0)
            kicks[i] = cz_sub(kicks[i], cz_motion_velocity_at(
                                            &common, cz_sub(parcels[i].position, blast->position)));
}

cz_vec3 *cz_blast_kicks(const cz_blast *blast, const cz_world *world, const cz_parcel *parcels,
                        int count) {
    cz_vec3 *kicks = cz_new(cz_vec3, count);
    for (int first = 0, end = 0; first < count; first = end) {
        for (; end < count && parcels[end].fragment == parcels[first].fragment; end++)
            kicks[end] = cz_normalize(cz_sub(parcels[end].position, blast->position));
        if (parcels[first].fragment >= 0 &&
            !world->fragments.data[parcels[first].fragment].unbroken)
            aim_piece(blast, world, parcels + first, end - first, kicks + first);
    }
    for (int i = 0; i < count; i++) {
        const double level =
            cz_blast_level(blast, cz_distance(parcels[i].position, blast->position));
        kicks[i] = cz_scale(kicks[i], parcels[i].mass > 0 ? blast->speed * level : 0);
    }
    if (blast->enclosed) {
        tilt_kicks(blast, parcels, count, kicks);
        keep_momenta(blast, world, parcels, count, kicks);
    }
    return kicks;
}
