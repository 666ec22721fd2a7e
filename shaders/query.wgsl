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

// The rest, down to rpb_closest_hit, is internal. Neighbouring rays run as lanes of one vector,
// which take both sides of a branch, and a software renderer also runs the round in which a loop's
// test fails. So this code chooses between values, and its loops test at the bottom.

const RPB_HUGE = 3.4e38f;
const RPB_ROUNDING = 0x1p-22f; // Four roundings of a float.
const RPB_NO_SPAN = vec2f(RPB_HUGE, -RPB_HUGE);

// Kinds of record. A placed capsule is 5.
const RPB_SPHERE = 0;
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
    shear: vec3f,         // Its slopes from that axis, and its speed along it.
    slack: vec3f,         // How far the way into this space may have rounded it.
    culls_backs: bool,
    instance: i32, // The record of the instance that it is in, or -1,
    index: i32,    // and its index.
}

// The first place from t_min on where a ray's line enters or leaves a solid.
struct rpb_crossing {
    is_met: bool,
    is_exit: bool,
    t: f32,
    normal: vec3f, // Of any length.
}

// A node that is yet to be visited is its number or, for a leaf, the complement of its count and
// start. RPB_NOTHING is then a leaf with no records.
const RPB_NOTHING = -1;
const RPB_STACK_SIZE = 24;
var<private> rpb_stack: array<i32, RPB_STACK_SIZE>;
var<private> rpb_next: i32;
var<private> rpb_height: i32;

// The tree that is being walked. Its part of the stack starts at `base`, and a full stack may have
// dropped any of its nodes from `resume` up to `end`.
var<private> rpb_base: i32;
var<private> rpb_resume: i32;
var<private> rpb_end: i32;

var<private> rpb_best: rpb_hit;
var<private> rpb_rank: f32; // Its t, or a little more if it only grazes a triangle.
var<private> rpb_t_min: f32;
var<private> rpb_t_max: f32;

var<private> rpb_node_count: i32;
var<private> rpb_first_record: i32;
var<private> rpb_zero: u32; // From the scene, so that no compiler knows it.

fn rpb_slot(slot: i32) -> vec4f { return rpb_scene[slot]; }
fn rpb_escape(node: i32) -> i32 { return i32(rpb_slot(3 + 3 * node).x); }
fn rpb_largest(v: vec3f) -> f32 { return max(v.x, max(v.y, v.z)); }
fn rpb_smallest(v: vec3f) -> f32 { return min(v.x, min(v.y, v.z)); }

// Makes a value be rounded here, whatever a driver would fuse or reorder across it.
fn rpb_rounded(v: vec3f) -> vec3f { return bitcast<vec3f>(bitcast<vec3u>(v) | vec3u(rpb_zero)); }

// Zero stays zero. Dividing first keeps the squares within range.
fn rpb_unit(given: vec3f) -> vec3f {
    let v = given / max(rpb_largest(abs(given)), 1e-37);
    return v / max(length(v), 1e-37);
}

// By the exponent's bits, since a compiler may take it that no float is NaN.
fn rpb_is_finite(v: vec4f) -> bool {
    return all((bitcast<vec4u>(v) & vec4u(0x7F800000u)) != vec4u(0x7F800000u));
}

fn rpb_is_valid(ray: rpb_ray) -> bool {
    return all(vec4(rpb_is_finite(vec4f(ray.origin, ray.t_min)),
                    rpb_is_finite(vec4f(ray.direction, ray.t_max)), ray.t_min <= ray.t_max,
                    any(ray.direction != vec3f())));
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
    return rpb_probe(origin, direction, 1.0 / select(direction, least, size < least), is_along,
                     vec3f(turned.xy / turned.z, turned.z), vec3f(), false, -1, -1);
}

// Where the ray enters a box within its range, or else RPB_HUGE. The box grows by a share of its
// farthest reach, to cover the rounding here and in the tests of what it holds.
fn rpb_enter_node(probe: rpb_probe, node_lower: vec3f, node_upper: vec3f) -> f32 {
    let lower = node_lower - probe.origin;
    let upper = node_upper - probe.origin;
    let margin = rpb_largest(max(-lower, upper)) * (4.0 * RPB_ROUNDING) + probe.slack;
    let a = (lower - margin) * probe.reciprocal;
    let b = (upper + margin) * probe.reciprocal;
    let enter = max(rpb_largest(min(a, b)), rpb_t_min);
    return select(RPB_HUGE, enter, enter <= min(rpb_smallest(max(a, b)), rpb_t_max));
}

