// Blended transforms, against known cases and a polar decomposition by another method.
#include "support/reference_math.h"

enum { TRIALS = 20000 };

#define PI 3.14159265358979323846

typedef struct matrix {
    vector columns[3];
} matrix;

static const matrix IDENTITY = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static matrix matrix_of(const rpb_transform *transform)
{
    return (matrix){{widen(transform->x), widen(transform->y), widen(transform->z)}};
}

static matrix product(matrix a, matrix b)
{
    for (size_t i = 0; i < 3; i++)
        b.columns[i] = combine(a.columns, b.columns[i]);
    return b;
}

static matrix transposed(matrix m)
{
    const vector *c = m.columns;
    return (matrix){{{c[0].x, c[1].x, c[2].x}, {c[0].y, c[1].y, c[2].y}, {c[0].z, c[1].z, c[2].z}}};
}

static void turn_columns(matrix *m, size_t p, size_t q, double angle)
{
    vector a = m->columns[p], b = m->columns[q];
    m->columns[p] = along(scaled(a, cos(angle)), b, sin(angle));
    m->columns[q] = along(scaled(b, cos(angle)), a, -sin(angle));
}

// The orthogonal factor, from a singular value decomposition by Jacobi rotations (Hestenes 1958).
static matrix orthogonal_factor(matrix m)
{
    matrix right = IDENTITY;
    for (size_t step = 0; step < 30; step++) {
        size_t p = step % 3, q = (step + 1) % 3;
        vector a = m.columns[p], b = m.columns[q];
        double angle = dot(a, b) == 0 ? 0 : atan(2 * dot(a, b) / (dot(a, a) - dot(b, b))) / 2;
        turn_columns(&m, p, q, angle);
        turn_columns(&right, p, q, angle);
    }
    for (size_t i = 0; i < 3; i++)
        m.columns[i] = unit(m.columns[i]);
    return product(m, transposed(right));
}

// Rodrigues' formula.
static matrix rotation_about(vector axis, double angle)
{
    matrix m = IDENTITY;
    for (size_t i = 0; i < 3; i++) {
        vector v = m.columns[i];
        m.columns[i] = along(along(scaled(v, cos(angle)), cross(axis, v), sin(angle)), axis,
                             dot(axis, v) * (1 - cos(angle)));
    }
    return m;
}

// How far a normalised blend of two quaternions has turned, of the angle between them.
static double angle_reached(double angle, double share)
{
    return 2 * atan2(share * sin(angle / 2), 1 - share + share * cos(angle / 2));
}

// False near half a turn, where rounding picks the way round.
static bool blend_by_angles(matrix from, matrix to, double share, matrix *blended)
{
    matrix start = orthogonal_factor(from), end = orthogonal_factor(to);
    matrix turn = product(transposed(start), end);
    const vector *c = turn.columns;
    vector axis = {c[1].z - c[2].y, c[2].x - c[0].z, c[0].y - c[1].x};
    double angle = atan2(length(axis), c[0].x + c[1].y + c[2].z - 1);
    turn = length(axis) > 0 ? rotation_about(unit(axis), angle_reached(angle, share)) : IDENTITY;

    matrix stretch = product(transposed(start), from), last = product(transposed(end), to);
    for (size_t i = 0; i < 3; i++)
        stretch.columns[i] = along(scaled(stretch.columns[i], 1 - share), last.columns[i], share);
    *blended = product(product(start, turn), stretch);
    return angle < PI - 0.01;
}

// Each column is judged by its own length, so that a short one cannot hide beside a long one.
static void assert_blend_is(rpb_transform from, rpb_transform to, double share, matrix expected)
{
    rpb_transform blended = rpb_transform_blend(&from, &to, share);
    matrix found = matrix_of(&blended);
    vector position = along(scaled(widen(from.position), 1 - share), widen(to.position), share);
    bool near = length(minus(widen(blended.position), position)) <= 2e-7 * length(position);
    for (size_t i = 0; i < 3; i++)
        near &= length(minus(found.columns[i], expected.columns[i])) <=
                2e-6 * length(expected.columns[i]);
    if (near) return;
    print_transform(&from);
    print_transform(&to);
    print_transform(&blended);
    fail_msg("at a share of %.17g", share);
}

static void assert_blend_gives(rpb_transform from, rpb_transform to, double share,
                               rpb_transform expected)
{
    rpb_transform blended = rpb_transform_blend(&from, &to, share);
    assert_memory_equal(&blended, &expected, sizeof blended);
}

static void assert_matches_jacobi(rpb_transform (*make)(rng *), uint64_t seed)
{
    rng random = {seed};
    size_t judged = 0;
    for (size_t i = 0; i < TRIALS; i++) {
        rpb_transform from = make(&random), to = make(&random);
        double share = rng_float(&random, 0, 1);
        if (i % 2) {
            from.x = vec3_scale(from.x, -1);
            to.z = vec3_scale(to.z, -1);
        }
        matrix expected;
        if (!blend_by_angles(matrix_of(&from), matrix_of(&to), share, &expected)) continue;
        assert_blend_is(from, to, share, expected);
        judged++;
    }
    assert_true(judged > TRIALS * 9 / 10);
}

static rpb_transform with_scale(rng *random, rpb_vec3 scale)
{
    rpb_vec3 position = rng_vec3(random, -100, 100);
    return rpb_transform_from(position, rng_rotation(random), scale);
}

static rpb_transform sheared(rng *random)
{
    rpb_transform shear = rpb_identity(), outer = with_scale(random, rng_vec3(random, 0.2f, 5));
    shear.y.x = rng_float(random, -3, 3);
    shear.z.x = rng_float(random, -3, 3);
    shear.z.y = rng_float(random, -3, 3);
    return rpb_transform_multiply(&outer, &shear);
}

