#include "fem/single.h"

#include "base/parallel.h"
#include "fem/grain.h"
#include "fem/wall_element.h"

#include <string.h>

static void copy_rows(void *singles, size_t size, const void *doubles, int tet) {
    float(*to)[CZ_SINGLE_LANES] = singles;
    const double(*from)[CZ_LANES] = doubles;
    for (size_t row = 0; row < size / sizeof *to; row++)
        to[row][tet % CZ_SINGLE_LANES] = (float)from[row][tet % CZ_LANES];
}

// Copies the tet's lane of a member that both kinds of block have.
#define COPY(member) copy_rows(to->member, sizeof to->member, from->member, tet)

static void copy_corners(cz_fem_body *body, int tet, int source) {
    cz_single_tets *to = &body->single->tets[tet / CZ_SINGLE_LANES];
    const cz_tet_block *from = &body->blocks[source / CZ_LANES];
    for (int k = 0; k < 4; k++) {
        to->node_offsets[k][tet % CZ_SINGLE_LANES] = from->node_offsets[k][source % CZ_LANES];
        to->slot_offsets[k][tet % CZ_SINGLE_LANES] = from->slot_offsets[k][source % CZ_LANES];
    }
}

static void copy_tet(cz_fem_body *body, int tet) {
    cz_single_tets *to = &body->single->tets[tet / CZ_SINGLE_LANES];
    const cz_tet_block *from = &body->blocks[tet / CZ_LANES];
    COPY(gradients);
    COPY(volume);
    COPY(strain);
    copy_corners(body, tet, tet);
}

static void copy_wall(cz_fem_body *body, int tet) {
    cz_single_walls *to = &body->single->walls[tet / CZ_SINGLE_LANES];
    const cz_wall_block *from = &body->walls->blocks[tet / CZ_LANES];
    COPY(normal);
    COPY(share);
    COPY(shear);
    COPY(soft);
    COPY(hard);
    COPY(own);
    COPY(links);
    COPY(sheet);
    COPY(gauges);
    for (int i = 0; i < CZ_WALL_LINKS; i++) {
        const int partner = body->single->partners[tet][i] = from->partners[i][tet % CZ_LANES];
        to->partners[i][tet % CZ_SINGLE_LANES] =
            body->single->homes[partner / CZ_SINGLE_LANES] * CZ_SINGLE_LANES +
            partner % CZ_SINGLE_LANES;
    }
}

// `expiring` has the blocks by the last batch that needs them. Runs share no room.
static void find_homes(cz_single *single, const cz_groups *expiring, int batches) {
    const cz_groups *due = &single->due;
    cz_int_array vacant = {0};
    int rooms = 0;
    for (; rooms < due->start[1]; rooms++)
        single->homes[due->items[rooms]] = rooms;
    for (int batch = 0; batch < batches; batch++) {
        if (batch * CZ_BATCH_BLOCKS % single->run_blocks == 0)
            vacant.count = 0;
        for (int i = due->start[1 + batch]; i < due->start[2 + batch]; i++)
            single->homes[due->items[i]] = vacant.count > 0 ? vacant.data[--vacant.count] : rooms++;
        for (int i = expiring->start[batch]; i < expiring->start[batch + 1]; i++)
            if (single->homes[expiring->items[i]] >= due->start[1])
                cz_push(&vacant, single->homes[expiring->items[i]]);
    }
    cz_array_free(&vacant);
}

// Longer runs have fewer blocks on their borders, which are fetched from memory twice a step.
// Cracks only take partners away, so the plan lasts. A slab has none, and needs no plan.
static void plan_membranes(const cz_fem_body *body, int blocks) {
    cz_single *single = body->single;
    enum { PATCH_BLOCKS = CZ_PATCH_TETS / CZ_SINGLE_LANES, RUNS_A_THREAD = 4 };
    const int runs = cz_thread_count() == 1 ? 1 : RUNS_A_THREAD * cz_thread_count(),
              run = single->run_blocks =
                  PATCH_BLOCKS * cz_max_int(1, (blocks + PATCH_BLOCKS - 1) / PATCH_BLOCKS / runs);
    const int count = body->mesh.tets.count, batches = 1 + blocks / CZ_BATCH_BLOCKS;
    for (int tet = 0; tet < count; tet++)
        single->in_wall[tet / CZ_SINGLE_LANES] |= cz_fem_wall_share(body, tet) > 0;
    int *groups = cz_new(int, blocks), *lasts = cz_new(int, blocks);
    for (int block = 0; block < blocks; block++) {
        lasts[block] = single->in_wall[block] ? block / CZ_BATCH_BLOCKS : -1;
        groups[block] = single->in_wall[block] ? 1 + lasts[block] : -1;
    }
    for (int tet = 0; tet < count; tet++)
        for (int i = 0; i < CZ_WALL_LINKS; i++) {
            const int block = tet / CZ_SINGLE_LANES, batch = block / CZ_BATCH_BLOCKS,
                      other = body->walls->blocks[tet / CZ_LANES].partners[i][tet % CZ_LANES] /
                              CZ_SINGLE_LANES;
            if (!single->in_wall[block] || !single->in_wall[other])
                continue;
            groups[other] = cz_min_int(groups[other], other / run == block / run ? 1 + batch : 0);
            lasts[other] = cz_max_int(lasts[other], batch);
        }
    single->due = cz_groups_create(groups, blocks, 1, 1 + batches);
    cz_groups expiring = cz_groups_create(lasts, blocks, 1, batches);
    find_homes(single, &expiring, batches);
    cz_groups_free(&expiring);
    free(lasts);
    free(groups);
}