// Keeps a hit if there is one, and it is in range and beats the best so far. The ray ends there.
fn rpb_offer(is_met: bool, hit: rpb_hit, rank: f32) {
    let wins_tie = (hit.index < rpb_best.index) |
                   ((hit.index == rpb_best.index) & (hit.triangle < rpb_best.triangle));
    let wins = (rpb_best.index < 0) | (rank < rpb_rank) | ((rank == rpb_rank) & wins_tie);
    if is_met & wins & (hit.t >= rpb_t_min) & (hit.t <= rpb_t_max) {
        rpb_best = hit;
        rpb_rank = rank;
        rpb_t_max = min(rpb_t_max, rank);
    }
}

// Into the space where the ray runs from zero along z, to the same bits in each of its triangles.
fn rpb_project(probe: rpb_probe, vertex: vec3f) -> vec3f {
    let v = rpb_turn(probe.is_along, rpb_rounded(vertex - probe.origin));
    return vec3f(v.xy - rpb_rounded(probe.shear * v.z).xy, v.z);
}

// After Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013. A ray within the
// rounding of an edge grazes it, and that counts unless a neighbour is hit outright. This closes
// the cracks that rounding opens at a T-junction, and between instances that meet.
fn rpb_try_triangle(probe: rpb_probe, record: i32, number: i32, v0: vec3f, v1: vec3f, v2: vec3f) {
    let a = rpb_project(probe, v0);
    let b = rpb_project(probe, v1);
    let c = rpb_project(probe, v2);
    let lower = min(a, min(b, c));
    let upper = max(a, max(b, c));
    let loose = RPB_ROUNDING * max(-lower, upper) + rpb_turn(probe.is_along, probe.slack);
    let error = loose.xy + abs(probe.shear.xy) * loose.z;
    let is_beside = any(max(lower, -upper).xy > error);

    let e = v1 - v0;
    let f = v2 - v0;
    let x = vec3f(a.x, b.x, c.x);
    let y = vec3f(a.y, b.y, c.y);
    let normal = rpb_rounded(e.yzx * f.zxy) - rpb_rounded(e.zxy * f.yzx);
    let slope = dot(normal, probe.direction);
    let speed = probe.shear.z;
    var weights = (x.yzx * y.zxy - y.yzx * x.zxy) * select(-1.0, 1.0, (slope > 0) == (speed > 0));
    let doubts = error.x * (abs(y) + error.y) + error.y * abs(x);
    let is_outside = any(weights < -doubts.yzx - doubts.zxy);
    let is_seen = (slope < 0.0) | ((slope > 0.0) & !probe.culls_backs);
    let delay = select(0.0, 64.0, any(weights < vec3f()));

    weights = max(weights, vec3f(1e-36));
    let uv = weights.yz / (weights.x + weights.y + weights.z);
    let t = (a.z + uv.x * (b.z - a.z) + uv.y * (c.z - a.z)) / speed;
    let names = select(vec3i(probe.index, probe.instance, number), vec3i(number, record, -1),
                       probe.instance < 0);
    rpb_offer(is_seen & !is_beside & !is_outside,
              rpb_hit(vec3f(), t, normal, names.x, names.y, names.z, uv, slope > 0.0, record),
              t + delay * loose.z / abs(speed));
}

// Its corners are relative to the ray's origin. A ray that lies in a face is within it.
fn rpb_cross_box(direction: vec3f, lower: vec3f, upper: vec3f) -> rpb_crossing {
    let is_parallel = abs(direction) < rpb_least_speed(direction);
    let speed = select(direction, vec3f(1), is_parallel);
    let a = lower / speed;
    let b = upper / speed;
    let stay = select(vec3f(RPB_HUGE), vec3f(-RPB_HUGE), max(lower, -upper) > vec3f());
    let enter = select(min(a, b), -stay, is_parallel);
    let leave = select(max(a, b), stay, is_parallel);
    let first = rpb_largest(enter);
    let last = rpb_smallest(leave);
    let is_exit = first < rpb_t_min;
    let t = select(first, last, is_exit);
    let faces = select(enter, leave, is_exit);
    let axis = select(select(vec3f(0, 0, 1), vec3f(0, 1, 0), faces.y == t), vec3f(1, 0, 0),
                      faces.x == t);
    return rpb_crossing(first <= last, is_exit, t, axis * select(-direction, direction, is_exit));
}

