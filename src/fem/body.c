#include "fem/body.h"

#include "fem/element.h"
#include "fem/grain.h"
#include "fem/kernel.h"
#include "fem/large.h"
#include "fem/sheet.h"
#include "fem/single.h"
#include "fem/time_step.h"
#include "fem/wall_element.h"

typedef struct keyed_tet {
    uint64_t key;
    int tet;
} keyed_tet;

static int compare_keys(const void *first, const void *second) {
    const keyed_tet *a = first, *b = second;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->tet - b->tet;
}

// Interleaves the bits of a point of the unit cube.
static uint64_t morton_key(cz_vec3 point) {
    enum { BITS = 10 };
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t cell = (uint64_t)(cz_axis(point, axis) * ((1 << BITS) - 1));
        for (int bit = 0; bit < BITS; bit++)
            key |= (cell >> bit & 1) << (3 * bit + axis);
    }
    return key;
}

static int *morton_order(const cz_tetmesh *mesh) {
    const int count = mesh->tets.count;
    const cz_box bounds = cz_box_of_points(mesh->nodes.data, mesh->nodes.count);
    keyed_tet *keyed = cz_new(keyed_tet, count);
    for (int t = 0; t < count; t++) {
        const cz_vec3 offset = cz_sub(cz_tetmesh_tet_centre(mesh, t), bounds.low);
        keyed[t] = (keyed_tet){morton_key(cz_scale(offset, 1 / cz_box_longest_side(bounds))), t};
    }
    cz_sort(keyed, count, sizeof *keyed, compare_keys);
    int *order = cz_new(int, count);
    for (int t = 0; t < count; t++)
        order[t] = keyed[t].tet;
    free(keyed);
    return order;
}

int cz_fem_add_node(cz_fem_body *body, int site, cz_fem_origin origin) {
    cz_push(&body->origins, origin);
    cz_push(&body->nodes, (cz_fem_node){.first_slot = -1, .site = site});
    if (body->nodes.capacity > body->node_room) {
        body->displacements = cz_enlarge_aligned(body->displacements, body->node_room,
                                                 body->nodes.capacity, sizeof(cz_padded));
        body->velocities = cz_enlarge_aligned(body->velocities, body->node_room,
                                              body->nodes.capacity, sizeof(cz_padded));
        body->node_room = body->nodes.capacity;
    }
    return body->nodes.count - 1;
}

static int slot_for(cz_fem_body *body, cz_fem_node *node, int patch) {
    for (int slot = node->first_slot; slot >= 0; slot = body->slots.data[slot].next)
        if (body->slots.data[slot].patch == patch)
            return slot;
    cz_push(&body->slots, (cz_fem_slot){node->first_slot, patch});
    if (body->slots.capacity > body->slot_room) {
        body->forces = cz_enlarge_aligned(body->forces, body->slot_room, body->slots.capacity,
                                          sizeof(cz_padded));
        body->slot_room = body->slots.capacity;
    }
    return node->first_slot = body->slots.count - 1;
}

static void add_share(const cz_fem_body *body, cz_fem_node *node, int corner, double share) {
    const int tet = corner / 4;
    node->gauged_volume += 4 * share * cz_fem_gauged_volume(body, corner);
    node->mass += 4 * share * body->corner_masses[corner];
    node->volume += share * cz_fem_tet_volume(body, tet);
    node->inverse_mass = 1 / node->mass;
}

void cz_fem_attach(cz_fem_body *body, int corner, int node) {
    const int tet = corner / 4;
    cz_tet_block *block = &body->blocks[tet / CZ_LANES];
    block->node_offsets[corner % 4][tet % CZ_LANES] = CZ_LANES * node;
    block->slot_offsets[corner % 4][tet % CZ_LANES] =
        CZ_LANES * slot_for(body, &body->nodes.data[node], tet / CZ_PATCH_TETS);
    add_share(body, &body->nodes.data[node], corner, 0.25);
}

