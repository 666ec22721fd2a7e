// Closest hit and occlusion over a packed scene, in WGSL, for a shader of your own.
//
// Join this text to yours. It declares only names that start with rpb_ or RPB_. Bind
// rpb_tracer_pack's floats as a read-only storage buffer at group 0, binding 0.
//
//     fn rpb_closest_hit(ray: rpb_ray) -> rpb_hit         its index is -1 on a miss
//     fn rpb_occluded(ray: rpb_ray) -> bool               stops at the first blocker
//     fn rpb_material_at(hit: rpb_hit) -> rpb_material
//
// A ray's range is inclusive and counts lengths of its direction. It misses if the range is
// inverted, the direction is zero, or anything in it is not finite. From inside a solid it hits the
// exit. Equal distances go to the lowest index.
@group(0) @binding(0) var<storage, read> rpb_scene: array<vec4f>;

struct rpb_ray {
    origin: vec3f,
    t_min: f32,
    direction: vec3f,
    t_max: f32,
}

struct rpb_hit {
    position: vec3f,
    t: f32,
    normal: vec3f,    // Unit: out of a solid, or facing the ray on a triangle.
    index: i32,       // The primitive's number: see first_primitives in rayprobe/gpu.h.
    record: i32,      // The first slot of its record in the scene.
    triangle: i32,    // Within an instance of a surface, or else -1.
    weights: vec2f,   // Of a triangle's second and third corners.
    is_back: bool,    // The back of a triangle, or the way out of a solid.
    leaf_record: i32, // In an instance, the record of the triangle.
}

struct rpb_material {
    kind: i32, // Lambert 0, Phong 1, PBR 2.
    albedo: vec3f,
    specular: f32,
    emissive: vec3f,
    shininess: f32,
}

// The rest, down to rpb_closest_hit, is internal.

const RPB_HUGE = 3.4e38f;
const RPB_ROUNDING = 0x1p-22f; // Four roundings of a float.

// Kinds of record. A sphere is 0, and a placed capsule 5.
const RPB_BOX = 1;
const RPB_TRIANGLE = 2;
const RPB_INSTANCE = 3;
const RPB_PLACED_BOX = 4;
const RPB_PLACED_CYLINDER = 6;

// Which colliders of an instanced scene a ray sees, and which of their sides.
struct rpb_rules {
    is_masked: bool,
    mask: u32,
    ignored_owner: i32, // Or -1.
    skips_inside: bool,
    culls_backs: bool,
}

// A ray in the space of one tree, with what all its tests share.
struct rpb_probe {
    origin: vec3f,
    direction: vec3f,
    reciprocal: vec3f,
    is_along: vec2<bool>, // Whether it moves most along x, or else along y.
    shear: vec2f,
    slack: vec3f, // How far the way into this space may have rounded it.
    culls_backs: bool,
    instance: i32, // The record of the instance that it is in, or -1,
    index: i32,    // and its index.
}

struct rpb_search_state {
    t_min: f32,
    t_max: f32,
    rank: f32, // The best hit's t, or a little more if it only grazes a triangle.
    best: rpb_hit,
}

// Where a line enters and leaves a solid, with normals of any length. It is empty if inverted.
struct rpb_span {
    enter: f32,
    leave: f32,
    enter_normal: vec3f,
    leave_normal: vec3f,
}

const RPB_NO_SPAN = rpb_span(RPB_HUGE, -RPB_HUGE, vec3f(), vec3f());

// A node that is yet to be visited is its number or, for a leaf, the complement of its count and
// start. RPB_NOTHING is then a leaf with no records.
const RPB_NOTHING = -1;
const RPB_STACK_SIZE = 24;

struct rpb_walk_state {
    next: i32,
    base: i32, // This tree's part of the stack.
    height: i32,
    resume: i32, // Its nodes from here to the end may have been dropped by a full stack.
    end: i32,
}

