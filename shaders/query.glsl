// Closest hit and occlusion over a packed scene, in GLSL ES 3.00, for a shader of your own.
//
// Put this text after your "#version 300 es" line. It sets the precision to highp, and declares
// u_scene and names that start with rpb_ or RPB_. Bind rpb_tracer_pack's floats to u_scene as an
// RGBA32F texture of any width, with NEAREST filters and its last row padded.
//
//     bool rpb_closest_hit(rpb_ray ray, out rpb_hit hit)    false on a miss, with hit.index -1
//     bool rpb_occluded(rpb_ray ray)                        stops at the first blocker
//     rpb_material rpb_material_at(rpb_hit hit)
//
// A ray's range is inclusive and counts lengths of its direction. It misses if the range is
// inverted, the direction is zero, or anything in it is not finite. From inside a solid it hits the
// exit. Equal distances go to the lowest index.
precision highp float;
precision highp int;

uniform highp sampler2D u_scene;

struct rpb_ray {
    vec3 origin;
    float t_min;
    vec3 direction;
    float t_max;
};

struct rpb_hit {
    vec3 position;
    float t;
    vec3 normal;     // Unit: out of a solid, or facing the ray on a triangle.
    int index;       // The primitive's number: see first_primitives in rayprobe/gpu.h.
    int record;      // The first slot of its record in the scene.
    int triangle;    // Within an instance of a surface, or else -1.
    vec2 weights;    // Of a triangle's second and third corners.
    bool is_back;    // The back of a triangle, or the way out of a solid.
    int leaf_record; // In an instance, the record of the triangle.
};

struct rpb_material {
    int kind; // Lambert 0, Phong 1, PBR 2.
    vec3 albedo;
    float specular;
    vec3 emissive;
    float shininess;
};

// The rest, down to rpb_closest_hit, is internal.

const float RPB_HUGE = 3.4e38;
const float RPB_ROUNDING = 1.0 / 4194304.0; // Four roundings of a float.

// Kinds of record. A sphere is 0, and a placed capsule 5.
const int RPB_BOX = 1, RPB_TRIANGLE = 2, RPB_INSTANCE = 3, RPB_PLACED_BOX = 4;
const int RPB_PLACED_CYLINDER = 6;

// Which colliders of an instanced scene a ray sees, and which of their sides.
struct rpb_rules {
    bool is_masked;
    uint mask;
    int ignored_owner; // Or -1.
    bool skips_inside, culls_backs;
};

// A ray in the space of one tree, with what all its tests share.
struct rpb_probe {
    vec3 origin, direction, reciprocal;
    bvec2 is_along; // Whether it moves most along x, or else along y.
    vec2 shear;
    vec3 slack; // How far the way into this space may have rounded it.
    bool culls_backs;
    int instance, index; // The record and the index of the instance that it is in, or -1.
};

struct rpb_search {
    float t_min, t_max;
    float rank; // The best hit's t, or a little more if it only grazes a triangle.
    rpb_hit best;
};

// Where a line enters and leaves a solid, with normals of any length. It is empty if inverted.
struct rpb_span {
    float enter, leave;
    vec3 enter_normal, leave_normal;
};

const rpb_span RPB_NO_SPAN = rpb_span(RPB_HUGE, -RPB_HUGE, vec3(0), vec3(0));

// A node that is yet to be visited is its number or, for a leaf, the complement of its count and
// start. RPB_NOTHING is then a leaf with no records.
const int RPB_NOTHING = -1, RPB_STACK_SIZE = 24;
int rpb_stack[RPB_STACK_SIZE];

struct rpb_walk {
    int next;
    int base, height; // This tree's part of the stack.
    int resume, end;  // Its nodes from `resume` on may have been dropped by a full stack.
};

int rpb_node_count, rpb_first_record, rpb_width;
float rpb_rows_per_slot; // A little too few, so that a row that is found by it never errs upwards.
uint rpb_zero;           // From the scene, so that no compiler knows it.

vec4 rpb_fetch(highp sampler2D slots, int slot)
{
    int width = textureSize(slots, 0).x;
    return texelFetch(slots, ivec2(slot % width, slot / width), 0);
}

// The same with no division, which is slow for integers.
vec4 rpb_scene_slot(int slot)
{
    int row = int(float(slot) * rpb_rows_per_slot), column = slot - row * rpb_width;
    int carry = int(column >= rpb_width);
    return texelFetch(u_scene, ivec2(column - carry * rpb_width, row + carry), 0);
}

