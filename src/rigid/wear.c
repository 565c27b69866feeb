// Where the forces of a contact are more than its matter could bear, that gives way. The shapes
// stay as they are, and the gap is taken to be wider.
#include "rigid/island.h"

// Shares of the thickness: what is lost in one step, and at most.
#define WEAR 0.02
#define MOST_WEAR 0.4
// A corner starts with a flat of this share of the thickness across. That grows by this many times
// the depth which is crushed, as at the corner of a cube.
#define BLUNTNESS 0.1
#define WIDENING 1.6

static double worn_further(const cz_pair *pair, double so_far, double wanted) {
    return cz_max(so_far, cz_min(wanted, cz_min(so_far + WEAR * pair->thickness,
                                                MOST_WEAR * pair->thickness)));
}

// The teeth of a rough crack would hold a broken beam up. Forces that cancel within a pair can only
// come from them.
static void wear_teeth(const cz_body *a, const cz_body *b, cz_pair *pair, double cancelled) {
    const double strength = cz_min(a->given.strength, b->given.strength);
    if (strength > 0 && cancelled > strength * cz_square(pair->thickness))
        pair->wear = worn_further(pair, pair->wear, INFINITY);
}

static bool bears(const cz_pair *pair, int contact) {
    return cz_length_squared(pair->forces[contact]) > 0;
}

// The length and the width of the figure that the loaded contacts span.
static void measure_span(const cz_pair *pair, double sides[2]) {
    cz_vec3 start = {0, 0, 0}, along = {0, 0, 0};
    for (int i = 0; i < pair->manifold.count; i++)
        for (int k = 0; k < i && bears(pair, i); k++) {
            const cz_vec3 way = cz_sub(pair->touches[k].point, pair->touches[i].point);
            if (bears(pair, k) && cz_length_squared(way) > cz_length_squared(along)) {
                start = pair->touches[i].point;
                along = way;
            }
        }
    sides[0] = cz_length(along);
    sides[1] = 0;
    for (int k = 0; k < pair->manifold.count && sides[0] > 0; k++)
        if (bears(pair, k))
            sides[1] =
                cz_max(sides[1], cz_length(cz_cross(along, cz_sub(pair->touches[k].point, start))) /
                                     sides[0]);
}

// A corner or an edge is crushed until its flat bears the load. The body that a contact's normal
// turns with shows it a face.
static void crush_corners(const cz_body *a, const cz_body *b, cz_pair *pair, double load) {
    const double blunt = BLUNTNESS * pair->thickness;
    double sides[2] = {NAN, NAN};
    for (int k = 0; k < pair->manifold.count; k++) {
        const double strength = (pair->manifold.contacts[k].normal_on_a ? b : a)->given.crushing;
        if (strength == 0 || load <= strength * blunt * blunt || !bears(pair, k))
            continue;
        if (isnan(sides[0]))
            measure_span(pair, sides);
        // (length + flat) (width + flat) is the area that is needed.
        const double flat = sqrt(cz_square((sides[0] - sides[1]) / 2) + load / strength) -
                            (sides[0] + sides[1]) / 2;
        pair->crushed[k] = worn_further(pair, pair->crushed[k], (flat - blunt) / WIDENING);
    }
}

void cz_wear_pair(const cz_rigid *rigid, cz_pair *pair) {
    const cz_body *a = &rigid->bodies.data[pair->a], *b = &rigid->bodies.data[pair->b];
    if (pair->b == CZ_FLOOR_INDEX)
        return;
    cz_vec3 net = {0, 0, 0};
    double gross = 0;
    for (int k = 0; k < pair->manifold.count; k++) {
        net = cz_add(net, pair->forces[k]);
        gross += cz_length(pair->forces[k]);
    }
    wear_teeth(a, b, pair, gross - cz_length(net));
    crush_corners(a, b, pair, gross);
}
