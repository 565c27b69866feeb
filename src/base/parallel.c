// A pool of helper threads for each thread that starts loops.
//
// A fracture event runs tens of thousands of loops of 0.1 ms. An OpenMP loop ends in a barrier that
// every thread must reach, so on a busy machine each one waits for the scheduler. Here the caller
// waits only for blocks that a helper has actually taken.
//
// A loop within a block is one level deeper, and is open to every thread that has nothing else to
// do. A thread that waits for its own loop helps only at deeper levels, so it is soon back.
#include "base/parallel.h"

#include "base/bytes.h"
#include "base/guard.h"
#include "base/pulse.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

// A loop below the last level runs on its caller's thread.
enum { MOST_THREADS = 256, LEVELS = 3 };

// An idle thread polls through the gap between the loops of a step. Then it offers its CPU to other
// programs between polls, through the serial part of a round, and only then sleeps.
static const double SPIN_SECONDS = 10e-6, YIELD_SECONDS = 300e-6;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): contended members get their own lines
typedef struct shared_loop {
    // A thread may read these while it holds a block.
    cz_range_function *function;
    void *context;
    int count, block, level;
    cz_scope scope;

    // The blocks not yet taken, [high half, low half). The caller takes from the front and helpers
    // from the back, so that successive loops find their data in the same core's cache.
    _Alignas(64) _Atomic uint64_t waiting;
    _Alignas(64) atomic_int unfinished;
    atomic_bool broken_off;
} shared_loop;

typedef struct pool_thread {
    struct thread_pool *pool;
    pthread_t handle;
    shared_loop loops[LEVELS]; // those that it has started
} pool_thread;

typedef struct thread_pool {
    atomic_bool closing;
    atomic_int sleepers, errands_waiting, errands_running;
    pthread_mutex_t lock;
    pthread_cond_t changed; // there is work, some is done, or the pool closes
    cz_errand *errands;     // those that wait, oldest first; under the lock
    int size, started;
    pool_thread threads[]; // the owner, and then its helpers
} thread_pool;

static _Thread_local int wanted_threads;
static _Thread_local int level; // of the next loop that this thread starts
static _Thread_local pool_thread *as_helper;
static pthread_key_t pool_key;
static pthread_once_t pool_key_once = PTHREAD_ONCE_INIT;

