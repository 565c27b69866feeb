// Contact between cloth and the bodies around it, which it pushes in turn.
#ifndef CZ_CLOTH_CONTACTS_H
#define CZ_CLOTH_CONTACTS_H

#include "cloth/particles.h"
#include "cloth/press.h"
#include "contact/obstacles.h"

// What cloth can meet in one advance; all borrowed.
typedef struct cz_surroundings {
    // They move on with the cloth. The later wins where two press it, so fixed ones come last.
    cz_obstacle *obstacles;
    const int *ids; // of those with a shape: small, and never used for another
    int obstacle_count;
    cz_boundary **solids; // their nodes take the impulses, and are moved by the caller
    int solid_count;
} cz_surroundings;

typedef CZ_ARRAY(struct cz_probe) cz_probes;

// All zeros touches nothing.
typedef struct cz_cloth_contacts {
    CZ_ARRAY(cz_probes) probes; // by an obstacle's id: what is known of its distance from particles
    CZ_ARRAY(struct cz_cloth_contact) list;
    double age; // of the list
} cz_cloth_contacts;

void cz_cloth_contacts_free(cz_cloth_contacts *contacts);
void cz_archive_cloth_contacts(cz_archive *archive, cz_cloth_contacts *contacts);
// Lists the contacts that can close within `duration`. The surroundings must outlast the list.
void cz_cloth_contacts_find(cz_cloth_contacts *contacts, const cz_particles *particles,
                            const cz_surroundings *around, double duration);
// Moves the obstacles on by the step just taken, and keeps the cloth out of everything.
void cz_cloth_contacts_collide(cz_cloth_contacts *contacts, cz_particles *particles,
                               const cz_surroundings *around);

// The mean forces on the obstacle with this id, since the contacts were listed.
cz_cloth_press_array cz_cloth_contacts_presses(const cz_cloth_contacts *contacts, int id);

#endif