var<private> rpb_stack: array<i32, RPB_STACK_SIZE>;
var<private> rpb_walk: rpb_walk_state;
var<private> rpb_search: rpb_search_state;
var<private> rpb_node_count: i32;
var<private> rpb_first_record: i32;
var<private> rpb_zero: u32; // From the scene, so that no compiler knows it.

fn rpb_escape(node: i32) -> i32 { return i32(rpb_scene[3 + 3 * node].x); }
fn rpb_largest(v: vec3f) -> f32 { return max(v.x, max(v.y, v.z)); }
fn rpb_smallest(v: vec3f) -> f32 { return min(v.x, min(v.y, v.z)); }

// Makes a value be rounded here, whatever a driver would fuse or reorder across it.
fn rpb_rounded(v: vec3f) -> vec3f { return bitcast<vec3f>(bitcast<vec3u>(v) | vec3u(rpb_zero)); }

// Zero stays zero. Dividing first keeps the squares within range.
fn rpb_unit(v: vec3f) -> vec3f {
    let size = rpb_largest(abs(v));
    if size > 0 { return normalize(v / size); }
    return v;
}

// By the exponent's bits, since a compiler may take it that no float is NaN.
fn rpb_is_finite(v: vec4f) -> bool {
    let exponent = vec4u(0x7F800000);
    return all((bitcast<vec4u>(v) & exponent) != exponent);
}

fn rpb_is_valid(ray: rpb_ray) -> bool {
    return rpb_is_finite(vec4f(ray.origin, ray.t_min)) &&
           rpb_is_finite(vec4f(ray.direction, ray.t_max)) && ray.t_min <= ray.t_max &&
           any(ray.direction != vec3f());
}

// With the axis that the ray moves along most coming last.
fn rpb_turn(is_along: vec2<bool>, v: vec3f) -> vec3f {
    return select(select(v, v.zxy, is_along.y), v.yzx, is_along.x);
}

// Division by zero is undefined in a shader. A slope of 1e-18 is far less than any rounding.
fn rpb_least_speed(direction: vec3f) -> vec3f {
    return vec3f(max(1e-18 * rpb_largest(abs(direction)), 1e-37));
}

fn rpb_probe_of(origin: vec3f, direction: vec3f) -> rpb_probe {
    let size = abs(direction);
    let least = rpb_least_speed(direction);
    let is_along = size.xy == vec2f(rpb_largest(size));
    let turned = rpb_turn(is_along, direction);
    return rpb_probe(origin, direction, 1 / select(direction, least, size < least), is_along,
                     turned.xy / turned.z, vec3f(), false, -1, -1);
}

// Where the ray enters a box within its range, or else RPB_HUGE. The box grows by a share of its
// farthest reach, to cover the rounding here and in the tests of what it holds.
fn rpb_enter_node(probe: rpb_probe, node_lower: vec3f, node_upper: vec3f) -> f32 {
    let lower = node_lower - probe.origin;
    let upper = node_upper - probe.origin;
    let margin = rpb_largest(max(-lower, upper)) * (4 * RPB_ROUNDING) + probe.slack;
    let a = (lower - margin) * probe.reciprocal;
    let b = (upper + margin) * probe.reciprocal;
    let enter = max(rpb_largest(min(a, b)), rpb_search.t_min);
    return select(RPB_HUGE, enter, enter <= min(rpb_smallest(max(a, b)), rpb_search.t_max));
}

// Whether a crossing beats the best so far. If so, the ray now ends there.
fn rpb_is_better(t: f32, rank: f32, index: i32, triangle: i32) -> bool {
    let best = rpb_search.best;
    let wins_tie = (index < best.index) | ((index == best.index) & (triangle < best.triangle));
    let wins = (best.index < 0) | (rank < rpb_search.rank) | ((rank == rpb_search.rank) & wins_tie);
    if !(wins & (t >= rpb_search.t_min) & (t <= rpb_search.t_max)) { return false; }
    rpb_search.rank = rank;
    rpb_search.t_max = min(rpb_search.t_max, rank);
    return true;
}

