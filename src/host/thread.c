#include "host/thread.h"

#include <fenv.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/bits.h"
#include "base/file.h"
#include "host/processors.h"

enum { STACK_BYTES = 8 << 20, SPIN_NS = 30000 };

static atomic_uint own_threads;
/* On one processor, whoever is to ring cannot run while we spin. */
static atomic_bool may_spin;

static void *enter_thread(void *argument)
{
    const Thread *thread = argument;
    fesetenv(FE_DFL_ENV);
    thread->body(thread->self);
    return NULL;
}

bool thread_start(Thread *thread, const char *name, void (*body)(void *self), void *self, Error *error)
{
    /* A thread's own crash must still reach the program's handler. */
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigdelset(&blocked, crashes[i]);

    may_spin = allowed_processors() > 1;
    *thread = (Thread){.body = body, .self = self};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setsigmask_np(&attributes, &blocked);
    int refusal = pthread_create(&thread->id, &attributes, enter_thread, thread);
    pthread_attr_destroy(&attributes);
    if (refusal)
        return fail_with(error, ERROR_SYSTEM,
                         "cannot start a thread: %s; ask for fewer with --threads or SOFTWARP_THREADS",
                         strerror(refusal));
    pthread_setname_np(thread->id, name);
    thread->started = true;
    own_threads++;
    return true;
}

void thread_join(Thread *thread)
{
    if (thread->started)
        pthread_join(thread->id, NULL);
    own_threads -= thread->started;
    thread->started = false;
}

unsigned program_thread_count(void)
{
    static const char label[] = "\nThreads:";
    size_t size;
    char *status = read_whole_file("/proc/self/status", &size);
    const char *line = status ? strstr(status, label) : NULL;
    unsigned count = line ? (unsigned)strtoul(line + strlen(label), NULL, 10) - own_threads : UINT_MAX;
    free(status);
    return count;
}

static void spin(Bell *bell, pthread_mutex_t *mutex, unsigned heard)
{
    bell->alert++;
    pthread_mutex_unlock(mutex);
    for (uint64_t deadline = now_ns() + SPIN_NS; bell->rings == heard && now_ns() < deadline;) {
    }
    pthread_mutex_lock(mutex);
    bell->alert--;
}

/* A busy host puts two of our threads on one processor, whatever the affinity mask allows. */
static bool is_in_ringers_way(const Bell *bell)
{
    return bell->rings && bell->ringers_processor == sched_getcpu() &&
           !pthread_equal(bell->ringer, pthread_self());
}

void bell_wait(Bell *bell, pthread_mutex_t *mutex)
{
    unsigned heard = bell->rings;
    if (may_spin && !is_in_ringers_way(bell))
        spin(bell, mutex, heard);
    while (bell->rings == heard)
        pthread_cond_wait(&bell->sleepers, mutex);
}

static void count_ring(Bell *bell)
{
    bell->ringer = pthread_self();
    bell->ringers_processor = sched_getcpu();
    bell->rings++;
}

void bell_ring(Bell *bell, unsigned wanted_threads)
{
    count_ring(bell);
    for (unsigned coming = bell->alert; coming < wanted_threads; coming++)
        pthread_cond_signal(&bell->sleepers);
}

void bell_ring_all(Bell *bell)
{
    count_ring(bell);
    pthread_cond_broadcast(&bell->sleepers);
}

void turnstile_enter(Turnstile *turnstile)
{
    pthread_mutex_lock(&turnstile->mutex);
    for (unsigned ticket = turnstile->next_ticket++; turnstile->admitted != ticket;)
        bell_wait(&turnstile->bell, &turnstile->mutex);
    pthread_mutex_unlock(&turnstile->mutex);
}

void turnstile_leave(Turnstile *turnstile)
{
    pthread_mutex_lock(&turnstile->mutex);
    turnstile->admitted++;
    bell_ring_all(&turnstile->bell);
    pthread_mutex_unlock(&turnstile->mutex);
}

uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
