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

// The rest, down to rpb_closest_hit, is internal. Neighbouring rays run as lanes of one vector,
// which take both sides of a branch, and a software renderer also runs the round in which a loop's
// test fails. So this code chooses between values, and its loops test at the bottom.

const float RPB_HUGE = 3.4e38;
const float RPB_ROUNDING = 1.0 / 4194304.0; // Four roundings of a float.
const vec2 RPB_NO_SPAN = vec2(RPB_HUGE, -RPB_HUGE);

// Kinds of record. A placed capsule is 5.
const int RPB_SPHERE = 0, RPB_BOX = 1, RPB_TRIANGLE = 2, RPB_INSTANCE = 3, RPB_PLACED_BOX = 4;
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
    vec3 shear;     // Its slopes from that axis, and its speed along it.
    vec3 slack;     // How far the way into this space may have rounded it.
    bool culls_backs;
    int instance, index; // The record and the index of the instance that it is in, or -1.
};

// The first place from t_min on where a ray's line enters or leaves a solid.
struct rpb_crossing {
    bool is_met, is_exit;
    float t;
    vec3 normal; // Of any length.
};

// A node that is yet to be visited is its number or, for a leaf, the complement of its count and
// start. RPB_NOTHING is then a leaf with no records.
const int RPB_NOTHING = -1, RPB_STACK_SIZE = 24;
int rpb_stack[RPB_STACK_SIZE], rpb_next, rpb_height;

// The tree that is being walked. Its part of the stack starts at `base`, and a full stack may have
// dropped any of its nodes from `resume` up to `end`.
int rpb_base, rpb_resume, rpb_end;

rpb_hit rpb_best;
float rpb_rank; // Its t, or a little more if it only grazes a triangle.
float rpb_t_min, rpb_t_max;

int rpb_node_count, rpb_first_record, rpb_width;
float rpb_rows_per_slot; // A little too few, so that a row that is found by it never errs upwards.
uint rpb_zero;           // From the scene, so that no compiler knows it.

vec4 rpb_fetch(highp sampler2D slots, int slot)
{
    int width = textureSize(slots, 0).x;
    return texelFetch(slots, ivec2(slot % width, slot / width), 0);
}

// The same with no division, which is slow for integers.
vec4 rpb_slot(int slot)
{
    int row = int(float(slot) * rpb_rows_per_slot), column = slot - row * rpb_width;
    int carry = int(column >= rpb_width);
    return texelFetch(u_scene, ivec2(column - carry * rpb_width, row + carry), 0);
}

int rpb_escape(int node) { return int(rpb_slot(3 + 3 * node).x); }
float rpb_largest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float rpb_smallest(vec3 v) { return min(v.x, min(v.y, v.z)); }

// Makes a value be rounded here, whatever a driver would fuse or reorder across it.
vec3 rpb_rounded(vec3 v) { return uintBitsToFloat(floatBitsToUint(v) | rpb_zero); }

// Zero stays zero. Dividing first keeps the squares within range.
vec3 rpb_unit(vec3 v)
{
    v /= max(rpb_largest(abs(v)), 1e-37);
    return v / max(length(v), 1e-37);
}

// By the exponent's bits, since a compiler may take it that no float is NaN.
bool rpb_is_finite(vec4 v)
{
    return all(notEqual(floatBitsToUint(v) & 0x7F800000u, uvec4(0x7F800000u)));
}

bool rpb_is_valid(rpb_ray ray)
{
    return all(bvec4(rpb_is_finite(vec4(ray.origin, ray.t_min)),
                     rpb_is_finite(vec4(ray.direction, ray.t_max)), ray.t_min <= ray.t_max,
                     ray.direction != vec3(0)));
}

// With the axis that the ray moves along most coming last.
vec3 rpb_turn(bvec2 is_along, vec3 v)
{
    return mix(mix(v, v.zxy, is_along.yyy), v.yzx, is_along.xxx);
}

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
                     is_along, vec3(turned.xy / turned.z, turned.z), vec3(0), false, -1, -1);
}