void cz_fem_detach(cz_fem_body *body, int corner) {
    add_share(body, &body->nodes.data[cz_fem_node_at(body, corner)], corner, -0.25);
}

static void make_room_for_tets(cz_fem_body *body, int count) {
    const int room = (count + CZ_SINGLE_LANES - 1) / CZ_SINGLE_LANES * CZ_SINGLE_LANES;
    body->blocks = cz_enlarge_aligned(body->blocks, body->tet_room / CZ_LANES, room / CZ_LANES,
                                      sizeof *body->blocks);
    body->peak_stresses =
        cz_enlarge_aligned(body->peak_stresses, body->tet_room, room, sizeof(double));
    body->peak_strains =
        cz_enlarge_aligned(body->peak_strains, body->tet_room, room, sizeof(double));
    body->corner_masses = cz_reallocate(body->corner_masses, (size_t)room, 4 * sizeof(double));
    body->source_tets = cz_reallocate(body->source_tets, (size_t)room, sizeof(int));
    body->neighbours = cz_reallocate(body->neighbours, (size_t)room, 4 * sizeof(int));
    body->tet_room = room;
}

// The lanes after the last tet add their zeros to a slot of their own patch.
static void park_unused_lanes(cz_fem_body *body) {
    const int last = body->mesh.tets.count - 1;
    const int slot = slot_for(body, &body->nodes.data[0], last / CZ_PATCH_TETS);
    for (int lane = last % CZ_LANES + 1; lane < CZ_LANES; lane++)
        for (int k = 0; k < 4; k++)
            body->blocks[last / CZ_LANES].slot_offsets[k][lane] = CZ_LANES * slot;
}

int cz_fem_add_tet(cz_fem_body *body, int parent) {
    const int tet = body->mesh.tets.count;
    if (tet == body->tet_room)
        make_room_for_tets(body, tet + tet / 4 + 1);
    cz_push(&body->mesh.tets, body->mesh.tets.data[parent]);
    body->source_tets[tet] = body->source_tets[parent];
    park_unused_lanes(body);
    return tet;
}

static cz_element choose_element(const cz_material_field *field) {
    cz_element element = CZ_STIFF;
    for (int i = 0; i < field->material_count; i++) {
        const cz_material *material = &field->materials[i];
        if (cz_material_is_ductile(material))
            return CZ_DUCTILE;
        if (cz_material_is_soft(material) || isfinite(material->tear_strain))
            element = CZ_RUBBERY;
    }
    return element;
}

static cz_material_field copy_field(const cz_material_field *field, int tet_count) {
    cz_material_field copy = *field;
    copy.walls = NULL;
    if (copy.element == CZ_BY_MATERIAL)
        copy.element = choose_element(field);
    copy.materials =
        cz_duplicate(field->materials, (size_t)field->material_count, sizeof(cz_material));
    if (field->tet_materials)
        copy.tet_materials = cz_duplicate(field->tet_materials, (size_t)tet_count, sizeof(int));
    if (field->tet_strengths)
        copy.tet_strengths = cz_duplicate(field->tet_strengths, (size_t)tet_count, sizeof(double));
    return copy;
}

