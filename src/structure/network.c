// A sequence of linear solves. After each, contacts open, close or slide by a secant stiffness, and
// once those have settled, the joints that are nearest to the worst crack.
#include "structure/network.h"

#include "base/parallel.h"
#include "base/sets.h"
#include "material/tuning.h"
#include "structure/springs.h"

// A joint has four springs: at its Gauss points, and near its corners once it has cracked, where
// the pressure on a hinge gathers.
enum { CORNERS = 4 };
static const double GAUSS_POINT = 0.57735, HINGE_POINT = 0.85;
// The strength in shear without any pressure, over that in tension.
static const double COHESION = 1.4;
// The shear that a bar bears across a crack, and its stiffness there, over those along it. It
// yields when it has slipped this many times as far as it would stretch.
static const double DOWEL_SHARE = 0.1, DOWEL_SLIP = 4;
// A joint bursts once it has been crushed by this much, in metres.
static const double CRUSHED_DEPTH = 0.003;
// A prop is as stiff as this share of a cube of its block.
static const double PROP_STIFFNESS = 0.25;
// Contacts have settled when this share of the forces in them is more than they can bear.
static const double SETTLED = 0.02;
enum { MOST_SETTLING_SOLVES = 8, MOST_SOLVES = 30 };
// A blow is followed in stages, each this many times as long as the last, from this share of it on.
static const double PROGRESS_FACTOR = 2, LEAST_PROGRESS = 1.0 / 16;
enum { BATCHES_A_STAGE = 3 };
// CZ_FIRST_BATCH falls from solve to solve, down to this.
static const double LAST_BATCH = 0.4;

// Lasting loads are followed until this share of the mass has come off, which may then move.
static const double PARTED_SHARE = 0.03;

typedef struct joint_springs {
    const cz_network_joint *joint;
    int first;
    double nearness;
    double crushing; // its mean pressure, over its strength in that
} joint_springs;

typedef struct bar_spring {
    const cz_network_bar *bar;
    int spring;
    double nearness;
} bar_spring;

typedef struct analysis {
    const cz_network *network;
    cz_springs springs;
    CZ_ARRAY(joint_springs) joints;
    CZ_ARRAY(bar_spring) bars;
    int first_prop;  // among the springs
    double energy;   // that is left
    double progress; // the share of the duration that has passed
    int solves;
    bool yielded;
    double borne, excess; // sums over the contacts
} analysis;

static cz_vec3 corner_of(const cz_patch *patch, int corner, double share) {
    return cz_add_scaled(
        cz_add_scaled(patch->centre, patch->half_sides[0], corner & 1 ? share : -share),
        patch->half_sides[1], corner & 2 ? share : -share);
}

// That of the matter between the centres of the two groups, and of the filling.
static double joint_stiffness(const cz_springs *springs, const cz_network_joint *joint) {
    const cz_block *blocks = springs->network->blocks.data;
    const int *ends = joint->blocks;
    const cz_vec3 centre = springs->groups.data[cz_group_of(springs, ends[0])].centre;
    double length, softness = 1 / blocks[ends[0]].young;
    if (ends[1] == CZ_GROUND) {
        length = fabs(cz_dot(cz_sub(joint->patch.centre, centre), joint->patch.normal));
    } else {
        length = cz_distance(centre, springs->groups.data[cz_group_of(springs, ends[1])].centre);
        softness = (softness + 1 / blocks[ends[1]].young) / 2;
    }
    return joint->patch.area /
           (cz_max(length, blocks[ends[0]].size / CORNERS) * softness + joint->seam->compliance);
}

static bool parts_groups(const analysis *job, const int blocks[2]) {
    return cz_group_of(&job->springs, blocks[0]) != cz_group_of(&job->springs, blocks[1]);
}

static void add_joint(analysis *job, const cz_network_joint *joint) {
    cz_push(&job->joints, (joint_springs){joint, job->springs.list.count, 0, 0});
    const double stiffness = joint_stiffness(&job->springs, joint) / CORNERS;
    for (int k = 0; k < CORNERS; k++)
        cz_springs_add(
            &job->springs, joint->blocks,
            (cz_point_spring){.point = corner_of(&joint->patch, k,
                                                 joint->seam->cracked ? HINGE_POINT : GAUSS_POINT),
                              .normal = joint->patch.normal,
                              .shift = joint->shift,
                              .stiffness = stiffness,
                              .along = 1,
                              .across = 1});
}

static void add_bar(analysis *job, const cz_network_bar *bar) {
    cz_push(&job->bars, (bar_spring){bar, job->springs.list.count, 0});
    cz_springs_add(&job->springs, bar->blocks,
                   (cz_point_spring){.point = bar->point,
                                     .normal = bar->direction,
                                     .stiffness = bar->stiffness,
                                     .along = 1,
                                     .across = DOWEL_SHARE});
}

