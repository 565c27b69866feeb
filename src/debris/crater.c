// A crater is a deep pit of crushed matter within a wide, shallow ring where flakes have lifted.
#include "debris/crater.h"

#include "base/groups.h"
#include "material/tuning.h"
#include "math/noise.h"
#include "math/pose.h"
#include "math/random.h"
#include "skin/split.h"

// The radius over the depth. At a share r of the radius, the depth is (1 - r)^PROFILE of the most.
static const double SPREAD = 2.6, PROFILE = 1.15;
// The height of the noise on it at a roughness of 1, in depths.
static const double RAGGEDNESS = 0.75;
// The grid reaches this many radii from the middle, and ends this many depths above the surface.
static const double GRID_REACH = 1.3, RIM_HEIGHT = 0.4;
// The grains of the puff from its crushed middle lie between these shares of its volume.
static const double COARSEST_PUFF = 3e-5, FINEST_PUFF = 1e-8;
// A hole spalls over this share of its length, but at most so many radii. It widens as a crater
// does, or in wood by these multiples of that depth, along the grain and across it.
static const double SPALLED_SHARE = 0.5, DEEPEST_SPALL = 4, SPLINTERING = 3, FRAYING = 0.25;
enum {
    RINGS = 17,  // of a hole
    AROUND = 24, // points on each
    GRID = 23,   // points a side
    PUFF = 900,  // grains
    LUMPS = 28   // that the crater's matter is split into
};

double cz_crater_depth(double volume) {
    return cbrt(volume * (PROFILE + 1) * (PROFILE + 2) / (2 * CZ_PI * SPREAD * SPREAD));
}

double cz_crater_radius(double volume) {
    return SPREAD * cz_crater_depth(volume);
}

// Label 1 lies behind all its faces.
static void finish_sheet(cz_crack_sheet *sheet, cz_vec3 normal, double body_size) {
    cz_surface *surface = &sheet->surface;
    const cz_vec3 u = cz_perpendicular(normal), v = cz_cross(normal, u);
    cz_surface_compute_normals(surface, CZ_CREASE_ANGLE / 2);
    for (int t = 0; t < surface->triangles.count; t++) {
        cz_push(&sheet->sides, (cz_sides){0, 1});
        surface->faces.data[t].appearance = CZ_CRACK;
        for (int k = 0; k < 3; k++) {
            float *uv = surface->faces.data[t].corners[k].uv;
            uv[0] = (float)(cz_dot(cz_surface_point(surface, t, k), u) / body_size);
            uv[1] = (float)(cz_dot(cz_surface_point(surface, t, k), v) / body_size);
        }
    }
}

// In the crater's radii and depths.
static double height_at(cz_vec3 place, double roughness, uint64_t seed) {
    const double distance = hypot(place.x, place.y),
                 bumps = cz_fractal_noise(place, 0.8, 0.1, 0.75, seed).x;
    return (distance < 1 ? -pow(1 - distance, PROFILE) : distance - 1) +
           RAGGEDNESS * (0.3 + 0.7 * cz_min(roughness, 1)) * bumps;
}

