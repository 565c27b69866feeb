// When a fragment that was promoted onto the world's clock may go back to rigid.
#ifndef CZ_STEP_SETTLING_H
#define CZ_STEP_SETTLING_H

#include "fracture/solid.h"

// What promoted it. Only some of these apply.
typedef struct cz_deform_cause {
    double energy, blow_speed; // of an impact
    double jam_speed;          // of a press that nothing stops
    double force;              // of a deforming body's contact
    double nearness;           // to cracking, by statics, under a lasting load
    double weights;            // that load over the body's own weight
    double least_time;         // that it stays promoted for unless it breaks
} cz_deform_cause;

typedef struct cz_settling {
    cz_deform_cause cause;
    double start, next_look; // on the world's clock; it never looks if it stays for good
    double transit;          // of a pressure wave
    double seen_energy, seen_area, news_time;
    double traded_energy; // with rigid bodies, since the last look
    double load;          // the highest so far; it cracks at 1
    bool shattered; // by its impact, at the last look; tets that tumble would only grind each other
} cz_settling;

// Without a cause, the solid never settles.
cz_settling cz_settling_create(const cz_solid *solid, const cz_deform_cause *cause, double time);
bool cz_has_settled(cz_settling *settling, const cz_solid *solid, double time);

#endif
