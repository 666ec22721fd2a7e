// Words the progress bar, and decides when to draw it.
#include "output/progress.h"

#include "output/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const double quiet_seconds = 0.5, seconds_between_draws = 0.1;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

progress progress_start(const char *unit, bool writes_results)
{
    const char *terminal = getenv("TERM");
    bool can_redraw = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    double time = now();
    return (progress){.unit = unit,
                      .is_wanted = can_redraw && !(writes_results && isatty(STDOUT_FILENO)),
                      .start_time = time,
                      .next_time = time + quiet_seconds};
}

void progress_update(progress *bar, uint64_t count, double fraction)
{
    static const char full[] = "########################";
    if (!bar->is_wanted) return;
    double time = now();
    if (time < bar->next_time) return;
    bar->next_time = time + seconds_between_draws;

    double elapsed = time - bar->start_time;
    if (fraction <= 0 || fraction > 1) {
        show_status("%" PRIu64 " %s in %.0f s", count, bar->unit, elapsed);
        return;
    }
    int width = (int)sizeof full - 1;
    show_status("[%-*.*s] %3.0f%%  %" PRIu64 " %s, %.0f s left", width, (int)(fraction * width),
                full, fraction * 100, count, bar->unit, elapsed / fraction - elapsed);
}
