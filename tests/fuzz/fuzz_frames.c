// Fuzzes `rayprobe dcl serve`. An input is all that it reads from standard input, and one of odd
// length is served with --wait.
#include "folder.h"
#include "replies.h"

#include <stdlib.h>

#include "commands/command.h"

enum { HEADER_SIZE = 8, BATCH = 0 };

typedef struct frame_count {
    size_t batches, others;
    bool is_whole; // The bytes end where a frame does.
} frame_count;

static frame_count count_frames(const uint8_t *data, size_t size)
{
    frame_count count = {0};
    size_t at = 0;
    while (size - at >= HEADER_SIZE && word_at(data + at) <= size - at - HEADER_SIZE) {
        if (word_at(data + at + 4) == BATCH)
            count.batches++;
        else
            count.others++;
        at += HEADER_SIZE + word_at(data + at);
    }
    count.is_whole = at == size;
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    path folder = path_in_folder(".");
    bool waits = size % 2 == 1;
    char *arguments[] = {folder.text, "--max-batch-bytes",     "1500", "--window-idle",
                         "9",         waits ? "--wait" : NULL, NULL};
    outcome ended = run_on_input(dcl_serve_command.run, arguments, data, size);

    // Whatever the frames hold, tick 0 and each batch get one reply, and only a cut frame is fatal.
    const uint8_t *replies = (const uint8_t *)ended.results.bytes;
    frame_count sent = count_frames(data, size), got = count_frames(replies, ended.results.size);
    REQUIRE((ended.status == EXIT_DONE) == sent.is_whole);
    REQUIRE(got.is_whole && got.others == 0 && got.batches == sent.batches + !waits);
    bool is_own = !names_a_result(data, size);
    trigger_log triggers = {0};
    for (size_t at = 0; at < ended.results.size; at += HEADER_SIZE + word_at(replies + at)) {
        check_reply(replies + at + HEADER_SIZE, word_at(replies + at), is_own);
        if (is_own) check_triggers(&triggers, replies + at + HEADER_SIZE, word_at(replies + at));
    }
    free(ended.results.bytes);
    free(ended.messages.bytes);
    return 0;
}
