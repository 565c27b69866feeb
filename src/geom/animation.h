// How a file animates its model: by the rigid motion of its parts, or by whole shapes.
#ifndef CZ_GEOM_ANIMATION_H
#define CZ_GEOM_ANIMATION_H

#include "base/bytes.h"
#include "geom/surface.h"
#include "math/pose.h"

// Each sample takes a part from where it is at time 0 to where it is then. It stays at the last,
// which is where its motion ends, unless that is later than the samples that were asked for.
typedef CZ_ARRAY(cz_pose) cz_track;

// One frame of a mesh sequence, and how its points move until the next.
typedef struct cz_take {
    cz_surface skin;
    cz_vec3_array moves;
} cz_take;

typedef struct cz_animation {
    // What is wanted: samples a second, and how many at most.
    double rate;
    int most_samples;
    int samples_per_shape; // 0 asks for no shapes
    // Both are empty if nothing moves.
    CZ_ARRAY(cz_track) tracks;
    cz_int_array triangle_tracks; // by triangle of the skin
    // If no rigid parts can show it: x, y and z of each of the skin's points, for one shape after
    // another. There is then one track, which fits them best.
    CZ_ARRAY(float) shapes;
    int point_count;
    double start; // the time of the first shape
    // If its points change: one for each frame. The shapes are then those of the first.
    CZ_ARRAY(cz_take) takes;
} cz_animation;

static inline bool cz_animation_deforms(const cz_animation *animation) {
    return animation->shapes.count > 0;
}
// The shapes of the listed points alone, without tracks.
cz_animation cz_animation_of_points(const cz_animation *animation, const cz_int_array *points);
cz_animation cz_animation_of_take(const cz_animation *animation, int index);
// A smooth curve leads through the shapes, and stays at the last. `velocities` may be NULL.
void cz_animation_shape(const cz_animation *animation, double time, cz_vec3 *points,
                        cz_vec3 *velocities);

void cz_animation_free(cz_animation *animation);
// Follows the skin through a turn about the origin and a change of scale.
void cz_animation_transform(cz_animation *animation, cz_quat turn, double scale);
// Passes the animation of a skin on to one that was made from it, such as by thickening.
void cz_animation_transfer(cz_animation *animation, const cz_surface *from, const cz_surface *to);
// Appends the part of the skin that each track moves.
void cz_animation_parts(const cz_animation *animation, const cz_surface *skin,
                        cz_surface_array *parts);

// A rigid motion in the world, from where things are at time 0. It stays at its last sample.
typedef struct cz_path {
    cz_track moves;
    double rate; // samples a second
} cz_path;

// Of the point that is at `start` at time 0. Between two samples it goes straight and turns evenly.
cz_motion cz_path_motion(const cz_path *path, cz_vec3 start, double time);

// The tracks, and the triangles that they move.
void cz_pack_animation(cz_bytes *bytes, const cz_animation *animation);
void cz_unpack_animation(cz_reader *reader, const cz_surface *skin, cz_animation *animation);

#endif
