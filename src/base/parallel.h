// The only place that knows about threads.
#ifndef CZ_BASE_PARALLEL_H
#define CZ_BASE_PARALLEL_H

#include "base/guard.h"
#include "base/task.h"

// For loops that the calling thread starts from now on; 0 means every CPU the process may use.
void cz_set_thread_count(int count);
int cz_thread_count(void);

typedef void cz_range_function(void *context, int begin, int end);

// Calls `function` on [0, block), [block, 2 block), ... up to `count`, in any order and on any
// thread. The ranges do not depend on the thread count, so a result is repeatable if each range
// writes only its own output. Threads that are idle help with a loop inside another.
void cz_parallel_for(int count, int block, cz_range_function *function, void *context);

// Calls both, as the two blocks of a loop.
void cz_side_by_side(void (*first)(void *context), void (*second)(void *context), void *context);

typedef bool cz_task_function(void *context, int index, cz_task *task);

// A loop over things that can warn or fail. The task gets the warnings in order, up to the first
// error. Only a loop of one thing reports progress.
bool cz_parallel_tasks(int count, cz_task_function *function, void *context, cz_task *task);

// A block of memory that free() releases, or NULL, and the number of items in it.
typedef struct cz_items {
    void *data;
    int count;
} cz_items;

typedef cz_items cz_listing_function(void *context, int begin, int end);

// The same loop, where each range lists some items of `size` bytes. Joins the lists in order.
cz_items cz_parallel_list(int count, int block, size_t size, cz_listing_function *function,
                          void *context);

// Replaces a CZ_ARRAY by such a list.
#define cz_parallel_fill(array, count_, block, function, context)                                  \
    do {                                                                                           \
        const cz_items listed =                                                                    \
            cz_parallel_list(count_, block, sizeof *(array)->data, function, context);             \
        free((array)->data);                                                                       \
        (array)->data = listed.data;                                                               \
        (array)->count = (array)->capacity = listed.count;                                         \
    } while (0)

// Work that a helper does while its caller goes on. All zeros is one that is finished.
typedef struct cz_errand {
    void (*function)(void *context);
    void *context;
    cz_scope scope;
    struct cz_errand *next;
    atomic_int unfinished;
    bool broken_off;
} cz_errand;

// Finishes what the errand was last given, and hands it `function`. Without helpers, that is called
// at once. The errand and all that it uses must be on the heap, since a job that is broken off
// leaves its stack behind.
void cz_errand_start(cz_errand *errand, void (*function)(void *context), void *context);
bool cz_errand_is_finished(cz_errand *errand);
// Waits for it, or runs it if no helper has begun to. If it was broken off, so is the caller.
void cz_errand_finish(cz_errand *errand);
// Waits for all that this thread has started. Their job's heap may then be cleared.
void cz_finish_errands(void);

// memcpy, in the same halves that loops over the memory would give to the threads.
void cz_parallel_copy(void *target, const void *source, size_t size);

#endif
