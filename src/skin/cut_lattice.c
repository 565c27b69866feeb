// A region's boundary is a manifold if, in every cell, both its corners and the others are joined
// by edges (Latecki, "3D well-composed pictures", 1997).
#include "skin/cut_lattice.h"

#include "base/parallel.h"

// The spacing is this share of the smallest piece's radius, within limits in edges.
static const double SPACING_RADII = 0.7, LEAST_SPACING_EDGES = 0.55, MOST_SPACING_EDGES = 0.75;
// A skin that is far larger than its proxy gets a coarser lattice.
static const double MOST_SKIN_CELLS_A_TET = 8, SKIN_CELLS_ALLOWED = 4000;
enum { FULL_SUPPORT = 24, BRICK_NODES = 64 };
// Pruning may cost a label this share of its volume.
static const double MOST_PRUNED_SHARE = 0.1;
enum { KEY_MASK = (1 << CZ_LATTICE_BITS) - 1, KEY_CENTRE = 1 << (CZ_LATTICE_BITS - 1) };

static double choose_spacing(const cz_label_field *field, const cz_surface *solid) {
    double spacing = MOST_SPACING_EDGES * field->edge;
    for (int label = 0; label < field->label_count; label++)
        spacing = cz_min(spacing, SPACING_RADII * cz_label_radius(field->sizes[label]));
    const double most_cells = MOST_SKIN_CELLS_A_TET * field->proxy->tets.count + SKIN_CELLS_ALLOWED;
    spacing = cz_max(spacing, LEAST_SPACING_EDGES * field->edge);
    spacing = cz_max(spacing, sqrt(cz_surface_area(solid) / most_cells));
    return cz_max(spacing, cz_box_diagonal(cz_surface_bounds(solid)) / KEY_CENTRE);
}

cz_lattice cz_lattice_create(const cz_label_field *field, const cz_surface *solid,
                             cz_random *random) {
    const cz_box bounds = cz_surface_bounds(solid);
    cz_lattice lattice = {.field = field,
                          .spacing = choose_spacing(field, solid),
                          .pruned = cz_new(int, field->label_count)};
    lattice.origin =
        cz_add_scaled(cz_box_centre(bounds), cz_random_vector(random), lattice.spacing);
    lattice.axes.x = cz_normalize(cz_random_vector(random));
    lattice.axes.y = cz_normalize(cz_cross(lattice.axes.x, cz_random_vector(random)));
    lattice.axes.z = cz_cross(lattice.axes.x, lattice.axes.y);
    return lattice;
}

void cz_lattice_free(cz_lattice *lattice) {
    cz_map_free(&lattice->brick_of_key);
    cz_array_free(&lattice->bricks);
    cz_array_free(&lattice->samples);
    cz_array_free(&lattice->scratch);
    free(lattice->pruned);
}

cz_vec3 cz_lattice_place(const cz_lattice *lattice, cz_lattice_key node) {
    double steps[3];
    for (int axis = 0; axis < 3; axis++)
        steps[axis] = (int)(node >> (CZ_LATTICE_BITS * axis) & KEY_MASK) - KEY_CENTRE;
    return cz_add_scaled(lattice->origin,
                         cz_mat3_apply(lattice->axes, cz_v3(steps[0], steps[1], steps[2])),
                         lattice->spacing);
}

cz_lattice_key cz_lattice_cell_at(const cz_lattice *lattice, cz_vec3 point) {
    const cz_vec3 local = cz_mat3_apply_transposed(lattice->axes, cz_sub(point, lattice->origin));
    cz_lattice_key cell = 0;
    for (int axis = 0; axis < 3; axis++)
        cell += (cz_lattice_key)(cz_axis(local, axis) / lattice->spacing + KEY_CENTRE) *
                cz_lattice_step(axis);
    return cell;
}

