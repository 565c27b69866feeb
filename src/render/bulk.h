// What a camera should look at. A body's bulk is the box that holds most of its volume, and so
// leaves out the chips that fly far.
#ifndef CZ_RENDER_BULK_H
#define CZ_RENDER_BULK_H

#include "playback/playback.h"

// Whether pictures show the body: it is exported, or none is.
bool cz_is_previewed(const cz_bake_contents *contents, int body);

// Moves each piece away from the middle of its body by `amount` times its distance from there.
// Over a floor, pieces only rise.
void cz_explode(cz_piece_array *pieces, double amount, double floor);

// What each body does over the whole shot.
typedef struct cz_synopsis {
    struct cz_body_synopsis *bodies;
    int lead;           // the role of the bodies that matter most
    double first_break; // INFINITY if nothing breaks
    cz_quat to_heading; // into the axes of boxes and points; the caller may set it
    double swelling;    // of the exploded bodies
} cz_synopsis;

cz_synopsis cz_synopsis_create(const cz_bake_contents *contents, double explode);
void cz_synopsis_free(cz_synopsis *shot);

// Of the bodies that break; failing those, of those that move; failing those, of all. Other moving
// bodies count while they are near, so that a ball is watched as it strikes and not as it flies
// off. The box is never empty or a single point.
cz_box cz_bulk(const cz_synopsis *shot, const cz_piece_array *pieces);
// For each way in the world: the share of those bodies' fragments that scenery hides from there.
void cz_hidden_shares(const cz_synopsis *shot, const cz_piece_array *pieces, const cz_vec3 *ways,
                      int count, double *shares);
cz_vec3_array cz_points_in_bulk(const cz_synopsis *shot, const cz_piece_array *pieces, cz_box bulk);

#endif
