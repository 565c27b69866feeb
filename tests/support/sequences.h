// Mesh sequences in the scratch folder.
#ifndef CZ_TESTS_SEQUENCES_H
#define CZ_TESTS_SEQUENCES_H

// A ball of 1 m that moves along x at 2.4 m/s, and is turned and has other triangles on each frame.
const char *write_rolling_sequence(void);

#endif
