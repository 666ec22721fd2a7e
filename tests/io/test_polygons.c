// Polygons become triangles that cover them exactly, at any size.
#include "models.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

// Whole coordinates, so that areas are exact.
typedef struct point {
    int x, y;
} point;

// Reads the polygon as an OBJ face that looks along `axis`.
static rpb_status read_polygon(reading *read, const point *points, size_t count, int axis)
{
    blob file = {0};
    for (size_t i = 0; i < count; i++) {
        int xyz[3] = {7, 7, 7};
        xyz[(axis + 1) % 3] = points[i].x;
        xyz[(axis + 2) % 3] = points[i].y;
        put_text(&file, "v %d %d %d\n", xyz[0], xyz[1], xyz[2]);
    }
    put_text(&file, "f");
    for (size_t i = 0; i < count; i++)
        put_text(&file, " %zu", i + 1);
    rpb_status status = read_text(read, file.data);
    free(file.data);
    return status;
}

static double doubled_area(const rpb_model_mesh *mesh, size_t triangle, int axis)
{
    double x[3], y[3];
    for (size_t i = 0; i < 3; i++) {
        rpb_vec3 v = corner_of(mesh, triangle, i);
        x[i] = (float[]){v.y, v.z, v.x}[axis];
        y[i] = (float[]){v.z, v.x, v.y}[axis];
    }
    return (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0]);
}

// Signed areas always add up to the polygon's. The unsigned ones do only if no triangle is wound
// the wrong way, and then none lies outside it or overlaps another.
static void assert_covered(const point *points, size_t count, int axis)
{
    double expected = 0, signed_sum = 0, unsigned_sum = 0;
    for (size_t i = 0; i < count; i++) {
        point a = points[i], b = points[(i + 1) % count];
        expected += (double)a.x * b.y - (double)a.y * b.x;
    }
    reading read = {0};
    assert_ok(read_polygon(&read, points, count, axis));
    assert_int_equal(placed_triangles(read.model), count - 2);
    for (size_t i = 0; i < count - 2; i++) {
        double area = doubled_area(read.model->meshes, i, axis);
        signed_sum += area;
        unsigned_sum += fabs(area);
    }
    end_reading(&read);
    assert_near(signed_sum, expected, 0);
    assert_near(unsigned_sum, fabs(expected), 0);
}

// From every first corner, both ways round, and facing each axis.
static void assert_always_covered(const point *points, size_t count)
{
    point turned[64] = {{0, 0}};
    assert_true(count <= COUNT_OF(turned));
    for (size_t form = 0; form < 2 * count; form++) {
        for (size_t i = 0; i < count; i++)
            turned[i] = points[(form / 2 + (form % 2 ? count - i : i)) % count];
        assert_covered(turned, count, (int)(form % 3));
    }
}

static void concave_polygons_are_covered_exactly(void **state)
{
    (void)state;
    const point dart[] = {{0, 0}, {2, 1}, {4, 0}, {2, 3}};
    const point letter_u[] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 3}, {2, 3},
                              {2, 1}, {1, 1}, {1, 3}, {0, 3}, {0, 1}};
    const point repeats[] = {{0, 0}, {2, 1}, {2, 1}, {4, 0}, {2, 3}, {2, 5}, {2, 3}, {0, 0}};
    const point keyhole[] = {{0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0},
                             {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}};
    const point pinched[] = {{0, 0}, {2, 0}, {2, 2}, {4, 2}, {4, 4}, {2, 4}, {2, 2}, {0, 2}};
    assert_always_covered(dart, COUNT_OF(dart));
    assert_always_covered(letter_u, COUNT_OF(letter_u));
    assert_always_covered(repeats, COUNT_OF(repeats));
    assert_always_covered(keyhole, COUNT_OF(keyhole));
    assert_always_covered(pinched, COUNT_OF(pinched));
}

// Between two random skylines on a small grid, so that many corners line up.
static void random_polygons_are_covered_exactly(void **state)
{
    (void)state;
    rng random = {1};
    for (int round = 0; round < 3000; round++) {
        point points[40] = {{0, 0}};
        int columns = 2 + (int)rng_below(&random, 19);
        for (int x = 0; x < columns; x++) {
            int low = (int)rng_below(&random, 6);
            points[x] = (point){x, low};
            points[2 * columns - 1 - x] = (point){x, low + 1 + (int)rng_below(&random, 4)};
        }
        assert_covered(points, 2 * (size_t)columns, round % 3);
    }
}

static void a_polygon_that_crosses_itself_keeps_its_count(void **state)
{
    (void)state;
    rng random = {2};
    reading read = {0};
    for (int round = 0; round < 500; round++) {
        point points[30] = {{0, 0}};
        size_t count = 4 + rng_below(&random, 27);
        for (size_t i = 0; i < count; i++) {
            points[i].x = (int)rng_below(&random, 5);
            points[i].y = (int)rng_below(&random, 5);
        }
        assert_ok(read_polygon(&read, points, count, 2));
        assert_int_equal(placed_triangles(read.model), count - 2);
    }
    end_reading(&read);
}

static point polar(double radius, double angle)
{
    return (point){(int)lround(radius * cos(angle)), (int)lround(radius * sin(angle))};
}

// Trying every ear against every corner would take minutes on each.
static void a_large_comb_gear_and_spiral_take_seconds(void **state)
{
    (void)state;
    enum { COUNT = 60000 };
    static point points[COUNT];
    clock_t start = clock();
    for (int i = 0; i < COUNT - 2; i++)
        points[i] = (point){i, i % 2 ? 1 : 100};
    points[COUNT - 2] = (point){COUNT, 0};
    points[COUNT - 1] = (point){0, 0};
    assert_covered(points, COUNT, 2);

    for (int i = 0; i < COUNT; i++)
        points[i] = polar(i % 2 ? 1e6 : 0.99e6, 6.2831853 * i / COUNT);
    assert_covered(points, COUNT, 2);

    for (int i = 0; i < COUNT / 2; i++) {
        points[i] = polar(1e5 + 30.0 * i + 1e4, i * 0.004);
        points[COUNT - 1 - i] = polar(1e5 + 30.0 * i, i * 0.004);
    }
    assert_covered(points, COUNT, 2);
    assert_true(clock() - start < 30 * CLOCKS_PER_SEC);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(concave_polygons_are_covered_exactly),
        cmocka_unit_test(random_polygons_are_covered_exactly),
        cmocka_unit_test(a_polygon_that_crosses_itself_keeps_its_count),
        cmocka_unit_test(a_large_comb_gear_and_spiral_take_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
