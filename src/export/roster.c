// Safe, unique names for what an export writes.
#include "export/roster.h"

#include "base/file.h"
#include "base/names.h"
#include "import/companion.h"

#include <string.h>

// Colours that differ by less are the same to the eye.
static const float COLOR_STEP = 0.004F;

typedef struct enrolment {
    cz_roster roster;
    cz_map bodies, groups, materials, files; // the names taken
} enrolment;

char *cz_claim_tile_names(cz_map *taken, const cz_texture *texture, const char *stem,
                          const char *ending) {
    for (;;) {
        char *name = cz_claim_name(taken, stem, ending);
        bool all_free = true;
        for (int i = 0; cz_texture_is_tiled(texture) && i < texture->tiles.count; i++) {
            char *wanted = cz_tile_name(name, texture->tiles.data[i].udim);
            char *given = cz_claim_name(taken, wanted, "");
            all_free &= strcmp(wanted, given) == 0;
            free(wanted);
            free(given);
        }
        if (all_free)
            return name;
        free(name);
    }
}

static char *name_texture(enrolment *job, const cz_texture *texture, const char *usual) {
    char *own = cz_copy_text(cz_path_name(texture->name));
    char *dot = strrchr(own, '.'), *token = strstr(own, CZ_UDIM_TOKEN);
    const char *type = dot && cz_has_image_ending(own, usual) ? dot : usual;
    const bool underscore = token && token > own && token[-1] == '_';
    char *ending = cz_texture_is_tiled(texture)
                       ? cz_format("%c%s%s", underscore ? '_' : '.', CZ_UDIM_TOKEN, type)
                       : cz_copy_text(type);
    if (token)
        token[token > own && strchr("._", token[-1]) ? -1 : 0] = '\0';
    else if (dot)
        *dot = '\0';
    char *stem = cz_safe_word(own, "texture");
    char *name = cz_claim_tile_names(&job->files, texture, stem, ending);
    free(stem);
    free(ending);
    free(own);
    return name;
}

// A mesh file or a cache may come from anywhere, so the bytes decide whether this is an image, and
// what its name ends in.
static const char *enrol_texture(enrolment *job, const cz_texture *texture) {
    const char *usual = NULL;
    for (int i = 0; texture && i < texture->tiles.count; i++)
        if (!(usual = cz_image_ending(&texture->tiles.data[i].file)))
            break;
    if (!usual)
        return NULL;
    for (int i = 0; i < job->roster.named.count; i++)
        if (job->roster.named.data[i].texture == texture ||
            cz_same_images(job->roster.named.data[i].texture, texture))
            return job->roster.named.data[i].name;
    char *name = name_texture(job, texture, usual);
    cz_push(&job->roster.named, (cz_named_texture){name, texture});
    for (const cz_texture_tile *tile = texture->tiles.data;
         tile < texture->tiles.data + texture->tiles.count; tile++)
        cz_push(&job->roster.textures,
                (cz_roster_texture){cz_tile_name(name, tile->udim), &tile->file});
    return name;
}

static void enrol_material(enrolment *job, const char *name, const cz_appearance *appearance,
                           const cz_catalogue *catalogue) {
    cz_roster_material material = {.name = cz_claim_name(&job->materials, name, ""),
                                   .appearance = appearance,
                                   .catalogue = catalogue};
    for (int role = 0; role < CZ_TEXTURE_ROLE_COUNT; role++)
        material.textures[role] =
            enrol_texture(job, cz_catalogue_texture(catalogue, appearance->maps[role].texture));
    cz_push(&job->roster.materials, material);
}

// Makes `names` at least `count` long.
static void name_sets(cz_text_array *names, const cz_text_array *given, int count,
                      const char *usual, char *(*make_safe)(const char *, const char *)) {
    if (count <= names->count)
        return;
    cz_text_array_free(names);
    cz_map taken = {0};
    for (int i = 0; i < count; i++) {
        char *label = make_safe(i < given->count ? given->data[i] : "", usual);
        cz_push(names, cz_claim_name(&taken, label, ""));
        free(label);
    }
    cz_map_free(&taken);
}

static char *safe_group(const char *text, const char *fallback) {
    char *label = cz_safe_label(text, fallback), *word = cz_without_spaces(label);
    free(label);
    return word;
}

static cz_roster_body enrol_body(enrolment *job, const cz_body_record *record) {
    cz_roster_body body = {.first_material = job->roster.materials.count,
                           .material_count = record->appearances.count + 1,
                           .catalogue = &record->catalogue,
                           .is_sheet = strcmp(record->solver, "cloth") == 0};
    char *label = cz_safe_label(record->name, "body");
    body.name = cz_claim_name(&job->bodies, label, "");
    char *word = cz_without_spaces(body.name);
    body.group = cz_claim_name(&job->groups, word, "");
    free(label);
    free(word);

    for (int i = 0; i < record->appearances.count; i++) {
        const cz_appearance *appearance = &record->appearances.data[i];
        char *own = cz_safe_label(appearance->name, "default");
        // Scripts know a crack by the end of its material's name.
        char *name = cz_format("%s%s", own, cz_path_ends_with(own, "crack") ? "_outer" : "");
        enrol_material(job, name, appearance, &record->catalogue);
        free(own);
        free(name);
    }
    char *crack = cz_format("%s_crack", body.name);
    enrol_material(job, crack, &record->crack, &record->catalogue);
    if (record->relief.size > 0)
        job->roster.materials.data[job->roster.materials.count - 1].relief = &record->relief;
    free(crack);

    const cz_text_array *groups = &record->catalogue.groups;
    name_sets(&body.face_groups, groups, groups->count, "group", safe_group);
    body.group_is_whole = cz_new(bool, groups->count);
    for (int i = 0; i < groups->count; i++)
        body.group_is_whole[i] = true;
    return body;
}

