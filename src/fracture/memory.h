// What a piece keeps of its solid while it is rigid: above all, the cracks that end inside it.
#ifndef CZ_FRACTURE_MEMORY_H
#define CZ_FRACTURE_MEMORY_H

#include "fem/large.h"
#include "fracture/cracks.h"
#include "geom/curves.h"

typedef struct cz_kept_tip {
    int corner;
    cz_plane plane;
} cz_kept_tip;

// It is in terms of the piece's mesh. All zeros is a piece that has never been a solid.
typedef struct cz_memory {
    cz_int_array faces;    // open, with both sides in the piece; each under both its names
    cz_vec3_array normals; // of the crack at each of those
    CZ_ARRAY(cz_kept_tip) tips;
    cz_curves curves;
    bool traced;                      // the curves hold all its cracks
    double least_length;              // see cz_material_field
    CZ_ARRAY(cz_cold_work) cold_work; // by tet of a ductile piece
} cz_memory;

// For the piece whose mesh is the listed tets of the solid. `labels` gives by tet the part of the
// solid that it hangs in, and `to_piece` takes the solid's rest shape to the piece's. A crack
// between parts that stay together closes again, and so may one that is still bridged.
// `whole_parts` is from cz_cracks_label_whole_parts.
cz_memory cz_memory_create(const cz_cracks *cracks, const int *labels, const int *whole_parts,
                           const int *tets, int count, cz_pose to_piece);
// The same for a piece that takes the shape that it has for its rest shape, with its tears open.
cz_memory cz_memory_of_reshaped(const cz_fem_body *body, const int *tets, int count);
void cz_memory_free(cz_memory *memory);
void cz_archive_memory(cz_archive *archive, cz_memory *memory);

// Opens the cracks again in a new solid of the piece's mesh. They do not count in its `area`.
void cz_memory_restore(const cz_memory *memory, cz_cracks *cracks, cz_pose to_solid);

#endif
