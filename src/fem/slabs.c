#include "fem/slabs.h"

#include "geom/ray.h"

// A plate is as thick as 2 V / A, and a rod twice that. A slab has the second share of its surface
// on walls that are thinner than the first number of times that. Their sides are parallel to within
// 45 degrees.
static const double THICKEST_WALL = 1.5, SLAB_SHARE = 0.6, PARALLEL_COSINE = 0.7;
// The cure sets in over this range of the edge over the thickness. Finer tets hardly lock.
static const double COARSE[2] = {0.2, 0.3};
// The two membranes have this share of the thickness, times the square of the edge over it, and at
// most the second share. It is fitted to the sag of plates.
static const double MEMBRANE_SHARE = 0.85, MOST_SHARE = 0.35;
// A tet keeps this share of its stiffness along the wall.
static const double LEAST_KEPT = 0.1;
// Only a tet with a face on the surface has the surface's strain. It counts this many more times at
// the nodes there. With it alone, they would read a fifth too much at random.
static const double FACE_GAUGE = 3;

typedef struct slab_face {
    int face;
    cz_vec3 centre, normal;
    double area, thickness;
    double coarseness, share; // from 0 to 1 over COARSE; of the thickness, in the two membranes
} slab_face;

typedef CZ_ARRAY(slab_face) slab_faces;

// None unless the mesh is a slab.
static slab_faces find_faces(const cz_tetmesh *mesh, const int *neighbours) {
    cz_surface boundary = cz_tetmesh_boundary(mesh, NULL);
    const double volume = cz_tetmesh_volume(mesh), area = cz_surface_area(&boundary),
                 reach = THICKEST_WALL * 2 * volume / area;
    cz_bvh bvh = cz_bvh_of_surface(&boundary);
    slab_faces faces = {0};
    double slab_area = 0;
    for (int face = 0, triangle = 0; face < 4 * mesh->tets.count; face++) {
        if (neighbours[face] >= 0)
            continue;
        const cz_vec3 across = cz_surface_area_normal(&boundary, triangle++),
                      normal = cz_normalize(across),
                      centre = cz_lerp(cz_tetmesh_point(mesh, face / 4, face % 4),
                                       cz_tetmesh_tet_centre(mesh, face / 4), 4.0 / 3);
        const cz_ray_hit hit =
            cz_first_hit(&boundary, &bvh, cz_add_scaled(centre, normal, -1e-6 * reach),
                         cz_negate(normal), reach);
        if (hit.triangle < 0 ||
            cz_dot(normal, cz_normalize(cz_surface_area_normal(&boundary, hit.triangle))) >
                -PARALLEL_COSINE)
            continue;
        cz_push(&faces, (slab_face){face, centre, normal, cz_length(across), hit.distance, 0, 0});
        slab_area += cz_length(across);
    }
    cz_bvh_free(&bvh);
    cz_surface_free(&boundary);
    if (slab_area < SLAB_SHARE * area)
        faces.count = 0;
    for (int i = 0; i < faces.count; i++) {
        slab_face *one = &faces.data[i];
        const double edge = sqrt(4 / sqrt(3.0) * slab_area / faces.count) / one->thickness;
        one->coarseness = cz_clamp((edge - COARSE[0]) / (COARSE[1] - COARSE[0]), 0, 1);
        one->share = cz_min(one->coarseness * MEMBRANE_SHARE * edge * edge, MOST_SHARE);
    }
    return faces;
}

// A new array with one more than the index of a face near each tet, or 0 if none is within its
// thickness.
static int *spread_faces(const cz_tetmesh *mesh, const int *neighbours, const slab_faces *faces) {
    int *nearest = cz_new(int, mesh->tets.count);
    cz_int_array reached = {0};
    for (int i = 0; i < faces->count; i++) {
        nearest[faces->data[i].face / 4] = i + 1;
        cz_push(&reached, faces->data[i].face / 4);
    }
    for (int i = 0; i < 4 * reached.count; i++) {
        const int tet = reached.data[i / 4], other = neighbours[4 * tet + i % 4];
        const slab_face *face = &faces->data[nearest[tet] - 1];
        if (other >= 0 && !nearest[other] &&
            cz_distance(cz_tetmesh_tet_centre(mesh, other), face->centre) < face->thickness) {
            nearest[other] = nearest[tet];
            cz_push(&reached, other);
        }
    }
    cz_array_free(&reached);
    return nearest;
}

void cz_unlock_slab(const cz_tetmesh *mesh, const int *neighbours, cz_wall *walls) {
    double wall_tets = 0;
    for (int tet = 0; tet < mesh->tets.count; tet++)
        wall_tets += walls[tet].share;
    if (wall_tets > SLAB_SHARE * mesh->tets.count)
        return;
    slab_faces faces = find_faces(mesh, neighbours);
    int *nearest = spread_faces(mesh, neighbours, &faces);
    double taken = 0, spread = 0; // volumes
    for (int tet = 0; tet < mesh->tets.count; tet++) {
        const slab_face *face = nearest[tet] ? &faces.data[nearest[tet] - 1] : NULL;
        const double volume = cz_tetmesh_tet_volume(mesh, tet);
        if (!face || face->share == 0 || walls[tet].share > 0 || !(volume > 0)) {
            nearest[tet] = 0;
            continue;
        }
        walls[tet] = (cz_wall){.normal = face->normal, .apex = -1, .partners = {-1, -1, -1}};
        spread += face->share * volume;
        if (face->face / 4 != tet)
            continue;
        const double membrane =
            cz_min(face->area * face->share * face->thickness / 2, (1 - LEAST_KEPT) * volume);
        walls[tet].apex = face->face % 4;
        walls[tet].gauge = FACE_GAUGE * face->coarseness;
        walls[tet].stiffening = -membrane / volume;
        taken += membrane;
    }
    for (int tet = 0; tet < mesh->tets.count; tet++)
        if (nearest[tet]) {
            const double lost =
                cz_min(faces.data[nearest[tet] - 1].share * taken / spread, MOST_SHARE);
            walls[tet].stiffening = (1 + walls[tet].stiffening) / (1 - lost) - 1;
        }
    free(nearest);
    cz_array_free(&faces);
}
