// Each node holds the volume that each label has around it. A point weighs the nodes by
// (1 - (d^2 - d_nearest^2) / r^2)^3. Outside the proxy, d^2 - d_nearest^2 is the squared distance
// along the surface, so labels run straight outward and a crack crosses a thin wall squarely.
#include "skin/cut_field.h"

#include "base/groups.h"
#include "base/parallel.h"
#include "math/median.h"

// The kernel's radius in edges: enough to reach the next ring of nodes, which evens out the teeth.
static const double KERNEL_EDGES = 1.55;
// Blurring shrinks small labels, so their weights are scaled until they have their volume back.
enum { GAIN_ROUNDS = 12 };
static const double GAIN_DAMPING = 0.4, LEAST_GAIN = 0.5, MOST_GAIN = 4;
// Which of the edge lengths along the borders stands for all: a short one, as a graded proxy has
// its small pieces where it is fine.
static const double EDGE_QUANTILE = 0.3;
enum { MOST_RIVALS = 12 };

typedef struct cz_label_weight {
    int label;
    double weight;
} label_weight;

typedef struct cz_field_node {
    int first_share, share_count;
    double edge;  // mean length of its edges
    bool settled; // no other label is in the kernel's reach
} field_node;

// The labels that compete for a point.
typedef struct rivals {
    label_weight items[MOST_RIVALS];
    int count;
} rivals;

static void add_weight(rivals *all, int label, double weight) {
    int at = 0;
    while (at < all->count && all->items[at].label != label)
        at++;
    if (at < all->count)
        all->items[at].weight += weight;
    else if (at < MOST_RIVALS)
        all->items[all->count++] = (label_weight){label, weight};
}

static cz_label_sample pick_winner(const rivals *all, const double *gains) {
    int winner = 0;
    double best = 0, second = 0;
    for (int i = 0; i < all->count; i++) {
        const double weight = all->items[i].weight * gains[all->items[i].label];
        second = cz_max(second, cz_min(best, weight));
        if (weight >= best) {
            best = weight;
            winner = all->items[i].label;
        }
    }
    return (cz_label_sample){winner, best > 0 ? (best - second) / (best + second) : 0};
}

static double node_distance(const void *context, int node, cz_vec3 point) {
    const cz_label_field *field = context;
    return field->nodes[node].share_count > 0
               ? cz_distance_squared(field->proxy->nodes.data[node], point)
               : INFINITY;
}

static int nearest_node(const cz_label_field *field, cz_vec3 point) {
    return cz_bvh_nearest(&field->bvh, point, INFINITY, node_distance, field);
}

static void add_node(const cz_label_field *field, int node, double weight, rivals *all) {
    const label_weight *shares = field->shares + field->nodes[node].first_share;
    for (int i = 0; i < field->nodes[node].share_count; i++)
        add_weight(all, shares[i].label, weight * shares[i].weight);
}

static void weigh_labels(const cz_label_field *field, cz_vec3 point, cz_int_array *found,
                         rivals *all) {
    const int nearest = nearest_node(field, point);
    all->count = 0;
    add_node(field, nearest, 1, all);
    if (field->nodes[nearest].settled)
        return;
    const double least = node_distance(field, nearest, point);
    const double reach = cz_square(KERNEL_EDGES * field->nodes[nearest].edge);
    cz_bvh_query(&field->bvh, cz_box_grow((cz_box){point, point}, sqrt(least + reach)), found);
    for (int i = 0; i < found->count; i++) {
        const int node = found->data[i];
        const double closeness = 1 - (node_distance(field, node, point) - least) / reach;
        if (closeness > 0 && node != nearest)
            add_node(field, node, closeness * closeness * closeness, all);
    }
}

cz_label_sample cz_label_field_sample(const cz_label_field *field, cz_vec3 point,
                                      cz_int_array *scratch) {
    rivals all;
    weigh_labels(field, point, scratch, &all);
    return pick_winner(&all, field->gains);
}