int rpb_escape(int node) { return int(rpb_scene_slot(3 + 3 * node).x); }
float rpb_largest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float rpb_smallest(vec3 v) { return min(v.x, min(v.y, v.z)); }

// Makes a value be rounded here, whatever a driver would fuse or reorder across it.
vec3 rpb_rounded(vec3 v) { return uintBitsToFloat(floatBitsToUint(v) | rpb_zero); }

// Zero stays zero. Dividing first keeps the squares within range.
vec3 rpb_unit(vec3 v)
{
    float size = rpb_largest(abs(v));
    return size > 0.0 ? normalize(v / size) : v;
}

// By the exponent's bits, since a compiler may take it that no float is NaN.
bool rpb_is_finite(vec4 v)
{
    return all(notEqual(floatBitsToUint(v) & 0x7F800000u, uvec4(0x7F800000u)));
}

bool rpb_is_valid(rpb_ray ray)
{
    return rpb_is_finite(vec4(ray.origin, ray.t_min)) &&
           rpb_is_finite(vec4(ray.direction, ray.t_max)) && ray.t_min <= ray.t_max &&
           ray.direction != vec3(0);
}

// With the axis that the ray moves along most coming last.
vec3 rpb_turn(bvec2 is_along, vec3 v) { return is_along.x ? v.yzx : is_along.y ? v.zxy : v; }

// Division by zero is undefined in a shader. A slope of 1e-18 is far less than any rounding.
vec3 rpb_least_speed(vec3 direction)
{
    return vec3(max(1e-18 * rpb_largest(abs(direction)), 1e-37));
}

rpb_probe rpb_probe_of(vec3 origin, vec3 direction)
{
    vec3 size = abs(direction), least = rpb_least_speed(direction);
    bvec2 is_along = equal(size.xy, vec2(rpb_largest(size)));
    vec3 turned = rpb_turn(is_along, direction);
    return rpb_probe(origin, direction, 1.0 / mix(direction, least, lessThan(size, least)),
                     is_along, turned.xy / turned.z, vec3(0), false, -1, -1);
}

// Where the ray enters a box within its range, or else RPB_HUGE. The box grows by a share of its
// farthest reach, to cover the rounding here and in the tests of what it holds.
float rpb_enter_node(rpb_probe probe, rpb_search search, vec3 lower, vec3 upper)
{
    lower -= probe.origin;
    upper -= probe.origin;
    vec3 margin = rpb_largest(max(-lower, upper)) * (4.0 * RPB_ROUNDING) + probe.slack;
    vec3 a = (lower - margin) * probe.reciprocal, b = (upper + margin) * probe.reciprocal;
    float enter = max(rpb_largest(min(a, b)), search.t_min);
    return enter <= min(rpb_smallest(max(a, b)), search.t_max) ? enter : RPB_HUGE;
}

// Whether a crossing beats the best so far. If so, the ray now ends there.
bool rpb_is_better(inout rpb_search search, float t, float rank, int index, int triangle)
{
    bool wins_tie = index < search.best.index ||
                    (index == search.best.index && triangle < search.best.triangle);
    if (!(t >= search.t_min && t <= search.t_max)) return false;
    if (search.best.index >= 0 && !(rank < search.rank || (rank == search.rank && wins_tie)))
        return false;
    search.rank = rank;
    search.t_max = min(search.t_max, rank);
    return true;
}

// Into the space where the ray runs from zero along z, to the same bits in each of its triangles.
vec3 rpb_project(rpb_probe probe, vec3 vertex)
{
    vec3 v = rpb_turn(probe.is_along, rpb_rounded(vertex - probe.origin));
    return vec3(v.xy - rpb_rounded(probe.shear.xyx * v.z).xy, v.z);
}

