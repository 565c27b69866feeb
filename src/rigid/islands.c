// Sorts the bodies and contacts of a step into islands, which are then stepped side by side.
#include "base/groups.h"
#include "base/parallel.h"
#include "base/sets.h"
#include "rigid/island.h"

// With fewer contacts than this, threads cost more than they save.
#define LEAST_PARALLEL_CONTACTS 60
#define SHARES_A_THREAD 4
#define LARGE_ISLAND 1000 // patches

// Those of the planned step.
typedef struct cz_islands {
    CZ_ARRAY(cz_link) links;
    CZ_ARRAY(cz_link *) sorted_links;
    cz_int_array ties; // the active ones
    CZ_ARRAY(cz_tie_link) sorted_ties;
    CZ_ARRAY(cz_solver_body) bodies;  // the movable ones by island, and then those that are held
    CZ_ARRAY(cz_solver_room *) rooms; // one for each share of the islands
    CZ_ARRAY(cz_solver_patch) patches;
    CZ_ARRAY(cz_solver_contact) contacts;
    CZ_ARRAY(cz_island) islands;
    cz_int_array island_of_body, island_of_patch, slot_of_body;
    cz_groups members; // the bodies of each island
    int contact_count;
} cz_islands;

cz_islands *cz_islands_create(void) {
    return cz_new(cz_islands, 1);
}

void cz_islands_destroy(cz_islands *all) {
    cz_array_free(&all->links);
    cz_array_free(&all->sorted_links);
    cz_array_free(&all->ties);
    cz_array_free(&all->sorted_ties);
    cz_array_free(&all->bodies);
    for (int i = 0; i < all->rooms.count; i++)
        cz_solver_room_destroy(all->rooms.data[i]);
    cz_array_free(&all->rooms);
    cz_array_free(&all->patches);
    cz_array_free(&all->contacts);
    cz_array_free(&all->islands);
    cz_array_free(&all->island_of_body);
    cz_array_free(&all->island_of_patch);
    cz_array_free(&all->slot_of_body);
    cz_groups_free(&all->members);
    free(all);
}

// Returns the number of contacts.
static int make_links(const cz_rigid *rigid, cz_islands *all, double duration) {
    int total = 0;
    cz_reserve(&all->links, rigid->active.count);
    all->links.count = 0;
    for (int i = 0; i < rigid->active.count; i++) {
        cz_prefetch_touches(
            rigid->active.data[cz_min_int(i + CZ_PREFETCHED, rigid->active.count - 1)]);
        cz_link *link = &all->links.data[all->links.count];
        cz_pair *pair = link->pair = rigid->active.data[i];
        const cz_body *a = cz_mover(rigid, pair->a), *b = cz_mover(rigid, pair->b);
        const bool idle = (cz_body_sleeps(a) && !a->dozing) || (cz_body_sleeps(b) && !b->dozing) ||
                          (cz_body_is_held(a) && cz_body_is_held(b));
        const double reach = idle ? -INFINITY : cz_pair_reach(rigid, pair, duration);
        link->count = 0;
        link->impulse = 0;
        link->source = NULL;
        for (int k = 0; k < pair->manifold.count; k++)
            if (pair->touches[k].gap < reach)
                link->contacts[link->count++] = k;
            else
                pair->forces[k] = cz_v3(0, 0, 0);
        all->links.count += link->count > 0;
        total += link->count;
    }
    return total;
}

static void list_ties(const cz_rigid *rigid, cz_islands *all) {
    all->ties.count = 0;
    for (int i = 0; i < rigid->ties.count; i++)
        if (cz_tie_is_active(rigid, &rigid->ties.data[i]))
            cz_push(&all->ties, i);
}

