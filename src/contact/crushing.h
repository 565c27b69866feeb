// Stiff and brittle matter bears only so much pressure where it touches.
#ifndef CZ_CONTACT_CRUSHING_H
#define CZ_CONTACT_CRUSHING_H

#include "contact/law.h"

// One side of a contact.
typedef struct cz_pressed {
    cz_boundary *boundary;
    const cz_face_point *touch;
    int tet;
    double most_force; // at which a node there is crushed
} cz_pressed;

// Before the contacts of each step.
void cz_crushing_begin(cz_boundary *boundary);
// The part of an impulse that a contact passes on, if it is this deep. The contacts of a node and
// of the faces around it share what it can bear.
double cz_crushing_limit(const cz_pressed *sides, int count, double depth, double push);

#endif