static void add_prop(analysis *job, const cz_prop *prop) {
    const cz_block *block = &job->network->blocks.data[prop->block];
    cz_springs_add(
        &job->springs, (int[2]){prop->block, CZ_GROUND},
        (cz_point_spring){.point = prop->point,
                          .normal = cz_negate(prop->normal),
                          .shift = cz_scale(prop->normal, prop->travel),
                          .stiffness =
                              cz_min(prop->stiffness, PROP_STIFFNESS * block->young * block->size),
                          .along = 1,
                          .across = prop->friction > 0});
}

static analysis start_analysis(const cz_network *network) {
    analysis job = {.network = network,
                    .springs = cz_springs_create(network),
                    .energy = network->energy,
                    .progress = 1};
    for (int i = 0; i < network->joints.count; i++)
        if (parts_groups(&job, network->joints.data[i].blocks))
            add_joint(&job, &network->joints.data[i]);
    for (int i = 0; i < network->bars.count; i++)
        if (parts_groups(&job, network->bars.data[i].blocks))
            add_bar(&job, &network->bars.data[i]);
    job.first_prop = job.springs.list.count;
    for (int i = 0; i < network->props.count; i++)
        add_prop(&job, &network->props.data[i]);
    for (const cz_grip *grip = network->grips.data;
         grip < network->grips.data + network->grips.count; grip++)
        cz_springs_add(&job.springs, (int[2]){grip->block, CZ_GROUND},
                       (cz_point_spring){.point = grip->point,
                                         .normal = grip->direction,
                                         .shift = cz_scale(grip->direction, grip->travel),
                                         .stiffness = grip->stiffness,
                                         .along = 1});
    return job;
}

// What a spring would bear at its full stiffness.
typedef struct spring_load {
    double pull, shear;
} spring_load;

static spring_load load_of(const cz_point_spring *spring, cz_vec3 stretch) {
    const double opening = cz_dot(stretch, spring->normal);
    return (spring_load){spring->stiffness * opening,
                         spring->stiffness *
                             cz_length(cz_add_scaled(stretch, spring->normal, -opening))};
}

static void set_shares(analysis *job, cz_point_spring *spring, spring_load load, double along,
                       double across) {
    job->borne += spring->along * fabs(load.pull) + spring->across * load.shear;
    job->excess +=
        fabs((spring->along - along) * load.pull) + fabs(spring->across - across) * load.shear;
    spring->along = along;
    spring->across = across;
}

// `preload` is a push that is there before anything moves.
static void settle_contact(analysis *job, cz_point_spring *spring, double friction, double wear,
                           double preload) {
    const spring_load load = load_of(spring, cz_spring_stretch(&job->springs, spring));
    const double push = preload - load.pull - wear * cz_max(load.shear + friction * load.pull, 0);
    const double grip = friction * push;
    set_shares(job, spring, load, push > 0,
               push > 0 && friction > 0 ? cz_min(grip / load.shear, 1) : 0);
}

static bool is_lasting(const analysis *job) {
    return isinf(job->network->energy);
}

static void settle_joint(analysis *job, joint_springs *one) {
    cz_seam *seam = one->joint->seam;
    cz_point_spring *springs = &job->springs.list.data[one->first];
    const double area = one->joint->patch.area / CORNERS,
                 pressure = is_lasting(job) ? 0 : seam->pressure;
    cz_vec3 stretches[CORNERS], mean = {0, 0, 0};
    double push = 0;
    for (int k = 0; k < CORNERS; k++) {
        stretches[k] = cz_spring_stretch(&job->springs, &springs[k]);
        mean = cz_add_scaled(mean, stretches[k], 1.0 / CORNERS);
        push -= springs[k].along * load_of(&springs[k], stretches[k]).pull / CORNERS;
    }
    if (is_lasting(job))
        seam->pressure = cz_max(push / area, 0);
    one->crushing = (push / area + pressure) / seam->compression;
    one->nearness = seam->bursts && !seam->crushed ? one->crushing : 0;
    for (int k = 0; k < CORNERS; k++) {
        if (seam->bursts && seam->crushed) {
            springs[k].along = springs[k].across = 0;
            continue;
        }
        if (seam->cracked) {
            settle_contact(job, &springs[k], seam->friction, seam->wear, pressure * area);
            continue;
        }
        const spring_load load = load_of(springs, cz_lerp(mean, stretches[k], 1 / GAUSS_POINT));
        const double stress = load.pull / area - pressure,
                     grip = COHESION * seam->tension + seam->friction * cz_max(-stress, 0);
        one->nearness = cz_max(cz_max(one->nearness, load.shear / area / grip),
                               cz_max(stress / seam->tension, -stress / seam->compression));
    }
}

