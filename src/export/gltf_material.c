// Materials of a glTF document, with their images inside it.
#include "export/gltf.h"
#include "export/udim.h"
#include "image/texels.h"

enum { NO_ROLE = -1 };

typedef struct dressing {
    cz_gltf *gltf;
    const cz_roster_material *material;
    const cz_appearance *look;
    int uv_sets, udim;
    json_t *result;
    bool mapped[CZ_TEXTURE_ROLE_COUNT]; // so far
} dressing;

// The role that glTF reads from each channel of a texture.
typedef struct slot {
    int roles[CZ_CHANNELS];
} slot;

static slot rgb_slot(cz_texture_role role) {
    return (slot){{role, role, role, NO_ROLE}};
}

static bool reads_one_channel(int role) {
    return role >= CZ_TEXTURE_ALPHA;
}

// Takes over `values`.
static void extend(cz_gltf *gltf, json_t *object, const char *extension, json_t *values) {
    if (!json_object_get(object, "extensions"))
        cz_json_set(object, "extensions", json_object());
    cz_json_set(json_object_get(object, "extensions"), extension, values);
    cz_gltf_list_once(gltf->root, "extensionsUsed", json_string(extension));
}

// Whether a channel that should be 1 may hold anything.
static bool is_unread(const dressing *job, int role, const cz_bytes *file) {
    if (role == CZ_TEXTURE_ALPHA)
        return job->look->alpha_mode == CZ_ALPHA_OPAQUE || !cz_has_alpha(file);
    return role == NO_ROLE ||
           (reads_one_channel(role) && cz_appearance_factor(job->look, role) == 0);
}

// glTF takes PNG and JPEG alone.
static bool serves_as_it_is(const dressing *job, const slot *wanted,
                            const cz_channel_source *sources, const cz_bytes *file) {
    bool serves = cz_web_image_type(file) != NULL;
    for (int k = 0; serves && k < CZ_CHANNELS; k++) {
        const cz_channel_source *source = &sources[k];
        const bool in_place =
            source->channel == k ||
            (k != CZ_ALPHA && source->channel != CZ_ALPHA && cz_is_stored_as_grey(file));
        serves = source->file ? source->file == file && source->scale == 1 && in_place
                              : is_unread(job, wanted->roles[k], file);
    }
    return serves;
}

// Returns -1 if the files cannot be read.
static int store_image(cz_gltf *gltf, const char *name, const cz_bytes *whole,
                       const cz_channel_source *sources) {
    cz_bytes file = {0};
    if (whole)
        cz_put(&file, whole->data, whole->size);
    else if (!cz_compose_png(sources, &file)) {
        cz_bytes_free(&file);
        return -1;
    }
    const char *type = cz_web_image_type(&file);
    const int view = cz_gltf_add_view(gltf);
    cz_gltf_store(gltf, cz_spool_take(gltf->spool, &file));
    return cz_gltf_list(
        gltf->root, "images",
        json_pack("{ss ss si}", "name", name, "mimeType", type, "bufferView", view));
}

// Each image is stored once, under a key that names its sources.
static int find_image(const dressing *job, const slot *wanted, const cz_channel_source *sources) {
    const cz_bytes *first = NULL, *last = NULL;
    cz_bytes name = {0}, key = {0};
    for (int k = 0; k < CZ_CHANNELS; k++) {
        if (!sources[k].file)
            continue;
        char *own = cz_tile_name(job->material->textures[wanted->roles[k]], job->udim);
        if (sources[k].file != last)
            cz_print(&name, "%s%s", last ? " with " : "", own);
        cz_print(&key, "%d/%s/%d/%g/", k, own, sources[k].channel, sources[k].scale);
        last = sources[k].file;
        first = first ? first : last;
        free(own);
    }
    const bool whole = serves_as_it_is(job, wanted, sources, first);
    const char *known_as = (char *)(whole ? name.data : key.data);
    if (!json_object_get(job->gltf->images, known_as))
        cz_json_set(
            job->gltf->images, known_as,
            json_integer(store_image(job->gltf, (char *)name.data, whole ? first : NULL, sources)));
    const int image = (int)json_integer_value(json_object_get(job->gltf->images, known_as));
    cz_bytes_free(&name);
    cz_bytes_free(&key);
    return image;
}