// Where the ray enters a box within its range, or else RPB_HUGE. The box grows by a share of its
// farthest reach, to cover the rounding here and in the tests of what it holds.
float rpb_enter_node(rpb_probe probe, vec3 lower, vec3 upper)
{
    lower -= probe.origin;
    upper -= probe.origin;
    vec3 margin = rpb_largest(max(-lower, upper)) * (4.0 * RPB_ROUNDING) + probe.slack;
    vec3 a = (lower - margin) * probe.reciprocal, b = (upper + margin) * probe.reciprocal;
    float enter = max(rpb_largest(min(a, b)), rpb_t_min);
    return enter <= min(rpb_smallest(max(a, b)), rpb_t_max) ? enter : RPB_HUGE;
}

// Keeps a hit if there is one, and it is in range and beats the best so far. The ray ends there.
void rpb_offer(bool is_met, rpb_hit hit, float rank)
{
    bool wins_tie = hit.index < rpb_best.index ||
                    (hit.index == rpb_best.index && hit.triangle < rpb_best.triangle);
    bool wins = rpb_best.index < 0 || rank < rpb_rank || (rank == rpb_rank && wins_tie);
    if (is_met && wins && hit.t >= rpb_t_min && hit.t <= rpb_t_max) {
        rpb_best = hit;
        rpb_rank = rank;
        rpb_t_max = min(rpb_t_max, rank);
    }
}

// Into the space where the ray runs from zero along z, to the same bits in each of its triangles.
vec3 rpb_project(rpb_probe probe, vec3 vertex)
{
    vec3 v = rpb_turn(probe.is_along, rpb_rounded(vertex - probe.origin));
    return vec3(v.xy - rpb_rounded(probe.shear * v.z).xy, v.z);
}

// After Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013. A ray within the
// rounding of an edge grazes it, and that counts unless a neighbour is hit outright. This closes
// the cracks that rounding opens at a T-junction, and between instances that meet.
void rpb_try_triangle(rpb_probe probe, int record, int number, vec3 v0, vec3 v1, vec3 v2)
{
    vec3 a = rpb_project(probe, v0), b = rpb_project(probe, v1), c = rpb_project(probe, v2);
    vec3 lower = min(a, min(b, c)), upper = max(a, max(b, c));
    vec3 loose = RPB_ROUNDING * max(-lower, upper) + rpb_turn(probe.is_along, probe.slack);
    vec2 error = loose.xy + abs(probe.shear.xy) * loose.z;
    bool is_beside = any(greaterThan(max(lower, -upper).xy, error));

    vec3 e = v1 - v0, f = v2 - v0, x = vec3(a.x, b.x, c.x), y = vec3(a.y, b.y, c.y);
    vec3 normal = rpb_rounded(e.yzx * f.zxy) - rpb_rounded(e.zxy * f.yzx);
    float slope = dot(normal, probe.direction), speed = probe.shear.z;
    vec3 weights = (x.yzx * y.zxy - y.yzx * x.zxy) * ((slope > 0.0) == (speed > 0.0) ? 1.0 : -1.0);
    vec3 doubts = error.x * (abs(y) + error.y) + error.y * abs(x);
    bool is_outside = any(lessThan(weights, -doubts.yzx - doubts.zxy));
    bool is_seen = slope < 0.0 || (slope > 0.0 && !probe.culls_backs);
    float delay = any(lessThan(weights, vec3(0))) ? 64.0 : 0.0;

    weights = max(weights, 1e-36);
    vec2 uv = weights.yz / (weights.x + weights.y + weights.z);
    float t = (a.z + uv.x * (b.z - a.z) + uv.y * (c.z - a.z)) / speed;
    ivec3 names = probe.instance < 0 ? ivec3(number, record, -1)
                                     : ivec3(probe.index, probe.instance, number);
    rpb_offer(is_seen && !is_beside && !is_outside,
              rpb_hit(vec3(0), t, normal, names.x, names.y, names.z, uv, slope > 0.0, record),
              t + delay * loose.z / abs(speed));
}