// Into the space where the ray runs from zero along z, to the same bits in each of its triangles.
fn rpb_project(probe: rpb_probe, vertex: vec3f) -> vec3f {
    let v = rpb_turn(probe.is_along, rpb_rounded(vertex - probe.origin));
    return vec3f(v.xy - rpb_rounded(probe.shear.xyx * v.z).xy, v.z);
}

// After Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013. A ray within the
// rounding of an edge grazes it, and that counts unless a neighbour is hit outright. This closes
// the cracks that rounding opens at a T-junction, and between instances that meet.
fn rpb_try_triangle(probe: rpb_probe, record: i32, v0: vec4f, v1: vec3f, v2: vec3f) {
    let a = rpb_project(probe, v0.xyz);
    let b = rpb_project(probe, v1);
    let c = rpb_project(probe, v2);
    let far = max(abs(a), max(abs(b), abs(c)));
    let loose = RPB_ROUNDING * far + rpb_turn(probe.is_along, probe.slack);
    let error = loose.xy + abs(probe.shear) * loose.z;
    if any(max(min(a, min(b, c)), -max(a, max(b, c))).xy > error) { return; }

    let x = vec3f(a.x, b.x, c.x);
    let y = vec3f(a.y, b.y, c.y);
    let e = rpb_rounded(v1 - v0.xyz);
    let f = rpb_rounded(v2 - v0.xyz);
    let normal = rpb_rounded(e.yzx * f.zxy) - rpb_rounded(e.zxy * f.yzx);
    let slope = dot(normal, probe.direction);
    let speed = rpb_turn(probe.is_along, probe.direction).z;
    var weights = (x.yzx * y.zxy - y.yzx * x.zxy) * (sign(slope) * sign(speed));
    let doubts = error.x * (abs(y) + error.y) + error.y * abs(x);
    let is_culled = probe.culls_backs & (slope > 0);
    if (slope == 0) | is_culled | any(weights < -doubts.yzx - doubts.zxy) { return; }

    let is_graze = rpb_smallest(weights) < 0;
    weights = max(weights, vec3f(1e-36));
    weights /= weights.x + weights.y + weights.z;
    let t = (a.z + weights.y * (b.z - a.z) + weights.z * (c.z - a.z)) / speed;
    let rank = select(t, t + 64 * loose.z / abs(speed), is_graze);
    let is_shared = probe.instance >= 0;
    let index = select(i32(v0.w), probe.index, is_shared);
    let triangle = select(-1, i32(v0.w), is_shared);
    if !rpb_is_better(t, rank, index, triangle) { return; }
    rpb_search.best = rpb_hit(vec3f(), t, normal, index, select(record, probe.instance, is_shared),
                              triangle, weights.yz, slope > 0, record);
}

fn rpb_first_axis(is_chosen: vec3<bool>) -> vec3f {
    return select(select(vec3f(0, 0, 1), vec3f(0, 1, 0), is_chosen.y), vec3f(1, 0, 0), is_chosen.x);
}

// Its corners are relative to the ray's origin. A ray that lies in a face is within it.
fn rpb_span_box(direction: vec3f, lower: vec3f, upper: vec3f) -> rpb_span {
    let is_parallel = abs(direction) < rpb_least_speed(direction);
    let speed = select(direction, vec3f(1), is_parallel);
    let a = lower / speed;
    let b = upper / speed;
    let stay = select(vec3f(RPB_HUGE), vec3f(-RPB_HUGE), max(lower, -upper) > vec3f());
    let enter = select(min(a, b), -stay, is_parallel);
    let leave = select(max(a, b), stay, is_parallel);
    let first = rpb_largest(enter);
    let last = rpb_smallest(leave);
    return rpb_span(first, last, -sign(direction) * rpb_first_axis(enter == vec3f(first)),
                    sign(direction) * rpb_first_axis(leave == vec3f(last)));
}

