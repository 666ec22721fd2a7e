// Starts and joins POSIX threads.
#define _GNU_SOURCE // For sched_getaffinity.

#include "commands/threads.h"

#include "output/report.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

// Some C libraries give a thread far less by default.
enum { STACK_SIZE = 2 << 20 };

typedef struct thread {
    pthread_t handle;
    void (*work)(void *context, unsigned index);
    void *context;
    unsigned index;
} thread;

unsigned count_processors(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (unsigned)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

static void *run_thread(void *argument)
{
    const thread *self = argument;
    self->work(self->context, self->index);
    return NULL;
}

void run_on_threads(unsigned count, void (*work)(void *context, unsigned index), void *context)
{
    thread *threads = resize(NULL, count, sizeof *threads);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);

    unsigned started = 1;
    for (; started < count; started++) {
        thread *next = &threads[started];
        *next = (thread){.work = work, .context = context, .index = started};
        if (pthread_create(&next->handle, &attributes, run_thread, next) != 0) break;
    }
    work(context, 0);
    for (unsigned i = 1; i < started; i++)
        pthread_join(threads[i].handle, NULL);

    pthread_attr_destroy(&attributes);
    free(threads);
}
