// A *figure* is a body that its file deforms. One fragment shows it and is never touched, and
// hidden ones that nothing stops follow the patches of its skin.
#ifndef CZ_WORLD_FIGURES_H
#define CZ_WORLD_FIGURES_H

#include "world/state.h"

// For a body whose `start` is set.
bool cz_world_add_figure(cz_world *world, int body, cz_task *task);
void cz_world_free_figures(cz_world *world);
void cz_archive_figures(cz_archive *archive, cz_world *world);

// Gives their patches the velocities that bring them to their places at `time`, the next sample's.
void cz_world_steer_figures(cz_world *world, double time);
// Stores their shapes, at the time of a frame.
bool cz_world_show_figures(cz_world *world, cz_task *task);

// The fragment that shows the body, or -1 if it is no figure now.
int cz_figure_fragment(const cz_world *world, int body);
// Returns its present skin. Sets where the points of that are, in the world, and how they move. The
// caller frees both.
const cz_surface *cz_figure_points(const cz_world *world, int body, cz_vec3 **points,
                                   cz_vec3 **velocities);
// Ends it, with all its fragments. The one that showed it must be given children.
void cz_world_end_figure(cz_world *world, int body);

#endif