// The round solids are about the origin and the y axis, and take a unit direction.

// From the line's nearest point to the centre, which keeps its digits from afar (Haines and
// others, "Precision Improvements for Ray/Sphere Intersection", 2019).
fn rpb_span_sphere(origin: vec3f, along: vec3f, radius: f32) -> rpb_span {
    let middle = -dot(origin, along);
    var aside = (origin + middle * along) / radius;
    aside -= dot(aside, along) * along;
    let gap = dot(aside, aside);
    if !(gap <= 1) { return RPB_NO_SPAN; }
    let half_chord = sqrt(1 - gap);
    return rpb_span(middle - half_chord * radius, middle + half_chord * radius,
                    aside - half_chord * along, aside + half_chord * along);
}

// The discriminant is in the form of Lagrange's identity, which loses no digits to a long solid.
fn rpb_span_cylinder(origin: vec3f, along: vec3f, top: f32, half_height: f32,
                     bottom: f32) -> rpb_span {
    let far = vec3f(1e18, half_height, 1e18);
    var span = rpb_span_box(vec3f(0, along.y, 0), -far - origin, far - origin);
    var taper = 0f;
    var radius = max(top, bottom);
    if half_height > 0 {
        taper = (top - bottom) / (2 * half_height);
        radius = (top + bottom) / 2 + taper * origin.y;
    }
    let growth = taper * along.y;
    let miss = origin.x * along.z - origin.z * along.x;
    let lean = radius * along.xz - growth * origin.xz;
    var a = dot(along.xz, along.xz) - growth * growth;
    let b = dot(origin.xz, along.xz) - radius * growth;
    let c = dot(origin.xz, origin.xz) - radius * radius;
    var discriminant = dot(lean, lean) - miss * miss;
    if abs(a) < 1e-20 {
        a = 1e-20;
        discriminant = b * b - a * c;
    }
    if discriminant < 0 && a > 0 { return RPB_NO_SPAN; }

    let root = sqrt(max(discriminant, 0));
    let q = select(-root, root, b < 0) - b;
    let one = q / a;
    let other = select(one, c / select(1, q, q != 0), q != 0);
    var side = vec2f(min(one, other), max(one, other));
    // A line steeper than the side meets both halves of a double cone, and only one is solid.
    if a < 0 { side = select(vec2f(-RPB_HUGE, side.x), vec2f(side.y, RPB_HUGE), growth > 0); }
    if side.x > span.enter {
        let at = origin.xz + side.x * along.xz;
        span.enter = side.x;
        span.enter_normal = select(vec3f(at.x, -taper * length(at), at.y), -along,
                                   all(at == vec2f()));
    }
    if side.y < span.leave {
        let at = origin.xz + side.y * along.xz;
        span.leave = side.y;
        span.leave_normal = select(vec3f(at.x, -taper * length(at), at.y), along,
                                   all(at == vec2f()));
    }
    return span;
}

// For parts of one convex solid.
fn rpb_join(a: rpb_span, b: rpb_span) -> rpb_span {
    if b.enter > b.leave { return a; }
    if a.enter > a.leave { return b; }
    return rpb_span(min(a.enter, b.enter), max(a.leave, b.leave),
                    select(a.enter_normal, b.enter_normal, b.enter <= a.enter),
                    select(a.leave_normal, b.leave_normal, b.leave >= a.leave));
}

