// A body of linear tets with lumped mass, Green strain and strain-rate damping, stepped by central
// differences (O'Brien and Hodgins 1999).
//
// A *site* is a node of the unbroken mesh. A *node* is what moves: cracks give a site one node for
// each group of its tets that still hang together. A *corner* is 4 * tet + k.
//
// Remeshing appends sites, nodes and tets, and none ever changes its number. Whoever keeps data by
// site or node extends it from the `origins` of the new ones, in rising order.
#ifndef CZ_FEM_BODY_H
#define CZ_FEM_BODY_H

#include "base/groups.h"
#include "fem/walls.h"
#include "material/material.h"
#include "math/moments.h"

#include <assert.h>

enum {
    CZ_LANES = 4,
    // Threads take tets in patches. A patch adds its forces into slots of its own, and each node
    // sums its slots in a fixed order, so no thread count changes a bit of the result.
    CZ_PATCH_TETS = 1024,
    // Every loop over the nodes takes the same ranges, and so finds them in its own core's cache.
    CZ_NODES_PER_RANGE = 512
};

// CZ_LANES tets side by side; the last index is the lane. Unused lanes have no volume.
typedef struct cz_tet_block {
    double gradients[3][3][CZ_LANES]; // of the shape functions of corners 1 to 3: [corner][axis]
    double volume[CZ_LANES];
    double strain[6][CZ_LANES]; // at the last step, in the order of cz_sym3
    // Of each corner, times CZ_LANES. Counted in doubles, they make an address without a shift.
    int node_offsets[4][CZ_LANES];
    int slot_offsets[4][CZ_LANES];
} cz_tet_block;

// A vector that fills one wide register.
typedef struct cz_padded {
    _Alignas(32) cz_vec3 vector;
    double extra;
} cz_padded;

typedef struct cz_fem_node {
    double inverse_mass; // 0 holds the node at its velocity
    // The sums of its tets' gauged volumes, and of those times their largest tensile stress when
    // last measured.
    double gauged_volume, tension;
    double mass, volume; // of its corners; each has a quarter of its tet's volume
    int first_slot, site;
} cz_fem_node;

typedef struct cz_fem_slot {
    int next, patch; // next is -1 at the end of a node's list
} cz_fem_slot;

// A node was made this share of the way from one older node to another. Both are the same for a
// copy, and are the node itself if it was there from the start. The same goes for sites.
typedef struct cz_fem_origin {
    int from, to;
    double share;
} cz_fem_origin;

typedef struct cz_fem_site {
    cz_int_array star; // its corners
    cz_fem_origin origin;
} cz_fem_site;

// The law of the tets. The last two hold at large strain.
typedef enum cz_element { CZ_BY_MATERIAL, CZ_STIFF, CZ_RUBBERY, CZ_DUCTILE } cz_element;

// What a body is made of. The arrays by tet follow the mesh that the body is made from.
typedef struct cz_material_field {
    double mass;            // in all
    cz_material *materials; // the first is the body's own
    int material_count;
    int *tet_materials;    // NULL if all are the first
    double *tet_strengths; // factors; NULL if all are 1
    cz_wall *walls;        // NULL if all are solid. Only a stiff body uses them, and keeps no copy.
    cz_vec3 grain;         // unit; zero if there is none
    cz_element element;    // a body's own copy holds the one chosen
    bool uncohesive;       // no cohesive zone follows its cracks, since statics could not keep one
    // It will not be remeshed, which allows a longer step. A body's own copy holds false unless it
    // is stiff.
    bool keeps_tets;
    // The speed of sound over the highest frequency that remeshing or flow may give a tet, or 0
    // until one of them sets it. Pieces inherit it, or each generation would shorten the step
    // again.
    double least_length;
    // How many times shorter its edges are than those of the *gauge*, the mesh at whose scale its
    // cracks start and fork. A body's own copy holds at least 1, and 1 unless it is stiff.
    double fineness;
} cz_material_field;

