/* Our own threads in the user's process, and how they wait. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

#include "base/error.h"

/* A zeroed one has not been started. */
typedef struct Thread {
    pthread_t id;
    bool started;
    void (*body)(void *self);
    void *self;
} Thread;

/* The thread has the default floating-point mode, and is sent none of the process's signals. */
bool thread_start(Thread *thread, const char *name, void (*body)(void *self), void *self, Error *error);
void thread_join(Thread *thread);

/* The threads of the process that are not ours; UINT_MAX if that is not known. */
unsigned program_thread_count(void);

/* For locks that are held briefly: it spins a little before it sleeps. */
#define BRIEF_MUTEX ((pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP)

/* A condition variable whose waiters spin briefly first, since sleeping costs more than a small kernel.
 * All calls are made with its mutex held. */
typedef struct Bell {
    pthread_cond_t sleepers;
    atomic_uint rings;
    unsigned alert;   /* threads that will look again without being woken */
    pthread_t ringer; /* who rang last, and where */
    int ringers_processor;
} Bell;

#define NEW_BELL ((Bell){.sleepers = PTHREAD_COND_INITIALIZER})

void bell_wait(Bell *bell, pthread_mutex_t *mutex);
void bell_ring(Bell *bell, unsigned wanted_threads);
void bell_ring_all(Bell *bell);

/* A lock that is granted in the order of asking. A mutex would let its holder take it again for ever. */
typedef struct Turnstile {
    pthread_mutex_t mutex;
    Bell bell;
    unsigned next_ticket, admitted;
} Turnstile;

#define NEW_TURNSTILE ((Turnstile){BRIEF_MUTEX, .bell = NEW_BELL})

void turnstile_enter(Turnstile *turnstile);
void turnstile_leave(Turnstile *turnstile);

uint64_t now_ns(void);