// After Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013. A ray within the
// rounding of an edge grazes it, and that counts unless a neighbour is hit outright. This closes
// the cracks that rounding opens at a T-junction, and between instances that meet.
void rpb_try_triangle(rpb_probe probe, inout rpb_search search, int record, vec4 v0, vec3 v1,
                      vec3 v2)
{
    vec3 a = rpb_project(probe, v0.xyz), b = rpb_project(probe, v1), c = rpb_project(probe, v2);
    vec3 x = vec3(a.x, b.x, c.x), y = vec3(a.y, b.y, c.y), z = vec3(a.z, b.z, c.z);
    vec3 far = max(abs(a), max(abs(b), abs(c)));
    vec3 loose = RPB_ROUNDING * far + rpb_turn(probe.is_along, probe.slack);
    vec2 error = loose.xy + abs(probe.shear) * loose.z;
    if (any(greaterThan(max(min(a, min(b, c)), -max(a, max(b, c))).xy, error))) return;

    vec3 e = rpb_rounded(v1 - v0.xyz), f = rpb_rounded(v2 - v0.xyz);
    vec3 normal = rpb_rounded(e.yzx * f.zxy) - rpb_rounded(e.zxy * f.yzx);
    float slope = dot(normal, probe.direction), speed = rpb_turn(probe.is_along, probe.direction).z;
    vec3 weights = (x.yzx * y.zxy - y.yzx * x.zxy) * (sign(slope) * sign(speed));
    vec3 doubts = error.x * (abs(y) + error.y) + error.y * abs(x);
    if (slope == 0.0 || (probe.culls_backs && slope > 0.0) ||
        any(lessThan(weights, -doubts.yzx - doubts.zxy)))
        return;

    bool is_graze = rpb_smallest(weights) < 0.0;
    weights = max(weights, 1e-36);
    weights /= weights.x + weights.y + weights.z;
    float t = (z.x + weights.y * (z.y - z.x) + weights.z * (z.z - z.x)) / speed;
    float rank = is_graze ? t + 64.0 * loose.z / abs(speed) : t;
    bool is_shared = probe.instance >= 0;
    int index = is_shared ? probe.index : int(v0.w), triangle = is_shared ? int(v0.w) : -1;
    if (!rpb_is_better(search, t, rank, index, triangle)) return;
    search.best = rpb_hit(vec3(0), t, normal, index, is_shared ? probe.instance : record, triangle,
                          weights.yz, slope > 0.0, record);
}

vec3 rpb_first_axis(bvec3 is_chosen)
{
    return is_chosen.x ? vec3(1, 0, 0) : is_chosen.y ? vec3(0, 1, 0) : vec3(0, 0, 1);
}

// Its corners are relative to the ray's origin. A ray that lies in a face is within it.
rpb_span rpb_span_box(vec3 direction, vec3 lower, vec3 upper)
{
    bvec3 is_parallel = lessThan(abs(direction), rpb_least_speed(direction));
    vec3 speed = mix(direction, vec3(1), is_parallel), a = lower / speed, b = upper / speed;
    vec3 stay = mix(vec3(RPB_HUGE), vec3(-RPB_HUGE), greaterThan(max(lower, -upper), vec3(0)));
    vec3 enter = mix(min(a, b), -stay, is_parallel), leave = mix(max(a, b), stay, is_parallel);
    float first = rpb_largest(enter), last = rpb_smallest(leave);
    return rpb_span(first, last, -sign(direction) * rpb_first_axis(equal(enter, vec3(first))),
                    sign(direction) * rpb_first_axis(equal(leave, vec3(last))));
}

// The round solids are about the origin and the y axis, and take a unit direction.

// From the line's nearest point to the centre, which keeps its digits from afar (Haines and
// others, "Precision Improvements for Ray/Sphere Intersection", 2019).
rpb_span rpb_span_sphere(vec3 origin, vec3 along, float radius)
{
    float middle = -dot(origin, along);
    vec3 aside = (origin + middle * along) / radius;
    aside -= dot(aside, along) * along;
    float gap = dot(aside, aside), half_chord = sqrt(max(1.0 - gap, 0.0));
    if (!(gap <= 1.0)) return RPB_NO_SPAN;
    return rpb_span(middle - half_chord * radius, middle + half_chord * radius,
                    aside - half_chord * along, aside + half_chord * along);
}