// The node's entry in `bricks`, until another is asked for.
static int *entry_of(cz_lattice *lattice, cz_lattice_key node) {
    const cz_lattice_key within = node & 3 * cz_lattice_corner(0, 7);
    if (lattice->bricks.count == 0 || node - within != lattice->last_key) {
        int *brick = cz_map_at(&lattice->brick_of_key, node - within);
        if (*brick < 0) {
            *brick = lattice->bricks.count;
            cz_resize(&lattice->bricks, *brick + BRICK_NODES);
        }
        lattice->last_key = node - within;
        lattice->last_brick = *brick;
    }
    const cz_lattice_key packed =
        within | within >> (CZ_LATTICE_BITS - 2) | within >> 2 * (CZ_LATTICE_BITS - 2);
    return &lattice->bricks.data[lattice->last_brick + (int)(packed % BRICK_NODES)];
}

// Valid until another node is sampled.
static cz_label_sample *sample_node(cz_lattice *lattice, cz_lattice_key node) {
    int *entry = entry_of(lattice, node);
    if (*entry == 0) {
        cz_push(&lattice->samples,
                cz_label_field_sample(lattice->field, cz_lattice_place(lattice, node),
                                      &lattice->scratch));
        *entry = lattice->samples.count;
    }
    return &lattice->samples.data[*entry - 1];
}

void cz_lattice_sample_cell(cz_lattice *lattice, cz_lattice_key cell, cz_label_sample samples[8]) {
    for (int corner = 0; corner < 8; corner++)
        samples[corner] = *sample_node(lattice, cz_lattice_corner(cell, corner));
}

typedef struct sampling {
    cz_lattice *lattice;
    CZ_ARRAY(cz_lattice_key) nodes; // those that are new, whose samples are the last
} sampling;

static void sample_new_nodes(void *context, int begin, int end) {
    const sampling *job = context;
    const cz_lattice *lattice = job->lattice;
    cz_label_sample *samples = lattice->samples.data + lattice->samples.count - job->nodes.count;
    cz_int_array scratch = {0};
    for (int i = begin; i < end; i++)
        samples[i] = cz_label_field_sample(lattice->field,
                                           cz_lattice_place(lattice, job->nodes.data[i]), &scratch);
    cz_array_free(&scratch);
}

cz_label_sample *cz_lattice_sample_cells(cz_lattice *lattice, const cz_lattice_key *cells,
                                         int count) {
    sampling job = {.lattice = lattice};
    int *entries = cz_new(int, 8 * count);
    for (int corner = 0; corner < 8 * count; corner++) {
        const cz_lattice_key node = cz_lattice_corner(cells[corner / 8], corner % 8);
        int *entry = entry_of(lattice, node);
        if (*entry == 0) {
            cz_push(&job.nodes, node);
            *entry = lattice->samples.count + job.nodes.count;
        }
        entries[corner] = *entry;
    }
    const int total = lattice->samples.count + job.nodes.count;
    cz_resize(&lattice->samples, total);
    cz_parallel_for(job.nodes.count, 64, sample_new_nodes, &job);
    cz_label_sample *samples = cz_new(cz_label_sample, 8 * count);
    for (int corner = 0; corner < 8 * count; corner++)
        samples[corner] = lattice->samples.data[entries[corner] - 1];
    cz_array_free(&job.nodes);
    free(entries);
    return samples;
}

// Stops counting once it has passed `enough`.
static int count_support_up_to(cz_lattice *lattice, cz_lattice_key node, int label, int enough) {
    int support = 0;
    for (int ring = 0; ring < 2; ring++)
        for (int side = 0; side < 6 && support <= enough; side++) {
            const cz_lattice_key along = cz_lattice_step(side / 2);
            const cz_lattice_key across = cz_lattice_step((side / 2 + 1) % 3);
            const cz_lattice_key next = side % 2 ? node + along : node - along;
            if (ring == 0) {
                support += 2 * (sample_node(lattice, next)->label == label);
            } else {
                support += sample_node(lattice, next + across)->label == label;
                support += sample_node(lattice, next - across)->label == label;
            }
        }
    return support;
}

