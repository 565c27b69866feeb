// One stiff fragment under a slow load: a solid that is kept in balance beside the rigid body.
#ifndef CZ_STEP_STATIC_BODY_H
#define CZ_STEP_STATIC_BODY_H

#include "driver/statics.h"
#include "record/deflection.h"

typedef enum cz_load_event {
    CZ_NO_EVENT,
    CZ_CRACKS, // the load has reached the threshold
    CZ_JOLTED, // a load starts too suddenly for statics
    CZ_STUCK   // no balance can be found
} cz_load_event;

typedef struct cz_static_body {
    cz_promoted promoted;
    cz_statics statics;
    cz_neighbours scenery; // the floor and the static bodies that it may lie on
    cz_deflection deflection;
    double transit; // of a pressure wave

    // The solid runs ahead of the world, as far as the next frame or event.
    double time, nearness;
    cz_load_event event;
    double threshold; // the nearness at which an event opens
    double stride;    // of the next step in time
    double jolt_time; // of the last one
    int events, pieces;
    cz_pose carried; // where the rigid body was at `carried_time`, if nothing holds it
    double carried_time;
    // The forces of other bodies by node, at `time` and at `due`; empty if there have been none.
    cz_vec3_array borne, coming;
    double due;
    double strain_time,
        shape_lag;   // when the fragment last followed it; how far its shape is behind
    int known_faces; // of the fragment's remembered cracks, which the solid has
} cz_static_body;

// Promotes the fragment and finds its balance at the world's time.
cz_static_body cz_static_body_create(cz_world *world, int id);
void cz_static_body_free(cz_static_body *loaded);

// Raises the load up to `time`, or to the first event before it.
void cz_static_body_advance(cz_static_body *loaded, const cz_world *world, double time);
// Opens an event on the event. If the fragment comes apart, its pieces replace it.
bool cz_static_body_break(cz_static_body *loaded, cz_world *world, cz_task *task);
// Replaces a ductile fragment by rigid ones in the shape that the solid has now.
bool cz_static_body_freeze(cz_static_body *loaded, cz_world *world, cz_task *task);
// If nothing holds the fragment, gives it the impulse of its loads up to the world's time, and
// takes the solid to where it now is.
void cz_static_body_carry(cz_static_body *loaded, cz_world *world);
// From the fragment's rest coordinates to where the solid would lie without strain.
cz_pose cz_static_body_pose(const cz_static_body *loaded, const cz_world *world);
// Whether a constraint is yet to start suddenly or to stop.
bool cz_static_body_awaits_change(const cz_static_body *loaded, const cz_world *world);

#endif