static void settle_bar(analysis *job, bar_spring *one) {
    cz_point_spring *spring = &job->springs.list.data[one->spring];
    const spring_load load = load_of(spring, cz_spring_stretch(&job->springs, spring));
    const cz_network_bar *bar = one->bar;
    one->nearness =
        *bar->yielded ? 0 : cz_max(fabs(load.pull), load.shear / DOWEL_SLIP) / bar->capacity;
    set_shares(job, spring, load, *bar->yielded ? cz_min(bar->flow / fabs(load.pull), 1) : 1,
               DOWEL_SHARE * cz_min(bar->flow / load.shear, 1));
}

// Of the joints, the bars and the props, in that order. It lists the two sums of those contacts.
static cz_items settle_some(void *context, int begin, int end) {
    analysis part = *(const analysis *)context;
    const int first_bar = part.joints.count, first_prop = first_bar + part.bars.count;
    for (int i = begin; i < end; i++)
        if (i < first_bar)
            settle_joint(&part, &part.joints.data[i]);
        else if (i < first_prop)
            settle_bar(&part, &part.bars.data[i - first_bar]);
        else
            settle_contact(&part, &part.springs.list.data[part.first_prop + i - first_prop],
                           part.network->props.data[i - first_prop].friction, 0, 0);
    return (cz_items){cz_duplicate((double[]){part.borne, part.excess}, 2, sizeof(double)), 2};
}

// Returns the nearness of the worst joint or bar, and tells whether that is guarded.
static double settle(analysis *job, bool *guarded) {
    enum { SETTLED_A_BLOCK = 256 };
    job->borne = job->excess = 0;
    cz_double_array sums = {0};
    cz_parallel_fill(&sums, job->joints.count + job->bars.count + job->network->props.count,
                     SETTLED_A_BLOCK, settle_some, job);
    for (int i = 0; i < sums.count; i += 2) {
        job->borne += sums.data[i];
        job->excess += sums.data[i + 1];
    }
    cz_array_free(&sums);
    double worst = 0;
    *guarded = false;
    for (joint_springs *one = job->joints.data; one < job->joints.data + job->joints.count; one++) {
        *guarded = one->nearness > worst ? one->joint->guarded : *guarded;
        worst = cz_max(worst, one->nearness);
    }
    for (bar_spring *one = job->bars.data; one < job->bars.data + job->bars.count; one++)
        worst = cz_max(worst, one->nearness);
    return worst;
}

static double work_to_fail(const joint_springs *one) {
    const cz_seam *seam = one->joint->seam;
    return one->joint->patch.area * (seam->bursts && one->crushing >= 1
                                         ? seam->compression * CRUSHED_DEPTH
                                         : seam->crack_energy);
}

static void crack(analysis *job, const joint_springs *one) {
    const cz_network_joint *joint = one->joint;
    joint->seam->cracked = true;
    joint->seam->crushed = one->crushing >= 1;
    job->energy -= work_to_fail(one);
    for (int k = 0; k < CORNERS; k++) {
        cz_point_spring *spring = &job->springs.list.data[one->first + k];
        spring->point = corner_of(&joint->patch, k, HINGE_POINT);
        settle_contact(job, spring, joint->seam->friction, joint->seam->wear, 0);
    }
}

static int most_strained_first(const void *first, const void *second) {
    const bar_spring *a = first, *b = second;
    return a->nearness != b->nearness ? (a->nearness > b->nearness ? -1 : 1)
                                      : a->spring - b->spring;
}

// The bars of a crack yield together, since those near its hinge would only hold it shut.
static int yield_bars(analysis *job, double least) {
    cz_spring_bed *beds = job->springs.beds.data;
    const cz_point_spring *springs = job->springs.list.data;
    cz_sort(job->bars.data, job->bars.count, sizeof *job->bars.data, most_strained_first);
    for (const bar_spring *one = job->bars.data;
         one < job->bars.data + job->bars.count && one->nearness >= least &&
         job->energy >= one->bar->work;
         one++) {
        beds[springs[one->spring].bed].yielded = true;
        job->energy -= one->bar->work;
    }
    int count = 0;
    for (bar_spring *one = job->bars.data; one < job->bars.data + job->bars.count; one++)
        if (beds[springs[one->spring].bed].yielded && !*one->bar->yielded) {
            *one->bar->yielded = job->yielded = true;
            settle_bar(job, one);
            count++;
        }
    return count;
}

static int worst_first(const void *first, const void *second) {
    const joint_springs *a = first, *b = second;
    return a->nearness != b->nearness ? (a->nearness > b->nearness ? -1 : 1) : a->first - b->first;
}