static void survey_colors(cz_roster_body *body, const cz_surface *surface) {
    const float **at_point = cz_new(const float *, surface->points.count);
    for (int i = 0; i < 3 * surface->faces.count; i++) {
        if (surface->faces.data[i / 3].appearance == CZ_CRACK)
            continue;
        const float *color = cz_attributes_color(&surface->attributes, i, 0);
        const float **other = &at_point[surface->triangles.data[i / 3].points[i % 3]];
        for (int k = 0; *other && k < CZ_ALPHA; k++)
            body->has_color_edges |= fabsf(color[k] - (*other)[k]) > COLOR_STEP;
        body->has_color_alpha |= color[CZ_ALPHA] < 1 - COLOR_STEP;
        *other = color;
    }
    free(at_point);
}

static void survey_groups(cz_roster_body *body, const cz_surface *surface) {
    int *sizes = cz_new(int, body->face_groups.count), outer = 0;
    for (int t = 0; t < surface->faces.count; t++) {
        const cz_face *face = &surface->faces.data[t];
        const cz_int_array groups = cz_catalogue_groups_of(body->catalogue, face->membership);
        for (int i = 0; i < groups.count; i++)
            sizes[groups.data[i]]++;
        outer += face->appearance != CZ_CRACK;
    }
    for (int i = 0; i < body->face_groups.count; i++)
        body->group_is_whole[i] &= sizes[i] >= outer;
    free(sizes);
}

// From a part of the unbroken body, so that the result stays the same while a bake grows.
static void survey_part(cz_roster *roster, cz_roster_body *body, const cz_fragment_record *part) {
    const cz_catalogue *catalogue = body->catalogue;
    const cz_surface *surface = &part->surface;
    body->volume += part->volume;
    body->area += cz_surface_area(surface);
    name_sets(&body->uv_sets, &catalogue->uv_sets, 1 + surface->attributes.more_uv_sets, "UVMap",
              cz_safe_label);
    name_sets(&body->color_sets, &catalogue->color_sets, surface->attributes.color_sets, "Color",
              cz_safe_label);
    if (surface->attributes.color_sets > 0)
        survey_colors(body, surface);
    survey_groups(body, surface);
    roster->uv_sets = cz_max_int(roster->uv_sets, body->uv_sets.count);
    roster->color_sets = cz_max_int(roster->color_sets, body->color_sets.count);
    roster->has_face_groups |= body->face_groups.count > 0;
}

cz_roster cz_roster_create(const cz_bake_contents *contents) {
    enrolment job = {.roster.name = cz_safe_word(contents->shot.name, "shot")};
    cz_resize(&job.roster.bodies, contents->bodies.count);
    for (int i = 0; i < contents->bodies.count; i++)
        if (contents->bodies.data[i].exported)
            job.roster.bodies.data[i] = enrol_body(&job, &contents->bodies.data[i]);
    for (int i = 0; i < contents->bodies.count; i++) {
        cz_roster_body *body = &job.roster.bodies.data[i];
        body->debris = body->name ? cz_claim_name(&job.bodies, body->name, "_debris") : NULL;
    }
    for (int id = 0; id < contents->fragments.count; id++) {
        const cz_fragment_record *fragment = &contents->fragments.data[id];
        cz_roster_body *body = &job.roster.bodies.data[fragment->body];
        if (fragment->parent < 0 && body->name)
            survey_part(&job.roster, body, fragment);
    }
    cz_map_free(&job.bodies);
    cz_map_free(&job.groups);
    cz_map_free(&job.materials);
    cz_map_free(&job.files);
    return job.roster;
}

bool cz_roster_holds_for(const cz_roster *roster, const cz_bake_contents *contents, int first) {
    for (int id = first; id < contents->fragments.count; id++) {
        const cz_fragment_record *part = &contents->fragments.data[id];
        const cz_attributes *more = &part->surface.attributes;
        if (part->parent < 0 && (more->more_uv_sets > 0 || more->color_sets > 0 ||
                                 roster->bodies.data[part->body].face_groups.count > 0))
            return false;
    }
    return true;
}

void cz_roster_free(cz_roster *roster) {
    for (int i = 0; i < roster->bodies.count; i++) {
        cz_roster_body *body = &roster->bodies.data[i];
        free(body->name);
        free(body->group);
        free(body->debris);
        cz_text_array_free(&body->uv_sets);
        cz_text_array_free(&body->color_sets);
        cz_text_array_free(&body->face_groups);
        free(body->group_is_whole);
    }
    for (int i = 0; i < roster->materials.count; i++)
        free(roster->materials.data[i].name);
    for (int i = 0; i < roster->textures.count; i++)
        free(roster->textures.data[i].name);
    for (int i = 0; i < roster->named.count; i++)
        free(roster->named.data[i].name);
    cz_array_free(&roster->named);
    cz_array_free(&roster->bodies);
    cz_array_free(&roster->materials);
    cz_array_free(&roster->textures);
    free(roster->name);
}
