// The fragments that are in finite elements while the world's clock runs: soft ones for the whole
// shot, ductile ones until their dent is made, and brittle ones while a slow or soft load strains
// them. They step together, among the rigid bodies.
#ifndef CZ_STEP_DEFORMABLES_H
#define CZ_STEP_DEFORMABLES_H

#include "contact/boundary.h"
#include "step/settling.h"
#include "world/parcel.h"
#include "world/state.h"

// Takes a rigid fragment out of the rigid solver, until the cause is over or, with none, for good.
bool cz_world_start_deforming(cz_world *world, int id, const cz_deform_cause *cause, cz_task *task);
// Makes those of a body rigid, between two steps.
bool cz_world_freeze_body(cz_world *world, int body, cz_task *task);
void cz_world_visit_deforming(cz_world *world, cz_parcel_visitor *visit, void *context); // by node
int cz_world_deforming_count(const cz_world *world);
void cz_world_free_deforming(cz_world *world);
void cz_archive_deforming(cz_archive *archive, cz_world *world);

// Steps them a little toward `time`, and passes their impulses to the rigid bodies, which must then
// go on to `reached`. If nothing deforms, that is `time`.
bool cz_world_step_deforming(cz_world *world, double time, double *reached, cz_task *task);

// Before the steps from one sample to the next `time`: puts soft ones that are at rest to sleep.
void cz_world_rest_deforming(cz_world *world, double time);
bool cz_world_has_sleeping_solids(const cz_world *world);

// Where they can be touched and pushed until their next step. Those within `reach` are kept awake,
// and any that sleep are left out.
cz_boundary *cz_world_deforming_boundaries(cz_world *world, cz_box reach, int *count);

// Offers the cache their shapes between two frames.
void cz_world_offer_deforming(cz_world *world);

// These are for the time of a frame.
bool cz_world_show_deforming(cz_world *world, cz_task *task);
void cz_world_measure_deforming(const cz_world *world, cz_vec3 ground, cz_frame_report *frame);

#endif
