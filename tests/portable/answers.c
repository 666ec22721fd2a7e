// Asks each kind of query on each stage, and hashes every bit of the answers.
#include "answers.h"

#include "figures.h"
#include "stage.h"
#include "terrain.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Queries are made in rounds that share their options. A list is short, so that some overflow.
enum { ROUND = 100, LIST_ROOM = 3 };

typedef struct quiz {
    stage *stage;
    tally *tally;
    rpb_cast_options options;
    rpb_ray rays[ROUND];
    rpb_hit hits[ROUND];
} quiz;

// Starts the record of one answer.
static void note_count(tally *t, size_t count)
{
    t->asked++;
    t->hit += count > 0;
    t->hash = mix(t->hash, count);
}

static void note_hits(tally *t, const rpb_hit *hits, size_t count)
{
    note_count(t, count);
    for (size_t i = 0; i < count && i < LIST_ROOM; i++) {
        union {
            rpb_hit hit;
            uint64_t words[sizeof(rpb_hit) / 8];
        } bits = {hits[i]};
        for (size_t k = 0; k < COUNT_OF(bits.words); k++)
            t->hash = mix(t->hash, bits.words[k]);
    }
}

static void note_batch(quiz *q)
{
    for (int i = 0; i < ROUND; i++)
        note_hits(q->tally, &q->hits[i], !(q->hits[i].flags & RPB_HIT_MISS));
}

// From near a collider to nearer it; one in eight goes on without end, and one starts late.
static rpb_ray throw_ray(stage *s)
{
    const rpb_collider_desc *target = &s->colliders[throw_below(&s->dice, COLLIDER_COUNT)];
    rpb_vec3 from = stage_point_near(s, target->transform.position, 4);
    rpb_vec3 to = stage_point_near(s, target->transform.position, 2);
    rpb_ray ray = rpb_ray_between(from, to);
    uint32_t twist = throw_below(&s->dice, 8);
    if (twist == 0) ray = rpb_ray_from(from, ray.direction);
    if (twist == 1) ray.min_distance = ray.max_distance / 2;
    if (twist == 2) ray.mask = 1u << throw_below(&s->dice, 3);
    if (twist == 3) ray.flags = RPB_RAY_IGNORE_ID;
    ray.ignore_id = target->id;
    return ray;
}

static void throw_rays(quiz *q)
{
    for (int i = 0; i < ROUND; i++)
        q->rays[i] = throw_ray(q->stage);
}

// Some fall on a tick, and most between two.
static void throw_past_rays(quiz *q)
{
    throw_rays(q);
    for (int i = 0; i < ROUND; i++)
        q->rays[i].time = throw_below(&q->stage->dice, 7 * (TICK_COUNT - 1) + 1) / 7.0;
}

static rpb_probe throw_probe(stage *s, rpb_vec3 position)
{
    rpb_probe probe = rpb_probe_from(s->shapes[throw_below(&s->dice, SOLID_COUNT)]);
    probe.transform = stage_transform(s, throw_below(&s->dice, TRANSFORM_KINDS), position);
    return probe;
}

static void ask_closest(quiz *q)
{
    throw_rays(q);
    for (int i = 0; i < ROUND; i++)
        note_hits(q->tally, q->hits, rpb_cast(q->stage->world, &q->rays[i], &q->options, q->hits));
}

static void ask_any(quiz *q)
{
    throw_rays(q);
    for (int i = 0; i < ROUND; i++)
        note_count(q->tally, rpb_cast_any(q->stage->world, &q->rays[i], &q->options));
}

static void ask_all(quiz *q)
{
    throw_rays(q);
    for (int i = 0; i < ROUND; i++)
        note_hits(q->tally, q->hits,
                  rpb_cast_all(q->stage->world, &q->rays[i], &q->options, q->hits, LIST_ROOM));
}

static void ask_through(quiz *q)
{
    throw_rays(q);
    for (int i = 0; i < ROUND; i++)
        note_hits(q->tally, q->hits,
                  rpb_cast_through(q->stage->world, &q->rays[i], &q->options, q->hits, LIST_ROOM));
}

