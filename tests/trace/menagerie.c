// Makes the shapes and transforms of menagerie.h.
#include "trace/menagerie.h"

#include <stdlib.h>

rpb_shape *ball_mesh(uint32_t cells)
{
    size_t count = 12 * (size_t)cells * cells;
    rpb_vec3 *corners = allocate(3 * count, sizeof *corners);
    write_ball(cells, corners);
    rpb_shape *mesh = make_mesh(corners, count);
    free(corners);
    return mesh;
}

static rpb_shape *random_field(rng *random)
{
    float heights[25];
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = i == 7 ? NAN : rng_float(random, -0.5f, 0.5f);
    rpb_shape *field;
    assert_ok(rpb_shape_heightfield(
        &(rpb_heightfield_desc){.grid = {.columns = 5, .rows = 5, .spacing = {0.5, 0.5}},
                                .samples = heights},
        &field));
    return field;
}

static rpb_shape *ball_skin(void)
{
    rpb_vec3 corners[3 * 48];
    rpb_model_influence influences[3 * 48];
    write_ball(2, corners);
    for (size_t i = 0; i < COUNT_OF(influences); i++)
        influences[i] = (rpb_model_influence){0, 1};
    rpb_skin_desc desc = {.mesh = {.vertices = corners, .vertex_count = COUNT_OF(corners)},
                          .influences = influences,
                          .influences_per_vertex = 1,
                          .joints = &(rpb_model_joint){0, rpb_identity()},
                          .joint_count = 1};
    rpb_shape *skin;
    assert_ok(rpb_shape_skin(&desc, &skin));
    return skin;
}

static rpb_shape *attached(rpb_shape *original)
{
    rpb_shape *shape;
    rpb_transform offset = placed(V(0, 2, 0), 5, WHITE);
    assert_ok(rpb_shape_attach(original, 0, &offset, &shape));
    rpb_shape_release(original);
    return shape;
}

rpb_shape *random_shape(rng *random, size_t species)
{
    rpb_vec3 size = rng_vec3(random, 0.4f, 1.5f), points[12];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = rng_vec3(random, -0.5f, 1.5f);
    rpb_shape *wedge;
    switch (species) {
    case 0:
        return make_box(size.x, size.y, size.z);
    case 1:
        return make_sphere(size.x);
    case 2:
        return make_capsule(size.x / 2, size.y);
    case 3:
        return make_cylinder(size.x, size.y, size.z);
    case 4:
        return make_cone(size.x, size.y);
    case 5:
        return make_hull(points, COUNT_OF(points));
    case 6:
    case 7:
        assert_ok((species == 6 ? rpb_shape_wedge
                                : rpb_shape_corner_wedge)(&(rpb_box_desc){.size = size}, &wedge));
        return wedge;
    case 8:
        return attached(make_hull(points, COUNT_OF(points)));
    case FIELD_SPECIES:
        return random_field(random);
    case SKIN_SPECIES:
        return ball_skin();
    default:
        return ball_mesh(1 + rng_below(random, 5));
    }
}

rpb_transform random_place(rng *random, float spread)
{
    uint32_t kind = rng_below(random, 12);
    rpb_vec3 position = rng_vec3(random, -spread, spread);
    rpb_vec3 scale = kind < 3 ? WHITE : rng_vec3(random, 0.3f, 2);
    if (kind % 3 == 2) scale.x = -scale.x;
    rpb_transform place = placed(position, kind ? rng_bits(random) | 1 : 0, scale);
    if (kind > 7) place.x = vec3_along(place.x, place.z, 0.7f);
    if (kind == 7) place.y = V(0, 0, 0);
    return place;
}

bool is_flat(const rpb_transform *place)
{
    return length(widen(place->y)) == 0;
}