// Returns how many fail of those that are at least this near to it.
static int fail(analysis *job, double least) {
    CZ_ARRAY(joint_springs) doomed = {0};
    for (int i = 0; i < job->joints.count; i++)
        if (job->joints.data[i].nearness >= least && !job->joints.data[i].joint->guarded)
            cz_push(&doomed, job->joints.data[i]);
    cz_sort(doomed.data, doomed.count, sizeof *doomed.data, worst_first);
    int count = 0;
    for (; count < doomed.count; count++) {
        if (job->energy < work_to_fail(&doomed.data[count]))
            break;
        crack(job, &doomed.data[count]);
    }
    cz_array_free(&doomed);
    return count + (count == 0 || !is_lasting(job) ? yield_bars(job, least) : 0);
}

// Solves until the contacts have settled, and returns as settle does.
static double balance(analysis *job, int most_solves, bool *guarded) {
    for (int solves = 1;; solves++) {
        cz_springs_solve(&job->springs, job->progress * job->network->duration);
        job->solves++;
        const double nearness = settle(job, guarded);
        if (job->excess <= SETTLED * job->borne || solves >= most_solves)
            return nearness;
    }
}

static bool has_parted(const analysis *job) {
    const cz_springs *springs = &job->springs;
    cz_sets sets = cz_sets_create(springs->groups.count);
    for (int i = 0; i < job->joints.count + job->bars.count; i++) {
        const joint_springs *joint = i < job->joints.count ? &job->joints.data[i] : NULL;
        const bar_spring *bar = joint ? NULL : &job->bars.data[i - job->joints.count];
        const int *groups =
            springs->beds.data[springs->list.data[joint ? joint->first : bar->spring].bed].groups;
        if (groups[1] != CZ_GROUND && !(joint ? joint->joint->seam->cracked : *bar->bar->yielded))
            cz_sets_join(&sets, groups[0], groups[1]);
    }
    double *masses = cz_new(double, springs->groups.count), total = 0, largest = 0;
    for (int i = 0; i < springs->groups.count; i++) {
        double *mass = &masses[cz_sets_find(&sets, i)];
        *mass += springs->groups.data[i].mass;
        total += springs->groups.data[i].mass;
        largest = cz_max(largest, *mass);
    }
    free(masses);
    cz_sets_free(&sets);
    return largest < (1 - PARTED_SHARE) * total;
}

static void set_progress(analysis *job, double progress) {
    job->progress = progress;
    for (int i = 0; i < job->network->props.count; i++) {
        const cz_prop *prop = &job->network->props.data[i];
        job->springs.list.data[job->first_prop + i].shift =
            cz_scale(prop->normal, progress * prop->travel);
    }
}

cz_verdict cz_network_analyse(const cz_network *network) {
    analysis job = start_analysis(network);
    bool guarded;
    cz_verdict verdict = {.nearness = balance(&job, MOST_SETTLING_SOLVES, &guarded)};
    // What a blow cracks early on, it cracks near to it, before the rest has had time to bend.
    if (network->struck && verdict.nearness > PROGRESS_FACTOR) {
        set_progress(&job, cz_max(1 / verdict.nearness, LEAST_PROGRESS));
        verdict.nearness = balance(&job, 1, &guarded);
    }
    for (int batches = 1; !(guarded && verdict.nearness >= 1); batches++) {
        const double batch =
            CZ_FIRST_BATCH + (LAST_BATCH - CZ_FIRST_BATCH) * job.solves / MOST_SOLVES;
        const int failures = fail(&job, cz_max(batch * verdict.nearness, 1));
        verdict.failures += failures;
        verdict.unfinished =
            job.solves >= MOST_SOLVES || (failures > 0 && is_lasting(&job) && has_parted(&job));
        if (verdict.unfinished || (failures == 0 && (job.progress == 1 || verdict.nearness >= 1)))
            break;
        if (job.progress < 1 && (failures == 0 || batches % BATCHES_A_STAGE == 0))
            set_progress(&job, cz_min(PROGRESS_FACTOR * job.progress, 1));
        // Far past the strength, no opening of contacts will save a joint.
        const bool surely = network->struck || verdict.nearness * LAST_BATCH > 1;
        verdict.nearness = balance(&job, surely ? 2 : MOST_SETTLING_SOLVES, &guarded);
    }
    const cz_point_spring *gripping = job.springs.list.data + job.first_prop + network->props.count;
    for (int i = 0; i < network->grips.count; i++)
        network->grips.data[i].force =
            load_of(&gripping[i], cz_spring_stretch(&job.springs, &gripping[i])).pull;
    verdict.yielded = job.yielded;
    cz_array_free(&job.bars);
    cz_array_free(&job.joints);
    cz_springs_free(&job.springs);
    return verdict;
}

void cz_network_free(cz_network *network) {
    cz_array_free(&network->blocks);
    cz_array_free(&network->joints);
    cz_array_free(&network->bars);
    cz_array_free(&network->props);
    cz_array_free(&network->grips);
    cz_array_free(&network->foci);
}