// Its corners are relative to the ray's origin. A ray that lies in a face is within it.
rpb_crossing rpb_cross_box(vec3 direction, vec3 lower, vec3 upper)
{
    bvec3 is_parallel = lessThan(abs(direction), rpb_least_speed(direction));
    vec3 speed = mix(direction, vec3(1), is_parallel), a = lower / speed, b = upper / speed;
    vec3 stay = mix(vec3(RPB_HUGE), vec3(-RPB_HUGE), greaterThan(max(lower, -upper), vec3(0)));
    vec3 enter = mix(min(a, b), -stay, is_parallel), leave = mix(max(a, b), stay, is_parallel);
    float first = rpb_largest(enter), last = rpb_smallest(leave);
    bool is_exit = first < rpb_t_min;
    float t = is_exit ? last : first;
    vec3 faces = is_exit ? leave : enter;
    vec3 axis = faces.x == t ? vec3(1, 0, 0) : faces.y == t ? vec3(0, 1, 0) : vec3(0, 0, 1);
    return rpb_crossing(first <= last, is_exit, t, axis * (is_exit ? direction : -direction));
}

// Where a line with a unit direction is within an endless cylinder or cone about the y axis. The
// discriminant is in the form of Lagrange's identity, which loses no digits to a long solid.
vec2 rpb_span_side(vec3 origin, vec3 along, float middle_radius, float taper)
{
    float radius = middle_radius + taper * origin.y, growth = taper * along.y;
    float miss = origin.x * along.z - origin.z * along.x;
    vec2 lean = radius * along.xz - growth * origin.xz;
    float a = dot(along.xz, along.xz) - growth * growth;
    float b = dot(origin.xz, along.xz) - radius * growth;
    float c = dot(origin.xz, origin.xz) - radius * radius;
    bool is_parallel = abs(a) < 1e-20;
    a = is_parallel ? 1e-20 : a;
    float discriminant = is_parallel ? b * b - a * c : dot(lean, lean) - miss * miss;
    float root = sqrt(max(discriminant, 0.0)), q = (b < 0.0 ? root : -root) - b;
    vec2 roots = vec2(q / a, q != 0.0 ? c / q : 0.0);
    roots = roots.x < roots.y ? roots : roots.yx;
    // A line steeper than the side meets both halves of a double cone, and only one is solid.
    vec2 steep = growth > 0.0 ? vec2(roots.y, RPB_HUGE) : vec2(-RPB_HUGE, roots.x);
    return a < 0.0 ? steep : discriminant < 0.0 ? RPB_NO_SPAN : roots;
}

// From the line's nearest point to the centre, which keeps its digits from afar (Haines and
// others, "Precision Improvements for Ray/Sphere Intersection", 2019).
vec2 rpb_span_sphere(vec3 origin, vec3 along, float radius)
{
    float middle = -dot(origin, along);
    vec3 aside = origin + middle * along;
    float room = radius * radius - dot(aside, aside);
    return room < 0.0 ? RPB_NO_SPAN : middle + vec2(-1, 1) * sqrt(max(room, 0.0));
}

