// The set of bodies, and the two halves of a step.
#include "rigid/state.h"

cz_rigid *cz_rigid_create(const cz_rigid_settings *settings) {
    cz_rigid *rigid = cz_new(cz_rigid, 1);
    rigid->settings = *settings;
    rigid->gravity = cz_length(settings->gravity);
    rigid->islands = cz_islands_create();
    cz_push(&rigid->bodies, cz_body_create(&(cz_rigid_body){.mass = INFINITY},
                                           &(cz_motion){.rotation = CZ_QUAT_IDENTITY}));
    return rigid;
}

void cz_rigid_destroy(cz_rigid *rigid) {
    if (!rigid)
        return;
    for (int i = 0; i < rigid->pairs.count; i++)
        free(rigid->pairs.data[i].pair);
    for (int i = 0; i < rigid->scratches.count; i++)
        cz_contact_scratch_free(&rigid->scratches.data[i]);
    for (int i = 0; i < rigid->compounds.count; i++)
        cz_array_free(&rigid->compounds.data[i].members);
    cz_array_free(&rigid->compounds);
    cz_array_free(&rigid->ties);
    cz_array_free(&rigid->passages);
    cz_array_free(&rigid->scenery);
    cz_array_free(&rigid->bodies);
    cz_array_free(&rigid->present);
    cz_array_free(&rigid->pairs);
    cz_array_free(&rigid->outlooks);
    cz_array_free(&rigid->active);
    cz_array_free(&rigid->scratches);
    cz_array_free(&rigid->impacts);
    cz_islands_destroy(rigid->islands);
    free(rigid);
}

int cz_rigid_add(cz_rigid *rigid, const cz_rigid_body *body, const cz_motion *motion) {
    const int index = rigid->bodies.count;
    cz_push(&rigid->bodies, cz_body_create(body, motion));
    cz_push(&rigid->present, index);
    rigid->pairs_outdated = true;
    return index + CZ_FLOOR;
}

static void wake_with_neighbours(cz_rigid *rigid, int index) {
    cz_wake(rigid, index);
    for (int i = 0; i < rigid->pairs.count; i++) {
        const cz_pair_entry *entry = &rigid->pairs.data[i];
        if ((entry->low == index || entry->high == index) && entry->pair->manifold.count > 0) {
            const int other = entry->low + entry->high - index;
            cz_wake(rigid, other);
            cz_disturb(cz_mover(rigid, other));
        }
    }
}

void cz_rigid_remove(cz_rigid *rigid, int id) {
    const int index = id - CZ_FLOOR;
    cz_rigid_part(rigid, id);
    wake_with_neighbours(rigid, index);
    int kept = 0;
    for (int i = 0; i < rigid->present.count; i++)
        if (rigid->present.data[i] != index)
            rigid->present.data[kept++] = rigid->present.data[i];
    rigid->present.count = kept;
    rigid->pairs_outdated = true;
}

cz_motion cz_rigid_motion(const cz_rigid *rigid, int id) {
    return cz_body_jolted_motion(&rigid->bodies.data[id - CZ_FLOOR]);
}

bool cz_rigid_is_asleep(const cz_rigid *rigid, int id) {
    return !rigid->bodies.data[id - CZ_FLOOR].moving;
}

void cz_rigid_set_velocity(cz_rigid *rigid, int id, cz_vec3 velocity, cz_vec3 spin) {
    cz_body *body = &rigid->bodies.data[id - CZ_FLOOR];
    if (body->compound) {
        cz_jolt_member(rigid, body, velocity, spin);
        return;
    }
    const bool moves = cz_length_squared(velocity) + cz_length_squared(spin) > 0;
    if (!body->fixed || (moves && !body->moving))
        wake_with_neighbours(rigid, id - CZ_FLOOR);
    cz_disturb(body);
    cz_body_set_velocity(body, velocity, spin);
}

void cz_rigid_reshape(cz_rigid *rigid, int id) {
    const int index = id - CZ_FLOOR;
    cz_body_measure_shape(&rigid->bodies.data[index]);
    for (int i = 0; i < rigid->pairs.count; i++) {
        cz_pair_entry *entry = &rigid->pairs.data[i];
        if (entry->low != index && entry->high != index)
            continue;
        cz_wake(rigid, entry->low + entry->high - index);
        entry->clearance = entry->pair->chosen_margin = 0;
        if (entry->low != CZ_FLOOR_INDEX)
            entry->pair->horizon = -INFINITY;
    }
    rigid->pairs_outdated = true;
}

void cz_rigid_shift(cz_rigid *rigid, int id, const cz_motion *move) {
    wake_with_neighbours(rigid, id - CZ_FLOOR);
    cz_body *body = cz_mover(rigid, id - CZ_FLOOR);
    cz_body_displace(body, cz_motion_velocity_at(move, body->motion.position), move->spin);
    cz_lift_mover(rigid, id - CZ_FLOOR);
}

void cz_rigid_loosen(cz_rigid *rigid, int id, double play) {
    cz_rigid_body *given = &rigid->bodies.data[id - CZ_FLOOR].given;
    given->play = cz_max(given->play, play);
}

void cz_rigid_crush(cz_rigid *rigid, int id, double play) {
    cz_rigid_loosen(rigid, id, play);
    for (int i = 0; i < rigid->pairs.count; i++) {
        const cz_pair_entry *entry = &rigid->pairs.data[i];
        if ((entry->low == id - CZ_FLOOR || entry->high == id - CZ_FLOOR) &&
            entry->low != CZ_FLOOR_INDEX && entry->pair->manifold.count > 0)
            entry->pair->wear = play * entry->pair->thickness;
    }
}

void cz_rigid_let_through(cz_rigid *rigid, int id, int family, double duration) {
    cz_push(&rigid->passages, (cz_passage){id - CZ_FLOOR, family, rigid->time + duration});
    rigid->pairs_outdated = true;
}

bool cz_rigid_is_let_through(const cz_rigid *rigid, int id, int family) {
    for (int i = 0; i < rigid->passages.count; i++)
        if (rigid->passages.data[i].index == id - CZ_FLOOR &&
            rigid->passages.data[i].family == family)
            return true;
    return false;
}

// Ends those that are over, and returns the time until the next one is.
static double tend_passages(cz_rigid *rigid) {
    const double rounding = 1e-12;
    double next = INFINITY;
    for (int i = rigid->passages.count - 1; i >= 0; i--) {
        cz_passage *passage = &rigid->passages.data[i];
        if (passage->end - rigid->time > rounding) {
            next = cz_min(next, passage->end - rigid->time);
            continue;
        }
        // What it overlaps now does not fling it.
        rigid->bodies.data[passage->index].newborn = rigid->pairs_outdated = true;
        *passage = rigid->passages.data[--rigid->passages.count];
    }
    return next;
}

cz_rigid_step cz_rigid_plan(cz_rigid *rigid, double longest) {
    cz_update_compounds(rigid);
    const double duration = cz_plan_contacts(rigid, cz_min(longest, tend_passages(rigid)));
    cz_find_islands(rigid, duration);
    cz_list_impacts(rigid, duration);
    return (cz_rigid_step){duration, rigid->impacts.data, rigid->impacts.count};
}

void cz_rigid_advance(cz_rigid *rigid, double duration) {
    if (duration <= 0)
        return;
    cz_step_islands(rigid, duration);
    cz_update_compounds(rigid);
    rigid->time += duration;
}
