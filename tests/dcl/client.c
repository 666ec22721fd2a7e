// The stand-in for a scene's SDK.
#include "client.h"

#include <stdlib.h>
#include <string.h>

static cell *find_cell(client *c, uint32_t entity, uint32_t component)
{
    size_t i = (size_t)((((uint64_t)component << 32 | entity) * 0x9E3779B97F4A7C15u) >> 40);
    for (;; i++) {
        cell *at = &c->cells[i & (c->cell_capacity - 1)];
        if (!at->is_used || (at->entity == entity && at->component == component)) return at;
    }
}

static void grow_cells(client *c)
{
    cell *old = c->cells;
    size_t old_capacity = c->cell_capacity;
    c->cell_capacity = old_capacity ? 8 * old_capacity : 128;
    c->cells = calloc(c->cell_capacity, sizeof(cell));
    assert_non_null(c->cells);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].is_used) *find_cell(c, old[i].entity, old[i].component) = old[i];
    free(old);
}

static cell *claim_cell(client *c, uint32_t entity, uint32_t component)
{
    if (4 * c->cell_count >= 3 * c->cell_capacity) grow_cells(c);
    cell *at = find_cell(c, entity, component);
    if (!at->is_used) {
        *at = (cell){.entity = entity, .component = component, .is_used = true};
        c->cell_count++;
    }
    return at;
}

static void store(cell *at, uint32_t timestamp, bool is_present, view value)
{
    at->timestamp = timestamp;
    at->is_present = is_present;
    at->value.size = 0;
    buffer_add(&at->value, value.data, value.size);
}

static bool wins(const message *m, const cell *at)
{
    if (m->timestamp != at->timestamp) return m->timestamp > at->timestamp;
    if (m->type != PUT || !at->is_present) return m->type == PUT;
    if (m->value.size != at->value.size) return m->value.size > at->value.size;
    return m->value.size && memcmp(m->value.data, at->value.data, m->value.size) > 0;
}

static void apply(client *c, const message *m)
{
    ADD_WORDS(&c->log, m->type, m->entity, m->component, m->timestamp);
    if (m->component == ENGINE_INFO && m->entity == ROOT)
        ADD_WORDS(&c->log, number_of(m->value, 2), number_of(m->value, 3));
    else
        buffer_add(&c->log, m->value.data, m->value.size);

    if (m->type == APPEND && m->component == POINTER_EVENTS_RESULT) {
        assert_int_equal(m->timestamp, 0);
        assert_true(c->event_count < MAX_EVENTS);
        c->events[c->event_count++] = read_pointer_event(m->entity, m->value);
    } else if (m->type == PUT || m->type == DELETE_COMPONENT) {
        cell *at = claim_cell(c, m->entity, m->component);
        at->host_writes++;
        if (wins(m, at)) store(at, m->timestamp, m->type == PUT, m->value);
    }
}

static void on_reply(void *context, const void *batch, size_t size)
{
    static uint64_t all_replies;
    client *c = context;
    c->replies++;
    c->replied_at = ++all_replies;
    c->event_count = c->reply.size = 0;
    buffer_add(&c->reply, batch, size);
    view rest = {batch, size};
    for (message m; next_message(&rest, &m);)
        apply(c, &m);
}

static void on_warning(void *context, const char *line)
{
    ((client *)context)->warnings++;
    assert_true(*line);
    for (; *line; line++)
        assert_true(*line >= ' ' && *line <= '~');
}

rpb_dcl_scene_options client_options(client *c, rpb_dcl_scene_options options)
{
    options.loader = shelf_loader(&c->models);
    options.reply = on_reply;
    options.warn = on_warning;
    options.context = c;
    return options;
}

static void forget(client *c)
{
    if (c->neighbour) forget(c->neighbour);
    free(c->neighbour);
    assert_int_equal(c->models.on_loan, 0);
    for (size_t i = 0; i < c->cell_capacity; i++)
        free(c->cells[i].value.data);
    free(c->cells);
    free(c->batch.data);
    free(c->reply.data);
    free(c->log.data);
    *c = (client){.tick_seconds = 0.25};
    test_allocator_init(&c->memory);
}

void client_clear(client *c)
{
    rpb_dcl_host_destroy(c->host);
    c->host = NULL;
    assert_int_equal(c->memory.live_bytes, 0);
    forget(c);
}

void reopen(client *c, rpb_dcl_host_options host, rpb_dcl_scene_options scene)
{
    client_clear(c);
    host.allocator = &c->memory.allocator;
    assert_ok(rpb_dcl_host_create(&host, &c->host));
    scene = client_options(c, scene);
    assert_ok(rpb_dcl_scene_create(c->host, &scene, &c->scene));
}