bool cz_fem_has_avx2(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

cz_fem_body cz_fem_body_create(const cz_tetmesh *mesh, const cz_material_field *field) {
    const int count = mesh->tets.count;
    cz_fem_body body = {.field = copy_field(field, count), .use_avx2 = cz_fem_has_avx2()};
    body.field.fineness = body.field.element == CZ_STIFF ? cz_max(1, field->fineness) : 1;
    body.field.keeps_tets &= body.field.element == CZ_STIFF;
    body.source_tets = morton_order(mesh);
    body.mesh = cz_tetmesh_subset(mesh, body.source_tets, count);
    body.neighbours = cz_tetmesh_neighbours(&body.mesh);
    make_room_for_tets(&body, count);
    for (int t = 0; t < count; t++)
        cz_fem_set_rest_shape(&body, t);
    if (field->walls && body.field.element == CZ_STIFF) {
        cz_wall *walls = cz_fem_stretch_walls(&body, field->walls);
        body.walls = cz_wall_state_create(&body, walls);
        free(walls);
    }
    if (body.field.element == CZ_DUCTILE)
        body.sheet = cz_find_sheet(&body);
    cz_fem_choose_masses(&body);
    body.time_step = cz_fem_stable_step(&body);

    cz_resize(&body.sites, body.mesh.nodes.count);
    for (int site = 0; site < body.mesh.nodes.count; site++) {
        const cz_fem_origin itself = {site, site, 0};
        body.sites.data[site].origin = itself;
        cz_fem_add_node(&body, site, itself);
    }
    for (int corner = 0; corner < 4 * count; corner++) {
        const int site = body.mesh.tets.data[corner / 4].nodes[corner % 4];
        cz_push(&body.sites.data[site].star, corner);
        cz_fem_attach(&body, corner, site);
    }
    park_unused_lanes(&body);
    cz_large_start(&body);
    return body;
}

void cz_fem_body_free(cz_fem_body *body) {
    cz_single_end(body);
    free(body->field.materials);
    free(body->field.tet_materials);
    free(body->field.tet_strengths);
    cz_tetmesh_free(&body->mesh);
    free(body->source_tets);
    free(body->neighbours);
    for (int site = 0; site < body->sites.count; site++)
        cz_array_free(&body->sites.data[site].star);
    cz_array_free(&body->sites);
    cz_array_free(&body->origins);
    cz_array_free(&body->preload);
    free(body->corner_masses);
    free(body->blocks);
    cz_large_destroy(body->large);
    cz_wall_state_destroy(body->walls);
    free(body->sheet);
    free(body->peak_stresses);
    free(body->peak_strains);
    cz_array_free(&body->nodes);
    free(body->displacements);
    free(body->velocities);
    cz_array_free(&body->slots);
    free(body->forces);
}

void cz_fem_step(cz_fem_body *body, bool measure) {
    if (body->walls)
        cz_walls_follow_cracks(body);
    if (body->single) {
        cz_single_follow_cracks(body);
        CZ_KERNEL(body, cz_single_step)(body, measure);
    } else {
        CZ_KERNEL(body, cz_fem_step)(body, measure);
    }
}

int *cz_fem_tets_by_source(const cz_fem_body *body) {
    int *tets = cz_new(int, body->mesh.tets.count);
    for (int t = body->mesh.tets.count - 1; t >= 0; t--)
        tets[body->source_tets[t]] = t;
    return tets;
}

int cz_fem_split_node(cz_fem_body *body, const int *corners, int count) {
    const int original = cz_fem_node_at(body, corners[0]);
    const int copy = cz_fem_add_node(body, body->nodes.data[original].site,
                                     (cz_fem_origin){original, original, 0});
    body->displacements[copy] = body->displacements[original];
    body->velocities[copy] = body->velocities[original];
    for (int i = 0; i < count; i++) {
        cz_fem_detach(body, corners[i]);
        cz_fem_attach(body, corners[i], copy);
    }
    return copy;
}

double cz_fem_kinetic_energy(const cz_fem_body *body) {
    double energy = 0;
    for (int node = 0; node < body->nodes.count; node++)
        energy +=
            body->nodes.data[node].mass * cz_length_squared(body->velocities[node].vector) / 2;
    return energy;
}

cz_moments cz_fem_moments(const cz_fem_body *body) {
    cz_moments moments = {0};
    for (int node = 0; node < body->nodes.count; node++)
        moments = cz_moments_add(moments, cz_moments_of_point(body->nodes.data[node].mass,
                                                              cz_fem_position(body, node),
                                                              body->velocities[node].vector));
    return moments;
}
