// Signs of life from work whose length is not known. Parallel loops and cz_poll give them.
#ifndef CZ_BASE_PULSE_H
#define CZ_BASE_PULSE_H

#include "base/task.h"

// The task that hears this thread's pulses, or NULL. Returns the one that it replaces.
cz_task *cz_swap_pulsed_task(cz_task *task);
// Has the task report its progress again, a few times a second at most. The report may cancel the
// job, and reads the task's warnings.
void cz_pulse(void);

#endif
