// Runs the WGSL shaders by sending each draw down a pipe to webgpu.js.
#include "gpu/backend.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t driver;
static FILE *requests, *replies;

static void draw(const draw_call *call, void *output)
{
    const uint32_t header[] = {call->kind, call->width, call->height, (uint32_t)call->scene_bytes,
                               (uint32_t)call->input_bytes};
    fwrite(header, sizeof header, 1, requests);
    fwrite(call->scene, call->scene_bytes, 1, requests);
    fwrite(call->input, call->input_bytes, 1, requests);
    size_t pixels = (size_t)call->width * call->height;
    size_t pixel_bytes = call->kind == DRAW_PICTURE ? 4 : 4 * sizeof(float);
    if (fflush(requests) != 0 || fread(output, pixel_bytes, pixels, replies) != pixels)
        fail_msg("%s", "webgpu.js ended without drawing");
}

// The driver ends when its input does. Returns its exit status.
static int wait_for_driver(void)
{
    fclose(requests);
    fclose(replies);
    int status;
    bool has_exited = waitpid(driver, &status, 0) == driver && WIFEXITED(status);
    return has_exited ? WEXITSTATUS(status) : EXIT_FAILURE;
}

static void close_driver(void)
{
    wait_for_driver();
}

static bool start_driver(void)
{
    int down[2], up[2];
    if (pipe(down) != 0 || pipe(up) != 0) return false;
    driver = fork();
    if (driver == 0) {
        dup2(down[0], STDIN_FILENO);
        dup2(up[1], STDOUT_FILENO);
        for (int end = 0; end < 2; end++) {
            close(down[end]);
            close(up[end]);
        }
        const char *script = SOURCE_DIR "/scripts/npm-run";
        execl(script, script, "draw", "tests/gpu", (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    close(down[0]);
    close(up[1]);
    requests = fdopen(down[1], "wb");
    replies = fdopen(up[0], "rb");
    return driver > 0 && requests && replies;
}

int open_wgsl(backend *opened)
{
    signal(SIGPIPE, SIG_IGN);
    if (!start_driver()) {
        perror("Could not start webgpu.js");
        return EXIT_FAILURE;
    }
    char adapter[256];
    if (!fgets(adapter, sizeof adapter, replies))
        return wait_for_driver() == EXIT_SKIPPED ? EXIT_SKIPPED : EXIT_FAILURE;
    printf("WGSL on %s", adapter);
    *opened = (backend){draw, close_driver, false};
    return 0;
}