static rpb_transform very_uneven(rng *random)
{
    rpb_vec3 powers = rng_vec3(random, -4, 4);
    return with_scale(random, V(powf(10, powers.x), powf(10, powers.y), powf(10, powers.z)));
}

// Squashed along an axis that is none of its own, as under a parent's scale.
static rpb_transform squashed(rng *random)
{
    rpb_transform parent = with_scale(random, V(1, powf(10, rng_float(random, -4, 0)), 1));
    rpb_transform child = with_scale(random, V(1, 1, 1));
    return rpb_transform_multiply(&parent, &child);
}

static rpb_transform tiny_or_huge(rng *random)
{
    float size = powf(10, rng_float(random, -30, 30));
    return with_scale(random, vec3_scale(rng_vec3(random, 0.5f, 2), size));
}

static rpb_transform turned_about_z(double angle, rpb_vec3 position, rpb_vec3 scale)
{
    rpb_quat rotation = {0, 0, (float)sin(angle / 2), (float)cos(angle / 2)};
    return rpb_transform_from(position, rotation, scale);
}

static void position_angle_and_scale_are_each_blended(void **state)
{
    (void)state;
    for (int degrees = -170; degrees <= 170; degrees += 10) {
        for (int eighths = 1; eighths < 8; eighths++) {
            double angle = degrees * PI / 180, share = eighths / 8.0;
            float s = (float)share;
            rpb_transform expected =
                turned_about_z(1 + angle_reached(angle, share), V(0, 0, 0), V(1 + 4 * s, 2 - s, 3));
            assert_blend_is(turned_about_z(1, V(1, 2, 3), V(1, 2, 3)),
                            turned_about_z(1 + angle, V(9, -6, 3), V(5, 1, 3)), share,
                            matrix_of(&expected));
        }
    }
}

static void rotation_takes_the_shorter_way_round(void **state)
{
    (void)state;
    assert_blend_is(turned_about_z(3, V(0, 0, 0), V(1, 1, 1)),
                    turned_about_z(-3, V(0, 0, 0), V(1, 1, 1)), 0.5,
                    rotation_about((vector){0, 0, 1}, PI));
}

static void half_a_turn_passes_through_a_quarter_without_shrinking(void **state)
{
    (void)state;
    rpb_transform from = rpb_identity(), to = placed(V(0, 0, 0), 0, V(-1, -1, 1));
    rpb_transform blended = rpb_transform_blend(&from, &to, 0.5);
    assert_blend_is(from, to, 0.5, rotation_about((vector){0, 0, 1}, blended.x.y * PI / 2));
    assert_near(fabsf(blended.x.y), 1, 1e-6);
}

static void sheared_and_mirrored_matrices_match_jacobi(void **state)
{
    (void)state;
    assert_matches_jacobi(sheared, 1);
}

static void very_uneven_scales_match_jacobi(void **state)
{
    (void)state;
    assert_matches_jacobi(very_uneven, 2);
}

static void squashed_matrices_match_jacobi(void **state)
{
    (void)state;
    assert_matches_jacobi(squashed, 3);
}

static void tiny_and_huge_matrices_match_jacobi(void **state)
{
    (void)state;
    assert_matches_jacobi(tiny_or_huge, 4);
}

static void ends_and_things_at_rest_keep_their_bits(void **state)
{
    (void)state;
    rng random = {5};
    for (size_t i = 0; i < 1000; i++) {
        rpb_transform from = sheared(&random), to = very_uneven(&random);
        assert_blend_gives(from, to, 0, from);
        assert_blend_gives(from, to, -INFINITY, from);
        assert_blend_gives(from, to, 1, to);
        assert_blend_gives(from, to, 1.5, to);
        assert_blend_gives(from, from, rng_float(&random, 0, 1), from);
    }
}

static void singular_flipped_and_infinite_transforms_are_not_blended(void **state)
{
    (void)state;
    rpb_transform sound = placed(V(1, 2, 3), 1, V(1, 2, 3));
    const rpb_transform others[] = {
        placed(V(4, 5, 6), 2, V(1, 0, 1)),
        placed(V(4, 5, 6), 2, V(0, 0, 0)),
        placed(V(4, 5, 6), 2, V(1, -1, 1)),
        {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {4, 5, 6}},
        {{1, 0, 0}, {0, INFINITY, 0}, {0, 0, 1}, {4, 5, 6}},
        rpb_translation(4, NAN, 6),
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_blend_gives(sound, others[i], 0.9, sound);
        assert_blend_gives(others[i], sound, 0.9, others[i]);
        assert_blend_gives(sound, others[i], 1, others[i]);
    }
    rpb_transform slid = others[0];
    slid.position.x++;
    assert_blend_gives(others[0], slid, 0.5, others[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(position_angle_and_scale_are_each_blended),
        cmocka_unit_test(rotation_takes_the_shorter_way_round),
        cmocka_unit_test(half_a_turn_passes_through_a_quarter_without_shrinking),
        cmocka_unit_test(sheared_and_mirrored_matrices_match_jacobi),
        cmocka_unit_test(very_uneven_scales_match_jacobi),
        cmocka_unit_test(squashed_matrices_match_jacobi),
        cmocka_unit_test(tiny_and_huge_matrices_match_jacobi),
        cmocka_unit_test(ends_and_things_at_rest_keep_their_bits),
        cmocka_unit_test(singular_flipped_and_infinite_transforms_are_not_blended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
