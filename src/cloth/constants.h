// The chosen numbers that steer cloth. A cell is the side of a typical one in the finest fabric.
#ifndef CZ_CLOTH_CONSTANTS_H
#define CZ_CLOTH_CONSTANTS_H

// ---- The step

// Something at this speed, in m/s, crosses no more than a cell in a step.
#define CZ_CLOTH_BRISK_SPEED 20.0
// Bending may cost this many times the steps. A fabric that needs more gets larger cells.
#define CZ_CLOTH_STIFF_COST 4.0
// Pairs of particles are looked at again, and soft threads damped, in batches of this many steps.
#define CZ_CLOTH_BATCH 4
// Contacts, the air and the taut threads are looked at again after at most this many steps.
#define CZ_CLOTH_MOST_STEPS 48
// And before the cloth has given this speed, in m/s, to a body that something else holds up. The
// rigid solver would take more for an impact, and the cloth would sink in meanwhile.
#define CZ_CLOTH_GENTLE_KICK 0.1
// Once a tension moves the ends of its thread by this share of their distance in a step, the step
// is halved, which makes taut threads four times as stiff. Below an eighth of it, it is doubled
// again.
#define CZ_CLOTH_OVERLOADED 0.1

// ---- Stretch and bending

// A weave whose threads have straightened gives little more: at this multiple of `stretch`.
#define CZ_CLOTH_TAUT_STRETCHES 2.5
// A thread is watched from this share of its taut strain.
#define CZ_CLOTH_NEARLY_TAUT 0.75
// A row of threads that are past it is drawn in at this share of the speed of its waves at most.
#define CZ_CLOTH_RECOIL 0.5
// A pass damps a thread that swings by more than this many radians in a step. A softer one gets
// that damping from a pass of its own, or the order of the passes would feed it.
#define CZ_CLOTH_DAMPED_PHASE 0.8
// A cell's diagonal gives way to this share of the push, as a real cell would by wrinkling. Stiff
// ones would let the mesh fold only along its own lines.
#define CZ_CLOTH_BIAS_SHARE 0.002
// Seconds. Hinges resist the angle that they will have this much later, which stills ripples.
#define CZ_CLOTH_BEND_DAMPING 0.004
// Hinges may skip steps while none would correct more than this share of its angle meanwhile.
#define CZ_CLOTH_SOFT_HINGE 0.1
// No hinge corrects more than this share in a step. Harder ones make energy.
#define CZ_CLOTH_HARDEST_HINGE 0.25

// ---- Contact

// Particles of one fabric that start near each other may come to this share of that distance.
#define CZ_CLOTH_NEIGHBOUR_SHARE 0.6
// Cloth lies this share of a cell above the floor, so that a renderer can tell them apart.
#define CZ_CLOTH_CLEARANCE 0.05
// A contact is listed if it can close to this many radii.
#define CZ_CLOTH_CONTACT_REACH 2.0
// Its plane is found again once its particle has moved this many radii.
#define CZ_CLOTH_PLANE_DRIFT 0.4
// A triangle touches a body itself if the normals at its corners differ by more than this cosine.
#define CZ_CLOTH_SHARP_COSINE 0.5
// It then keeps this many radii from it.
#define CZ_CLOTH_TRIANGLE_CLEARANCE 0.3
// A particle that is found inside a body leaves at no more than this, in m/s.
#define CZ_CLOTH_ESCAPE_SPEED 0.5

// ---- Air

// The drag coefficient along the cloth: that of a fluttering flag.
#define CZ_CLOTH_SKIN_DRAG 0.04
// Drag that goes with the square of the speed would never end a slow swing, so the air acts as if
// it were this much faster, in m/s, from every side.
#define CZ_CLOTH_CALM_SPEED 0.6
// Even a steady wind has this much gust, or a flag that lies along it would never start to flap.
#define CZ_CLOTH_LEAST_GUST 0.02
// Wind feeds a ripple the faster the shorter it is, and would shred the cloth at the scale of its
// cells. So it meets normals that are blurred over this share of a gust's size.
#define CZ_CLOTH_BLUR 0.04

// ---- Sleep

// Cloth is looked at after each such time, in units of sqrt(size / g): a fifth of a swing.
#define CZ_CLOTH_LOOK_TIME 1.3
// It sleeps if its mean move was within this share of its size.
#define CZ_CLOTH_MEAN_MOVE 4e-4
// The same for its largest move, so that a corner which still swings keeps it awake.
#define CZ_CLOTH_LARGEST_MOVE 6e-3

#endif
