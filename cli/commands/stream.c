// Shares each block of input among threads. A thread takes a run of lines and a ticket; parses,
// casts and formats on its own; and writes when its ticket's turn comes. Every answer is out before
// more input is waited for, so a program can send one ray at a time.
#include "commands/stream.h"

#include "commands/threads.h"
#include "output/progress.h"

#include <pthread.h>
#include <stdlib.h>

_Static_assert((int)RUN_LINES <= (int)MOST_BATCH_RAYS, "a run is cast as one batch");

enum {
    MOST_HELD_OUTPUT = 1 << 20,      // A thread with more than this waits for its turn to write it.
    LEAST_INPUT_PER_THREAD = 8 << 10 // Less is not worth starting one for.
};

typedef struct worker {
    ray_run run;
    answers batch;
    text out;
} worker;

typedef struct stream {
    const query *asked;
    ray_file *file;
    worker *workers;

    pthread_mutex_t lock; // Guards the next three, and the taking of lines.
    uint64_t next_ticket, turn;
    bool has_failed;
    pthread_cond_t turn_passed;

    progress bar; // This and the count belong to the thread whose turn it is.
    uint64_t answered;
} stream;

static bool take_run(stream *self, ray_run *run, uint64_t *ticket)
{
    pthread_mutex_lock(&self->lock);
    bool has_run = !self->has_failed && ray_file_take(self->file, run);
    if (has_run) *ticket = self->next_ticket++;
    pthread_mutex_unlock(&self->lock);
    return has_run;
}

// Waits for a ticket's turn, which lasts until pass_turn, and writes unless an earlier run failed.
static bool write_in_turn(stream *self, uint64_t ticket, text *out)
{
    pthread_mutex_lock(&self->lock);
    while (self->turn != ticket)
        pthread_cond_wait(&self->turn_passed, &self->lock);
    bool has_failed = self->has_failed;
    pthread_mutex_unlock(&self->lock);
    return !has_failed && write_results(out);
}

static void pass_turn(stream *self, bool has_failed)
{
    pthread_mutex_lock(&self->lock);
    self->turn++;
    self->has_failed = has_failed;
    pthread_cond_broadcast(&self->turn_passed);
    pthread_mutex_unlock(&self->lock);
}

// The fraction of the file that lies before the end of a run, near enough; -1 for a pipe.
static double fraction_done(const ray_file *file, const ray_run *run)
{
    const line_reader *lines = &file->lines;
    if (lines->size == 0) return -1;
    size_t ahead = (size_t)(lines->decoded.bytes + lines->decoded.length - run->lines.end);
    return ((double)lines->position - (double)(ahead * lines->decoder.unit_size)) /
           (double)lines->size;
}

// Whether it succeeds or not, it ends in the ticket's turn.
static bool answer_run(stream *self, worker *own, uint64_t ticket)
{
    ray_run *run = &own->run;
    ray_file_parse(self->file, run);
    answers_cast(&own->batch, self->asked, run->rays, run->probes, run->ray_count);
    for (size_t i = 0; i < run->ray_count; i++) {
        answers_add(&own->batch, self->asked, i, &own->out);
        if (own->out.length > MOST_HELD_OUTPUT && !write_in_turn(self, ticket, &own->out))
            return false;
    }
    if (!write_in_turn(self, ticket, &own->out)) return false;

    self->answered += run->ray_count;
    progress_update(&self->bar, self->answered, fraction_done(self->file, run));
    return ray_file_report(self->file, run);
}

static void work(void *context, unsigned index)
{
    stream *self = context;
    worker *own = &self->workers[index];
    for (uint64_t ticket; take_run(self, &own->run, &ticket);)
        pass_turn(self, !answer_run(self, own, ticket));
}

int answer_ray_file(const query *asked, ray_file *file, unsigned thread_count)
{
    stream self = {.asked = asked,
                   .file = file,
                   .workers = resize(NULL, thread_count, sizeof(worker)),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .turn_passed = PTHREAD_COND_INITIALIZER,
                   .bar = progress_start("rays", true)};
    unsigned ready_count = 0;
    rays_result result = RAYS_READY;
    while (!self.has_failed && (result = ray_file_wait(file)) == RAYS_READY) {
        size_t worthwhile = 1 + span_length(file->block) / LEAST_INPUT_PER_THREAD;
        unsigned count = worthwhile < thread_count ? (unsigned)worthwhile : thread_count;
        for (; ready_count < count; ready_count++)
            memset(&self.workers[ready_count], 0, sizeof(worker));
        run_on_threads(count, work, &self);
    }
    hide_status();

    for (unsigned i = 0; i < ready_count; i++) {
        ray_shapes_clear(&self.workers[i].run.shapes);
        answers_free(&self.workers[i].batch);
        text_free(&self.workers[i].out);
    }
    free(self.workers);
    pthread_cond_destroy(&self.turn_passed);
    pthread_mutex_destroy(&self.lock);
    return result == RAYS_END ? EXIT_DONE : EXIT_BAD_INPUT;
}
