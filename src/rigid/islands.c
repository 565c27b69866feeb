// Sorts the bodies and contacts of a step into islands, which are then stepped side by side.
#include "base/groups.h"
#include "base/parallel.h"
#include "base/sets.h"
#include "rigid/island.h"

// With fewer contacts than this, threads cost more than they save.
#define LEAST_PARALLEL_CONTACTS 60
#define SHARES_A_THREAD 4
#define LARGE_ISLAND 1000 // patches

// A link with contacts, or a tie.
typedef struct join {
    int index;    // of its active pair, or of the tie
    int contacts; // 0 for a tie
    int ends[2];  // their leaders
    bool held[2];
} join;

// Those of the planned step.
typedef struct cz_islands {
    CZ_ARRAY(cz_link) links; // by active pair
    CZ_ARRAY(cz_link *) sorted_links;
    CZ_ARRAY(join) joins; // by patch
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
    cz_array_free(&all->joins);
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

static join join_of(const cz_rigid *rigid, int index, int contacts, int a, int b) {
    return (join){
        index,
        contacts,
        {cz_leader(rigid, a), cz_leader(rigid, b)},
        {cz_body_is_held(&rigid->bodies.data[a]), cz_body_is_held(&rigid->bodies.data[b])}};
}

static cz_items make_links(void *context, int begin, int end) {
    const cz_stepping *job = context;
    const cz_rigid *rigid = job->rigid;
    cz_items joins = {cz_new(join, end - begin), 0};
    for (int i = begin; i < end; i++) {
        cz_prefetch_touches(rigid->active.data[cz_min_int(i + CZ_PREFETCHED, end - 1)]);
        cz_link *link = &rigid->islands->links.data[i];
        cz_pair *pair = link->pair = rigid->active.data[i];
        const cz_body *a = cz_mover(rigid, pair->a), *b = cz_mover(rigid, pair->b);
        const bool idle = (cz_body_sleeps(a) && !a->dozing) || (cz_body_sleeps(b) && !b->dozing) ||
                          (cz_body_is_held(a) && cz_body_is_held(b));
        const double reach = idle ? -INFINITY : cz_pair_reach(rigid, pair, job->duration);
        link->count = 0;
        link->impulse = 0;
        link->source = NULL;
        for (int k = 0; k < pair->manifold.count; k++)
            if (pair->touches[k].gap < reach)
                link->contacts[link->count++] = k;
            else
                pair->forces[k] = cz_v3(0, 0, 0);
        if (link->count > 0)
            ((join *)joins.data)[joins.count++] = join_of(rigid, i, link->count, pair->a, pair->b);
    }
    return joins;
}

// The links come first, and then the ties.
static void list_joins(cz_rigid *rigid, cz_islands *all, double duration) {
    cz_reserve(&all->links, rigid->active.count);
    cz_stepping job = {rigid, duration};
    cz_parallel_fill(&all->joins, rigid->active.count, CZ_LIGHT_RANGE, make_links, &job);
    for (int i = 0; i < rigid->ties.count; i++) {
        const cz_tie *tie = &rigid->ties.data[i];
        if (cz_tie_is_active(rigid, tie))
            cz_push(&all->joins,
                    join_of(rigid, i, 0, tie->ids[0] - CZ_FLOOR, tie->ids[1] - CZ_FLOOR));
    }
    all->contact_count = 0;
    for (int i = 0; i < all->joins.count; i++)
        all->contact_count += cz_max_int(all->joins.data[i].contacts, 1);
}

// Labels each linked body and each patch with its island, others with -1, and returns how many.
static int label_islands(const cz_rigid *rigid, cz_islands *all) {
    const int patch_count = all->joins.count;
    cz_sets sets = cz_sets_create(rigid->bodies.count);
    int *of_body = cz_reserve(&all->island_of_body, rigid->bodies.count);
    int *of_patch = cz_reserve(&all->island_of_patch, patch_count);
    for (int i = 0; i < rigid->bodies.count; i++)
        of_body[i] = -1;
    for (int i = 0; i < patch_count; i++) {
        const join *one = &all->joins.data[i];
        of_patch[i] = one->ends[one->held[0]];
        if (!one->held[0] && !one->held[1])
            cz_sets_join(&sets, one->ends[0], one->ends[1]);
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
    int *slot = &all->slot_of_body.data[body];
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
    const join *one = &all->joins.data[patch];
    const int count = cz_max_int(one->contacts, 1), *ends = one->ends;
    if (one->contacts > 0)
        island->links[island->link_count++] = &all->links.data[one->index];
    else
        island->ties[island->tie_count++].tie = &rigid->ties.data[one->index];
    island->solver.patches[island->solver.patch_count++] =
        (cz_solver_patch){.a = solver_body(rigid, ends[0]),
                          .b = solver_body(rigid, ends[1]),
                          .contacts = contacts,
                          .count = count};
    return count;
}

static void lay_out(const cz_rigid *rigid, cz_islands *all, const cz_groups *members, int count,
                    int contact_count) {
    const int patch_count = all->joins.count;
    cz_groups sorted = cz_groups_create(all->island_of_patch.data, patch_count, 1, count);
    cz_solver_body *bodies = cz_reserve(&all->bodies, rigid->bodies.count);
    all->bodies.count = members->start[count];
    cz_solver_patch *patches = cz_reserve(&all->patches, patch_count);
    cz_solver_contact *contacts = cz_reserve(&all->contacts, contact_count);
    cz_link **links = cz_reserve(&all->sorted_links, patch_count);
    cz_tie_link *ties = cz_reserve(&all->sorted_ties, rigid->ties.count);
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
    list_joins(rigid, all, duration);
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

const cz_link *cz_solve_impacts(cz_rigid *rigid, double duration) {
    work_on_islands((island_job){rigid, duration, cz_island_solve_impacts});
    return rigid->islands->links.data;
}

// Those that are in no island.
static void fly_bodies(void *context, int begin, int end) {
    const cz_stepping *job = context;
    const cz_rigid *rigid = job->rigid;
    for (const int *index = rigid->present.data + begin; index < rigid->present.data + end;
         index++) {
        cz_body *body = cz_mover(rigid, *index);
        rigid->bodies.data[*index].newborn = false;
        if (cz_leader(rigid, *index) == *index && body->moving &&
            rigid->islands->island_of_body.data[*index] < 0 && !(body->fixed && body->compound)) {
            body->supported = false;
            cz_body_fly(body, &rigid->settings, job->duration);
            cz_lift_mover(rigid, *index);
        }
    }
}

void cz_step_islands(cz_rigid *rigid, double duration) {
    work_on_islands((island_job){rigid, duration, cz_island_step});
    cz_parallel_for(rigid->present.count, CZ_LIGHT_RANGE, fly_bodies,
                    &(cz_stepping){rigid, duration});
}