static json_t *describe_texture(const dressing *job, int image, const cz_texture_map *map,
                                bool tiled) {
    enum { NEAREST = 9728, NEAREST_MIPMAP_NEAREST = 9984 };
    static const int WRAPS[CZ_WRAP_COUNT] = {
        [CZ_WRAP_REPEAT] = 10497, [CZ_WRAP_CLAMP] = 33071, [CZ_WRAP_MIRROR] = 33648};
    json_t *texture = json_pack("{si}", "source", image), *sampler = json_object();
    for (int k = 0; k < 2; k++)
        if (map->wrap[k] != CZ_WRAP_REPEAT && !tiled) // a tile reaches its place by repeating
            cz_json_set(sampler, k ? "wrapT" : "wrapS", json_integer(WRAPS[map->wrap[k]]));
    if (map->nearest) {
        cz_json_set(sampler, "magFilter", json_integer(NEAREST));
        cz_json_set(sampler, "minFilter", json_integer(NEAREST_MIPMAP_NEAREST));
    }
    if (json_object_size(sampler) > 0)
        cz_json_set(texture, "sampler",
                    json_integer(cz_gltf_list_once(job->gltf->root, "samplers", sampler)));
    else
        json_decref(sampler);
    json_t *use =
        json_pack("{si}", "index", cz_gltf_list_once(job->gltf->root, "textures", texture));
    if (map->uv_set > 0 && map->uv_set < job->uv_sets)
        cz_json_set(use, "texCoord", json_integer(map->uv_set));
    if (!cz_uv_transform_is_identity(&map->transform)) {
        const cz_uv_transform moved = cz_uv_transform_to_gltf(map->transform);
        extend(job->gltf, use, "KHR_texture_transform",
               json_pack("{s[ff] sf s[ff]}", "offset", moved.offset[0], moved.offset[1], "rotation",
                         moved.rotation, "scale", moved.scale[0], moved.scale[1]));
    }
    return use;
}

static bool is_tiled(const dressing *job, int role) {
    return cz_texture_is_tiled(cz_roster_texture_of(job->material, role));
}

// The maps that share a texture must lie alike, and so must all that have tiles.
static bool can_join(const dressing *job, int role, int lead) {
    const cz_texture_map *maps = job->look->maps;
    if ((lead == NO_ROLE || cz_same_placing(&maps[role], &maps[lead])) &&
        (!is_tiled(job, role) || cz_same_placing(&maps[role], cz_tiled_map(job->material))))
        return true;
    cz_note_loss(&job->gltf->losses, job->material->name, "the %s map, which has UVs of its own,",
                 CZ_ROLE_NAMES[role]);
    return false;
}

// Sets `key` of `object` to the texture, and returns that; or NULL if there is none.
static json_t *set_texture(dressing *job, json_t *object, const char *key, slot wanted) {
    cz_channel_source sources[CZ_CHANNELS] = {0};
    int lead = NO_ROLE;
    for (int k = 0; k < CZ_CHANNELS; k++) {
        const int role = wanted.roles[k];
        const cz_bytes *file = role == NO_ROLE ? NULL : cz_image_of(job->material, role, job->udim);
        if (!file || !can_join(job, role, lead))
            continue;
        sources[k] = reads_one_channel(role) ? cz_channel_of(job->material, role, job->udim, 1)
                                             : (cz_channel_source){file, k, .scale = 1};
        lead = lead == NO_ROLE ? role : lead;
    }
    if (lead == NO_ROLE)
        return NULL;
    const int image = find_image(job, &wanted, sources);
    for (int k = 0; k < CZ_CHANNELS; k++)
        if (sources[k].file && image >= 0)
            job->mapped[wanted.roles[k]] = true;
        else if (sources[k].file)
            cz_note_loss(&job->gltf->losses, job->material->name,
                         "the %s map, which is no PNG or JPEG,", CZ_ROLE_NAMES[wanted.roles[k]]);
    if (image < 0)
        return NULL;
    json_t *use = describe_texture(job, image, &job->look->maps[lead], is_tiled(job, lead));
    cz_json_set(object, key, use);
    return use;
}

// After the role's texture was set. `own` is the appearance's value.
static json_t *factor(const dressing *job, cz_texture_role role, double own) {
    return json_real(job->mapped[role] ? cz_appearance_factor(job->look, role) : own);
}

static json_t *triple(cz_vec3 color) {
    return cz_json_triple(color.x, color.y, color.z);
}

static void set_surface(dressing *job) {
    const cz_appearance *look = job->look;
    json_t *surface = json_object();
    cz_json_set(job->result, "pbrMetallicRoughness", surface);
    set_texture(job, surface, "baseColorTexture",
                (slot){{CZ_TEXTURE_COLOR, CZ_TEXTURE_COLOR, CZ_TEXTURE_COLOR, CZ_TEXTURE_ALPHA}});
    set_texture(job, surface, "metallicRoughnessTexture",
                (slot){{NO_ROLE, CZ_TEXTURE_ROUGHNESS, CZ_TEXTURE_METALNESS, NO_ROLE}});
    const bool opaque = look->alpha_mode == CZ_ALPHA_OPAQUE;
    cz_json_set(surface, "baseColorFactor",
                json_pack("[fffo]", look->color.x, look->color.y, look->color.z,
                          factor(job, CZ_TEXTURE_ALPHA, opaque ? 1 : look->alpha)));
    cz_json_set(surface, "metallicFactor", factor(job, CZ_TEXTURE_METALNESS, look->metalness));
    cz_json_set(surface, "roughnessFactor", factor(job, CZ_TEXTURE_ROUGHNESS, look->roughness));
    if (!opaque)
        cz_json_set(job->result, "alphaMode",
                    json_string(look->alpha_mode == CZ_ALPHA_MASK ? "MASK" : "BLEND"));
    if (look->alpha_mode == CZ_ALPHA_MASK)
        cz_json_set(job->result, "alphaCutoff", json_real(look->alpha_cutoff));
}