// The links come first, and then the ties.
static void bodies_of_patch(const cz_rigid *rigid, int patch, int ends[2]) {
    const cz_islands *all = rigid->islands;
    for (int k = 0; k < 2; k++)
        ends[k] = patch >= all->links.count
                      ? rigid->ties.data[all->ties.data[patch - all->links.count]].ids[k] - CZ_FLOOR
                  : k ? all->links.data[patch].pair->b
                      : all->links.data[patch].pair->a;
}

// Labels each linked body and each patch with its island, others with -1, and returns how many.
static int label_islands(const cz_rigid *rigid, cz_islands *all) {
    const cz_body *bodies = rigid->bodies.data;
    const int patch_count = all->links.count + all->ties.count;
    cz_sets sets = cz_sets_create(rigid->bodies.count);
    int *of_body = cz_reserve(&all->island_of_body, rigid->bodies.count);
    int *of_patch = cz_reserve(&all->island_of_patch, patch_count);
    for (int i = 0; i < rigid->bodies.count; i++)
        of_body[i] = -1;
    for (int i = 0, ends[2]; i < patch_count; i++) {
        bodies_of_patch(rigid, i, ends);
        of_patch[i] = cz_leader(rigid, ends[cz_body_is_held(&bodies[ends[0]])]);
        if (!cz_body_is_held(&bodies[ends[0]]) && !cz_body_is_held(&bodies[ends[1]]))
            cz_sets_join(&sets, of_patch[i], cz_leader(rigid, ends[1]));
    }
    int count = 0;
    for (int i = 0; i < patch_count; i++) {
        const int root = cz_sets_find(&sets, of_patch[i]);
        if (of_body[root] < 0)
            of_body[root] = count++;
        of_patch[i] = of_body[root];
    }
    for (int i = 0; i < rigid->bodies.count; i++)
        of_body[i] = of_body[cz_sets_find(&sets, i)];
    cz_sets_free(&sets);
    return count;
}

// A body that is held gets its place when it is first asked for.
static cz_solver_body *solver_body(const cz_rigid *rigid, int body) {
    cz_islands *all = rigid->islands;
    int *slot = &all->slot_of_body.data[cz_leader(rigid, body)];
    if (*slot < 0) {
        const cz_motion *motion = &cz_mover(rigid, body)->motion;
        const cz_twist velocity = {motion->velocity, motion->spin};
        *slot = all->bodies.count++;
        all->bodies.data[*slot] =
            (cz_solver_body){.velocity = velocity, .free = velocity, .position = motion->position};
    }
    return &all->bodies.data[*slot];
}

// Gives the island its next patch, and returns how many contacts that has.
static int add_patch(const cz_rigid *rigid, cz_island *island, int patch,
                     cz_solver_contact *contacts) {
    const cz_islands *all = rigid->islands;
    int count = 1, ends[2];
    if (patch < all->links.count) {
        cz_link *link = island->links[island->link_count++] = &all->links.data[patch];
        count = link->count;
    } else {
        cz_tie_link *link = &island->ties[island->tie_count++];
        link->tie = &rigid->ties.data[all->ties.data[patch - all->links.count]];
    }
    bodies_of_patch(rigid, patch, ends);
    island->solver.patches[island->solver.patch_count++] =
        (cz_solver_patch){.a = solver_body(rigid, ends[0]),
                          .b = solver_body(rigid, ends[1]),
                          .contacts = contacts,
                          .count = count};
    return count;
}

