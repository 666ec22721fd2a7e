// A million random and degenerate pairs, each of which must end with an answer that makes sense.
#include "bodies.h"

#include <stdlib.h>

enum { POOL = 400, PLACES = 10000, PROBES = 100 };

static float awkward_length(rng *random)
{
    static const float lengths[] = {0, 0, 1, 1, 1, 2, 2, 2, 0.5f, 1e-6f, 1e-3f, 1e4f, 1e7f};
    if (rng_below(random, 4) == 0) return rng_float(random, 0.1f, 3);
    return lengths[rng_below(random, COUNT_OF(lengths))];
}

static rpb_vec3 awkward_size(rng *random)
{
    float x = awkward_length(random), y = awkward_length(random), z = awkward_length(random);
    return rng_below(random, 3) ? V(x, y, z) : V(x, x, x);
}

// Whole and half steps make shapes coincide, touch and lie parallel.
static rpb_vec3 grid_point(rng *random)
{
    rpb_vec3 point = rng_vec3(random, -3, 3);
    return vec3_scale(V(truncf(point.x), truncf(point.y), truncf(point.z)), 0.5f);
}

static rpb_transform awkward_place(rng *random)
{
    rpb_transform place = rpb_identity();
    uint32_t kind = rng_below(random, 10);
    if (kind < 3) place = random_place(random);
    if (kind == 0) place.z = place.x;
    if (kind == 3 || kind == 4) {
        rpb_vec3 scale = awkward_size(random);
        place = placed(V(0, 0, 0), kind == 3 ? rng_bits(random) : 0, scale);
    }
    if (kind == 5) {
        rpb_vec3 tilt = rng_vec3(random, -1e-7f, 1e-7f);
        place = rpb_transform_from(V(0, 0, 0), (rpb_quat){tilt.x, tilt.y, tilt.z, 1}, V(1, 1, 1));
    }
    if (rng_below(random, 2)) place.position = grid_point(random);
    return place;
}

static rpb_ray awkward_ray(rng *random)
{
    rpb_vec3 direction = rng_below(random, 3) ? grid_point(random) : rng_direction(random);
    if (length(widen(direction)) == 0) direction = V(0, -1, 0);
    rpb_vec3 target = rng_below(random, 3) ? grid_point(random) : rng_vec3(random, -1, 1);
    rpb_ray ray =
        rpb_ray_from(vec3_along(target, direction, -2 * awkward_length(random)), direction);
    if (rng_below(random, 8) == 0) ray.min_distance = awkward_length(random);
    if (rng_below(random, 4) == 0) ray.max_distance = ray.min_distance + awkward_length(random);
    return ray;
}

static const char *fault_of(const rpb_hit *hit, float least, float most)
{
    if (!isfinite(length(widen(hit->position)))) return "a position that is not finite";
    if (!(fabs(length(widen(hit->normal)) - 1) <= 0x1p-22)) return "a normal that is not unit";
    if (!(isfinite(hit->distance) && hit->distance >= least && hit->distance <= most))
        return "a distance out of range";
    if (!isfinite(hit->depth) || hit->depth < 0) return "a depth that is no length";
    if (!isfinite(hit->u) || !isfinite(hit->v)) return "weights that are not finite";
    if ((hit->flags & RPB_HIT_OVERLAP) && hit->depth == 0) return "an overlap with no depth";
    return NULL;
}

// Most of the queries are sweeps. Returns whether there was a hit.
static bool query(const rpb_world *world, const body *collider, body *mover, rng *random,
                  tally *count)
{
    mover->place = awkward_place(random);
    rpb_probe probe = body_probe(mover);
    rpb_ray ray = awkward_ray(random);
    rpb_cast_options options = cast_variant(rng_below(random, CAST_VARIANTS));
    rpb_hit hit = missed_hit();
    uint32_t kind = rng_below(random, 16);
    if (kind < 2) ray.min_distance = 0;
    if (kind == 0)
        rpb_overlap(world, &probe, RPB_ALL_LAYERS, &options, &hit, 1);
    else if (kind == 1)
        rpb_find_closest(world, ray.origin, ray.max_distance, RPB_ALL_LAYERS, &options, &hit);
    else if (kind == 2)
        rpb_cast_through(world, &ray, &options, &hit, 1);
    else
        rpb_sweep(world, &probe, &ray, &options, &hit);
    if (is_miss(hit)) return false;

    const char *fault = fault_of(&hit, ray.min_distance, ray.max_distance);
    if (fault && tally_fault(count, fault)) {
        print_message("Query of kind %u\n", kind);
        print_body("probe", mover);
        print_body("collider", collider);
        print_ray(&ray);
        print_hit("hit", &hit);
    }
    return true;
}

static void every_pair_ends_with_finite_numbers_and_a_unit_normal(void **state)
{
    (void)state;
    rng random = {21};
    body *pool = allocate(POOL, sizeof *pool);
    for (size_t i = 0; i < POOL; i++)
        body_make(&pool[i], &random, (rpb_shape_type)(i % ALL_TYPES), awkward_size(&random));

    tally count = {0};
    size_t hits = 0;
    for (size_t i = 0; i < PLACES; i++) {
        body collider = pool[i % POOL];
        collider.place = awkward_place(&random);
        rpb_world *world = make_world();
        give_shape(world, 1, 0, rpb_shape_retain(collider.form.shape), rpb_identity());
        assert_ok(rpb_world_move(world, 1, 0, &collider.place));
        for (size_t j = 0; j < PROBES; j++) {
            size_t mover = j % 10 ? rng_below(&random, POOL) : i % POOL;
            if (pool[mover].form.type == RPB_SHAPE_MESH) mover++;
            hits += query(world, &collider, &pool[mover], &random, &count);
        }
        rpb_world_destroy(world);
    }
    for (size_t i = 0; i < POOL; i++)
        body_release(&pool[i]);
    free(pool);
    assert_int_equal(count.faults, 0);
    assert_true(hits > PLACES * PROBES / 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_ends_with_finite_numbers_and_a_unit_normal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
