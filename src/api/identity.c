// Models count by what was read from them, so a project may move, and a model be saved again.
#include "api/identity.h"

#include "api/paint.h"
#include "base/digest.h"
#include "cache/records.h"
#include "geom/pack.h"

#include <string.h>

enum { MOST_NAMED_CHANGES = 4 };

static char *scene_text(const cz_scene *scene) {
    cz_scene bare = *scene;
    bare.frames = CZ_UNSET;
    cz_array_copy(&bare.bodies, &scene->bodies);
    for (cz_scene_body *body = bare.bodies.data; body < bare.bodies.data + bare.bodies.count;
         body++) {
        body->model = body->cracks = NULL;
        if (body->strength_map && strcmp(body->strength_map, CZ_VERTEX_COLORS) != 0)
            body->strength_map = NULL;
        if (body->solver == CZ_SOLVER_CRUST)
            body->shrink_frames = cz_shrink_frames(scene, body);
    }
    cz_array_copy(&bare.regions, &scene->regions);
    for (int i = 0; i < bare.regions.count; i++)
        bare.regions.data[i].model = NULL;
    cz_bytes text = {0};
    cz_scene_write(&bare, &text);
    cz_array_free(&bare.bodies);
    cz_array_free(&bare.regions);
    return (char *)text.data;
}

static uint64_t digest_shape(const cz_loaded_body *loaded) {
    const cz_surface *skin = &loaded->model.skin;
    uint64_t digest = cz_digest_array((uint64_t)loaded->model.appearances.count, &skin->points);
    digest = cz_digest_array(cz_digest_array(digest, &skin->triangles), &skin->faces);
    digest = cz_digest_array(digest, &skin->attributes.values);
    cz_catalogue names = loaded->model.catalogue;
    names.textures.count = 0;
    cz_bytes packed = {0};
    cz_pack_looks(&packed, &(cz_appearance_array){0}, &names);
    digest = cz_digest(digest, packed.data, packed.size);
    cz_bytes_free(&packed);
    return cz_digest_array(cz_digest_array(digest, &loaded->proxy.nodes), &loaded->proxy.tets);
}

static uint64_t digest_animation(const cz_animation *animation, int frames) {
    uint64_t digest = cz_digest_array(0, &animation->triangle_tracks);
    for (int i = 0; i < animation->tracks.count; i++) {
        cz_track track = animation->tracks.data[i];
        track.count = cz_min_int(track.count, frames * CZ_SAMPLES_PER_FRAME);
        digest = cz_animation_deforms(animation) ? digest : cz_digest_array(digest, &track);
    }
    for (int i = 0; i < cz_min_int(animation->takes.count, frames + 1); i++) {
        const cz_surface *skin = &animation->takes.data[i].skin;
        digest = cz_digest_array(cz_digest_array(digest, &skin->points), &skin->triangles);
    }
    const double values =
        cz_min(animation->shapes.count, 3.0 * animation->point_count * (frames + 1));
    return cz_digest(digest, animation->shapes.data, (size_t)values * sizeof(float));
}

static uint64_t digest_look(const cz_appearance *appearance) {
    cz_bytes packed = {0};
    cz_pack_appearance(&packed, appearance);
    const uint64_t digest = cz_digest(0, packed.data, packed.size);
    cz_bytes_free(&packed);
    return digest;
}

static uint64_t digest_texture(const cz_texture *texture) {
    uint64_t digest = cz_digest(0, texture->name, strlen(texture->name));
    for (int i = 0; i < texture->tiles.count; i++) {
        const cz_texture_tile *tile = &texture->tiles.data[i];
        digest = cz_digest(digest + (uint64_t)tile->udim, tile->file.data, tile->file.size);
    }
    return digest;
}

static void add_digest(cz_identity *identity, uint64_t digest, char *subject) {
    cz_push(&identity->digests, digest);
    cz_push(&identity->subjects, subject);
}

// Each digest settles how many follow it, so two lists keep in step up to their first difference.
static void add_body(cz_identity *identity, const cz_scene_body *body,
                     const cz_loaded_body *loaded) {
    const char *model = body->model ? body->model : body->name;
    add_digest(identity, digest_shape(loaded), cz_format("the model %s has changed", model));
    add_digest(identity, digest_animation(&loaded->animation, identity->frames),
               cz_format("the animation in %s has changed, or a shot of this length takes in "
                         "other moving parts of it",
                         model));
    add_digest(identity, loaded->approved_digest,
               cz_format("the bake that body '%s' has its cracks from has changed", body->name));
    add_digest(
        identity, cz_paint_digest(loaded),
        cz_format("the strength map of body '%s', or the model of one of its regions, has changed",
                  body->name));
    for (int i = 0; i < loaded->model.appearances.count; i++) {
        const cz_appearance *look = &loaded->model.appearances.data[i];
        add_digest(identity, digest_look(look),
                   cz_format("the material '%s' has changed in %s or in its material file",
                             look->name, model));
        for (int role = 0; role < CZ_TEXTURE_ROLE_COUNT; role++) {
            const cz_texture *texture =
                cz_catalogue_texture(&loaded->model.catalogue, look->maps[role].texture);
            if (texture)
                add_digest(identity, digest_texture(texture),
                           cz_format("the texture %s of %s has changed", texture->name, model));
        }
    }
}