static void ask_batch(quiz *q)
{
    throw_rays(q);
    rpb_cast_batch(q->stage->world, q->rays, ROUND, &q->options, q->hits);
    note_batch(q);
}

static void ask_any_batch(quiz *q)
{
    bool blocked[ROUND];
    throw_rays(q);
    rpb_cast_any_batch(q->stage->world, q->rays, ROUND, &q->options, blocked);
    for (int i = 0; i < ROUND; i++)
        note_count(q->tally, blocked[i]);
}

// A narrow fan from one point, as a camera casts.
static void ask_packets(quiz *q)
{
    rpb_ray first = throw_ray(q->stage);
    float step = q->stage->plan.unit / 32;
    for (int i = 0; i < ROUND; i++) {
        int column = i % 10, row = i / 10;
        q->rays[i] = first;
        q->rays[i].direction.x += (float)column * step;
        q->rays[i].direction.y += (float)row * step;
    }
    rpb_cast_batch(q->stage->world, q->rays, ROUND, &q->options, q->hits);
    note_batch(q);
}

static void ask_sweeps(quiz *q)
{
    throw_rays(q);
    for (int i = 0; i < ROUND; i++) {
        rpb_probe probe = throw_probe(q->stage, (rpb_vec3){0, 0, 0});
        note_hits(q->tally, q->hits,
                  rpb_sweep(q->stage->world, &probe, &q->rays[i], &q->options, q->hits));
    }
}

static void ask_overlaps(quiz *q)
{
    throw_rays(q);
    for (int i = 0; i < ROUND; i++) {
        rpb_probe probe = throw_probe(q->stage, q->rays[i].origin);
        note_hits(
            q->tally, q->hits,
            rpb_overlap(q->stage->world, &probe, q->rays[i].mask, &q->options, q->hits, LIST_ROOM));
    }
}

static void ask_contacts(quiz *q)
{
    throw_rays(q);
    float unit = q->stage->plan.unit;
    for (int i = 0; i < ROUND; i++) {
        rpb_probe probe = throw_probe(q->stage, q->rays[i].origin);
        probe.gap = i % 2 ? unit / 16 : 0;
        note_hits(q->tally, q->hits,
                  rpb_find_contacts(q->stage->world, &probe, unit, q->rays[i].mask, &q->options,
                                    q->hits, LIST_ROOM));
    }
}

static void ask_points(quiz *q)
{
    throw_rays(q);
    float reach = 3 * q->stage->plan.unit;
    for (int i = 0; i < ROUND; i++)
        note_hits(q->tally, q->hits,
                  rpb_find_closest(q->stage->world, q->rays[i].origin, reach, q->rays[i].mask,
                                   &q->options, q->hits));
}

// The stage's meshes are open, so every other point is asked of a world of octahedra, most closed.
static void ask_insides(quiz *q)
{
    static const rpb_vec3 tips[] = {{2, 0, 0},  {-2, 0, 0}, {0, 2, 0},
                                    {0, -2, 0}, {0, 0, 2},  {0, 0, -2}};
    static const uint32_t faces[] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4,
                                     2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
    stage *s = q->stage;
    rpb_world *own = NULL;
    rpb_shape *mesh = NULL;
    rpb_world_create(&(rpb_world_options){.isa = rpb_world_isa(s->world)}, &own);
    for (uint32_t i = 0; i < COLLIDER_COUNT; i++) {
        rpb_shape_mesh(&(rpb_mesh_desc){.vertices = tips,
                                        .vertex_count = COUNT_OF(tips),
                                        .indices = faces,
                                        .triangle_count = i % 3 ? 8 : 7},
                       &mesh);
        rpb_collider_desc collider = s->colliders[i];
        collider.shape = mesh;
        rpb_world_add(own, &collider);
        rpb_shape_release(mesh);
    }
    for (int i = 0; i < ROUND; i++) {
        const rpb_world *world = i % 2 ? own : s->world;
        rpb_vec3 centre = s->colliders[throw_below(&s->dice, COLLIDER_COUNT)].transform.position;
        rpb_vec3 point = stage_point_near(s, centre, 1);
        const float answers[2] = {rpb_contains(world, point, UINT32_MAX, &q->options),
                                  rpb_signed_distance(world, point, UINT32_MAX, &q->options)};
        note_bytes(q->tally, answers, sizeof answers, answers[0] > 0);
    }
    rpb_world_destroy(own);
}

