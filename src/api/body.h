// The geometry of a scene's body, as every command loads it.
#ifndef CZ_API_BODY_H
#define CZ_API_BODY_H

#include "geom/zone.h"
#include "image/image.h"
#include "import/import.h"
#include "mesher/mesher.h"
#include "playback/playback.h"
#include "scene/scene.h"

// Scaled and Y-up, but not yet placed.
typedef struct cz_loaded_body {
    cz_model model;
    cz_tetmesh proxy;
    cz_animation animation; // the caller may ask for one before loading
    bool dropped;           // and may say that it will drop the body
    cz_playback *approved;  // the bake of its `cracks`
    int approved_body;
    uint64_t approved_digest;
    cz_image strength_map;
    CZ_ARRAY(cz_zone_mesh *) region_meshes;
    cz_import_report import;
    uint64_t mesh_key;       // see cz_mesh_key
    cz_mesher_report mesher; // zeros unless the proxy was made here
} cz_loaded_body;

// The quick half: fills `loaded` from a model, a tet mesh file or a primitive, unless it has a
// host's mesh. A file's own tets are kept unless the body asks for a number, and the body's `tets`
// is then unset.
bool cz_load_body(cz_scene_body *body, cz_loaded_body *loaded, cz_task *task);
// Whether a loaded body is of a size that can be baked.
bool cz_check_body_size(const cz_scene_body *body, const cz_loaded_body *loaded, cz_task *task);
// The slow half: makes the proxy, unless the file gave one.
bool cz_mesh_body(const cz_scene_body *body, cz_loaded_body *loaded, cz_task *task);
void cz_warn_of_proxy(const cz_scene_body *body, const cz_loaded_body *loaded, cz_task *task);
void cz_loaded_body_free(cz_loaded_body *loaded);

// Gives the material's look to each appearance that the model left undefined.
void cz_dress_model(cz_model *model, const cz_material *material);
cz_appearance cz_crack_appearance(const cz_scene_body *body, const cz_model *model);

#endif