cz_identity cz_identify(const cz_scene *scene, const cz_loaded_body *bodies, int frames) {
    cz_identity identity = {.scene = scene_text(scene), .frames = frames};
    for (int i = 0; i < scene->bodies.count; i++)
        add_body(&identity, &scene->bodies.data[i], &bodies[i]);
    return identity;
}

void cz_identity_free(cz_identity *identity) {
    free(identity->scene);
    cz_array_free(&identity->digests);
    cz_text_array_free(&identity->subjects);
}

void cz_archive_identity(cz_archive *archive, cz_identity *identity) {
    cz_archive_text(archive, &identity->scene);
    cz_archive_value(archive, &identity->frames);
    cz_archive_array(archive, &identity->digests);
}

uint64_t cz_identity_digest(const cz_identity *identity) {
    return cz_digest_array(cz_digest(0, identity->scene, strlen(identity->scene)),
                           &identity->digests);
}

typedef struct changes {
    cz_bytes text;
    int count;
    bool beyond_the_plan; // not only in the drop and the spin, which may follow from a model
} changes;

// Takes over `change`.
static void add_change(changes *all, const cz_ini_section *section, char *change) {
    if (all->count++ < MOST_NAMED_CHANGES)
        cz_print(&all->text, "%s[%s%s%s] %s", all->text.size ? ", and " : "", section->kind,
                 section->name[0] ? " " : "", section->name, change);
    all->beyond_the_plan |= strncmp(change, "drop ", strlen("drop ")) != 0 &&
                            strncmp(change, "spin ", strlen("spin ")) != 0;
    free(change);
}

static void compare_sections(const cz_ini_section *old, const cz_ini_section *now, changes *all) {
    if (strcmp(old->name, now->name) != 0)
        add_change(all, now, cz_format("was named %s", old->name));
    for (int i = 0; i < now->entries.count; i++) {
        const cz_ini_entry *entry = &now->entries.data[i],
                           *before = cz_ini_entry_named(old, entry->key);
        if (before && strcmp(before->value, entry->value) == 0)
            continue;
        const bool by_default = strcmp(entry->key, "shrink_frames") == 0;
        add_change(all, now,
                   cz_format("%s was %s and is now %s%s", entry->key,
                             before ? before->value : "not set", entry->value,
                             by_default ? " (it follows 'frames' unless it is given)" : ""));
    }
    for (int i = 0; i < old->entries.count; i++)
        if (!cz_ini_entry_named(now, old->entries.data[i].key))
            add_change(all, now,
                       cz_format("%s was %s and is now not set", old->entries.data[i].key,
                                 old->entries.data[i].value));
}

static changes compare_scenes(const char *old_text, const char *text) {
    cz_task unreported = {0};
    cz_ini old = {0}, now = {0};
    cz_ini_parse(old_text, "", &old, &unreported);
    cz_ini_parse(text, "", &now, &unreported);
    changes all = {0};
    for (const cz_ini_section *section = now.data; section < now.data + now.count; section++) {
        const cz_ini_section *before = cz_ini_section_named(&old, section->kind, section->name);
        if (before)
            compare_sections(before, section, &all);
        else
            add_change(&all, section, cz_copy_text("is new"));
    }
    for (const cz_ini_section *section = old.data; section < old.data + old.count; section++)
        if (!cz_ini_section_named(&now, section->kind, section->name))
            add_change(&all, section, cz_copy_text("is gone"));
    if (all.count > MOST_NAMED_CHANGES)
        cz_print(&all.text, ", and %d more", all.count - MOST_NAMED_CHANGES);
    if (all.count == 0 && strcmp(old_text, text) != 0) {
        cz_print(&all.text, "the sections of the scene are in another order");
        all.beyond_the_plan = true;
    }
    cz_ini_free(&old);
    cz_ini_free(&now);
    return all;
}

char *cz_describe_change(const cz_identity *old, const cz_scene *scene,
                         const cz_loaded_body *bodies) {
    cz_identity now = cz_identify(scene, bodies, old->frames);
    changes all = compare_scenes(old->scene, now.scene);
    // A model's digests change with its size and its material too.
    for (int i = 0; !all.beyond_the_plan && i < now.digests.count; i++)
        if (i == old->digests.count || now.digests.data[i] != old->digests.data[i]) {
            cz_bytes_truncate(&all.text, 0);
            cz_print(&all.text, "%s", now.subjects.data[i]);
            break;
        }
    cz_identity_free(&now);
    return (char *)all.text.data;
}
