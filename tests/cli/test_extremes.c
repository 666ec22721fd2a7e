// The reach of a mesh in any direction, against a look at every corner.
#include "support/support.h"

#include "base/vec.h"
#include "commands/extremes.h"

enum { CORNERS = 1500 };

// A ball has every corner on its hull, and a disc and a lattice have many that tie.
static rpb_vec3 random_corner(rng *random, int kind)
{
    rpb_vec3 corner = kind == 2 ? rng_vec3(random, -4, 4) : rng_direction(random);
    if (kind == 1) corner.y = 0;
    return kind == 2 ? (rpb_vec3){roundf(corner.x), roundf(corner.y), roundf(corner.z)} : corner;
}

static void the_reach_is_that_of_the_farthest_corner(void **state)
{
    (void)state;
    rng random = {1};
    for (int kind = 0; kind < 3; kind++) {
        static rpb_vec3 corners[CORNERS];
        for (size_t i = 0; i < CORNERS; i++)
            corners[i] = random_corner(&random, kind);
        rpb_shape *shape;
        assert_ok(
            rpb_shape_mesh(&(rpb_mesh_desc){.vertices = corners, .vertex_count = CORNERS}, &shape));
        extremes *tree = extremes_create(shape, 1000);
        for (int round = 0; round < 3000; round++) {
            rpb_dvec along = widen(random_corner(&random, round % 3));
            if (vec_largest(along) == 0) continue;
            double farthest = -INFINITY;
            for (size_t i = 0; i < CORNERS; i++)
                farthest = greater(farthest, vec_dot(widen(corners[i]), along));
            assert_near(extremes_reach(tree, along), farthest, 1e-12);
        }
        extremes_destroy(tree);
        rpb_shape_release(shape);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reach_is_that_of_the_farthest_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