static void set_relief(dressing *job) {
    const cz_texture_map *maps = job->look->maps;
    json_t *use = set_texture(job, job->result, "normalTexture", rgb_slot(CZ_TEXTURE_NORMAL));
    if (use && maps[CZ_TEXTURE_NORMAL].strength != 1)
        cz_json_set(use, "scale", json_real(maps[CZ_TEXTURE_NORMAL].strength));
    use = set_texture(job, job->result, "occlusionTexture",
                      (slot){{CZ_TEXTURE_OCCLUSION, NO_ROLE, NO_ROLE, NO_ROLE}});
    if (use && maps[CZ_TEXTURE_OCCLUSION].strength != 1)
        cz_json_set(use, "strength",
                    json_real(cz_clamp(maps[CZ_TEXTURE_OCCLUSION].strength, 0, 1)));
    cz_note_lost_map(&job->gltf->losses, job->material, CZ_TEXTURE_HEIGHT);
}

// Without its map, a material would glow all over.
static void set_emission(dressing *job) {
    const cz_vec3 glow = job->look->emission;
    const double peak = cz_max(glow.x, cz_max(glow.y, glow.z));
    if (!set_texture(job, job->result, "emissiveTexture", rgb_slot(CZ_TEXTURE_EMISSION)) &&
        cz_map_of(job->material, CZ_TEXTURE_EMISSION))
        return;
    cz_json_set(job->result, "emissiveFactor",
                peak > 1 ? cz_json_triple(glow.x / peak, glow.y / peak, glow.z / peak)
                         : triple(glow));
    if (peak > 1)
        extend(job->gltf, job->result, "KHR_materials_emissive_strength",
               json_pack("{sf}", "emissiveStrength", peak));
}

static void set_reflection(dressing *job) {
    const cz_appearance *look = job->look;
    json_t *specular = json_pack("{so}", "specularColorFactor", triple(look->specular));
    if (set_texture(job, specular, "specularColorTexture", rgb_slot(CZ_TEXTURE_SPECULAR)) ||
        cz_distance(look->specular, cz_v3(1, 1, 1)) > 1e-6)
        extend(job->gltf, job->result, "KHR_materials_specular", specular);
    else
        json_decref(specular);
    if (look->transmission > 0 || look->ior != 1.5)
        extend(job->gltf, job->result, "KHR_materials_ior", json_pack("{sf}", "ior", look->ior));
    if (look->coat > 0)
        extend(job->gltf, job->result, "KHR_materials_clearcoat",
               json_pack("{sf sf}", "clearcoatFactor", look->coat, "clearcoatRoughnessFactor",
                         look->coat_roughness));
}

// Without a thickness, glass is a film that does not refract.
static void set_glass(dressing *job, double thickness) {
    const cz_appearance *look = job->look;
    if (cz_appearance_factor(look, CZ_TEXTURE_TRANSMISSION) == 0)
        return;
    json_t *glass = json_object();
    set_texture(job, glass, "transmissionTexture",
                (slot){{CZ_TEXTURE_TRANSMISSION, NO_ROLE, NO_ROLE, NO_ROLE}});
    cz_json_set(glass, "transmissionFactor",
                factor(job, CZ_TEXTURE_TRANSMISSION, look->transmission));
    extend(job->gltf, job->result, "KHR_materials_transmission", glass);
    if (!(thickness > 0))
        return;
    json_t *volume = json_pack("{sf}", "thicknessFactor", thickness);
    if (look->attenuation_distance > 0) {
        cz_json_set(volume, "attenuationDistance", json_real(look->attenuation_distance));
        cz_json_set(volume, "attenuationColor", triple(look->attenuation_color));
    }
    extend(job->gltf, job->result, "KHR_materials_volume", volume);
}

int cz_gltf_material(cz_gltf *gltf, int body, int material, int udim) {
    const cz_roster_body *owner = &gltf->roster->bodies.data[body];
    int *index = cz_map_at(&gltf->materials, cz_pair_key(owner->first_material + material, udim));
    if (*index >= 0)
        return *index;
    const cz_roster_material *named = cz_roster_material_of(gltf->roster, owner, material);
    dressing job = {.gltf = gltf,
                    .material = named,
                    .look = named->appearance,
                    .uv_sets = material == owner->material_count - 1 ? 1 : owner->uv_sets.count,
                    .udim = udim,
                    .result = json_pack("{so}", "name",
                                        udim ? json_sprintf("%s.%d", named->name, udim)
                                             : json_string(named->name))};
    set_surface(&job);
    set_relief(&job);
    set_emission(&job);
    set_reflection(&job);
    set_glass(&job, owner->is_sheet ? 0 : 2 * owner->volume / owner->area);
    // A viewer would refract twice through both sides of a volume's faces.
    const bool refracts =
        json_object_get(json_object_get(job.result, "extensions"), "KHR_materials_volume");
    if ((job.look->double_sided || owner->is_sheet) && !refracts)
        cz_json_set(job.result, "doubleSided", json_true());
    *index = cz_gltf_list(gltf->root, "materials", job.result);
    return *index;
}