// A field of heights on a jittered grid, closed by a lid above the surface.
static cz_crack_sheet make_bowl(const cz_crater *crater, const cz_chipping *how) {
    cz_crack_sheet sheet = {0};
    cz_surface *bowl = &sheet.surface;
    cz_random random = cz_random_create(how->seed, 1);
    const double depth = cz_crater_depth(crater->volume), step = 2 * GRID_REACH / (GRID - 1);
    const cz_vec3 u = cz_rotate(
        cz_quat_from_vector(cz_scale(crater->outward, 2 * CZ_PI * cz_random_unit(&random))),
        cz_perpendicular(crater->outward));
    const cz_mat3 axes = {cz_scale(u, SPREAD * depth),
                          cz_scale(cz_cross(crater->outward, u), SPREAD * depth),
                          cz_scale(crater->outward, depth)};
    for (int i = 0; i < GRID * GRID; i++) {
        const int column = i % GRID, row = i / GRID;
        const bool rim = column % (GRID - 1) == 0 || row % (GRID - 1) == 0;
        cz_vec3 place = cz_add_scaled(cz_v3(column * step - GRID_REACH, row * step - GRID_REACH, 0),
                                      cz_random_vector(&random), rim ? 0 : 0.24 * step);
        place.z =
            rim ? RIM_HEIGHT : cz_min(height_at(place, crater->roughness, how->seed), RIM_HEIGHT);
        cz_push(&bowl->points, cz_add(crater->point, cz_mat3_apply(axes, place)));
    }
    cz_push(&bowl->points, cz_add_scaled(crater->point, crater->outward, 2 * depth));
    const int top = GRID * GRID;
    for (int i = 0; i < GRID * (GRID - 1); i++) {
        if (i % GRID == GRID - 1)
            continue;
        const int corners[] = {i, i + GRID, i + GRID + 1, i + 1},
                  turn = (int)(cz_random_bits(&random) & 1);
        const bool on_rim[] = {i % GRID == 0, i / GRID == GRID - 2, i % GRID == GRID - 2, i < GRID};
        for (int k = 0; k < 4; k++) {
            if (k % 2 == turn)
                cz_push(&bowl->triangles,
                        (cz_triangle){{corners[k], corners[(k + 1) % 4], corners[(k + 2) % 4]}});
            if (on_rim[k])
                cz_push(&bowl->triangles, (cz_triangle){{corners[(k + 1) % 4], corners[k], top}});
        }
    }
    finish_sheet(&sheet, crater->outward, how->body_size);
    return sheet;
}

// From the bore's axis to its wall, at a share of its length.
static cz_vec3 wall_at(const cz_bore *bore, const cz_chipping *how, double share, double angle) {
    const cz_vec3 across = cz_add_scaled(how->grain, bore->path, -cz_dot(how->grain, bore->path));
    const bool wood = cz_length(how->grain) > 0;
    const cz_vec3 u = cz_length(across) > 0 ? cz_normalize(across) : cz_perpendicular(bore->path),
                  v = cz_cross(bore->path, u);
    const double spall = bore->through && bore->spalls
                             ? cz_min(SPALLED_SHARE * bore->length, DEEPEST_SPALL * bore->radius)
                             : 0,
                 into = cz_max(0, spall - (1 - share) * bore->length);
    // Splinters keep their place from ring to ring.
    const cz_vec3 place =
        cz_v3(cos(angle), sin(angle), wood ? 0 : share * bore->length / (4 * bore->radius));
    const double bumps = bore->spalls ? cz_fractal_noise(place, 0.8, 0.1, 0.9, how->seed).x : 0,
                 flare = into * cz_max(0.2, 1 + RAGGEDNESS * 2 * bumps),
                 radius = bore->radius * (1 + how->roughness * fabs(bumps));
    const double along = !wood ? SPREAD : SPLINTERING * cz_length(across) / cz_length(how->grain);
    return cz_add(cz_scale(u, cos(angle) * (radius + flare * along)),
                  cz_scale(v, sin(angle) * (radius + flare * (wood ? FRAYING : SPREAD))));
}

// A tube that is closed beyond both ends. Its rings crowd toward the far one.
static cz_crack_sheet make_tube(const cz_bore *bore, const cz_chipping *how) {
    cz_crack_sheet sheet = {0};
    cz_surface *tube = &sheet.surface;
    const double lean = sqrt(cz_max(0, cz_square(bore->slant) - 1)),
                 widest = cz_length(wall_at(bore, how, 1, 0));
    const double before = bore->radius * (1 + 2 * lean),
                 beyond = bore->through ? bore->radius + widest * lean : bore->radius / 4;
    for (int ring = 0; ring < RINGS; ring++) {
        // No ring lies quite in a flat wall's surface.
        const double share = 1 - cz_square(1 - cz_clamp((ring - 0.5) / (RINGS - 2), 0, 1)),
                     depth = ring == 0 ? -before
                                       : share * bore->length + (ring == RINGS - 1 ? beyond : 0);
        for (int k = 0; k < AROUND; k++) {
            cz_push(&tube->points, cz_add(cz_add_scaled(bore->entry, bore->path, depth),
                                          wall_at(bore, how, share, 2 * CZ_PI * k / AROUND)));
            const int here = ring * AROUND + k, next = ring * AROUND + (k + 1) % AROUND;
            if (ring == 0)
                cz_push(&tube->triangles, (cz_triangle){{next, here, RINGS * AROUND}});
            cz_push(
                &tube->triangles,
                (cz_triangle){{here, next, ring < RINGS - 1 ? next + AROUND : RINGS * AROUND + 1}});
            if (ring < RINGS - 1)
                cz_push(&tube->triangles, (cz_triangle){{here, next + AROUND, here + AROUND}});
        }
    }
    cz_push(&tube->points, cz_add_scaled(bore->entry, bore->path, -before - bore->radius / 2));
    cz_push(&tube->points,
            cz_add_scaled(bore->entry, bore->path, bore->length + beyond + bore->radius / 2));
    finish_sheet(&sheet, cz_normalize(cz_add(bore->path, cz_perpendicular(bore->path))),
                 how->body_size);
    return sheet;
}