// The discriminant is in the form of Lagrange's identity, which loses no digits to a long solid.
rpb_span rpb_span_cylinder(vec3 origin, vec3 along, float top, float half_height, float bottom)
{
    vec3 far = vec3(1, 0, 1) * 1e18 + vec3(0, half_height, 0);
    rpb_span span = rpb_span_box(along * vec3(0, 1, 0), -far - origin, far - origin);
    float taper = half_height > 0.0 ? (top - bottom) / (2.0 * half_height) : 0.0;
    float radius = (half_height > 0.0 ? (top + bottom) / 2.0 : max(top, bottom)) + taper * origin.y;
    float growth = taper * along.y, miss = origin.x * along.z - origin.z * along.x;
    vec2 lean = radius * along.xz - growth * origin.xz;
    float a = dot(along.xz, along.xz) - growth * growth;
    float b = dot(origin.xz, along.xz) - radius * growth;
    float c = dot(origin.xz, origin.xz) - radius * radius;
    float discriminant = dot(lean, lean) - miss * miss;
    if (abs(a) < 1e-20) {
        a = 1e-20;
        discriminant = b * b - a * c;
    }
    if (discriminant < 0.0 && a > 0.0) return RPB_NO_SPAN;

    float root = sqrt(max(discriminant, 0.0)), q = b < 0.0 ? root - b : -root - b;
    float one = q / a, other = q != 0.0 ? c / q : one;
    vec2 side = vec2(min(one, other), max(one, other));
    // A line steeper than the side meets both halves of a double cone, and only one is solid.
    if (a < 0.0) side = growth > 0.0 ? vec2(side.y, RPB_HUGE) : vec2(-RPB_HUGE, side.x);
    if (side.x > span.enter) {
        vec2 at = origin.xz + side.x * along.xz;
        span.enter = side.x;
        span.enter_normal = at == vec2(0) ? -along : vec3(at.x, -taper * length(at), at.y);
    }
    if (side.y < span.leave) {
        vec2 at = origin.xz + side.y * along.xz;
        span.leave = side.y;
        span.leave_normal = at == vec2(0) ? along : vec3(at.x, -taper * length(at), at.y);
    }
    return span;
}

// For parts of one convex solid.
rpb_span rpb_join(rpb_span a, rpb_span b)
{
    if (b.enter > b.leave) return a;
    if (a.enter > a.leave) return b;
    return rpb_span(min(a.enter, b.enter), max(a.leave, b.leave),
                    b.enter <= a.enter ? b.enter_normal : a.enter_normal,
                    b.leave >= a.leave ? b.leave_normal : a.leave_normal);
}

// `size` is as a placed record has it. The line starts afresh beside the solid, to keep its digits.
rpb_span rpb_span_round(vec3 origin, vec3 direction, vec3 size, bool is_capsule)
{
    float widest = max(size.x, is_capsule ? 0.0 : size.z);
    if (!(widest > 0.0)) return RPB_NO_SPAN;
    vec3 along = rpb_unit(direction), cap = vec3(0, size.y, 0);
    float middle = -dot(origin, along), speed = dot(direction, along);
    origin += middle * along;
    rpb_span span = rpb_span_cylinder(origin, along, size.x, size.y, is_capsule ? size.x : size.z);
    if (is_capsule) {
        if (size.y == 0.0) span = RPB_NO_SPAN;
        span = rpb_join(span, rpb_span_sphere(origin - cap, along, size.x));
        span = rpb_join(span, rpb_span_sphere(origin + cap, along, size.x));
    }
    if (span.enter > span.leave) return RPB_NO_SPAN;
    span.enter = (span.enter + middle) / speed;
    span.leave = (span.leave + middle) / speed;
    return span;
}

// From the world to a placed record's space is `(point - position) * this`.
mat3 rpb_inverse_of(int record)
{
    return mat3(rpb_scene_slot(record + 2).xyz, rpb_scene_slot(record + 3).xyz,
                rpb_scene_slot(record + 4).xyz);
}

bool rpb_admits(rpb_rules rules, int record)
{
    vec4 tags = rpb_scene_slot(record + 7);
    uint layers = uint(tags.x) | uint(tags.y) << 16;
    return (!rules.is_masked || (layers & rules.mask) != 0u) && int(tags.z) != rules.ignored_owner;
}

int rpb_reference(int node, vec4 lower, vec4 upper)
{
    return upper.w == 0.0 ? node : ~(int(upper.w) << 24 | int(lower.w));
}

int rpb_pop(inout rpb_walk walk)
{
    return walk.height > walk.base ? rpb_stack[--walk.height] : RPB_NOTHING;
}