static void ask_rewinds(quiz *q)
{
    throw_past_rays(q);
    for (int i = 0; i < ROUND; i++)
        rpb_history_cast(q->stage->history, &q->rays[i], &q->options, &q->hits[i]);
    note_batch(q);
}

static void ask_rewound_batch(quiz *q)
{
    throw_past_rays(q);
    rpb_history_cast_batch(q->stage->history, q->rays, ROUND, &q->options, q->hits);
    note_batch(q);
}

static void ask_rewound_sweeps(quiz *q)
{
    throw_past_rays(q);
    for (int i = 0; i < ROUND; i++) {
        rpb_probe probe = throw_probe(q->stage, (rpb_vec3){0, 0, 0});
        rpb_history_sweep(q->stage->history, &probe, &q->rays[i], &q->options, &q->hits[i]);
    }
    note_batch(q);
}

static const stage_plan plans[] = {
    {.unit = 1, .reach = 16},
    {.unit = 1, .reach = 14, .on_lattice = true},
    {.unit = 3e-5f, .reach = 24},
    {.unit = 1e5f, .reach = 24},
    {.unit = 1.7f, .reach = 24, .centre = {4e5f, -1e3f, 7e4f}},
};

static const struct {
    const char *name;
    void (*ask)(quiz *q);
    uint32_t rounds; // On each stage.
} kinds[STAGE_KINDS] = {
    {"closest", ask_closest, 200},
    {"any", ask_any, 100},
    {"all", ask_all, 50},
    {"through", ask_through, 20},
    {"batch", ask_batch, 200},
    {"any batch", ask_any_batch, 100},
    {"packets", ask_packets, 1200},
    {"sweeps", ask_sweeps, 20},
    {"overlaps", ask_overlaps, 5},
    {"points", ask_points, 5},
    {"rewinds", ask_rewinds, 45},
    {"rewound batch", ask_rewound_batch, 50},
    {"rewound sweeps", ask_rewound_sweeps, 5},
    {"contacts", ask_contacts, 3},
    {"insides", ask_insides, 5},
};

static void ask_everything(stage *s, tally tallies[QUERY_KINDS])
{
    quiz q = {.stage = s};
    for (size_t kind = 0; kind < STAGE_KINDS; kind++) {
        q.tally = &tallies[kind];
        for (uint32_t round = 0; round < kinds[kind].rounds; round++) {
            q.options = (rpb_cast_options){.inside = (rpb_inside_rule)(round % 3),
                                           .cull_back_faces = round % 4 == 3,
                                           .skip_overlaps = round % 5 == 4};
            kinds[kind].ask(&q);
        }
    }
}

uint64_t hash_answers(rpb_isa isa, tally tallies[QUERY_KINDS])
{
    tally own[QUERY_KINDS];
    if (!tallies) tallies = own;
    for (size_t kind = 0; kind < STAGE_KINDS; kind++)
        tallies[kind] = (tally){.name = kinds[kind].name};

    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        stage s;
        stage_open(&s, plans[i], i + 1, isa);
        bool failed = s.failed;
        if (!failed) ask_everything(&s, tallies);
        stage_close(&s);
        if (failed) return 0;
    }

    if (!walk_on_terrain(isa, &tallies[STAGE_KINDS], &tallies[STAGE_KINDS + 1]) ||
        !shoot_at_figures(isa, &tallies[STAGE_KINDS + 2]))
        return 0;

    uint64_t hash = 0;
    for (size_t kind = 0; kind < QUERY_KINDS; kind++)
        hash = mix(hash, tallies[kind].hash);
    return hash;
}