// Where a line with a unit direction is within an endless cylinder or cone about the y axis. The
// discriminant is in the form of Lagrange's identity, which loses no digits to a long solid.
fn rpb_span_side(origin: vec3f, along: vec3f, middle_radius: f32, taper: f32) -> vec2f {
    let radius = middle_radius + taper * origin.y;
    let growth = taper * along.y;
    let miss = origin.x * along.z - origin.z * along.x;
    let lean = radius * along.xz - growth * origin.xz;
    var a = dot(along.xz, along.xz) - growth * growth;
    let b = dot(origin.xz, along.xz) - radius * growth;
    let c = dot(origin.xz, origin.xz) - radius * radius;
    let is_parallel = abs(a) < 1e-20;
    a = select(a, 1e-20, is_parallel);
    let discriminant = select(dot(lean, lean) - miss * miss, b * b - a * c, is_parallel);
    let root = sqrt(max(discriminant, 0.0));
    let q = select(-root, root, b < 0.0) - b;
    var roots = vec2f(q / a, select(0.0, c / q, q != 0.0));
    roots = select(roots.yx, roots, roots.x < roots.y);
    // A line steeper than the side meets both halves of a double cone, and only one is solid.
    let steep = select(vec2f(-RPB_HUGE, roots.x), vec2f(roots.y, RPB_HUGE), growth > 0.0);
    return select(select(roots, RPB_NO_SPAN, discriminant < 0.0), steep, a < 0.0);
}

// From the line's nearest point to the centre, which keeps its digits from afar (Haines and
// others, "Precision Improvements for Ray/Sphere Intersection", 2019).
fn rpb_span_sphere(origin: vec3f, along: vec3f, radius: f32) -> vec2f {
    let middle = -dot(origin, along);
    let aside = origin + middle * along;
    let room = radius * radius - dot(aside, aside);
    return select(middle + vec2f(-1, 1) * sqrt(max(room, 0.0)), RPB_NO_SPAN, room < 0.0);
}

// `size` is as a placed record has it. The line starts afresh beside the solid, to keep its digits.
fn rpb_cross_round(far_origin: vec3f, direction: vec3f, size: vec3f,
                   is_capsule: bool) -> rpb_crossing {
    let along = rpb_unit(direction);
    let cap = vec3f(0, size.y, 0);
    let middle = -dot(far_origin, along);
    let origin = far_origin + middle * along;
    let bottom = select(size.z, size.x, is_capsule);
    let widest = max(size.x, bottom);
    let taper = select(0.0, (size.x - bottom) / (2.0 * size.y), size.y > 0.0);
    let rise = select(along.y, 1e-18, abs(along.y) < 1e-18);
    let slab = (vec2f(-1, 1) * select(size.y, -size.y, rise < 0.0) - origin.y) / rise;
    let side = rpb_span_side(origin, along, widest - abs(taper) * size.y, taper);
    var span = vec2f(max(slab.x, side.x), min(slab.y, side.y));
    span = select(span, RPB_NO_SPAN, span.x > span.y);
    let caps = vec4f(rpb_span_sphere(origin - cap, along, widest),
                     rpb_span_sphere(origin + cap, along, widest));
    let capped = vec2f(min(span.x, min(caps.x, caps.z)), max(span.y, max(caps.y, caps.w)));
    span = select(span, capped, is_capsule);

    let t = (span + middle) / dot(direction, along);
    let is_exit = t.x < rpb_t_min;
    let run = select(span.x, span.y, is_exit);
    let at = origin + run * along;
    let is_end = (run == select(slab.x, slab.y, is_exit)) | all(at.xz == vec2f());
    var normal = select(vec3f(at.x, -taper * length(at.xz), at.z),
                        vec3f(0, select(-rise, rise, is_exit), 0), is_end);
    normal = select(normal, vec3f(at.x, at.y - clamp(at.y, -size.y, size.y), at.z), is_capsule);
    return rpb_crossing((span.x <= span.y) & (widest > 0.0), is_exit, select(t.x, t.y, is_exit),
                        normal);
}

// From the world to a record's own space is `(point - position) * this`.
fn rpb_inward(record: i32, is_placed: bool) -> mat3x3f {
    var rows =
        mat3x3f(rpb_slot(record + 2).xyz, rpb_slot(record + 3).xyz, rpb_slot(record + 4).xyz);
    if !is_placed { rows = mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1); }
    return rows;
}

