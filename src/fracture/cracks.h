// The cracks of a body: which faces are broken, and the nodes that follow from that. Cracks run
// between tets, which remeshing may first cut to fit; the skin cutter smooths them later.
#ifndef CZ_FRACTURE_CRACKS_H
#define CZ_FRACTURE_CRACKS_H

#include "base/archive.h"
#include "fem/faces.h"
#include "fracture/front.h"
#include "fracture/resistance.h"

// Two nodes of one site that face each other across a crack.
typedef struct cz_cohesive_pair {
    int a, b, tet;               // the last is one of a's
    cz_vec3 normal, rest_normal; // unit, from a's side to b's
    double reach;                // they no longer touch once they have slid this far apart
    double hold; // the force with which they pull on each other while closed; 0 once parted
    double span; // the opening at which they part
    double most_push, most_friction; // the forces at which the crack's sides give way
} cz_cohesive_pair;

// By tet: bit k is the face opposite corner k.
typedef CZ_ARRAY(uint8_t) cz_face_bits;

// A unit vector to within a degree, or zero.
typedef struct cz_small_normal {
    int8_t x, y, z;
} cz_small_normal;

typedef struct cz_cracks {
    cz_fem_body *body;
    // A bridged face is broken, but its sides still
    // pull on each other. A notched one is broken, and its sides are too far apart to touch.
    cz_face_bits broken, bridged, notched;
    bool any_bridged;
    CZ_ARRAY(cz_small_normal) normals; // by face: of the crack that it stands for, if that is known
    bool *slit_walls; // by source tet: whether it lines a slit of the skin; NULL if none does
    CZ_ARRAY(cz_resistance) resistances; // by site
    CZ_ARRAY(cz_tip) tips;               // by node
    CZ_ARRAY(cz_cohesive_pair) pairs;
    cz_int_array changed_sites; // since the pairs were updated; may repeat
    double area;                // broken since the body was made
    double most_frequency;      // that remeshing may give a tet; 0 if there is none
    cz_int_array list;          // scratch for remeshing
    struct cz_crack_scratch *scratch;
} cz_cracks;

cz_cracks cz_cracks_create(cz_fem_body *body);
void cz_cracks_free(cz_cracks *cracks);
void cz_archive_crack_scratch(cz_archive *archive, cz_cracks *cracks);

static inline bool cz_cracks_remesh(const cz_cracks *cracks) {
    return cracks->most_frequency > 0;
}
static inline bool cz_cracks_is_broken(const cz_cracks *cracks, int face) {
    return cracks->broken.data[face / 4] >> face % 4 & 1;
}
static inline bool cz_cracks_is_bridged(const cz_cracks *cracks, int face) {
    return cracks->bridged.data[face / 4] >> face % 4 & 1;
}
static inline bool cz_cracks_holds(const cz_cracks *cracks, int face) {
    return !cz_cracks_is_broken(cracks, face) || cz_cracks_is_bridged(cracks, face);
}
static inline bool cz_cracks_is_notched(const cz_cracks *cracks, int face) {
    return cracks->notched.data[face / 4] >> face % 4 & 1;
}
// Such tets may touch across the slit though the skin is far from doing so.
static inline bool cz_cracks_lines_a_slit(const cz_cracks *cracks, int tet) {
    return cracks->slit_walls && cracks->slit_walls[cracks->body->source_tets[tet]];
}

// Breaks the faces around a node that best follow the cut, but none that would free a piece smaller
// than `least_volume`. Returns whether any broke.
bool cz_cracks_cut(cz_cracks *cracks, int node, const cz_cut *cut, double least_volume);
static inline bool cz_cracks_open(cz_cracks *cracks, int node, cz_plane plane,
                                  double least_volume) {
    return cz_cracks_cut(cracks, node, &(cz_cut){.plane = plane}, least_volume);
}
// Says that an inner face stands for a crack with this unit normal.
void cz_cracks_set_normal(cz_cracks *cracks, int face, cz_vec3 normal);
// That normal, on the side of the face's own, which it is if none was set.
cz_vec3 cz_cracks_normal(const cz_cracks *cracks, int face);
// Takes in that a crack passes a face with this multiple of the stress that a tip needs. Returns
// whether a cohesive zone bridges it.
bool cz_cracks_charge(cz_cracks *cracks, int face, double overload);
// Breaks inner faces, and gives their tips no plane. A cohesive zone may bridge the new ones.
void cz_cracks_break(cz_cracks *cracks, const cz_int_array *faces);
// The same for good, whatever holds them.
void cz_cracks_sever(cz_cracks *cracks, const cz_int_array *faces);
// Breaks an inner face of a notch, or of a crack from an earlier blow.
void cz_cracks_add_old_face(cz_cracks *cracks, int face, cz_plane plane);
// Takes in what cz_fem_split_edge has just made of these tets.
void cz_cracks_follow_split(cz_cracks *cracks, const cz_int_array *parents);
// The way in which the crack or notch at a tip is going, roughly.
cz_vec3 cz_cracks_heading(const cz_cracks *cracks, int node);

// Brings the pairs up to date, after a round of cuts.
void cz_cracks_update_pairs(cz_cracks *cracks);
// Turns their normals with their tets, for a solid that is followed long enough to tumble.
void cz_cracks_turn_pairs(cz_cracks *cracks);
// Keeps the two sides of each crack from passing through each other in the step just taken.
void cz_cracks_collide(cz_cracks *cracks);
// Pulls the sides of bridged faces together in the step just taken, or lets them part.
void cz_cracks_hold(cz_cracks *cracks);

// Labels each tet with the piece that it hangs in, and returns the number of pieces.
int cz_cracks_label_pieces(const cz_cracks *cracks, int *labels);
// The same, as if no bridged face held.
void cz_cracks_label_whole_parts(const cz_cracks *cracks, int *labels);

#endif
