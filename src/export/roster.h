// The names that an export gives to a bake's bodies, materials and textures. Users' names may hold
// anything; these are valid UTF-8, mean nothing special in OBJ, MTL or a path, and are unique.
#ifndef CZ_EXPORT_ROSTER_H
#define CZ_EXPORT_ROSTER_H

#include "base/map.h"
#include "cache/records.h"

typedef struct cz_roster_material {
    char *name;
    const cz_appearance *appearance;
    const cz_catalogue *catalogue;
    const cz_relief *relief;                     // NULL unless it is a crack that has any
    const char *textures[CZ_TEXTURE_ROLE_COUNT]; // file names; NULL where there is none
} cz_roster_material;

// All zeros for a body that is not exported.
typedef struct cz_roster_body {
    char *name;
    char *group;        // the name as one word
    char *debris;       // the name of what holds its chips
    int first_material; // of the roster's: its appearances in order, then its crack
    int material_count;
    const cz_catalogue *catalogue;
    bool is_sheet;                     // it has no inside, as cloth
    double volume, area;               // before it breaks
    cz_text_array uv_sets, color_sets; // a name for each set that its surfaces have
    cz_text_array face_groups;         // as in the catalogue, each as one word
    bool *group_is_whole;              // for each of those: every outer face is in it
    // Of the first colour set: it differs between the corners at a point; it is not opaque.
    bool has_color_edges, has_color_alpha;
} cz_roster_body;

typedef struct cz_roster_texture {
    char *name;
    const cz_bytes *file;
} cz_roster_texture;

typedef struct cz_named_texture {
    char *name;
    const cz_texture *texture;
} cz_named_texture;

// It points into the contents that it was made from.
typedef struct cz_roster {
    char *name; // of the shot, as file names start
    CZ_ARRAY(cz_roster_body) bodies;
    CZ_ARRAY(cz_roster_material) materials;
    CZ_ARRAY(cz_roster_texture) textures; // each image file once
    CZ_ARRAY(cz_named_texture) named;
    int uv_sets, color_sets; // the most of any body
    bool has_face_groups;
} cz_roster;

// NULL where `textures` has no name.
static inline const cz_texture *cz_roster_texture_of(const cz_roster_material *material,
                                                     cz_texture_role role) {
    return material->textures[role]
               ? cz_catalogue_texture(material->catalogue, material->appearance->maps[role].texture)
               : NULL;
}

static inline const cz_roster_material *
cz_roster_material_of(const cz_roster *roster, const cz_roster_body *body, int material) {
    return &roster->materials.data[body->first_material + material];
}

// Takes a name for the texture under which the file of each of its tiles is free too.
char *cz_claim_tile_names(cz_map *taken, const cz_texture *texture, const char *stem,
                          const char *ending);

cz_roster cz_roster_create(const cz_bake_contents *contents);
// Whether the fragments from `first` on, which came after it was made, leave a frame's file as it
// is.
bool cz_roster_holds_for(const cz_roster *roster, const cz_bake_contents *contents, int first);
void cz_roster_free(cz_roster *roster);

#endif