// Goes on to the nearer child of an inner node, and keeps the other for later. Links that do not
// lead onwards are not followed, so that no array can make it loop.
void rpb_descend(rpb_probe probe, rpb_search search, inout rpb_walk walk)
{
    int left = walk.next + 1, right = rpb_escape(left);
    vec4 left_lower = rpb_scene_slot(1 + 3 * left), left_upper = rpb_scene_slot(2 + 3 * left);
    vec4 right_lower = rpb_scene_slot(1 + 3 * right), right_upper = rpb_scene_slot(2 + 3 * right);
    float to_left = rpb_enter_node(probe, search, left_lower.xyz, left_upper.xyz);
    float to_right = rpb_enter_node(probe, search, right_lower.xyz, right_upper.xyz);
    if (min(to_left, to_right) == RPB_HUGE || right <= left || right >= rpb_node_count) {
        walk.next = rpb_pop(walk);
        return;
    }
    ivec2 both = ivec2(rpb_reference(left, left_lower, left_upper),
                       rpb_reference(right, right_lower, right_upper));
    bool is_left_first = to_left <= to_right;
    walk.next = is_left_first ? both.x : both.y;
    if (max(to_left, to_right) == RPB_HUGE) return;
    if (walk.height < RPB_STACK_SIZE)
        rpb_stack[walk.height++] = is_left_first ? both.y : both.x;
    else
        walk.resume = min(walk.resume, is_left_first ? right : left);
}

// The hot loop, which knows only triangles. It ends with the stack, or at a leaf that holds
// anything else, which it returns.
int rpb_walk_triangles(rpb_probe probe, inout rpb_search search, inout rpb_walk walk,
                       bool stops_at_first)
{
    int mixed = RPB_NOTHING;
    do {
        while (walk.next >= 0)
            rpb_descend(probe, search, walk);
        int record = rpb_first_record + 8 * (~walk.next & 0xFFFFFF);
        for (int count = ~walk.next >> 24; count > 0; count--, record += 8) {
            vec4 v0 = rpb_scene_slot(record + 2), v1 = rpb_scene_slot(record + 3);
            vec3 v2 = rpb_scene_slot(record + 4).xyz;
            if (v1.w != 0.0 || (v0.xyz == v1.xyz && v0.xyz == v2))
                mixed = walk.next;
            else
                rpb_try_triangle(probe, search, record, v0, v1.xyz, v2);
        }
        walk.next = mixed == RPB_NOTHING ? rpb_pop(walk) : RPB_NOTHING;
    } while (walk.next != RPB_NOTHING && !(stops_at_first && search.best.index >= 0));
    return mixed;
}

// Tries a record that is not a triangle. For an instance, it turns `probe` into its space instead,
// and returns the root of its tree.
int rpb_try_record(inout rpb_probe probe, inout rpb_search search, rpb_rules rules, int record)
{
    vec4 head = rpb_scene_slot(record);
    vec3 second = rpb_scene_slot(record + 1).xyz;
    int kind = int(head.w), index = int(rpb_scene_slot(record + 2).w);
    bool is_placed = kind > RPB_TRIANGLE;
    if (kind == RPB_TRIANGLE || (is_placed && !rpb_admits(rules, record))) return RPB_NOTHING;
    mat3 inward = is_placed ? rpb_inverse_of(record) : mat3(1);
    vec3 offset = rpb_rounded(probe.origin - (is_placed ? second : head.xyz));
    vec3 origin = offset * inward, direction = probe.direction * inward;

    if (kind == RPB_INSTANCE) {
        int root = int(head.x);
        vec3 lower = rpb_scene_slot(1 + 3 * root).xyz, upper = rpb_scene_slot(2 + 3 * root).xyz;
        vec3 world_speed = abs(probe.direction);
        probe = rpb_probe_of(origin, direction);
        float t_far = rpb_turn(probe.is_along,
                               max(origin - lower, upper - origin) * abs(probe.reciprocal)).z;
        probe.slack = 2.0 * RPB_ROUNDING * (abs(offset) + t_far * world_speed) *
                      mat3(abs(inward[0]), abs(inward[1]), abs(inward[2]));
        probe.culls_backs = head.y != 0.0 ? rules.skips_inside : rules.culls_backs;
        probe.instance = record;
        probe.index = index;
        return root;
    }
    rpb_span span = RPB_NO_SPAN;
    if (kind == RPB_PLACED_BOX || (kind == RPB_BOX && all(lessThan(head.xyz, second)))) {
        span = rpb_span_box(direction, is_placed ? -head.xyz - origin : -offset,
                            is_placed ? head.xyz - origin : second - probe.origin);
    } else if (kind != RPB_BOX) {
        span = rpb_span_round(origin, direction, is_placed ? head.xyz : vec3(second.x, 0, 0),
                              kind != RPB_PLACED_CYLINDER);
    }
    bool is_inside = span.enter < search.t_min;
    float t = is_inside ? span.leave : span.enter;
    if (span.enter <= span.leave && !(is_inside && is_placed && rules.skips_inside) &&
        rpb_is_better(search, t, t, index, -1)) {
        search.best = rpb_hit(vec3(0), t, is_inside ? span.leave_normal : span.enter_normal, index,
                              record, -1, vec2(0), is_inside, record);
    }
    return RPB_NOTHING;
}

