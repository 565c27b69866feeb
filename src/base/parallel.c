// A pool of helper threads for each thread that starts loops.
//
// A fracture event runs tens of thousands of loops of 0.1 ms. An OpenMP loop ends in a barrier that
// every thread must reach, so on a busy machine each one waits for the scheduler. Here the caller
// waits only for blocks that a helper has actually taken.
#include "base/parallel.h"

#include "base/bytes.h"
#include "base/guard.h"
#include "base/pulse.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

enum { MAX_HELPERS = 255 };

// An idle thread polls through the gap between the loops of a step. Then it offers its CPU to other
// programs between polls, through the serial part of a round, and only then sleeps.
static const double SPIN_SECONDS = 10e-6, YIELD_SECONDS = 300e-6;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): contended members get their own lines
typedef struct thread_pool {
    // The loop. A thread may read these while it holds a block.
    cz_range_function *function;
    void *context;
    int count, block;
    cz_scope scope;

    // The blocks not yet taken, [high half, low half). The caller takes from the front and helpers
    // from the back, so that successive loops find their data in the same core's cache.
    _Alignas(64) _Atomic uint64_t waiting;
    _Alignas(64) atomic_int unfinished;
    atomic_bool broken_off, closing;

    pthread_mutex_t lock;
    pthread_cond_t changed; // there are blocks to take, the last is done, or the pool closes
    atomic_int sleepers;
    int helper_count;
    pthread_t helpers[MAX_HELPERS];
} thread_pool;

static _Thread_local int wanted_threads;
static _Thread_local bool inside_loop;
static pthread_key_t pool_key;
static pthread_once_t pool_key_once = PTHREAD_ONCE_INIT;

static bool has_work(thread_pool *pool) {
    const uint64_t waiting = pool->waiting;
    return waiting >> 32 < (uint32_t)waiting || pool->closing;
}

static bool is_done(thread_pool *pool) {
    return pool->unfinished == 0;
}

static void wait_until(thread_pool *pool, bool (*ready)(thread_pool *)) {
    const double start = cz_seconds();
    for (double waited = 0; waited < YIELD_SECONDS;) {
        if (ready(pool))
            return;
        if (waited > SPIN_SECONDS)
            sched_yield();
        waited = cz_seconds() - start;
    }
    pthread_mutex_lock(&pool->lock);
    pool->sleepers++;
    while (!ready(pool))
        pthread_cond_wait(&pool->changed, &pool->lock);
    pool->sleepers--;
    pthread_mutex_unlock(&pool->lock);
}