// In rising order. Cracks give slots only to new nodes.
static void list_merges(cz_fem_body *body, int node) {
    cz_single *single = body->single;
    const int first = body->nodes.data[node].first_slot;
    for (int slot = first; slot >= 0 && (slot = body->slots.data[slot].next) >= 0;)
        cz_push(&single->merges, (cz_slot_pair){slot, first});
    cz_resize(&single->merge_ends, 1 + node / CZ_NODES_PER_RANGE);
    single->merge_ends.data[node / CZ_NODES_PER_RANGE] = single->merges.count;
}

void cz_single_begin(cz_fem_body *body) {
    if (!body->field.keeps_tets || cz_fem_is_orthotropic(body))
        return;
    const int count = body->mesh.tets.count, blocks = (count - 1) / CZ_SINGLE_LANES + 1;
    cz_single *single = body->single = cz_new(cz_single, 1);
    for (; single->node_count < body->nodes.count; single->node_count++)
        list_merges(body, single->node_count);
    single->tets = cz_allocate_aligned((size_t)blocks, sizeof *single->tets);
    for (int tet = 0; tet < count; tet++)
        copy_tet(body, tet);
    // The lanes after the last tet add their zeros to slots of their own patch.
    for (int tet = count; tet < blocks * CZ_SINGLE_LANES; tet++)
        copy_corners(body, tet, count - 1);
    if (!body->walls)
        return;
    single->walls = cz_allocate_aligned((size_t)blocks, sizeof *single->walls);
    single->in_wall = cz_new(bool, blocks);
    single->homes = cz_new(int, blocks);
    single->partners = cz_allocate((size_t)count, sizeof *single->partners);
    plan_membranes(body, blocks);
    for (int tet = 0; tet < count; tet++) {
        copy_wall(body, tet);
        single->in_wall[tet / CZ_SINGLE_LANES] |= cz_fem_has_membrane(body, tet);
    }
    for (int tet = count; tet < blocks * CZ_SINGLE_LANES; tet++)
        for (int i = 0; i < CZ_WALL_LINKS; i++)
            single->walls[blocks - 1].partners[i][tet % CZ_SINGLE_LANES] =
                single->homes[blocks - 1] * CZ_SINGLE_LANES;
}

void cz_single_end(cz_fem_body *body) {
    cz_single *single = body->single;
    if (!single)
        return;
    for (int tet = 0; tet < body->mesh.tets.count; tet++)
        for (int i = 0; i < 6; i++)
            body->blocks[tet / CZ_LANES].strain[i][tet % CZ_LANES] =
                single->tets[tet / CZ_SINGLE_LANES].strain[i][tet % CZ_SINGLE_LANES];
    cz_vec3 excess = {0, 0, 0};
    for (int i = 0; i < single->net_impulses.count; i++)
        excess = cz_add(excess, single->net_impulses.data[i]);
    for (int node = 0; node < body->nodes.count; node++) {
        const cz_fem_node *own = &body->nodes.data[node];
        cz_vec3 *velocity = &body->velocities[node].vector;
        *velocity =
            cz_add_scaled(*velocity, excess, -own->mass * own->inverse_mass / body->field.mass);
    }
    cz_array_free(&single->net_impulses);
    cz_array_free(&single->merges);
    cz_array_free(&single->merge_ends);
    free(single->tets);
    free(single->walls);
    free(single->in_wall);
    cz_groups_free(&single->due);
    free(single->homes);
    free(single->partners);
    free(single);
    body->single = NULL;
}

void cz_single_forget(cz_fem_body *body) {
    cz_single *single = body->single;
    for (int block = 0; block * CZ_SINGLE_LANES < body->mesh.tets.count; block++)
        memset(single->tets[block].strain, 0, sizeof single->tets[block].strain);
    single->net_impulses.count = 0;
}

void cz_single_follow_cracks(cz_fem_body *body) {
    cz_single *single = body->single;
    for (; single->node_count < body->nodes.count; single->node_count++) {
        list_merges(body, single->node_count);
        const cz_int_array *star = cz_fem_star(body, body->nodes.data[single->node_count].site);
        for (const int *corner = star->data; corner < star->data + star->count; corner++) {
            const int tet = *corner / 4;
            copy_corners(body, tet, tet);
            if (!single->walls)
                continue;
            // Its partners may have lost it, and are no longer named once it is copied.
            for (int i = 0; i < CZ_WALL_LINKS; i++)
                copy_wall(body, single->partners[tet][i]);
            copy_wall(body, tet);
        }
    }
}