void restart(client *c, rpb_dcl_scene_options scene)
{
    reopen(c, DEFAULT_HOST, scene);
    settle(c);
}

client *add_neighbour(client *c, rpb_dcl_scene_options options)
{
    client *other = malloc(sizeof *other);
    assert_non_null(other);
    *other = (client){.host = c->host, .tick_seconds = c->tick_seconds, .neighbour = c->neighbour};
    c->neighbour = other;
    options = client_options(other, options);
    assert_ok(rpb_dcl_scene_create(c->host, &options, &other->scene));
    return other;
}

int client_setup(void **state)
{
    *state = calloc(1, sizeof(client));
    assert_non_null(*state);
    restart(*state, DEFAULT_SCENE);
    return 0;
}

int client_teardown(void **state)
{
    client_clear(*state);
    free(*state);
    return 0;
}

void put(client *c, uint32_t entity, uint32_t component, blob value)
{
    cell *at = claim_cell(c, entity, component);
    store(at, at->timestamp + 1, true, (view){value.data, value.size});
    write_put(&c->batch, entity, component, at->timestamp, value);
}

void drop(client *c, uint32_t entity, uint32_t component)
{
    cell *at = claim_cell(c, entity, component);
    store(at, at->timestamp + 1, false, (view){0});
    write_delete(&c->batch, entity, component, at->timestamp);
}

void delete_entity(client *c, uint32_t entity)
{
    ADD_WORDS(&c->batch, 12, DELETE_ENTITY, entity);
}

void place(client *c, uint32_t entity, double x, double y, double z)
{
    PLACE(c, entity, .at = {(float)x, (float)y, (float)z});
}

void add_box(client *c, uint32_t entity, double x, double y, double z, uint32_t layers)
{
    place(c, entity, x, y, z);
    put(c, entity, MESH_COLLIDER, JOIN(number(1, layers), nested(BOX, EMPTY)));
}

void submit(client *c)
{
    assert_ok(rpb_dcl_scene_receive(c->scene, c->batch.data, c->batch.size));
    c->batch.size = 0;
}

size_t settle(client *c)
{
    size_t frames = 0, expected = c->replies + rpb_dcl_scene_pending(c->scene);
    for (; rpb_dcl_scene_pending(c->scene); frames++) {
        assert_true(frames < 100000);
        assert_ok(rpb_dcl_host_frame(c->host, frames ? 0 : c->tick_seconds));
    }
    assert_int_equal(c->replies, expected);
    return frames;
}

size_t tick(client *c)
{
    submit(c);
    return settle(c);
}

const cell *cell_of(client *c, uint32_t entity, uint32_t component)
{
    return claim_cell(c, entity, component);
}

bool has(client *c, uint32_t entity, uint32_t component)
{
    return cell_of(c, entity, component)->is_present;
}

view value_of(client *c, uint32_t entity, uint32_t component)
{
    const cell *at = cell_of(c, entity, component);
    if (!at->is_present) fail_msg("entity %u has no component %u", entity, component);
    return (view){at->value.data, at->value.size};
}

result result_of(client *c, uint32_t entity)
{
    return read_result(value_of(c, entity, RAYCAST_RESULT));
}

uint32_t tick_number(client *c)
{
    return number_of(value_of(c, ROOT, ENGINE_INFO), 3);
}

message replied(const client *c, uint32_t entity, uint32_t component)
{
    view rest = {c->reply.data, c->reply.size};
    message last = {0};
    for (message m; next_message(&rest, &m);)
        if (m.entity == entity && m.component == component) last = m;
    return last;
}

result ask(client *c, uint32_t entity, blob raycast)
{
    put(c, entity, RAYCAST, raycast);
    tick(c);
    result r = result_of(c, entity);
    assert_int_equal(r.tick, tick_number(c));
    return r;
}

result cast_all(client *c, rpb_vec3 origin, rpb_vec3 direction, uint32_t mask)
{
    PLACE(c, PROBE, .at = origin);
    blob aim = vector(GLOBAL_DIRECTION, direction.x, direction.y, direction.z);
    return ask(c, PROBE, JOIN(aim, real(MAX_DISTANCE, 1e6), QUERY_ALL, number(MASK, mask)));
}

result cast_forward(client *c, double x, double y, uint32_t mask)
{
    return cast_all(c, (rpb_vec3){(float)x, (float)y, 0}, (rpb_vec3){0, 0, 1}, mask);
}

rpb_vec3 position_of(client *c, uint32_t entity)
{
    return ask(c, entity, QUERY_NONE).origin;
}