// `size` is as a placed record has it. The line starts afresh beside the solid, to keep its digits.
fn rpb_span_round(far_origin: vec3f, direction: vec3f, size: vec3f, is_capsule: bool) -> rpb_span {
    let bottom = select(size.z, size.x, is_capsule);
    if !(max(size.x, bottom) > 0) { return RPB_NO_SPAN; }
    let along = rpb_unit(direction);
    let middle = -dot(far_origin, along);
    let origin = far_origin + middle * along;
    var span = RPB_NO_SPAN;
    if !is_capsule || size.y > 0 {
        span = rpb_span_cylinder(origin, along, size.x, size.y, bottom);
    }
    if is_capsule {
        let cap = vec3f(0, size.y, 0);
        span = rpb_join(span, rpb_span_sphere(origin - cap, along, size.x));
        span = rpb_join(span, rpb_span_sphere(origin + cap, along, size.x));
    }
    if span.enter > span.leave { return RPB_NO_SPAN; }
    let speed = dot(direction, along);
    span.enter = (span.enter + middle) / speed;
    span.leave = (span.leave + middle) / speed;
    return span;
}

// From the world to a placed record's space is `(point - position) * this`.
fn rpb_inverse_of(record: i32) -> mat3x3f {
    return mat3x3f(rpb_scene[record + 2].xyz, rpb_scene[record + 3].xyz, rpb_scene[record + 4].xyz);
}

fn rpb_admits(rules: rpb_rules, record: i32) -> bool {
    let tags = rpb_scene[record + 7];
    let layers = u32(tags.x) | (u32(tags.y) << 16);
    return (!rules.is_masked || (layers & rules.mask) != 0) && i32(tags.z) != rules.ignored_owner;
}

fn rpb_reference(node: i32, lower: vec4f, upper: vec4f) -> i32 {
    return select(~((i32(upper.w) << 24) | i32(lower.w)), node, upper.w == 0);
}

fn rpb_pop() -> i32 {
    if rpb_walk.height == rpb_walk.base { return RPB_NOTHING; }
    rpb_walk.height--;
    return rpb_stack[rpb_walk.height];
}

// Goes on to the nearer child of an inner node, and keeps the other for later. Links that do not
// lead onwards are not followed, so that no array can make it loop.
fn rpb_descend(probe: rpb_probe) {
    let left = rpb_walk.next + 1;
    let right = rpb_escape(left);
    let left_lower = rpb_scene[1 + 3 * left];
    let left_upper = rpb_scene[2 + 3 * left];
    let right_lower = rpb_scene[1 + 3 * right];
    let right_upper = rpb_scene[2 + 3 * right];
    let to_left = rpb_enter_node(probe, left_lower.xyz, left_upper.xyz);
    let to_right = rpb_enter_node(probe, right_lower.xyz, right_upper.xyz);
    if (min(to_left, to_right) == RPB_HUGE) | (right <= left) | (right >= rpb_node_count) {
        rpb_walk.next = rpb_pop();
        return;
    }
    let both = vec2i(rpb_reference(left, left_lower, left_upper),
                     rpb_reference(right, right_lower, right_upper));
    let is_left_first = to_left <= to_right;
    rpb_walk.next = select(both.y, both.x, is_left_first);
    if max(to_left, to_right) == RPB_HUGE { return; }
    if rpb_walk.height < RPB_STACK_SIZE {
        rpb_stack[rpb_walk.height] = select(both.x, both.y, is_left_first);
        rpb_walk.height++;
    } else {
        rpb_walk.resume = min(rpb_walk.resume, select(left, right, is_left_first));
    }
}

// The hot loop, which knows only triangles. It ends with the stack, or at a leaf that holds
// anything else, which it returns.
fn rpb_walk_triangles(probe: rpb_probe, stops_at_first: bool) -> i32 {
    var mixed = RPB_NOTHING;
    loop {
        while rpb_walk.next >= 0 { rpb_descend(probe); }
        var record = rpb_first_record + 8 * (~rpb_walk.next & 0xFFFFFF);
        for (var count = ~rpb_walk.next >> 24; count > 0; count--) {
            let v0 = rpb_scene[record + 2];
            let v1 = rpb_scene[record + 3];
            let v2 = rpb_scene[record + 4].xyz;
            if (v1.w != 0) | (all(v0.xyz == v1.xyz) & all(v0.xyz == v2)) {
                mixed = rpb_walk.next;
            } else {
                rpb_try_triangle(probe, record, v0, v1.xyz, v2);
            }
            record += 8;
        }
        if mixed != RPB_NOTHING { break; }
        rpb_walk.next = rpb_pop();
        let is_found = stops_at_first & (rpb_search.best.index >= 0);
        if (rpb_walk.next == RPB_NOTHING) | is_found { break; }
    }
    return mixed;
}

