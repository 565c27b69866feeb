// The proxies of a shot's bodies. Each distinct one is made once, and several side by side.
#ifndef CZ_API_MESHING_H
#define CZ_API_MESHING_H

#include "api/shot.h"

// Changes `tets` where the user gave none: a bulky soft body bends well with few.
void cz_plan_for_softness(cz_scene_body *body, const cz_surface *skin);
// Trades detail for time, once all else is planned.
void cz_plan_draft(cz_scene_body *body);

// What decides a body's proxy, or 0 if it needs none made.
uint64_t cz_mesh_key(const cz_scene_body *body, const cz_loaded_body *loaded);
// Gives a copy to each body with that key which has no proxy yet.
void cz_share_mesh(cz_shot *shot, uint64_t key, const cz_tetmesh *proxy, cz_mesher_report report);
// Makes the others. The numbers are shares of the job's progress.
bool cz_shot_mesh(cz_shot *shot, double from, double to, cz_task *task);

#endif