static void wake_sleepers(thread_pool *pool) {
    if (pool->sleepers == 0)
        return;
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

// Returns -1 if there is none left.
static int take_block(thread_pool *pool, bool from_front) {
    uint64_t waiting = pool->waiting;
    while (waiting >> 32 < (uint32_t)waiting) {
        const uint64_t rest = from_front ? waiting + ((uint64_t)1 << 32) : waiting - 1;
        if (atomic_compare_exchange_weak(&pool->waiting, &waiting, rest))
            return from_front ? (int)(waiting >> 32) : (int)(uint32_t)rest;
    }
    return -1;
}

static void run_range(cz_range_function *function, void *context, int count, int block, int index) {
    cz_check_cancel();
    const int begin = index * block;
    function(context, begin, count - begin > block ? begin + block : count);
}

typedef struct taken_block {
    const thread_pool *pool;
    int index;
} taken_block;

static void run_taken_block(void *context) {
    const taken_block *taken = context;
    const thread_pool *pool = taken->pool;
    cz_swap_scope(pool->scope);
    run_range(pool->function, pool->context, pool->count, pool->block, taken->index);
}

static void work(thread_pool *pool, bool from_front) {
    int finished = 0;
    for (int index; (index = take_block(pool, from_front)) >= 0; finished++)
        if (!pool->broken_off && !cz_guard(run_taken_block, &(taken_block){pool, index}))
            pool->broken_off = true;
    if (finished && atomic_fetch_sub(&pool->unfinished, finished) == finished && !from_front)
        wake_sleepers(pool);
}

static void *help(void *context) {
    thread_pool *pool = context;
    inside_loop = true;
    uselocale(cz_c_locale());
    while (!pool->closing) {
        work(pool, false);
        wait_until(pool, has_work);
    }
    return NULL;
}

static void close_pool(void *context) {
    thread_pool *pool = context;
    pool->closing = true;
    wake_sleepers(pool);
    for (int i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    (free)(pool);
}

static void create_pool_key(void) {
    pthread_key_create(&pool_key, close_pool);
}

static thread_pool *current_pool(void) {
    pthread_once(&pool_key_once, create_pool_key);
    return pthread_getspecific(pool_key);
}

// If the system refuses some threads, the pool works with fewer. It outlasts the job, and so is
// not on its heap.
static thread_pool *open_pool(int helper_count) {
    thread_pool *pool = aligned_alloc(_Alignof(thread_pool), sizeof *pool);
    if (!pool)
        cz_out_of_memory();
    memset(pool, 0, sizeof *pool);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    sigset_t all, before; // signals belong to the program's own threads
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pool->helper_count < helper_count && pool->helper_count < MAX_HELPERS &&
           pthread_create(&pool->helpers[pool->helper_count], NULL, help, pool) == 0)
        pool->helper_count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_setspecific(pool_key, pool);
    return pool;
}

void cz_set_thread_count(int count) {
    cpu_set_t cpus;
    if (count <= 0)
        count = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
    thread_pool *pool = current_pool();
    if (pool && count != wanted_threads) {
        close_pool(pool);
        pthread_setspecific(pool_key, NULL);
    }
    wanted_threads = count;
}

int cz_thread_count(void) {
    if (wanted_threads == 0)
        cz_set_thread_count(0);
    return wanted_threads;
}

void cz_parallel_for(int count, int block, cz_range_function *function, void *context) {
    const int blocks = count / block + (count % block > 0);
    if (blocks <= 1 || inside_loop || cz_thread_count() == 1) {
        for (int index = 0; index < blocks; index++) {
            if (!inside_loop)
                cz_pulse();
            run_range(function, context, count, block, index);
        }
        return;
    }
    cz_pulse();
    thread_pool *pool = current_pool();
    if (!pool)
        pool = open_pool(cz_thread_count() - 1);
    pool->function = function;
    pool->context = context;
    pool->count = count;
    pool->block = block;
    pool->scope = *cz_thread_scope();
    pool->unfinished = blocks;
    pool->waiting = (uint64_t)blocks;
    wake_sleepers(pool);
    inside_loop = true;
    work(pool, true);
    inside_loop = false;
    wait_until(pool, is_done);
    if (atomic_exchange(&pool->broken_off, false))
        cz_break_off();
}

typedef struct task_loop {
    cz_task_function *function;
    void *context;
    cz_task *tasks;
} task_loop;

static void run_tasks(void *context, int begin, int end) {
    const task_loop *job = context;
    for (int i = begin; i < end; i++)
        if (job->function(job->context, i, &job->tasks[i]))
            cz_clear_error(&job->tasks[i]);
}

bool cz_parallel_tasks(int count, cz_task_function *function, void *context, cz_task *task) {
    if (count == 1)
        return function(context, 0, task);
    task_loop job = {function, context, cz_new(cz_task, count)};
    cz_parallel_for(count, 1, run_tasks, &job);
    bool ok = true;
    for (cz_task *own = job.tasks; own < job.tasks + count; own++) {
        for (int i = 0; ok && i < own->warnings.count; i++)
            cz_warn(task, "%s", own->warnings.data[i]);
        if (ok && own->error.status != CZ_OK)
            ok = cz_fail(task, own->error.status, "%s", own->error.message);
        cz_task_free(own);
    }
    free(job.tasks);
    return ok;
}

typedef struct listing {
    cz_listing_function *function;
    void *context;
    int block;
    cz_items *parts;
} listing;

static void list_range(void *context, int begin, int end) {
    const listing *job = context;
    job->parts[begin / job->block] = job->function(job->context, begin, end);
}

cz_items cz_parallel_list(int count, int block, size_t size, cz_listing_function *function,
                          void *context) {
    const int blocks = count / block + (count % block > 0);
    listing job = {function, context, block, cz_new(cz_items, blocks)};
    cz_parallel_for(count, block, list_range, &job);
    size_t total = 0;
    for (int i = 0; i < blocks; i++)
        total += (size_t)job.parts[i].count;
    cz_items all = {cz_reallocate(NULL, total, size), 0};
    for (const cz_items *part = job.parts; part < job.parts + blocks; part++) {
        if (part->count > 0)
            memcpy((char *)all.data + (size_t)all.count * size, part->data,
                   (size_t)part->count * size);
        all.count += part->count;
        free(part->data);
    }
    free(job.parts);
    return all;
}

typedef struct copying {
    char *target;
    const char *source;
    size_t size;
} copying;

enum { COPIED_BYTES = 1 << 15 }; // at a time

static void copy_range(void *context, int begin, int end) {
    const copying *job = context;
    const size_t from = (size_t)begin * COPIED_BYTES, to = (size_t)end * COPIED_BYTES;
    memcpy(job->target + from, job->source + from, (to < job->size ? to : job->size) - from);
}

void cz_parallel_copy(void *target, const void *source, size_t size) {
    cz_parallel_for((int)((size + COPIED_BYTES - 1) / COPIED_BYTES), 1, copy_range,
                    &(copying){target, source, size});
}