// `size` is as a placed record has it. The line starts afresh beside the solid, to keep its digits.
rpb_crossing rpb_cross_round(vec3 far_origin, vec3 direction, vec3 size, bool is_capsule)
{
    vec3 along = rpb_unit(direction), cap = vec3(0, size.y, 0);
    float middle = -dot(far_origin, along);
    vec3 origin = far_origin + middle * along;
    float bottom = is_capsule ? size.x : size.z, widest = max(size.x, bottom);
    float taper = size.y > 0.0 ? (size.x - bottom) / (2.0 * size.y) : 0.0;
    float rise = abs(along.y) < 1e-18 ? 1e-18 : along.y;
    vec2 slab = (vec2(-1, 1) * (rise < 0.0 ? -size.y : size.y) - origin.y) / rise;
    vec2 side = rpb_span_side(origin, along, widest - abs(taper) * size.y, taper);
    vec2 span = vec2(max(slab.x, side.x), min(slab.y, side.y));
    span = span.x > span.y ? RPB_NO_SPAN : span;
    vec4 caps = vec4(rpb_span_sphere(origin - cap, along, widest),
                     rpb_span_sphere(origin + cap, along, widest));
    vec2 capped = vec2(min(span.x, min(caps.x, caps.z)), max(span.y, max(caps.y, caps.w)));
    span = is_capsule ? capped : span;

    vec2 t = (span + middle) / dot(direction, along);
    bool is_exit = t.x < rpb_t_min;
    float run = is_exit ? span.y : span.x;
    vec3 at = origin + run * along;
    bool is_end = run == (is_exit ? slab.y : slab.x) || at.xz == vec2(0);
    vec3 normal = is_capsule ? vec3(at.x, at.y - clamp(at.y, -size.y, size.y), at.z)
                  : is_end   ? vec3(0, is_exit ? rise : -rise, 0)
                             : vec3(at.x, -taper * length(at.xz), at.z);
    return rpb_crossing(span.x <= span.y && widest > 0.0, is_exit, is_exit ? t.y : t.x, normal);
}

// From the world to a record's own space is `(point - position) * this`.
mat3 rpb_inward(int record, bool is_placed)
{
    mat3 rows = mat3(rpb_slot(record + 2).xyz, rpb_slot(record + 3).xyz, rpb_slot(record + 4).xyz);
    if (!is_placed) rows = mat3(1);
    return rows;
}

// Tries a record that is not a triangle. For an instance, it turns `probe` into its space instead,
// and returns the root of its tree.
int rpb_try_record(inout rpb_probe probe, rpb_rules rules, int record)
{
    vec4 head = rpb_slot(record), tags = rpb_slot(record + 7);
    vec3 second = rpb_slot(record + 1).xyz;
    int kind = int(head.w), index = int(rpb_slot(record + 2).w);
    bool is_placed = kind > RPB_TRIANGLE;
    uint layers = uint(tags.x) | uint(tags.y) << 16;
    bool is_masked_out = rules.is_masked && (layers & rules.mask) == 0u;
    bool is_admitted = is_placed && !is_masked_out && int(tags.z) != rules.ignored_owner;
    mat3 inward = rpb_inward(record, is_placed);
    vec3 offset = rpb_rounded(probe.origin - (is_placed ? second : head.xyz));
    vec3 origin = offset * inward, direction = probe.direction * inward;

    rpb_crossing crossing;
    if (kind == RPB_BOX || kind == RPB_PLACED_BOX) {
        crossing = rpb_cross_box(direction, is_placed ? -head.xyz - origin : -offset,
                                 is_placed ? head.xyz - origin : second - probe.origin);
    } else {
        crossing = rpb_cross_round(origin, direction, is_placed ? head.xyz : vec3(second.x, 0, 0),
                                   kind != RPB_PLACED_CYLINDER);
    }
    bool is_skipped = kind == RPB_INSTANCE || (crossing.is_exit && rules.skips_inside);
    bool is_plain = kind == RPB_SPHERE || (kind == RPB_BOX && all(lessThan(head.xyz, second)));
    rpb_offer(crossing.is_met && (is_plain || (is_admitted && !is_skipped)),
              rpb_hit(vec3(0), crossing.t, crossing.normal, index, record, -1, vec2(0),
                      crossing.is_exit, record),
              crossing.t);

    int root = kind == RPB_INSTANCE && is_admitted ? int(head.x) : RPB_NOTHING;
    if (root != RPB_NOTHING) {
        vec3 reach = max(origin - rpb_slot(1 + 3 * root).xyz, rpb_slot(2 + 3 * root).xyz - origin);
        vec3 world_speed = abs(probe.direction);
        probe = rpb_probe_of(origin, direction);
        float t_far = rpb_turn(probe.is_along, reach).z / abs(probe.shear.z);
        probe.slack = 2.0 * RPB_ROUNDING * (abs(offset) + t_far * world_speed) *
                      mat3(abs(inward[0]), abs(inward[1]), abs(inward[2]));
        probe.culls_backs = head.y != 0.0 ? rules.skips_inside : rules.culls_backs;
        probe.instance = record;
        probe.index = index;
    }
    return root;
}