static void lay_out(const cz_rigid *rigid, cz_islands *all, const cz_groups *members, int count,
                    int contact_count) {
    const int patch_count = all->links.count + all->ties.count;
    cz_groups sorted = cz_groups_create(all->island_of_patch.data, patch_count, 1, count);
    cz_solver_body *bodies = cz_reserve(&all->bodies, rigid->bodies.count);
    all->bodies.count = members->start[count];
    cz_solver_patch *patches = cz_reserve(&all->patches, patch_count);
    cz_solver_contact *contacts = cz_reserve(&all->contacts, contact_count);
    cz_link **links = cz_reserve(&all->sorted_links, all->links.count);
    cz_tie_link *ties = cz_reserve(&all->sorted_ties, all->ties.count);
    cz_reserve(&all->slot_of_body, rigid->bodies.count);
    for (int i = 0; i < rigid->bodies.count; i++)
        all->slot_of_body.data[i] = -1;
    for (int i = 0; i < members->start[count]; i++)
        all->slot_of_body.data[members->items[i]] = i;
    all->islands.count = 0;
    for (int i = 0; i < count; i++) {
        const int first = members->start[i];
        cz_island island = {.bodies = members->items + first,
                            .links = links,
                            .ties = ties,
                            .solver = {bodies + first, patches + sorted.start[i],
                                       members->start[i + 1] - first, 0, NULL}};
        for (int k = sorted.start[i]; k < sorted.start[i + 1]; k++)
            contacts += add_patch(rigid, &island, sorted.items[k], contacts);
        links += island.link_count;
        ties += island.tie_count;
        cz_push(&all->islands, island);
    }
    cz_groups_free(&sorted);
}

void cz_find_islands(cz_rigid *rigid, double duration) {
    cz_islands *all = rigid->islands;
    list_ties(rigid, all);
    all->contact_count = make_links(rigid, all, duration) + all->ties.count;
    const int count = label_islands(rigid, all);
    cz_groups_free(&all->members);
    all->members = cz_groups_create(all->island_of_body.data, rigid->bodies.count, 1, count);
    lay_out(rigid, all, &all->members, count, all->contact_count);
}

typedef struct island_job {
    const cz_rigid *rigid;
    double duration;
    void (*work)(const cz_rigid *rigid, cz_island *island, double duration);
} island_job;

static bool is_large(const cz_island *island) {
    return island->solver.patch_count >= LARGE_ISLAND;
}

static void work_in_room(const island_job *job, cz_island *island, int room) {
    island->solver.room = job->rigid->islands->rooms.data[room];
    job->work(job->rigid, island, job->duration);
}

static void work_on_shares(void *context, int begin, int end) {
    const island_job *job = context;
    const cz_islands *all = job->rigid->islands;
    for (int share = begin; share < end; share++)
        for (int i = share; i < all->islands.count; i += all->rooms.count)
            if (!is_large(&all->islands.data[i]))
                work_in_room(job, &all->islands.data[i], share);
}

// Small islands are stepped side by side, and each large one by all threads.
static void work_on_islands(island_job job) {
    cz_islands *all = job.rigid->islands;
    while (all->rooms.count < cz_min_int(SHARES_A_THREAD * cz_thread_count(), all->islands.count))
        cz_push(&all->rooms, cz_solver_room_create());
    cz_parallel_for(all->rooms.count,
                    all->contact_count < LEAST_PARALLEL_CONTACTS ? all->rooms.count + 1 : 1,
                    work_on_shares, &job);
    for (int i = 0; i < all->islands.count; i++)
        if (is_large(&all->islands.data[i]))
            work_in_room(&job, &all->islands.data[i], 0);
}

const cz_link *cz_solve_impacts(cz_rigid *rigid, double duration, int *count) {
    work_on_islands((island_job){rigid, duration, cz_island_solve_impacts});
    *count = rigid->islands->links.count;
    return rigid->islands->links.data;
}

void cz_step_islands(cz_rigid *rigid, double duration) {
    const cz_islands *all = rigid->islands;
    work_on_islands((island_job){rigid, duration, cz_island_step});
    for (int i = 0; i < rigid->present.count; i++) {
        const int index = rigid->present.data[i];
        cz_body *body = cz_mover(rigid, index);
        rigid->bodies.data[index].newborn = false;
        if (body->moving && all->island_of_body.data[index] < 0 &&
            cz_leader(rigid, index) == index && !(body->fixed && body->compound)) {
            body->supported = false;
            cz_body_fly(body, &rigid->settings, duration);
            cz_lift_mover(rigid, index);
        }
    }
}