// Gives a hit its place, and its normal in the world.
rpb_hit rpb_finish(rpb_ray ray, rpb_hit hit)
{
    vec4 head = rpb_scene_slot(hit.record);
    int kind = int(head.w);
    bool is_surface = kind == RPB_TRIANGLE || (kind == RPB_INSTANCE && head.y == 0.0);
    hit.normal = rpb_unit(is_surface && hit.is_back ? -hit.normal : hit.normal);
    if (kind > RPB_TRIANGLE) hit.normal = rpb_unit(rpb_inverse_of(hit.record) * hit.normal);
    hit.position = ray.origin + hit.t * ray.direction;
    if (is_surface) return hit;
    hit.triangle = -1;
    hit.weights = vec2(0);
    return hit;
}

// Each round is one stretch of the hot loop, and then whatever ended it.
rpb_hit rpb_cast(rpb_ray ray, rpb_rules rules, bool stops_at_first)
{
    rpb_search search = rpb_search(ray.t_min, ray.t_max, RPB_HUGE,
                                   rpb_hit(vec3(0), 0.0, vec3(0), -1, 0, -1, vec2(0), false, 0));
    vec4 header = texelFetch(u_scene, ivec2(0), 0);
    rpb_width = textureSize(u_scene, 0).x;
    rpb_rows_per_slot = 0.999999 / float(rpb_width);
    rpb_node_count = int(header.x);
    rpb_first_record = int(header.z);
    rpb_zero = uint(header.w);
    if (rpb_node_count == 0 || !rpb_is_valid(ray)) return search.best;

    rpb_probe in_world = rpb_probe_of(ray.origin, ray.direction), probe = in_world;
    rpb_walk walk = rpb_walk(RPB_NOTHING, 0, 0, 0, min(rpb_escape(0), rpb_node_count)), top = walk;
    do {
        if (walk.next == RPB_NOTHING) {
            int node = walk.resume;
            vec4 lower = rpb_scene_slot(1 + 3 * node), upper = rpb_scene_slot(2 + 3 * node);
            walk.next = rpb_reference(node, lower, upper);
            walk.resume = max(rpb_escape(node), node + 1);
        }
        int mixed = rpb_walk_triangles(probe, search, walk, stops_at_first), root = RPB_NOTHING;
        int record = rpb_first_record + 8 * (~mixed & 0xFFFFFF);
        for (int count = probe.instance < 0 ? ~mixed >> 24 : 0; count > 0; count--, record += 8)
            root = rpb_try_record(probe, search, rules, record);
        if (root != RPB_NOTHING) {
            top = walk;
            walk = rpb_walk(RPB_NOTHING, top.height, top.height, root,
                            min(rpb_escape(root), rpb_node_count));
        }
        if (probe.instance >= 0 && walk.height == walk.base && walk.resume >= walk.end) {
            walk = top;
            probe = in_world;
        }
        walk.next = rpb_pop(walk);
    } while ((walk.next != RPB_NOTHING || walk.resume < walk.end) &&
             !(stops_at_first && search.best.index >= 0));
    if (search.best.index < 0) return search.best;
    return rpb_finish(ray, search.best);
}

const rpb_rules RPB_TRACER_RULES = rpb_rules(false, 0u, -1, false, false);

bool rpb_closest_hit(rpb_ray ray, out rpb_hit hit)
{
    hit = rpb_cast(ray, RPB_TRACER_RULES, false);
    return hit.index >= 0;
}

bool rpb_occluded(rpb_ray ray)
{
    return rpb_cast(ray, RPB_TRACER_RULES, true).index >= 0;
}

rpb_material rpb_material_at(rpb_hit hit)
{
    vec4 surface = rpb_scene_slot(hit.record + 5), glow = rpb_scene_slot(hit.record + 6);
    bool has_own_albedo = rpb_scene_slot(hit.leaf_record + 4).w != 0.0;
    return rpb_material(int(rpb_scene_slot(hit.record + 1).w),
                        has_own_albedo ? rpb_scene_slot(hit.leaf_record + 5).xyz : surface.xyz,
                        surface.w, glow.xyz, glow.w);
}