int cz_nearest_label(const cz_label_field *field, cz_vec3 point) {
    rivals all = {.count = 0};
    add_node(field, nearest_node(field, point), 1, &all);
    return pick_winner(&all, field->gains).label;
}

typedef struct making {
    cz_label_field *field;
    const int *labels;
    cz_groups tets;  // by node
    double *volumes; // by tet
} making;

static void measure_tets(void *context, int begin, int end) {
    const making *job = context;
    for (int tet = begin; tet < end; tet++)
        job->volumes[tet] = fabs(cz_tetmesh_tet_volume(job->field->proxy, tet));
}

static cz_items list_shares(void *context, int begin, int end) {
    const making *job = context;
    const cz_tetmesh *proxy = job->field->proxy;
    const int *start = job->tets.start;
    CZ_ARRAY(label_weight) shares = {0};
    for (int node = begin; node < end; node++) {
        rivals all = {.count = 0};
        double lengths = 0;
        for (int i = start[node]; i < start[node + 1]; i++) {
            const int tet = job->tets.items[i];
            add_weight(&all, job->labels[tet], job->volumes[tet]);
            for (int k = 0; k < 4; k++)
                lengths += cz_distance(proxy->nodes.data[node], cz_tetmesh_point(proxy, tet, k));
        }
        const int edges = cz_max_int(1, 3 * (start[node + 1] - start[node]));
        job->field->nodes[node] = (field_node){0, all.count, lengths / edges, true};
        for (int i = 0; i < all.count; i++)
            cz_push(&shares, all.items[i]);
    }
    return (cz_items){shares.data, shares.count};
}

static void gather_shares(void *context) {
    making *job = context;
    cz_label_field *field = job->field;
    const cz_tetmesh *proxy = field->proxy;
    job->tets =
        cz_groups_create((const int *)proxy->tets.data, proxy->tets.count, 4, proxy->nodes.count);
    cz_parallel_for(proxy->tets.count, 2048, measure_tets, job);
    field->shares =
        cz_parallel_list(proxy->nodes.count, 256, sizeof *field->shares, list_shares, job).data;
    for (field_node *node = field->nodes + 1; node < field->nodes + proxy->nodes.count; node++)
        node->first_share = node[-1].first_share + node[-1].share_count;
    cz_groups_free(&job->tets);
}

static void index_mesh(void *context) {
    cz_label_field *field = ((making *)context)->field;
    const cz_tetmesh *proxy = field->proxy;
    cz_box *boxes = cz_new(cz_box, proxy->nodes.count);
    for (int node = 0; node < proxy->nodes.count; node++)
        boxes[node] = (cz_box){proxy->nodes.data[node], proxy->nodes.data[node]};
    field->bvh = cz_bvh_create(boxes, proxy->nodes.count);
    free(boxes);
    field->neighbours = cz_tetmesh_neighbours(proxy);
}

static bool touches_border(const cz_label_field *field, int tet) {
    for (int k = 0; k < 4; k++)
        if (field->nodes[field->proxy->tets.data[tet].nodes[k]].share_count > 1)
            return true;
    return false;
}

static void measure_labels(cz_label_field *field, const int *labels, const double *volumes) {
    const cz_tetmesh *proxy = field->proxy;
    for (int tet = 0; tet < proxy->tets.count; tet++) {
        cz_label_size *size = &field->sizes[labels[tet]];
        size->volume += volumes[tet];
        if (!touches_border(field, tet))
            continue;
        for (int k = 0; k < 4; k++) {
            field->nodes[proxy->tets.data[tet].nodes[k]].settled = false;
            const int other = field->neighbours[4 * tet + k];
            if (other < 0 || labels[other] == labels[tet])
                continue;
            const cz_vec3 a = cz_tetmesh_point(proxy, tet, CZ_TET_FACES[k][0]);
            const cz_vec3 b = cz_tetmesh_point(proxy, tet, CZ_TET_FACES[k][1]);
            const cz_vec3 c = cz_tetmesh_point(proxy, tet, CZ_TET_FACES[k][2]);
            size->border_area += cz_length(cz_cross(cz_sub(b, a), cz_sub(c, a))) / 2;
        }
    }
}

