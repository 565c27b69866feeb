#include "api/meshing.h"

#include "api/shells.h"
#include "base/digest.h"
#include "base/parallel.h"

// So many tets for each unit of slenderness have edges of 0.6 of the mean thickness. A bulky body
// gets the second number.
static const double SOFT_TETS = 20, FEWEST_SOFT_TETS = 5000;
enum { DRAFT_COARSENING = 4, FEWEST_DRAFT_TETS = 1000 };
// Bodies that are meshed together report no progress. A thread makes so many tets in two seconds.
enum { TETS_A_THREAD = 80000 };

void cz_plan_for_softness(cz_scene_body *body, const cz_surface *skin) {
    if (body->solver != CZ_SOLVER_FEM || !cz_material_is_soft(&body->material) ||
        body->tets == CZ_UNSET || cz_ini_entry_named(body->source, "tets"))
        return;
    const double slenderness = cz_outline_of(skin).slenderness,
                 fewest = cz_max(FEWEST_SOFT_TETS, cz_tets_for_pieces(body));
    if (slenderness > 0)
        body->tets = (int)cz_min(body->tets, cz_max(SOFT_TETS * slenderness, fewest));
}

void cz_plan_draft(cz_scene_body *body) {
    if (!cz_solver_breaks(body->solver) || body->cracks)
        return;
    body->debris = 0;
    if (body->tets != CZ_UNSET)
        body->tets = cz_min_int(
            body->tets, cz_max_int(body->tets / DRAFT_COARSENING,
                                   cz_max_int(FEWEST_DRAFT_TETS, cz_tets_for_pieces(body))));
}

uint64_t cz_mesh_key(const cz_scene_body *body, const cz_loaded_body *loaded) {
    if (!cz_solver_breaks(body->solver) || loaded->proxy.tets.count > 0)
        return 0;
    const cz_surface *skin = &loaded->model.skin;
    const double settings[] = {body->tets, body->in_units ? body->min_piece : -1, cz_is_metal(body),
                               body->wall};
    uint64_t key = cz_digest(0, settings, sizeof settings);
    key = cz_digest_array(cz_digest_array(key, &skin->points), &skin->triangles);
    return cz_digest_array(key, &skin->faces) | 1;
}

static bool waits_for(const cz_loaded_body *loaded, uint64_t key) {
    return key && loaded->mesh_key == key && loaded->proxy.tets.count == 0;
}

void cz_share_mesh(cz_shot *shot, uint64_t key, const cz_tetmesh *proxy, cz_mesher_report report) {
    for (int i = 0; i < shot->bodies.count; i++)
        if (waits_for(&shot->bodies.data[i], key)) {
            shot->bodies.data[i].proxy = cz_tetmesh_copy(proxy);
            shot->bodies.data[i].mesher = report;
        }
}

typedef struct batch {
    cz_shot *shot;
    cz_int_array bodies;
    double tets;
} batch;

static bool mesh_one(void *context, int index, cz_task *task) {
    const batch *job = context;
    const cz_scene_body *body = &job->shot->scene.bodies.data[job->bodies.data[index]];
    cz_loaded_body *loaded = &job->shot->bodies.data[job->bodies.data[index]];
    return cz_mesh_sheet_metal(body, loaded) || cz_mesh_body(body, loaded, task);
}

// The next bodies that lack a proxy, no two alike. A wall of small bricks is left with none.
static void fill_batch(batch *job) {
    const cz_loaded_body *loaded = job->shot->bodies.data;
    const int first = job->bodies.count > 0 ? job->bodies.data[job->bodies.count - 1] + 1 : 0;
    job->bodies.count = 0;
    job->tets = 0;
    for (int i = first; i < job->shot->bodies.count; i++) {
        bool wanted = waits_for(&loaded[i], loaded[i].mesh_key);
        for (int k = 0; k < job->bodies.count; k++)
            wanted &= loaded[job->bodies.data[k]].mesh_key != loaded[i].mesh_key;
        const int tets = job->shot->scene.bodies.data[i].tets;
        if (!wanted)
            continue;
        if (job->bodies.count > 0 &&
            (cz_thread_count() == 1 || cz_max(tets, job->tets / cz_thread_count()) > TETS_A_THREAD))
            return;
        cz_push(&job->bodies, i);
        job->tets += tets;
    }
}

bool cz_shot_mesh(cz_shot *shot, double from, double to, cz_task *task) {
    const double started = cz_seconds(), share = (to - from) / shot->bodies.count;
    cz_begin_stage(task, "meshing", from, to);
    batch job = {.shot = shot};
    bool ok = true;
    for (fill_batch(&job); ok && job.bodies.count > 0; fill_batch(&job)) {
        cz_begin_stage(task, "meshing", from + job.bodies.data[0] * share,
                       from + (job.bodies.data[job.bodies.count - 1] + 1) * share);
        ok = cz_parallel_tasks(job.bodies.count, mesh_one, &job, task);
        // The first takes a copy too, so that a checkpoint does not tell how a proxy was come by.
        for (int k = 0; ok && k < job.bodies.count; k++) {
            cz_loaded_body *first = &shot->bodies.data[job.bodies.data[k]];
            cz_tetmesh made = first->proxy;
            first->proxy = (cz_tetmesh){0};
            cz_share_mesh(shot, first->mesh_key, &made, first->mesher);
            cz_tetmesh_free(&made);
        }
    }
    cz_array_free(&job.bodies);
    for (int i = 0; ok && i < shot->bodies.count; i++)
        if (!cz_solver_breaks(shot->scene.bodies.data[i].solver))
            cz_tetmesh_free(&shot->bodies.data[i].proxy);
        else if (shot->bodies.data[i].mesh_key)
            cz_warn_of_proxy(&shot->scene.bodies.data[i], &shot->bodies.data[i], task);
    shot->mesh_seconds = cz_seconds() - started;
    return ok;
}