static int first_label(const void *context, cz_vec3 point) {
    (void)context, (void)point;
    return 0;
}

// Frees the sheet. A cut that fails is only a crater or a chip less.
static bool split_by(const cz_surface *solid, cz_crack_sheet *sheet, cz_surface_array *halves) {
    cz_task task = {0};
    const bool split = cz_split_solid(solid, sheet, 2, first_label, NULL, halves, &task);
    cz_surface_free(&sheet->surface);
    cz_array_free(&sheet->sides);
    return split && halves->data[0].triangles.count > 0 && halves->data[1].triangles.count > 0;
}

// Appends the shells that have volume.
static int add_shells(const cz_surface *surface, cz_surface_array *shells) {
    int *labels = cz_new(int, surface->triangles.count);
    const int count = cz_surface_shells(surface, labels);
    cz_groups groups = cz_groups_create(labels, surface->triangles.count, 1, count);
    for (int i = 0; shells && i < count; i++) {
        cz_surface shell = cz_surface_subset(surface, groups.items + groups.start[i],
                                             groups.start[i + 1] - groups.start[i]);
        if (cz_surface_volume(&shell) > 0)
            cz_push(shells, shell);
        else
            cz_surface_free(&shell);
    }
    cz_groups_free(&groups);
    free(labels);
    return count;
}

// Large lumps near the blow are split first.
static int choose_lump(const cz_surface_array *lumps, const cz_crater *crater, cz_random *random) {
    int chosen = 0;
    double total = 0;
    for (int i = 0; i < lumps->count; i++) {
        const cz_mass_properties lump = cz_surface_mass_properties(&lumps->data[i]);
        const double weight =
            cz_square(lump.volume) /
            (cz_distance_squared(lump.centre, crater->point) + pow(lump.volume, 2.0 / 3));
        total += weight;
        if (cz_random_unit(random) * total <= weight)
            chosen = i;
    }
    return chosen;
}

// By a plane that lies roughly across its length, or along the grain.
static void split_lump(cz_surface_array *lumps, int index, const cz_chipping *how,
                       cz_random *random) {
    cz_surface lump = lumps->data[index];
    const cz_vec3 centre = cz_surface_mass_properties(&lump).centre;
    cz_vec3 longest = {0, 0, 0};
    for (int i = 0; i < lump.points.count; i++)
        if (cz_distance(lump.points.data[i], centre) > cz_length(longest))
            longest = cz_sub(lump.points.data[i], centre);
    const cz_vec3 across = cz_add_scaled(cz_normalize(longest), cz_random_vector(random), 0.5),
                  grain = cz_normalize(how->grain);
    const cz_vec3 normal = cz_normalize(cz_add_scaled(across, grain, -0.9 * cz_dot(across, grain))),
                  through = cz_add_scaled(centre, longest, 0.3 * cz_random_unit(random));
    cz_crack_sheet sheet = {0};
    for (int k = 0; k < 3; k++)
        cz_push(&sheet.surface.points,
                cz_add_scaled(through,
                              cz_rotate(cz_quat_from_vector(cz_scale(normal, 2 * CZ_PI * k / 3)),
                                        cz_perpendicular(normal)),
                              4 * cz_length(longest)));
    cz_push(&sheet.surface.triangles, (cz_triangle){{0, 1, 2}});
    finish_sheet(&sheet, normal, how->body_size);
    cz_surface_array halves = {0};
    if (split_by(&lump, &sheet, &halves)) {
        lumps->data[index] = lumps->data[--lumps->count];
        cz_surface_free(&lump);
        add_shells(&halves.data[0], lumps);
        add_shells(&halves.data[1], lumps);
    }
    cz_surface_array_free(&halves);
}