static void wake_sleepers(thread_pool *pool) {
    if (pool->sleepers == 0)
        return;
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static bool has_blocks(uint64_t waiting) {
    return waiting >> 32 < (uint32_t)waiting;
}

// Returns -1 if there is none left.
static int take_block(shared_loop *loop, bool from_front) {
    uint64_t waiting = loop->waiting;
    while (has_blocks(waiting)) {
        const uint64_t rest = from_front ? waiting + ((uint64_t)1 << 32) : waiting - 1;
        if (atomic_compare_exchange_weak(&loop->waiting, &waiting, rest))
            return from_front ? (int)(waiting >> 32) : (int)(uint32_t)rest;
    }
    return -1;
}

static void run_range(cz_range_function *function, void *context, int count, int block, int index) {
    cz_check_cancel();
    cz_pulse();
    const int begin = index * block;
    function(context, begin, count - begin > block ? begin + block : count);
}

// Runs a part of a job, which may be another thread's. Returns false if it was broken off.
static bool run_shared(void (*function)(void *), void *context, cz_scope scope, int inner_level) {
    const int outer_level = level;
    const cz_scope outer_scope = cz_swap_scope(scope);
    level = inner_level;
    const bool finished = cz_guard(function, context);
    level = outer_level;
    cz_swap_scope(outer_scope);
    return finished;
}

typedef struct taken_block {
    const shared_loop *loop;
    int index;
} taken_block;

static void run_taken_block(void *context) {
    const taken_block *taken = context;
    const shared_loop *loop = taken->loop;
    run_range(loop->function, loop->context, loop->count, loop->block, taken->index);
}

static void work(thread_pool *pool, shared_loop *loop, bool from_front) {
    int finished = 0;
    for (int index; (index = take_block(loop, from_front)) >= 0; finished++)
        if (!loop->broken_off &&
            !run_shared(run_taken_block, &(taken_block){loop, index}, loop->scope, loop->level + 1))
            loop->broken_off = true;
    if (finished && atomic_fetch_sub(&loop->unfinished, finished) == finished && !from_front)
        wake_sleepers(pool);
}

static shared_loop *find_loop(thread_pool *pool, int least_level) {
    for (int at = least_level; at < LEVELS; at++)
        for (int i = 0; i < (at == 0 ? 1 : pool->size); i++)
            if (has_blocks(pool->threads[i].loops[at].waiting))
                return &pool->threads[i].loops[at];
    return NULL;
}

// A thread waits for `count` to be 0. A helper has none, and waits for an errand or the pool's end.
typedef struct waiter {
    thread_pool *pool;
    const atomic_int *count;
    int least_level; // of the loops that it helps with meanwhile
} waiter;

static bool is_over(const waiter *wait) {
    return wait->count ? *wait->count == 0 : wait->pool->errands_waiting > 0 || wait->pool->closing;
}

static void wait_until(const waiter *wait) {
    thread_pool *pool = wait->pool;
    const double start = cz_seconds();
    for (double waited = 0; waited < YIELD_SECONDS;) {
        if (is_over(wait) || find_loop(pool, wait->least_level))
            return;
        if (waited > SPIN_SECONDS)
            sched_yield();
        waited = cz_seconds() - start;
    }
    pthread_mutex_lock(&pool->lock);
    pool->sleepers++;
    while (!is_over(wait) && !find_loop(pool, wait->least_level))
        pthread_cond_wait(&pool->changed, &pool->lock);
    pool->sleepers--;
    pthread_mutex_unlock(&pool->lock);
}

static void help_meanwhile(const waiter *wait) {
    while (!is_over(wait)) {
        shared_loop *loop = find_loop(wait->pool, wait->least_level);
        if (loop)
            work(wait->pool, loop, false);
        else
            wait_until(wait);
    }
}

// Takes it from those that wait, or the oldest for NULL. Returns NULL if it is not among them.
static cz_errand *take_errand(thread_pool *pool, const cz_errand *wanted) {
    pthread_mutex_lock(&pool->lock);
    cz_errand **link = &pool->errands;
    while (*link && wanted && *link != wanted)
        link = &(*link)->next;
    cz_errand *errand = *link;
    if (errand) {
        *link = errand->next;
        pool->errands_running++;
        pool->errands_waiting--;
    }
    pthread_mutex_unlock(&pool->lock);
    return errand;
}

static void run_errand(thread_pool *pool, cz_errand *errand) {
    if (!errand)
        return;
    errand->broken_off = !run_shared(errand->function, errand->context, errand->scope, 1);
    errand->unfinished = 0;
    pool->errands_running--;
    wake_sleepers(pool);
}

static void *help(void *context) {
    as_helper = context;
    thread_pool *pool = as_helper->pool;
    uselocale(cz_c_locale());
    while (!pool->closing || pool->errands_waiting > 0) {
        help_meanwhile(&(waiter){.pool = pool});
        run_errand(pool, take_errand(pool, NULL));
    }
    return NULL;
}

static void close_pool(void *context) {
    thread_pool *pool = context;
    pool->closing = true;
    wake_sleepers(pool);
    for (int i = 1; i < pool->started; i++)
        pthread_join(pool->threads[i].handle, NULL);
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
static thread_pool *open_pool(int size) {
    const size_t bytes = sizeof(thread_pool) + (size_t)size * sizeof(pool_thread);
    thread_pool *pool = aligned_alloc(_Alignof(thread_pool), bytes);
    if (!pool)
        cz_out_of_memory();
    memset(pool, 0, bytes);
    pool->size = size;
    for (int i = 0; i < size; i++)
        pool->threads[i].pool = pool;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    sigset_t all, before; // signals belong to the program's own threads
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (pool->started = 1; pool->started < size; pool->started++) {
        pool_thread *helper = &pool->threads[pool->started];
        if (pthread_create(&helper->handle, NULL, help, helper) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_setspecific(pool_key, pool);
    return pool;
}

static pool_thread *this_thread(void) {
    if (as_helper)
        return as_helper;
    thread_pool *pool = current_pool();
    return (pool ? pool : open_pool(cz_thread_count()))->threads;
}

void cz_set_thread_count(int count) {
    if (level > 0) // in a callback from within a loop, which still needs the pool
        return;
    cpu_set_t cpus;
    if (count <= 0)
        count = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
    count = count < MOST_THREADS ? count : MOST_THREADS;
    thread_pool *pool = current_pool();
    if (pool && count != wanted_threads) {
        close_pool(pool);
        pthread_setspecific(pool_key, NULL);
    }
    wanted_threads = count;
}

int cz_thread_count(void) {
    if (as_helper)
        return as_helper->pool->size;
    if (wanted_threads == 0)
        cz_set_thread_count(0);
    return wanted_threads;
}

void cz_parallel_for(int count, int block, cz_range_function *function, void *context) {
    const int blocks = count / block + (count % block > 0);
    if (blocks <= 1 || level >= LEVELS || cz_thread_count() == 1) {
        for (int index = 0; index < blocks; index++)
            run_range(function, context, count, block, index);
        return;
    }
    pool_thread *self = this_thread();
    shared_loop *loop = &self->loops[level];
    loop->function = function;
    loop->context = context;
    loop->count = count;
    loop->block = block;
    loop->level = level;
    loop->scope = *cz_thread_scope();
    loop->unfinished = blocks;
    loop->waiting = (uint64_t)blocks;
    wake_sleepers(self->pool);
    work(self->pool, loop, true);
    help_meanwhile(&(waiter){self->pool, &loop->unfinished, level + 1});
    if (atomic_exchange(&loop->broken_off, false))
        cz_break_off();
}

void cz_errand_start(cz_errand *errand, void (*function)(void *context), void *context) {
    cz_errand_finish(errand);
    if (level > 0 || cz_thread_count() == 1 || this_thread()->pool->started == 1) {
        function(context);
        return;
    }
    *errand = (cz_errand){function, context, *cz_thread_scope(), .unfinished = 1};
    thread_pool *pool = current_pool();
    pthread_mutex_lock(&pool->lock);
    cz_errand **last = &pool->errands;
    while (*last)
        last = &(*last)->next;
    *last = errand;
    pool->errands_waiting++;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

bool cz_errand_is_finished(cz_errand *errand) {
    return errand->unfinished == 0;
}

void cz_errand_finish(cz_errand *errand) {
    if (errand->unfinished) {
        thread_pool *pool = current_pool();
        run_errand(pool, take_errand(pool, errand));
        help_meanwhile(&(waiter){pool, &errand->unfinished, level + 1});
    }
    if (errand->broken_off)
        cz_break_off();
}

void cz_finish_errands(void) {
    thread_pool *pool = current_pool();
    if (!pool || level > 0)
        return;
    while (pool->errands_waiting > 0)
        run_errand(pool, take_errand(pool, NULL));
    help_meanwhile(&(waiter){pool, &pool->errands_running, LEVELS});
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

typedef struct two_calls {
    void (*functions[2])(void *context);
    void *context;
} two_calls;

static void call_one(void *context, int begin, int end) {
    const two_calls *job = context;
    for (int i = begin; i < end; i++)
        job->functions[i](job->context);
}

void cz_side_by_side(void (*first)(void *context), void (*second)(void *context), void *context) {
    cz_parallel_for(2, 1, call_one, &(two_calls){{first, second}, context});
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