// Turns a probe into the space of an instance, whose position is `offset` behind its origin.
fn rpb_enter_instance(outer: rpb_probe, rules: rpb_rules, record: i32, offset: vec3f,
                      inward: mat3x3f) -> rpb_probe {
    let head = rpb_scene[record];
    let root = i32(head.x);
    var probe = rpb_probe_of(offset * inward, outer.direction * inward);
    let reach = max(probe.origin - rpb_scene[1 + 3 * root].xyz,
                    rpb_scene[2 + 3 * root].xyz - probe.origin);
    let t_far = rpb_turn(probe.is_along, reach * abs(probe.reciprocal)).z;
    probe.slack = 2 * RPB_ROUNDING * (abs(offset) + t_far * abs(outer.direction)) *
                  mat3x3f(abs(inward[0]), abs(inward[1]), abs(inward[2]));
    probe.culls_backs = select(rules.culls_backs, rules.skips_inside, head.y != 0);
    probe.instance = record;
    probe.index = i32(rpb_scene[record + 2].w);
    return probe;
}

// Tries a record that is not a triangle. For an instance, it turns `probe` into its space instead,
// and returns the root of its tree.
fn rpb_try_record(probe: ptr<function, rpb_probe>, rules: rpb_rules, record: i32) -> i32 {
    let head = rpb_scene[record];
    let second = rpb_scene[record + 1].xyz;
    let kind = i32(head.w);
    let is_placed = kind > RPB_TRIANGLE;
    if kind == RPB_TRIANGLE || (is_placed && !rpb_admits(rules, record)) { return RPB_NOTHING; }
    var inward = mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1);
    if is_placed { inward = rpb_inverse_of(record); }
    let offset = rpb_rounded((*probe).origin - select(head.xyz, second, is_placed));
    if kind == RPB_INSTANCE {
        *probe = rpb_enter_instance(*probe, rules, record, offset, inward);
        return i32(head.x);
    }

    let origin = offset * inward;
    let direction = (*probe).direction * inward;
    var span = RPB_NO_SPAN;
    if kind == RPB_PLACED_BOX || (kind == RPB_BOX && all(head.xyz < second)) {
        span = rpb_span_box(direction, select(-offset, -head.xyz - origin, is_placed),
                            select(second - (*probe).origin, head.xyz - origin, is_placed));
    } else if kind != RPB_BOX {
        span = rpb_span_round(origin, direction, select(vec3f(second.x, 0, 0), head.xyz, is_placed),
                              kind != RPB_PLACED_CYLINDER);
    }
    let is_inside = span.enter < rpb_search.t_min;
    let t = select(span.enter, span.leave, is_inside);
    let index = i32(rpb_scene[record + 2].w);
    if span.enter <= span.leave && !(is_inside && is_placed && rules.skips_inside) &&
       rpb_is_better(t, t, index, -1) {
        let normal = select(span.enter_normal, span.leave_normal, is_inside);
        rpb_search.best =
            rpb_hit(vec3f(), t, normal, index, record, -1, vec2f(), is_inside, record);
    }
    return RPB_NOTHING;
}