static int count_support(cz_lattice *lattice, cz_lattice_key node, int label) {
    return count_support_up_to(lattice, node, label, FULL_SUPPORT);
}

void cz_lattice_prune_node(cz_lattice *lattice, cz_lattice_key node, int most_support) {
    const int own = sample_node(lattice, node)->label;
    int best = own, most = count_support_up_to(lattice, node, own, most_support);
    if (most > most_support)
        return;
    const double loss = lattice->pruned[own] * pow(lattice->spacing, 3);
    if (loss > MOST_PRUNED_SHARE * lattice->field->sizes[own].volume)
        return;
    for (int side = 0; side < 6; side++) {
        const cz_lattice_key step = cz_lattice_step(side / 2);
        const int label = sample_node(lattice, side % 2 ? node + step : node - step)->label;
        const int support = count_support(lattice, node, label);
        if (support > most) {
            most = support;
            best = label;
        }
    }
    if (best == own)
        return;
    *sample_node(lattice, node) = (cz_label_sample){best, 0};
    lattice->pruned[own]++;
    lattice->pruned[best]--;
}

// `corners` has a bit for each corner of a cell.
static bool are_joined(unsigned corners) {
    unsigned reached = corners & -corners;
    for (unsigned before = 0; before != reached;) {
        before = reached;
        reached |= ((before & 0x55) << 1 | (before & 0xaa) >> 1 | (before & 0x33) << 2 |
                    (before & 0xcc) >> 2 | before << 4 | before >> 4) &
                   corners;
    }
    return reached == corners;
}

static bool is_pinched(const cz_label_sample samples[8]) {
    static const unsigned SIDES[] = {0x55, 0xaa, 0x33, 0xcc, 0x0f, 0xf0};
    for (unsigned done = 0, first = 0; first < 8; first++) {
        if (done >> first & 1)
            continue;
        unsigned own = 0;
        for (unsigned corner = first; corner < 8; corner++)
            own |= (unsigned)(samples[corner].label == samples[first].label) << corner;
        done |= own;
        if (!are_joined(own) || !are_joined(own ^ 0xff))
            return true;
        for (int side = 0; side < CZ_COUNT_OF(SIDES); side++)
            if (!are_joined(own & SIDES[side]))
                return true;
    }
    return false;
}

// In the eight cells at the node, if it had this label.
static int count_pinches(cz_lattice *lattice, cz_lattice_key node, int label) {
    int count = 0;
    for (int corner = 0; corner < 8; corner++) {
        cz_label_sample samples[8];
        cz_lattice_sample_cell(lattice, node - cz_lattice_corner(0, corner), samples);
        samples[corner].label = label;
        count += is_pinched(samples);
    }
    return count;
}

bool cz_lattice_mend_cell(cz_lattice *lattice, cz_lattice_key cell) {
    cz_label_sample samples[8];
    cz_lattice_sample_cell(lattice, cell, samples);
    if (!is_pinched(samples))
        return false;
    // The change that mends most wins, and of those the one that makes the least wall.
    int best_corner = -1, best_label = 0, best_score = 0;
    for (int corner = 0; corner < 8; corner++) {
        const cz_lattice_key node = cz_lattice_corner(cell, corner);
        const int before = count_pinches(lattice, node, samples[corner].label);
        const int support = count_support(lattice, node, samples[corner].label);
        for (int axis = 0; axis < 3; axis++) {
            const int label = samples[corner ^ 1 << axis].label;
            if (label == samples[corner].label)
                continue;
            const int mended = before - count_pinches(lattice, node, label);
            const int score =
                2 * FULL_SUPPORT * mended + count_support(lattice, node, label) - support;
            if (mended > 0 && score > best_score) {
                best_score = score;
                best_corner = corner;
                best_label = label;
            }
        }
    }
    if (best_corner >= 0)
        *sample_node(lattice, cz_lattice_corner(cell, best_corner)) =
            (cz_label_sample){best_label, 0};
    return best_corner >= 0;
}