int rpb_reference(int node, vec4 lower, vec4 upper)
{
    return upper.w == 0.0 ? node : ~(int(upper.w) << 24 | int(lower.w));
}

// Goes on to a node or, with RPB_NOTHING, to the last one that was kept for later.
void rpb_go(int node)
{
    bool pops = node == RPB_NOTHING && rpb_height > rpb_base;
    rpb_height -= int(pops);
    rpb_next = pops ? rpb_stack[rpb_height] : node;
}

// Goes on to the nearer child of an inner node, and keeps the other for later. Links that do not
// lead onwards are not followed, so that no array can make it loop.
void rpb_descend(rpb_probe probe)
{
    int left = rpb_next + 1, right = rpb_escape(left);
    vec4 left_lower = rpb_slot(1 + 3 * left), left_upper = rpb_slot(2 + 3 * left);
    vec4 right_lower = rpb_slot(1 + 3 * right), right_upper = rpb_slot(2 + 3 * right);
    float to_left = rpb_enter_node(probe, left_lower.xyz, left_upper.xyz);
    float to_right = rpb_enter_node(probe, right_lower.xyz, right_upper.xyz);
    ivec2 both = ivec2(rpb_reference(left, left_lower, left_upper),
                       rpb_reference(right, right_lower, right_upper));
    ivec3 order = to_left <= to_right ? ivec3(both, right) : ivec3(both.yx, left);
    bool is_sound = right > left && right < rpb_node_count;
    bool meets_both = is_sound && max(to_left, to_right) < RPB_HUGE;
    bool pushes = meets_both && rpb_height < RPB_STACK_SIZE;
    if (pushes) rpb_stack[rpb_height] = order.y;
    rpb_height += int(pushes);
    rpb_resume = meets_both && !pushes ? min(rpb_resume, order.z) : rpb_resume;
    rpb_go(is_sound && min(to_left, to_right) < RPB_HUGE ? order.x : RPB_NOTHING);
}

// The hot loop, which knows only triangles. It ends with the stack, or at a leaf that holds
// anything else, which it returns.
int rpb_walk(rpb_probe probe, bool stops_at_first)
{
    int mixed = RPB_NOTHING;
    do {
        do {
            if (rpb_next >= 0) rpb_descend(probe);
        } while (rpb_next >= 0);
        int record = rpb_first_record + 8 * (~rpb_next & 0xFFFFFF), count = ~rpb_next >> 24;
        do {
            vec4 v0 = rpb_slot(record + 2), v1 = rpb_slot(record + 3), v2 = rpb_slot(record + 4);
            bool is_other = count == 0 || v1.w != 0.0 || (v0.xyz == v1.xyz && v0.xyz == v2.xyz);
            mixed = is_other ? rpb_next : mixed;
            // With no area, it is never hit.
            rpb_try_triangle(probe, record, int(v0.w), v0.xyz, v1.xyz, is_other ? v0.xyz : v2.xyz);
            record += 8;
        } while (--count > 0);
        rpb_go(mixed);
    } while (rpb_next != mixed && !(stops_at_first && rpb_best.index >= 0));
    return mixed;
}

