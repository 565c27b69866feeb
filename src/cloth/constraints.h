// The constraints that keep cloth from stretching and bending.
#ifndef CZ_CLOTH_CONSTRAINTS_H
#define CZ_CLOTH_CONSTRAINTS_H

#include "cloth/particles.h"

typedef struct cz_thread {
    int ends[2];
    double length; // at rest
    // The push for each metre of error, when it is too short and when it is too long.
    double gains[2];
    double damping;   // the push for each metre by which it has lengthened in a step
    double stiffness; // N/m
    // Once it is taut: its tension times the square of the step, and the length that it keeps.
    double pull, longest;
    bool bias; // it is the diagonal of a cell
} cz_thread;

// All zeros has no constraints.
typedef struct cz_cloth_constraints {
    CZ_ARRAY(cz_thread) threads;
    CZ_ARRAY(struct cz_hinge) hinges;
    cz_int_array taut; // the threads that are near their fabric's taut strain
    int bend_stride;   // hinges act once in this many steps
    bool damped;       // some thread has damping
} cz_cloth_constraints;

// Makes the constraints for the present triangles, and gives the particles their masses and radii.
void cz_cloth_constraints_build(cz_cloth_constraints *constraints, cz_particles *particles);
void cz_cloth_constraints_free(cz_cloth_constraints *constraints);
void cz_archive_cloth_constraints(cz_archive *archive, cz_cloth_constraints *constraints);

// Must follow any change of the step or of an inverse mass.
void cz_cloth_constraints_tune(cz_cloth_constraints *constraints, const cz_particles *particles);
// For a step that is `factor` times the last. Tensions stay, or fall if they would hold more
// energy.
void cz_cloth_constraints_change_step(cz_cloth_constraints *constraints, double factor);
// Returns the most that a taut thread's tension moves its ends in a step, over its length.
double cz_cloth_constraints_find_taut(cz_cloth_constraints *constraints,
                                      const cz_particles *particles);
// Slows the stretching of soft threads; once in each batch of steps.
void cz_cloth_constraints_damp(const cz_cloth_constraints *constraints, cz_particles *particles);
// One pass over the constraints, in the step with this number. With `recoils`, threads that
// are past their taut strain are drawn back to it, which would lift a heavy load.
void cz_cloth_constraints_relax(const cz_cloth_constraints *constraints, cz_particles *particles,
                                int64_t step, bool recoils);

double cz_cloth_constraints_energy(const cz_cloth_constraints *constraints,
                                   const cz_particles *particles);

static inline double cz_thread_mobility(const cz_thread *thread, const cz_particles *particles) {
    const cz_particle *now = particles->now.data;
    return now[thread->ends[0]].inverse_mass + now[thread->ends[1]].inverse_mass;
}

static inline double cz_thread_strain(const cz_thread *thread, const cz_particles *particles) {
    const cz_particle *now = particles->now.data;
    return cz_distance(now[thread->ends[0]].position, now[thread->ends[1]].position) /
               thread->length -
           1;
}

#endif
