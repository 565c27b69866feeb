// A skin to the proxy: the well-shaped tet mesh that the physics runs on.
#ifndef CZ_MESHER_MESHER_H
#define CZ_MESHER_MESHER_H

#include "base/task.h"
#include "geom/tetmesh.h"

typedef struct cz_mesher_report {
    double solid_volume;    // inside the skin, measured without the proxy
    double lost_share;      // of the visible surface, on parts too thin for the proxy to follow
    double thickened_share; // of it, on parts that the proxy makes over twice as thick
} cz_mesher_report;

// Fills the empty `proxy` with about `tets` tets. The skin may be open, cross itself and come in
// parts. Each part of the proxy is face-connected, with a manifold boundary. A skin with no inside
// is CZ_BAD_INPUT. On curved faces the nodes stand a little outside the skin, to keep its volume.
bool cz_make_proxy(const cz_surface *skin, int tets, cz_tetmesh *proxy, cz_mesher_report *report,
                   cz_task *task);
// The same for a shell whose mean thickness is `wall`, or 0 if it is none. Its walls stay one layer
// of tets even where those are then taller than wide.
bool cz_make_shell_proxy(const cz_surface *skin, int tets, double wall, cz_tetmesh *proxy,
                         cz_mesher_report *report, cz_task *task);

// What a quick look tells, at a small share of the cost of a proxy.
typedef struct cz_outline {
    bool is_sheet; // it has no inside
    int parts;     // separate ones
    // The number of equal parts that are as large as the one in which a random point lies.
    double main_parts;
    double slenderness; // its area over the square of its mean thickness, which is 2 V / A
    double wall_share;  // of its surface, on walls of about that thickness or less; a rod has none
} cz_outline;

cz_outline cz_outline_of(const cz_surface *skin);

typedef struct cz_mesh_quality {
    int inverted_tets, parts;
    double volume;
    double smallest_altitude, median_altitude; // of each tet's smallest
    double smallest_dihedral;                  // degrees
} cz_mesh_quality;

cz_mesh_quality cz_measure_quality(const cz_tetmesh *mesh);

#endif
