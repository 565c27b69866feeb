// Reads a [bond] and the keys of bars, and refuses bodies that they could not hold.
#include "scene/bonds.h"

#include "base/suggest.h"
#include "scene/direction.h"
#include "scene/keys.h"
#include "scene/safety_glass.h"

#include <string.h>
#include <strings.h>

static const char SEPARATORS[] = " \t,", FLOOR[] = "floor";

// Bars are this share of their spacing thick, unless the scene says otherwise.
static const double USUAL_DIAMETER = 1.0 / 12;

bool cz_bond_has_body(const cz_scene_bond *bond, int body) {
    for (int i = 0; i < bond->bodies.count; i++)
        if (bond->bodies.data[i] == body)
            return true;
    return false;
}

static bool starts_with_name(const char *text, const char *name) {
    return strncasecmp(text, name, strlen(name)) == 0 && strchr(SEPARATORS, text[strlen(name)]);
}

// A name may hold spaces, so it is the longest that the text starts with. -1 if there is none.
static int body_at(const cz_scene *scene, const char *text) {
    const cz_scene_body *bodies = scene->bodies.data;
    int found = -1;
    for (int i = 0; i < scene->bodies.count; i++)
        if (starts_with_name(text, bodies[i].name) &&
            (found < 0 || strlen(bodies[i].name) > strlen(bodies[found].name)))
            found = i;
    return found;
}

static bool refuse_name(const cz_scene *scene, const char *text, cz_origin origin, cz_task *task) {
    char *name = cz_format("%.*s", (int)strcspn(text, SEPARATORS), text);
    cz_suggestion suggestion = {.typed = name};
    for (int i = 0; i < scene->bodies.count; i++)
        cz_suggest(&suggestion, scene->bodies.data[i].name);
    cz_set_error_at(task, origin, "the scene has no body '%.60s'; the nearest is '%s'", name,
                    suggestion.best);
    free(name);
    return false;
}

static bool check_body(cz_scene_body *body, cz_origin origin, cz_task *task) {
    if (body->solver == CZ_SOLVER_CLOTH || body->solver == CZ_SOLVER_CRUST)
        return cz_fail_at(task, origin, "a bond cannot hold the %s body '%s'; leave it out%s",
                          cz_solver_name(body->solver), body->name,
                          body->solver == CZ_SOLVER_CLOTH ? ", and pin it with a region" : "");
    return body->solver != CZ_SOLVER_FEM ||
           (body->deform != CZ_DEFORM_ALWAYS && !cz_material_is_soft(&body->material)) ||
           cz_fail_at(task, origin,
                      "a bond holds only stiff bodies, and '%s' deforms throughout; pin it with a "
                      "region, or give it 'solver = shatter' or 'solver = rigid'",
                      body->name);
}

static bool read_names(cz_scene *scene, cz_scene_bond *bond, cz_origin origin, cz_task *task) {
    const char *at = bond->body_names ? bond->body_names : "";
    while (*(at += strspn(at, SEPARATORS))) {
        const int body = body_at(scene, at);
        if (body < 0 && !starts_with_name(at, FLOOR))
            return refuse_name(scene, at, origin, task);
        if (body >= 0 && !check_body(&scene->bodies.data[body], origin, task))
            return false;
        if (body >= 0)
            cz_add_once(&bond->bodies, 0, body);
        bond->has_floor |= body < 0;
        at += strlen(body < 0 ? FLOOR : scene->bodies.data[body].name);
    }
    return true;
}

static bool check_purpose(const cz_scene *scene, const cz_scene_bond *bond, cz_origin origin,
                          cz_task *task) {
    if (bond->bodies.count == 0)
        return cz_fail_at(task, origin, "bond '%s' names no body; write 'bodies = %s'", bond->name,
                          scene->bodies.data[0].name);
    if (bond->has_floor && isnan(scene->floor))
        return cz_fail_at(task, origin, "the scene has no floor to bond to; leave 'floor' out");
    for (int i = 0; i < bond->bodies.count; i++)
        if (scene->bodies.data[bond->bodies.data[i]].solver != CZ_SOLVER_STATIC)
            return true;
    return cz_fail_at(
        task, origin,
        "bond '%s' does nothing, as all that it names is static; add a body that moves",
        bond->name);
}

bool cz_scene_add_bond(cz_scene *scene, const cz_ini_section *section, cz_task *task) {
    cz_push(&scene->bonds, (cz_scene_bond){.name = cz_copy_text(section->name)});
    cz_scene_bond *bond = &scene->bonds.data[scene->bonds.count - 1];
    const cz_origin origin = cz_ini_origin(section, "bodies");
    cz_fields_set_defaults(&CZ_BOND_KEYS, bond);
    if (!cz_fields_read(&CZ_BOND_KEYS, section, bond, task) ||
        !read_names(scene, bond, origin, task) || !check_purpose(scene, bond, origin, task))
        return false;
    const cz_recipe *recipe = cz_library_find(&scene->library, bond->material_name,
                                              cz_ini_origin(section, "material"), task);
    if (!recipe)
        return false;
    bond->material = cz_recipe_material(recipe);
    scene->bodies.data[bond->bodies.data[0]].in_units |=
        cz_bond_joins_parts(bond) &&
        !cz_body_is_reinforced(&scene->bodies.data[bond->bodies.data[0]]);
    return true;
}

bool cz_check_rebar(const cz_scene *scene, cz_scene_body *body, cz_task *task) {
    const cz_origin origin = cz_ini_origin(body->source, "rebar"),
                    diameter = cz_ini_origin(body->source, "rebar_diameter");
    if (!cz_body_is_reinforced(body))
        return isnan(body->rebar_diameter) ||
               cz_fail_at(task, diameter,
                          "this body has no bars; add their spacing, as in 'rebar = 0.2'");
    if (!cz_body_is_brittle(body) || body->deform == CZ_DEFORM_ALWAYS)
        return cz_fail_at(task, origin,
                          "bars need a stiff body that cracks; give it 'material = concrete' and "
                          "leave out 'solver' and 'deform', or leave 'rebar' out");
    if (isnan(body->rebar_diameter))
        body->rebar_diameter = USUAL_DIAMETER * body->rebar;
    if (body->rebar_diameter > body->rebar / 2)
        return cz_fail_at(task, diameter,
                          "bars this thick do not fit a spacing of %g m; give their diameter in "
                          "metres, so that 12 mm is 0.012",
                          body->rebar);
    const cz_recipe *steel = cz_library_find(&scene->library, "steel", origin, task);
    if (steel)
        body->steel = cz_recipe_material(steel);
    return steel != NULL;
}

int cz_rebar_record(const cz_scene *scene, int body) {
    int record = scene->bodies.count;
    for (int i = 0; i < body; i++)
        record += cz_body_is_reinforced(&scene->bodies.data[i]);
    return record;
}

const cz_scene_bond *cz_bond_of(const cz_scene *scene, int body) {
    for (int i = 0; i < scene->bonds.count; i++)
        if (cz_bond_has_body(&scene->bonds.data[i], body) &&
            scene->bodies.data[body].solver != CZ_SOLVER_STATIC)
            return &scene->bonds.data[i];
    return NULL;
}

int cz_mortar_record(const cz_scene *scene, int body) {
    int record = cz_film_record(scene, scene->bodies.count);
    for (int i = 0; i < body; i++)
        record += cz_bond_of(scene, i) != NULL;
    return record;
}