// Gives a hit its place, and its normal in the world.
fn rpb_finish(ray: rpb_ray, found: rpb_hit) -> rpb_hit {
    var hit = found;
    let head = rpb_scene[hit.record];
    let kind = i32(head.w);
    let is_surface = kind == RPB_TRIANGLE || (kind == RPB_INSTANCE && head.y == 0);
    hit.normal = rpb_unit(select(hit.normal, -hit.normal, is_surface && hit.is_back));
    if kind > RPB_TRIANGLE { hit.normal = rpb_unit(rpb_inverse_of(hit.record) * hit.normal); }
    hit.position = ray.origin + hit.t * ray.direction;
    if is_surface { return hit; }
    hit.triangle = -1;
    hit.weights = vec2f();
    return hit;
}

// Each round is one stretch of the hot loop, and then whatever ended it.
fn rpb_cast(ray: rpb_ray, rules: rpb_rules, stops_at_first: bool) -> rpb_hit {
    let miss = rpb_hit(vec3f(), 0, vec3f(), -1, 0, -1, vec2f(), false, 0);
    let header = rpb_scene[0];
    rpb_node_count = i32(header.x);
    rpb_first_record = i32(header.z);
    rpb_zero = u32(header.w);
    if rpb_node_count == 0 || !rpb_is_valid(ray) { return miss; }

    let in_world = rpb_probe_of(ray.origin, ray.direction);
    var probe = in_world;
    var top = rpb_walk_state(RPB_NOTHING, 0, 0, 0, min(rpb_escape(0), rpb_node_count));
    rpb_walk = top;
    rpb_search = rpb_search_state(ray.t_min, ray.t_max, RPB_HUGE, miss);
    loop {
        if rpb_walk.next == RPB_NOTHING {
            let node = rpb_walk.resume;
            rpb_walk.next = rpb_reference(node, rpb_scene[1 + 3 * node], rpb_scene[2 + 3 * node]);
            rpb_walk.resume = max(rpb_escape(node), node + 1);
        }
        let mixed = rpb_walk_triangles(probe, stops_at_first);
        let first = rpb_first_record + 8 * (~mixed & 0xFFFFFF);
        let count = select(0, ~mixed >> 24, probe.instance < 0);
        var root = RPB_NOTHING;
        for (var i = 0; i < count; i++) { root = rpb_try_record(&probe, rules, first + 8 * i); }
        if root != RPB_NOTHING {
            top = rpb_walk;
            rpb_walk = rpb_walk_state(RPB_NOTHING, top.height, top.height, root,
                                      min(rpb_escape(root), rpb_node_count));
        }
        if probe.instance >= 0 && rpb_walk.height == rpb_walk.base &&
           rpb_walk.resume >= rpb_walk.end {
            rpb_walk = top;
            probe = in_world;
        }
        rpb_walk.next = rpb_pop();
        let is_over = rpb_walk.next == RPB_NOTHING && rpb_walk.resume >= rpb_walk.end;
        if is_over || (stops_at_first && rpb_search.best.index >= 0) { break; }
    }
    if rpb_search.best.index < 0 { return miss; }
    return rpb_finish(ray, rpb_search.best);
}

const RPB_TRACER_RULES = rpb_rules(false, 0, -1, false, false);

fn rpb_closest_hit(ray: rpb_ray) -> rpb_hit {
    return rpb_cast(ray, RPB_TRACER_RULES, false);
}

fn rpb_occluded(ray: rpb_ray) -> bool {
    return rpb_cast(ray, RPB_TRACER_RULES, true).index >= 0;
}

fn rpb_material_at(hit: rpb_hit) -> rpb_material {
    let surface = rpb_scene[hit.record + 5];
    let glow = rpb_scene[hit.record + 6];
    let has_own_albedo = rpb_scene[hit.leaf_record + 4].w != 0;
    let albedo = select(surface.xyz, rpb_scene[hit.leaf_record + 5].xyz, has_own_albedo);
    return rpb_material(i32(rpb_scene[hit.record + 1].w), albedo, surface.w, glow.xyz, glow.w);
}
