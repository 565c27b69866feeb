// An event: the millisecond or so of finite elements in which a stiff body breaks.
#ifndef CZ_DRIVER_EVENT_H
#define CZ_DRIVER_EVENT_H

#include "driver/system.h"

typedef struct cz_event {
    cz_solid *const *solids;
    int solid_count;
    cz_obstacle *obstacles;
    int obstacle_count;
    cz_obstacle_links links;
    bool struck;   // the first obstacle touches the first solid's skin
    bool pinched;  // the first solid cannot get out of the way of what strikes it
    bool fleeting; // the first solid bears nothing once its first crack has had time to cross it
    bool urgent;   // it is given up once a blow that cracks outlasts a step of the world
    double time;   // at the start

    // What happened.
    double duration;
    double load;      // how near a node came to cracking; 1 is failure
    double blow_time; // for how long the striker closed in
    bool unfinished;  // it still did when the event had to end
    bool overdue;     // it was given up
    int culprit;      // the solid that diverged, if the run failed
} cz_event;

// Runs until the blow and the cracking are over. If there are two solids, their skins are touching.
// Gravity does nothing in so short a time, and is left out.
bool cz_run_event(cz_event *event, cz_task *task);

#endif
