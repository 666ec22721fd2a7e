// Writes messages and results, and notices when the writing fails.
#include "output/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool status_is_shown;

void show_status(const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r%s\033[K", line);
    status_is_shown = true;
}

void hide_status(void)
{
    if (status_is_shown) fputs("\r\033[K", stderr);
    status_is_shown = false;
}

PRINTF_LIKE(2, 0) static void report(const char *prefix, const char *format, va_list arguments)
{
    char message[8192];
    vsnprintf(message, sizeof message, format, arguments);
    text line = {0};
    text_add(&line, prefix);
    text_add_visible(&line, message);
    text_add(&line, "\n");
    hide_status();
    fwrite(line.bytes, 1, line.length, stderr);
    text_free(&line);
}

void report_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("rayprobe: ", format, arguments);
    va_end(arguments);
}

void report_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("rayprobe: warning: ", format, arguments);
    va_end(arguments);
}

bool write_results(text *results)
{
    size_t length = results->length;
    results->length = 0;
    for (size_t done = 0; done < length;) {
        ssize_t written = write(STDOUT_FILENO, results->bytes + done, length - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            // A reader such as `head` leaves on purpose, so the exit status says enough.
            if (errno != EPIPE) report_error("cannot write the results: %s", strerror(errno));
            return false;
        }
    }
    return true;
}

int finish_with(text *results)
{
    bool written = write_results(results);
    text_free(results);
    return written ? EXIT_DONE : EXIT_BAD_INPUT;
}
