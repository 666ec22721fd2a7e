// A stand-in for a scene's SDK: it counts timestamps, sends batches and keeps what replies say.
#ifndef TESTS_DCL_CLIENT_H
#define TESTS_DCL_CLIENT_H

#include "codec.h"
#include "components.h"
#include "shelf.h"

enum { ROOT = 0, PLAYER = 1, CAMERA = 2, PROBE = 60000, MAX_EVENTS = 32 };

typedef struct cell {
    uint32_t entity, component, timestamp;
    uint32_t host_writes; // Counting those that came too late to be kept.
    bool is_used, is_present;
    buffer value;
} cell;

typedef struct client {
    rpb_dcl_host *host;
    rpb_dcl_scene *scene;
    test_allocator memory;
    shelf models;
    double tick_seconds;
    buffer batch; // Still to be sent.
    buffer reply; // The last one.
    buffer log;   // Every reply's messages, less EngineInfo's count of frames.
    size_t replies, warnings;
    uint64_t replied_at;              // Orders the last replies of all clients.
    pointer_event events[MAX_EVENTS]; // Those of the last reply.
    size_t event_count;
    cell *cells;
    size_t cell_count, cell_capacity;
    struct client *neighbour;
} client;

// A test whose state is a client of a default scene that has had tick 0. It must leak nothing.
#define scene_test(name) cmocka_unit_test_setup_teardown(name, client_setup, client_teardown)

int client_setup(void **state);
int client_teardown(void **state);

// Frees the host and all that the client and its neighbours know.
void client_clear(client *c);

// The options, with the client's callbacks and loader added.
rpb_dcl_scene_options client_options(client *c, rpb_dcl_scene_options options);

// Starts afresh, before tick 0.
void reopen(client *c, rpb_dcl_host_options host, rpb_dcl_scene_options scene);

// Starts afresh, after tick 0.
void restart(client *c, rpb_dcl_scene_options scene);

// Another scene in the same host, before its tick 0. It is freed with `c`.
client *add_neighbour(client *c, rpb_dcl_scene_options options);

#define DEFAULT_HOST ((rpb_dcl_host_options){0})
#define DEFAULT_SCENE ((rpb_dcl_scene_options){0})

// These add to the next batch, with the next timestamp.
void put(client *c, uint32_t entity, uint32_t component, blob value);
void drop(client *c, uint32_t entity, uint32_t component);
void delete_entity(client *c, uint32_t entity);
void place(client *c, uint32_t entity, double x, double y, double z);
void add_box(client *c, uint32_t entity, double x, double y, double z, uint32_t layers);

#define PLACE(c, entity, ...) put(c, entity, TRANSFORM, transform_of((placement){__VA_ARGS__}))

void submit(client *c);

// Runs frames until every batch is answered, and counts them. Time passes only in the first.
size_t settle(client *c);

// Submits and settles.
size_t tick(client *c);

const cell *cell_of(client *c, uint32_t entity, uint32_t component);
bool has(client *c, uint32_t entity, uint32_t component);
view value_of(client *c, uint32_t entity, uint32_t component);
result result_of(client *c, uint32_t entity);
uint32_t tick_number(client *c);

// The last reply's message for a component; its type is 0 if there is none.
message replied(const client *c, uint32_t entity, uint32_t component);

// Each of these takes a tick, and returns the result that it brought.
result ask(client *c, uint32_t entity, blob raycast);
result cast_all(client *c, rpb_vec3 origin, rpb_vec3 direction, uint32_t mask);
result cast_forward(client *c, double x, double y, uint32_t mask); // Along +Z, from z = 0.
rpb_vec3 position_of(client *c, uint32_t entity);

#endif
