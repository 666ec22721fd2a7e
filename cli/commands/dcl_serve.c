// rayprobe dcl serve: hosts one Decentraland scene over standard input and output.
#include "commands/dcl_inputs.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

enum { HEADER_SIZE = 8, CHUNK_SIZE = 1 << 16, LONGEST_INPUT = 8 << 20, LONGEST_BATCH = 64 << 20 };

typedef struct serve_settings {
    dcl_settings dcl;
    double seconds;
} serve_settings;

#define FIELD(name) offsetof(serve_settings, name)

static const option options[] = {
    DCL_ARGUMENT(serve_settings),
    {"--dt", "SECONDS", option_seconds, FIELD(seconds), "the time between ticks (1/30)", false},
    {"--wait", NULL, option_flag, FIELD(dcl.waits),
     "run tick 0 at the first frame of kind 0, after the inputs before it", false},
    {"--default-mask-all", NULL, option_flag, FIELD(dcl.host.default_mask_is_all),
     "a Raycast with no mask sees every layer, not just 1 and 2", false},
    {"--window-idle", "ID", option_limit, FIELD(dcl.host.window_idle_component),
     "send WindowIdle under this component id (not sent)", false},
    DCL_OPTIONS(serve_settings),
};

typedef struct server {
    serve_settings settings;
    dcl_scene opened;
    dcl_inputs *inputs;
    uint64_t frame_number; // Of the frame being read, from 1.
    text payload;
    text replies;
    bool reply_is_too_long;
    bool has_started; // Tick 0 has run.
} server;

static void add_u32(text *out, uint32_t value)
{
    const uint8_t bytes[] = {value & 0xFF, value >> 8 & 0xFF, value >> 16 & 0xFF,
                             (uint8_t)(value >> 24)};
    text_add_bytes(out, (const char *)bytes, sizeof bytes);
}

static void add_reply(void *context, const void *batch, size_t size)
{
    server *self = context;
    self->reply_is_too_long = (uint32_t)size != size;
    if (self->reply_is_too_long) return;
    add_u32(&self->replies, (uint32_t)size);
    add_u32(&self->replies, FRAME_BATCH);
    if (size) text_add_bytes(&self->replies, batch, size);
}

static bool send_reply(server *self)
{
    if (self->reply_is_too_long) report_error("a reply is longer than a frame can hold");
    return !self->reply_is_too_long && write_results(&self->replies);
}

static bool fail_inside_frame(const server *self)
{
    if (ferror(stdin))
        report_error("cannot read standard input: %s", strerror(errno));
    else
        report_error("the input ends inside frame %" PRIu64, self->frame_number);
    return false;
}

// Memory follows the bytes that arrive, not those that a header promises. A payload that is not
// kept is left empty.
static bool read_payload(server *self, size_t size, bool keep)
{
    self->payload.length = 0;
    while (size > 0) {
        size_t chunk = size < CHUNK_SIZE ? size : CHUNK_SIZE;
        if (fread(text_room(&self->payload, chunk), 1, chunk, stdin) != chunk)
            return fail_inside_frame(self);
        if (keep) self->payload.length += chunk;
        size -= chunk;
    }
    return true;
}

// Tick 0's batch is main.crdt, so the frame that starts it has no room for another.
static bool serve_first_tick(server *self, uint32_t size)
{
    if (!read_payload(self, size, false)) return false;
    if (size > 0)
        report_warning("frame %" PRIu64 ": skipped its batch, which must be empty for tick 0",
                       self->frame_number);
    self->has_started = true;
    return dcl_scene_tick(&self->opened, 0) && send_reply(self);
}

// The sender waits for a reply, so a batch that is refused still gets its tick.
static bool serve_batch(server *self, uint32_t size)
{
    if (!self->has_started) return serve_first_tick(self, size);
    uint64_t limit = self->settings.dcl.scene.max_batch_bytes;
    if (!read_payload(self, size, size <= limit)) return false;
    if (size > limit)
        report_warning("frame %" PRIu64 ": skipped a batch of %" PRIu32
                       " bytes, over the limit of %" PRIu64,
                       self->frame_number, size, limit);
    rpb_status status =
        rpb_dcl_scene_receive(self->opened.scene, self->payload.bytes, self->payload.length);
    if (status != RPB_OK) {
        report_error("frame %" PRIu64 ": %s", self->frame_number, rpb_status_text(status));
        return false;
    }
    return dcl_scene_tick(&self->opened, self->settings.seconds) && send_reply(self);
}

static bool serve_input(server *self, uint32_t kind, uint32_t size)
{
    bool is_known = kind < FRAME_KIND_COUNT, fits = size <= LONGEST_INPUT;
    if (!read_payload(self, size, is_known && fits)) return false;
    ray_fault fault;
    if (!is_known)
        refuse(&fault, "there is no such kind");
    else if (!fits)
        refuse(&fault, "it is longer than %d bytes", LONGEST_INPUT);
    else if (dcl_inputs_apply(self->inputs, (frame_kind)kind, &self->payload, &fault))
        return true;
    report_warning("frame %" PRIu64 ", of kind %" PRIu32 ", was skipped: %s", self->frame_number,
                   kind, fault.cause);
    return true;
}

static uint32_t read_little_endian(const uint8_t bytes[4])
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

// Returns whether the input ended, and between frames.
static bool serve_frames(server *self)
{
    for (self->frame_number = 1;; self->frame_number++) {
        uint8_t header[HEADER_SIZE];
        size_t length = fread(header, 1, sizeof header, stdin);
        if (length == 0 && !ferror(stdin)) return true;
        if (length < sizeof header) return fail_inside_frame(self);
        uint32_t size = read_little_endian(header), kind = read_little_endian(header + 4);
        if (!(kind == FRAME_BATCH ? serve_batch(self, size) : serve_input(self, kind, size)))
            return false;
    }
}

static int run(char **arguments)
{
    server self = {.settings.seconds = 1.0 / 30};
    self.settings.dcl.scene = (rpb_dcl_scene_options){
        .reply = add_reply, .context = &self, .max_batch_bytes = LONGEST_BATCH};
    if (!parse_arguments(&dcl_serve_command, arguments, &self.settings)) return EXIT_BAD_USAGE;

    int status = dcl_scene_open(&self.settings.dcl, &self.opened);
    if (status == EXIT_DONE) {
        self.inputs = dcl_inputs_create(&self.opened);
        self.has_started = !self.settings.dcl.waits;
        if ((self.has_started && !send_reply(&self)) || !serve_frames(&self))
            status = EXIT_BAD_INPUT;
        dcl_inputs_destroy(self.inputs);
        dcl_scene_close(&self.opened);
    }
    text_free(&self.payload);
    text_free(&self.replies);
    return status;
}

const command dcl_serve_command = {
    .name = "dcl serve",
    .summary = "Be the renderer for a Decentraland scene, over standard input and output",
    .usage = "  rayprobe dcl serve DIR [OPTIONS]\n",
    .description = "A frame is a little-endian u32 payload length, a u32 kind and the payload.\n"
                   "Kind 0 is a CRDT batch. The host first writes one, with main.crdt and tick 0,\n"
                   "then one for each that it receives. Kinds 1 to 6 hold JSON and get no reply:\n"
                   "they set the player, camera, canvas, pointer, other avatars and realm.\n",
    .examples = "  rayprobe dcl serve my-scene < frames.bin > replies.bin\n",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = run,
};