// Over the nodes that have at least this many labels; 0 if there are none.
static double typical_edge(const cz_label_field *field, int least_labels) {
    cz_double_array edges = {0};
    for (int node = 0; node < field->proxy->nodes.count; node++)
        if (field->nodes[node].share_count >= least_labels)
            cz_push(&edges, field->nodes[node].edge);
    const double edge = cz_quantile(edges.data, edges.count, EDGE_QUANTILE);
    cz_array_free(&edges);
    return edge;
}

// The labels that compete for the centre of a tet near a border.
typedef struct contest {
    rivals rivals;
    int tet;
    double volume;
} contest;

static cz_items list_contests(void *context, int begin, int end) {
    const cz_label_field *field = context;
    CZ_ARRAY(contest) contests = {0};
    cz_int_array scratch = {0};
    for (int tet = begin; tet < end; tet++) {
        if (!touches_border(field, tet))
            continue;
        contest entry = {.tet = tet, .volume = fabs(cz_tetmesh_tet_volume(field->proxy, tet))};
        weigh_labels(field, cz_tetmesh_tet_centre(field->proxy, tet), &scratch, &entry.rivals);
        cz_push(&contests, entry);
    }
    cz_array_free(&scratch);
    return (cz_items){contests.data, contests.count};
}

static void balance_gains(cz_label_field *field, const int *labels) {
    CZ_ARRAY(contest) contests = {0};
    cz_parallel_fill(&contests, field->proxy->tets.count, 256, list_contests, field);
    double *won = cz_new(double, field->label_count);
    for (int round = 0; round < GAIN_ROUNDS; round++) {
        for (int label = 0; label < field->label_count; label++)
            won[label] = field->sizes[label].volume;
        for (int i = 0; i < contests.count; i++) {
            const double volume = contests.data[i].volume;
            won[labels[contests.data[i].tet]] -= volume;
            won[pick_winner(&contests.data[i].rivals, field->gains).label] += volume;
        }
        for (int label = 0; label < field->label_count; label++) {
            const double volume = field->sizes[label].volume;
            const double shortfall = volume > 0 ? cz_max(1 - won[label] / volume, -1) : 0;
            field->gains[label] = cz_clamp(field->gains[label] * (1 + GAIN_DAMPING * shortfall),
                                           LEAST_GAIN, MOST_GAIN);
        }
    }
    free(won);
    cz_array_free(&contests);
}

cz_label_field cz_label_field_create(const cz_tetmesh *proxy, const int *labels, int label_count) {
    cz_label_field field = {.proxy = proxy,
                            .label_count = label_count,
                            .sizes = cz_new(cz_label_size, label_count),
                            .gains = cz_new(double, label_count),
                            .nodes = cz_new(field_node, proxy->nodes.count)};
    for (int label = 0; label < label_count; label++)
        field.gains[label] = 1;
    making job = {.field = &field, .labels = labels, .volumes = cz_new(double, proxy->tets.count)};
    cz_side_by_side(gather_shares, index_mesh, &job);
    measure_labels(&field, labels, job.volumes);
    free(job.volumes);
    field.edge = typical_edge(&field, 2);
    if (field.edge == 0)
        field.edge = typical_edge(&field, 1);
    balance_gains(&field, labels);
    return field;
}

void cz_label_field_free(cz_label_field *field) {
    free(field->sizes);
    free(field->gains);
    free(field->nodes);
    free(field->shares);
    free(field->neighbours);
    cz_bvh_free(&field->bvh);
    *field = (cz_label_field){0};
}