// Tries a record that is not a triangle. For an instance, it turns `probe` into its space instead,
// and returns the root of its tree.
fn rpb_try_record(probe: ptr<function, rpb_probe>, rules: rpb_rules, record: i32) -> i32 {
    let head = rpb_slot(record);
    let tags = rpb_slot(record + 7);
    let second = rpb_slot(record + 1).xyz;
    let kind = i32(head.w);
    let index = i32(rpb_slot(record + 2).w);
    let is_placed = kind > RPB_TRIANGLE;
    let is_masked_out = rules.is_masked & (((u32(tags.x) | (u32(tags.y) << 16)) & rules.mask) == 0);
    let is_admitted = is_placed & !is_masked_out & (i32(tags.z) != rules.ignored_owner);
    let inward = rpb_inward(record, is_placed);
    let offset = rpb_rounded((*probe).origin - select(head.xyz, second, is_placed));
    let origin = offset * inward;
    let direction = (*probe).direction * inward;

    var crossing: rpb_crossing;
    if (kind == RPB_BOX) | (kind == RPB_PLACED_BOX) {
        crossing = rpb_cross_box(direction, select(-offset, -head.xyz - origin, is_placed),
                                 select(second - (*probe).origin, head.xyz - origin, is_placed));
    } else {
        let size = select(vec3f(second.x, 0, 0), head.xyz, is_placed);
        crossing = rpb_cross_round(origin, direction, size, kind != RPB_PLACED_CYLINDER);
    }
    let is_skipped = (kind == RPB_INSTANCE) | (crossing.is_exit & rules.skips_inside);
    let is_plain = (kind == RPB_SPHERE) | ((kind == RPB_BOX) & all(head.xyz < second));
    rpb_offer(crossing.is_met & (is_plain | (is_admitted & !is_skipped)),
              rpb_hit(vec3f(), crossing.t, crossing.normal, index, record, -1, vec2f(),
                      crossing.is_exit, record),
              crossing.t);

    let root = select(RPB_NOTHING, i32(head.x), (kind == RPB_INSTANCE) & is_admitted);
    if root != RPB_NOTHING {
        let reach = max(origin - rpb_slot(1 + 3 * root).xyz, rpb_slot(2 + 3 * root).xyz - origin);
        let world_speed = abs((*probe).direction);
        *probe = rpb_probe_of(origin, direction);
        let t_far = rpb_turn((*probe).is_along, reach).z / abs((*probe).shear.z);
        (*probe).slack = 2.0 * RPB_ROUNDING * (abs(offset) + t_far * world_speed) *
                         mat3x3f(abs(inward[0]), abs(inward[1]), abs(inward[2]));
        (*probe).culls_backs = select(rules.culls_backs, rules.skips_inside, head.y != 0.0);
        (*probe).instance = record;
        (*probe).index = index;
    }
    return root;
}

fn rpb_reference(node: i32, lower: vec4f, upper: vec4f) -> i32 {
    return select(~((i32(upper.w) << 24) | i32(lower.w)), node, upper.w == 0.0);
}

// Goes on to a node or, with RPB_NOTHING, to the last one that was kept for later.
fn rpb_go(node: i32) {
    let pops = (node == RPB_NOTHING) & (rpb_height > rpb_base);
    rpb_height -= i32(pops);
    rpb_next = node;
    if pops { rpb_next = rpb_stack[rpb_height]; }
}

// Goes on to the nearer child of an inner node, and keeps the other for later. Links that do not
// lead onwards are not followed, so that no array can make it loop.
fn rpb_descend(probe: rpb_probe) {
    let left = rpb_next + 1;
    let right = rpb_escape(left);
    let left_lower = rpb_slot(1 + 3 * left);
    let left_upper = rpb_slot(2 + 3 * left);
    let right_lower = rpb_slot(1 + 3 * right);
    let right_upper = rpb_slot(2 + 3 * right);
    let to_left = rpb_enter_node(probe, left_lower.xyz, left_upper.xyz);
    let to_right = rpb_enter_node(probe, right_lower.xyz, right_upper.xyz);
    let both = vec2i(rpb_reference(left, left_lower, left_upper),
                     rpb_reference(right, right_lower, right_upper));
    let order = select(vec3i(both.yx, left), vec3i(both, right), to_left <= to_right);
    let is_sound = (right > left) & (right < rpb_node_count);
    let meets_both = is_sound & (max(to_left, to_right) < RPB_HUGE);
    let pushes = meets_both & (rpb_height < RPB_STACK_SIZE);
    if pushes { rpb_stack[rpb_height] = order.y; }
    rpb_height += i32(pushes);
    rpb_resume = select(rpb_resume, min(rpb_resume, order.z), meets_both & !pushes);
    rpb_go(select(RPB_NOTHING, order.x, is_sound & (min(to_left, to_right) < RPB_HUGE)));
}

