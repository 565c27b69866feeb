#include "step/settling.h"

#include "driver/quasi_static.h"
#include "fem/element.h"
#include "material/tuning.h"

// In transits of a pressure wave: between looks, and without news before a solid has settled.
static const double LOOK_TRANSITS = 5, QUIET_TRANSITS = 9;
// A dent is still being made while its energy changes by this share of the impact's between looks,
// or of its own: folds lock up stress, which never lies quite still.
static const double DENTING = 0.002;
// A brittle solid has news when its highest elastic energy or its crack area grows by these
// factors.
static const double LOAD_NEWS = 1.5, CRACK_NEWS = 1.1;
// A load takes as long to ebb as it took to rise, and the solid is waited for until then. Once it
// has parted, it is for this share of that time.
static const double PARTED_WAIT = 0.25;

// A load that is put on at once strains a solid twice as much as statics says. One that passes this
// multiple without parting is being ground at a point where nothing can come off.
static const double GRINDING = 2.5;

cz_settling cz_settling_create(const cz_solid *solid, const cz_deform_cause *cause, double time) {
    return (cz_settling){.cause = cause ? *cause : (cz_deform_cause){0},
                         .start = time,
                         .next_look = cause ? time : INFINITY,
                         .transit = cz_solid_transit(solid),
                         .news_time = time};
}

static bool dent_has_news(cz_settling *settling, const cz_solid *solid) {
    const double energy = cz_fem_kinetic_energy(&solid->body) + cz_fem_elastic_energy(&solid->body);
    const bool news = solid->cracks.area != settling->seen_area ||
                      fabs(energy - settling->seen_energy) + settling->traded_energy >=
                          DENTING * cz_max(settling->cause.energy, energy);
    settling->seen_energy = energy;
    settling->seen_area = solid->cracks.area;
    return news;
}

static bool crack_has_news(cz_settling *settling, const cz_solid *solid) {
    const double energy = cz_fem_elastic_energy(&solid->body);
    const bool loads = energy > LOAD_NEWS * settling->seen_energy,
               cracks = solid->cracks.area > CRACK_NEWS * settling->seen_area;
    settling->seen_energy = loads ? energy : settling->seen_energy;
    settling->seen_area = cracks ? solid->cracks.area : settling->seen_area;
    return loads || cracks;
}

bool cz_has_settled(cz_settling *settling, const cz_solid *solid, double time) {
    settling->load = cz_max(settling->load, solid->failure.load);
    if (time < settling->next_look)
        return false;
    settling->next_look = time + LOOK_TRANSITS * settling->transit;
    if (settling->shattered)
        return true;
    const bool brittle = solid->body.field.element == CZ_STIFF;
    settling->shattered = brittle && settling->cause.blow_speed > 0 && solid->cracks.area > 0 &&
                          cz_solid_largest_share(solid) < CZ_STILL_WHOLE;
    if (brittle ? crack_has_news(settling, solid) : dent_has_news(settling, solid))
        settling->news_time = time;
    settling->traded_energy = 0;
    const bool parted = solid->cracks.area > 0 && cz_solid_has_parted(solid);
    const double rise = brittle ? settling->news_time - settling->start : 0;
    const bool ground = brittle && !parted && settling->cause.nearness > 0 &&
                        solid->failure.load > GRINDING * settling->cause.nearness;
    return (parted || time >= settling->start + settling->cause.least_time) &&
           (ground || time - settling->news_time > cz_max(QUIET_TRANSITS * settling->transit,
                                                          (parted ? PARTED_WAIT : 1) * rise));
}