// Gives the best hit its place, and its normal in the world.
rpb_hit rpb_finish(rpb_ray ray)
{
    rpb_hit hit = rpb_best;
    vec4 head = rpb_slot(hit.record);
    int kind = int(head.w);
    bool is_surface = kind == RPB_TRIANGLE || (kind == RPB_INSTANCE && head.y == 0.0);
    vec3 normal = rpb_unit(is_surface && hit.is_back ? -hit.normal : hit.normal);
    hit.normal = rpb_unit(rpb_inward(hit.record, hit.index >= 0 && kind > RPB_TRIANGLE) * normal);
    hit.position = ray.origin + hit.t * ray.direction;
    hit.triangle = is_surface ? hit.triangle : -1;
    hit.weights = !is_surface ? vec2(0) : head.z != 0.0 ? hit.weights.yx : hit.weights;
    return hit;
}

// Each round is one stretch of the hot loop, and then whatever ended it.
void rpb_search(rpb_probe in_world, rpb_rules rules, bool stops_at_first)
{
    rpb_probe probe = in_world;
    ivec2 outer_range = ivec2(0);
    rpb_next = RPB_NOTHING;
    rpb_height = rpb_base = rpb_resume = rpb_end = 0;
    do {
        if (rpb_next == RPB_NOTHING) {
            int node = rpb_resume;
            rpb_next = rpb_reference(node, rpb_slot(1 + 3 * node), rpb_slot(2 + 3 * node));
            rpb_resume = max(rpb_escape(node), node + 1);
            rpb_end = rpb_end > 0 ? rpb_end : min(rpb_resume, rpb_node_count);
        }
        int mixed = rpb_walk(probe, stops_at_first), root = RPB_NOTHING;
        int record = rpb_first_record + 8 * (~mixed & 0xFFFFFF), count = ~mixed >> 24;
        if (count > 0 && probe.instance < 0) {
            do {
                root = rpb_try_record(probe, rules, record);
                record += 8;
            } while (--count > 0);
        }
        if (root != RPB_NOTHING) {
            outer_range = ivec2(rpb_resume, rpb_end);
            rpb_base = rpb_height;
            rpb_resume = root;
            rpb_end = 0;
        } else if (probe.instance >= 0 && rpb_height == rpb_base && rpb_resume >= rpb_end) {
            probe = in_world;
            rpb_base = 0;
            rpb_resume = outer_range.x;
            rpb_end = outer_range.y;
        }
        rpb_go(RPB_NOTHING);
    } while ((rpb_next != RPB_NOTHING || rpb_resume < rpb_end || rpb_end == 0) &&
             !(stops_at_first && rpb_best.index >= 0));
}

rpb_hit rpb_cast(rpb_ray ray, rpb_rules rules, bool stops_at_first)
{
    vec4 header = texelFetch(u_scene, ivec2(0), 0);
    rpb_width = textureSize(u_scene, 0).x;
    rpb_rows_per_slot = 0.999999 / float(rpb_width);
    rpb_node_count = int(header.x);
    rpb_first_record = int(header.z);
    rpb_zero = uint(header.w);
    rpb_best = rpb_hit(vec3(0), 0.0, vec3(0), -1, 0, -1, vec2(0), false, 0);
    rpb_t_min = ray.t_min;
    rpb_t_max = ray.t_max;
    if (rpb_is_valid(ray) && rpb_node_count > 0)
        rpb_search(rpb_probe_of(ray.origin, ray.direction), rules, stops_at_first);
    return rpb_finish(ray);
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
    vec4 surface = rpb_slot(hit.record + 5), glow = rpb_slot(hit.record + 6);
    bool has_own_albedo = rpb_slot(hit.leaf_record + 4).w != 0.0;
    return rpb_material(int(rpb_slot(hit.record + 1).w),
                        has_own_albedo ? rpb_slot(hit.leaf_record + 5).xyz : surface.xyz,
                        surface.w, glow.xyz, glow.w);
}