// The hot loop, which knows only triangles. It ends with the stack, or at a leaf that holds
// anything else, which it returns.
fn rpb_walk(probe: rpb_probe, stops_at_first: bool) -> i32 {
    var mixed = RPB_NOTHING;
    loop {
        loop {
            if rpb_next >= 0 { rpb_descend(probe); }
            continuing { break if rpb_next < 0; }
        }
        var record = rpb_first_record + 8 * (~rpb_next & 0xFFFFFF);
        var count = ~rpb_next >> 24;
        loop {
            let v0 = rpb_slot(record + 2);
            let v1 = rpb_slot(record + 3);
            let v2 = rpb_slot(record + 4).xyz;
            let is_other = (count == 0) | (v1.w != 0.0) | all((v0.xyz == v1.xyz) & (v0.xyz == v2));
            mixed = select(mixed, rpb_next, is_other);
            // With no area, it is never hit.
            rpb_try_triangle(probe, record, i32(v0.w), v0.xyz, v1.xyz,
                             select(v2, v0.xyz, is_other));
            record += 8;
            count--;
            continuing { break if count <= 0; }
        }
        rpb_go(mixed);
        continuing { break if (rpb_next == mixed) | (stops_at_first & (rpb_best.index >= 0)); }
    }
    return mixed;
}

// Gives the best hit its place, and its normal in the world.
fn rpb_finish(ray: rpb_ray) -> rpb_hit {
    var hit = rpb_best;
    let head = rpb_slot(hit.record);
    let kind = i32(head.w);
    let is_surface = (kind == RPB_TRIANGLE) | ((kind == RPB_INSTANCE) & (head.y == 0.0));
    let normal = rpb_unit(select(hit.normal, -hit.normal, is_surface & hit.is_back));
    let is_placed = (hit.index >= 0) & (kind > RPB_TRIANGLE);
    hit.normal = rpb_unit(rpb_inward(hit.record, is_placed) * normal);
    hit.position = ray.origin + hit.t * ray.direction;
    hit.triangle = select(-1, hit.triangle, is_surface);
    hit.weights = select(vec2f(), select(hit.weights, hit.weights.yx, head.z != 0.0), is_surface);
    return hit;
}

// Each round is one stretch of the hot loop, and then whatever ended it.
fn rpb_search(in_world: rpb_probe, rules: rpb_rules, stops_at_first: bool) {
    var probe = in_world;
    var outer_range = vec2i();
    rpb_next = RPB_NOTHING;
    rpb_height = 0;
    rpb_base = 0;
    rpb_resume = 0;
    rpb_end = 0;
    loop {
        if rpb_next == RPB_NOTHING {
            let node = rpb_resume;
            rpb_next = rpb_reference(node, rpb_slot(1 + 3 * node), rpb_slot(2 + 3 * node));
            rpb_resume = max(rpb_escape(node), node + 1);
            rpb_end = select(min(rpb_resume, rpb_node_count), rpb_end, rpb_end > 0);
        }
        let mixed = rpb_walk(probe, stops_at_first);
        var root = RPB_NOTHING;
        var record = rpb_first_record + 8 * (~mixed & 0xFFFFFF);
        var count = ~mixed >> 24;
        if (count > 0) & (probe.instance < 0) {
            loop {
                root = rpb_try_record(&probe, rules, record);
                record += 8;
                count--;
                continuing { break if count <= 0; }
            }
        }
        if root != RPB_NOTHING {
            outer_range = vec2i(rpb_resume, rpb_end);
            rpb_base = rpb_height;
            rpb_resume = root;
            rpb_end = 0;
        } else if (probe.instance >= 0) & (rpb_height == rpb_base) & (rpb_resume >= rpb_end) {
            probe = in_world;
            rpb_base = 0;
            rpb_resume = outer_range.x;
            rpb_end = outer_range.y;
        }
        rpb_go(RPB_NOTHING);
        let has_more = (rpb_next != RPB_NOTHING) | (rpb_resume < rpb_end) | (rpb_end == 0);
        continuing { break if !has_more | (stops_at_first & (rpb_best.index >= 0)); }
    }
}

fn rpb_cast(ray: rpb_ray, rules: rpb_rules, stops_at_first: bool) -> rpb_hit {
    let header = rpb_slot(0);
    rpb_node_count = i32(header.x);
    rpb_first_record = i32(header.z);
    rpb_zero = u32(header.w);
    rpb_best = rpb_hit(vec3f(), 0.0, vec3f(), -1, 0, -1, vec2f(), false, 0);
    rpb_t_min = ray.t_min;
    rpb_t_max = ray.t_max;
    if rpb_is_valid(ray) & (rpb_node_count > 0) {
        rpb_search(rpb_probe_of(ray.origin, ray.direction), rules, stops_at_first);
    }
    return rpb_finish(ray);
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