// Takes over the lumps. All leaves along the crater's wall.
static void crumble(cz_surface_array *lumps, const cz_crater *crater, cz_chipping how,
                    cz_chip_array *debris) {
    cz_random random = cz_random_create(how.seed, 0);
    for (int i = 1; lumps->count > 0 && how.amount > 0 && i < LUMPS; i++)
        split_lump(lumps, choose_lump(lumps, crater, &random), &how, &random);
    how.amount *= CZ_CRATER_FINES;
    how.pieces_before = 1;
    how.body_volume = INFINITY;
    cz_chip_array *fines = cz_new(cz_chip_array, lumps->count);
    cz_chip_pieces(lumps, &how, fines);
    for (int i = 0; i < lumps->count; i++) {
        cz_push(&fines[i], (cz_chip){.surface = lumps->data[i],
                                     .solid = cz_surface_mass_properties(&lumps->data[i])});
        for (cz_chip *chip = fines[i].data; chip < fines[i].data + fines[i].count; chip++) {
            const cz_vec3 arm = cz_sub(chip->solid.centre, crater->point),
                          aside =
                              cz_add_scaled(arm, crater->outward, -cz_dot(arm, crater->outward));
            chip->outward = cz_normalize(
                cz_add_scaled(crater->outward, aside, 1 / cz_crater_radius(crater->volume)));
            cz_push(debris, *chip);
        }
        cz_array_free(&fines[i]);
    }
    free(fines);
    cz_array_free(lumps);
}

static void add_puff(const cz_crater *crater, const cz_chipping *how, cz_chip_array *debris) {
    cz_random random = cz_random_create(how->seed, 2);
    const double reach = cz_crater_depth(crater->volume) / 2;
    for (int i = 0; i < (int)(PUFF * how->amount); i++) {
        const double share =
            COARSEST_PUFF * pow(FINEST_PUFF / COARSEST_PUFF, cz_random_unit(&random));
        cz_push(debris, cz_grain_at(cz_add_scaled(crater->point, cz_random_vector(&random), reach),
                                    crater->outward, share * crater->volume));
    }
}

// Frees the sheet. The debris leaves as from `crater`.
static bool excavate(const cz_surface *solid, cz_crack_sheet sheet, const cz_crater *crater,
                     const cz_chipping *how, cz_surface *rest, cz_chip_array *debris) {
    cz_surface_array halves = {0}, lumps = {0};
    const bool cut = split_by(solid, &sheet, &halves) &&
                     add_shells(halves.data, NULL) == add_shells(solid, NULL);
    if (cut) {
        add_shells(&halves.data[1], &lumps);
        crumble(&lumps, crater, *how, debris);
        add_puff(crater, how, debris);
        *rest = halves.data[0];
        halves.data[0] = (cz_surface){0};
    }
    cz_surface_array_free(&halves);
    return cut;
}

bool cz_cut_crater(const cz_surface *solid, const cz_crater *crater, const cz_chipping *how,
                   cz_surface *rest, cz_chip_array *debris) {
    return excavate(solid, make_bowl(crater, how), crater, how, rest, debris);
}

bool cz_cut_bore(const cz_surface *solid, const cz_bore *bore, const cz_chipping *how,
                 cz_surface *rest, cz_chip_array *debris) {
    const cz_crater mouth = {
        cz_add_scaled(bore->entry, bore->path, bore->through ? bore->length : 0),
        bore->through ? bore->path : cz_negate(bore->path),
        CZ_PI * cz_square(bore->radius) * bore->length, 0};
    cz_chipping own = *how;
    own.amount = bore->spalls ? how->amount : 0;
    return excavate(solid, make_tube(bore, how), &mouth, &own, rest, debris);
}