typedef struct cz_fem_body {
    // Fixed, but for remeshing.
    cz_material_field field;
    cz_tetmesh mesh;  // the sites at rest, and the tets in an order that keeps neighbours close
    int *source_tets; // each tet's index in the mesh that was given
    int *neighbours;  // by corner: the tet across the opposite face, or -1
    CZ_ARRAY(cz_fem_site) sites;
    double *corner_masses;
    double frequency;    // the highest, in rad/s
    double pooling_gain; // how much higher it would be if each tet kept its mass
    double time_step;
    bool use_avx2;

    // Changing.
    cz_vec3 gravity;
    cz_tet_block *blocks;
    struct cz_large *large;      // the state of a large-strain element, or NULL
    struct cz_wall_state *walls; // that of the wall element, or NULL
    struct cz_single *single;    // the tets in single precision, or NULL
    struct cz_sheet_tet *sheet;  // by tet of sheet metal, or NULL
    double *peak_stresses;       // by tet: the largest principal stress measured so far
    double *peak_strains;        // the same for the strain, which only peaks.h reads
    CZ_ARRAY(cz_fem_node) nodes;
    CZ_ARRAY(cz_fem_origin) origins;       // by node
    cz_padded *displacements, *velocities; // by node; velocities lag by half a step
    cz_vec3_array preload; // the displacements that its first nodes started with; empty if none
    CZ_ARRAY(cz_fem_slot) slots;
    cz_padded *forces; // by slot; `extra` gathers the tension
    int tet_room, node_room, slot_room;
} cz_fem_body;

// Makes a body at rest. It keeps no pointer to either argument.
cz_fem_body cz_fem_body_create(const cz_tetmesh *mesh, const cz_material_field *field);
void cz_fem_body_free(cz_fem_body *body);

// One time step under the body's own forces. `measure` also updates tensions and peak stresses.
void cz_fem_step(cz_fem_body *body, bool measure);
// Changes a node's momentum as if within the step just taken.
static inline void cz_fem_push(cz_fem_body *body, int node, cz_vec3 impulse) {
    const cz_vec3 change = cz_scale(impulse, body->nodes.data[node].inverse_mass);
    cz_vec3 *velocity = &body->velocities[node].vector,
            *displacement = &body->displacements[node].vector;
    *velocity = cz_add(*velocity, change);
    *displacement = cz_add_scaled(*displacement, change, body->time_step);
}

// Moves corners that share a node to a new copy of it, with their mass, and returns the copy.
int cz_fem_split_node(cz_fem_body *body, const int *corners, int count);

// The parts of such changes. A new node has no tets and is at rest, and a new tet has the sites and
// source of its parent and nothing else. Attaching a corner gives its share of the tet to the node.
int cz_fem_add_node(cz_fem_body *body, int site, cz_fem_origin origin);
int cz_fem_add_tet(cz_fem_body *body, int parent);
void cz_fem_attach(cz_fem_body *body, int corner, int node);
void cz_fem_detach(cz_fem_body *body, int corner);

static inline int cz_fem_node_at(const cz_fem_body *body, int corner) {
    const cz_tet_block *block = &body->blocks[corner / 4 / CZ_LANES];
    return block->node_offsets[corner % 4][corner / 4 % CZ_LANES] / CZ_LANES;
}
static inline const cz_int_array *cz_fem_star(const cz_fem_body *body, int site) {
    return &body->sites.data[site].star;
}
static inline double cz_fem_tet_volume(const cz_fem_body *body, int tet) {
    return body->blocks[tet / CZ_LANES].volume[tet % CZ_LANES];
}
static inline double cz_fem_tet_mass(const cz_fem_body *body, int tet) {
    const double *masses = &body->corner_masses[4 * (size_t)tet];
    return (masses[0] + masses[1]) + (masses[2] + masses[3]);
}
static inline cz_vec3 cz_fem_rest_position(const cz_fem_body *body, int node) {
    return body->mesh.nodes.data[body->nodes.data[node].site];
}

static inline cz_vec3 cz_fem_position(const cz_fem_body *body, int node) {
    return cz_add(cz_fem_rest_position(body, node), body->displacements[node].vector);
}
static inline cz_vec3 cz_fem_preload(const cz_fem_body *body, int node) {
    if (body->preload.count == 0)
        return cz_v3(0, 0, 0);
    if (node < body->preload.count)
        return body->preload.data[node];
    const cz_fem_origin origin = body->origins.data[node];
    const cz_vec3 from = cz_fem_preload(body, origin.from);
    return origin.from == origin.to ? from
                                    : cz_lerp(from, cz_fem_preload(body, origin.to), origin.share);
}
static inline const cz_material *cz_fem_material(const cz_fem_body *body, int tet) {
    const cz_material_field *field = &body->field;
    return &field->materials[field->tet_materials ? field->tet_materials[body->source_tets[tet]]
                                                  : 0];
}
// Scales the tet's strength and toughness.
static inline double cz_fem_strength_factor(const cz_fem_body *body, int tet) {
    return body->field.tet_strengths ? body->field.tet_strengths[body->source_tets[tet]] : 1;
}

// A new array with the tet that each one of the given mesh became, or the first of them.
int *cz_fem_tets_by_source(const cz_fem_body *body);

double cz_fem_kinetic_energy(const cz_fem_body *body);
cz_moments cz_fem_moments(const cz_fem_body *body);

#endif
