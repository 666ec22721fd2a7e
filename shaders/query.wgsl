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
    normal: vec3f, // Unit: out of a solid, or facing the ray on a triangle.
    index: i32,    // The primitive's number: see first_primitives in rayprobe/gpu.h.
    record: i32,   // The first slot of its record in the scene.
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
const RPB_OCCLUDER_SPHERE = 0;
const RPB_OCCLUDER_BOX = 1;

// What every test of one ray shares.
struct rpb_probe {
    ray: rpb_ray,
    is_parallel: vec3<bool>, // The axes that it does not move along,
    reciprocal: vec3f,       // and one over its direction on the others.
    axes: vec3i,             // The one that it moves along most comes last.
    shear: vec2f,
}

struct rpb_slabs {
    enter: vec3f,
    leave: vec3f,
}

fn rpb_largest(v: vec3f) -> f32 { return max(v.x, max(v.y, v.z)); }
fn rpb_smallest(v: vec3f) -> f32 { return min(v.x, min(v.y, v.z)); }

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

// Division by zero is undefined in a shader, so parallel axes are set aside. A slope under 1e-18
// counts as parallel: it is far less than the rounding of any distance.
fn rpb_probe_of(ray: rpb_ray) -> rpb_probe {
    let d = ray.direction;
    let size = abs(d);
    let most = rpb_largest(size);
    let is_parallel = size <= vec3f(1e-18 * most);
    let axes = select(select(vec3i(0, 1, 2), vec3i(2, 0, 1), size.y == most), vec3i(1, 2, 0),
                      size.x == most);
    return rpb_probe(ray, is_parallel, 1 / select(d, vec3f(1), is_parallel), axes,
                     vec2f(d[axes.x], d[axes.y]) / d[axes.z]);
}

// Where the ray enters and leaves each slab of a box, whose corners are relative to its origin.
fn rpb_cross_slabs(probe: rpb_probe, lower: vec3f, upper: vec3f) -> rpb_slabs {
    let a = lower * probe.reciprocal;
    let b = upper * probe.reciprocal;
    let is_outside = max(lower, -upper) > vec3f();
    let stay = select(vec3f(RPB_HUGE), vec3f(-RPB_HUGE), is_outside);
    return rpb_slabs(select(min(a, b), -stay, probe.is_parallel),
                     select(max(a, b), stay, probe.is_parallel));
}

// The box grows by 2^-20 of its farthest reach, to cover the rounding here and in the tests of
// what it holds.
fn rpb_meets_node(probe: rpb_probe, node_lower: vec3f, node_upper: vec3f) -> bool {
    let lower = node_lower - probe.ray.origin;
    let upper = node_upper - probe.ray.origin;
    let margin = rpb_largest(max(-lower, upper)) * 0x1p-20f;
    let slabs = rpb_cross_slabs(probe, lower - margin, upper + margin);
    return max(rpb_largest(slabs.enter), probe.ray.t_min) <=
           min(rpb_smallest(slabs.leave), probe.ray.t_max);
}

// Each of the next three gives the first crossing from t_min on: a normal of any length in xyz,
// and t in w. With no crossing, the normal is zero.

// From the line's nearest point to the centre, which keeps its digits from afar (Haines and
// others, "Precision Improvements for Ray/Sphere Intersection", 2019).
fn rpb_cross_sphere(ray: rpb_ray, centre: vec3f, radius: f32) -> vec4f {
    if !(radius > 0) { return vec4f(); }
    let along = rpb_unit(ray.direction);
    let offset = ray.origin - centre;
    let middle = -dot(offset, along);
    let speed = dot(ray.direction, along);
    var aside = (offset + middle * along) / radius;
    aside -= dot(aside, along) * along;
    let gap = dot(aside, aside);
    if !(gap <= 1) { return vec4f(); }
    let half_chord = sqrt(1 - gap);
    let enter = (middle - half_chord * radius) / speed;
    if enter >= ray.t_min { return vec4f(aside - half_chord * along, enter); }
    return vec4f(aside + half_chord * along, (middle + half_chord * radius) / speed);
}

fn rpb_first_axis(is_chosen: vec3<bool>) -> vec3f {
    return select(select(vec3f(0, 0, 1), vec3f(0, 1, 0), is_chosen.y), vec3f(1, 0, 0), is_chosen.x);
}

fn rpb_cross_box(probe: rpb_probe, lower: vec3f, upper: vec3f) -> vec4f {
    let slabs = rpb_cross_slabs(probe, lower - probe.ray.origin, upper - probe.ray.origin);
    let first = rpb_largest(slabs.enter);
    let last = rpb_smallest(slabs.leave);
    if !all(lower < upper) || first > last { return vec4f(); }
    let onward = sign(probe.ray.direction);
    if first >= probe.ray.t_min {
        return vec4f(-onward * rpb_first_axis(slabs.enter == vec3f(first)), first);
    }
    return vec4f(onward * rpb_first_axis(slabs.leave == vec3f(last)), last);
}

// Into the space where the ray runs from zero along z.
fn rpb_shear(probe: rpb_probe, vertex: vec3f) -> vec3f {
    let v = vertex - probe.ray.origin;
    let z = v[probe.axes.z];
    return vec3f(vec2f(v[probe.axes.x], v[probe.axes.y]) - probe.shear * z, z);
}

// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013. Each edge's two products
// are compared, since a fused subtraction could put a ray outside both triangles of an edge.
fn rpb_cross_triangle(probe: rpb_probe, v0: vec3f, v1: vec3f, v2: vec3f) -> vec4f {
    let a = rpb_shear(probe, v0);
    let b = rpb_shear(probe, v1);
    let c = rpb_shear(probe, v2);
    let left = vec3f(b.x, c.x, a.x) * vec3f(c.y, a.y, b.y);
    let right = vec3f(b.y, c.y, a.y) * vec3f(c.x, a.x, b.x);
    if any(left < right) == any(left > right) { return vec4f(); }

    var weights = abs(left - right);
    weights /= weights.x + weights.y + weights.z;
    let z = a.z + weights.y * (b.z - a.z) + weights.z * (c.z - a.z);
    let normal = cross(v1 - v0, v2 - v0);
    return vec4f(select(normal, -normal, dot(normal, probe.ray.direction) > 0),
                 z / probe.ray.direction[probe.axes.z]);
}

fn rpb_cross_record(probe: rpb_probe, record: i32) -> vec4f {
    let head = rpb_scene[record];
    if i32(head.w) == RPB_OCCLUDER_SPHERE {
        return rpb_cross_sphere(probe.ray, head.xyz, rpb_scene[record + 1].x);
    }
    if i32(head.w) == RPB_OCCLUDER_BOX {
        return rpb_cross_box(probe, head.xyz, rpb_scene[record + 1].xyz);
    }
    return rpb_cross_triangle(probe, rpb_scene[record + 2].xyz, rpb_scene[record + 3].xyz,
                              rpb_scene[record + 4].xyz);
}

// Keeps a record that beats the best so far, and ends the ray there.
fn rpb_try_record(probe: ptr<function, rpb_probe>, record: i32, best: ptr<function, rpb_hit>) {
    let crossing = rpb_cross_record(*probe, record);
    let t = crossing.w;
    let is_in_range = t >= (*probe).ray.t_min && t <= (*probe).ray.t_max;
    if all(crossing.xyz == vec3f()) || !is_in_range { return; }
    let index = i32(rpb_scene[record + 2].w);
    if (*best).index >= 0 && t == (*best).t && index >= (*best).index { return; }
    *best = rpb_hit(vec3f(), t, crossing.xyz, index, record);
    (*probe).ray.t_max = t;
}

// The steps are capped, so that a scene with bad links cannot loop.
fn rpb_walk(ray: rpb_ray, stops_at_first: bool) -> rpb_hit {
    var best = rpb_hit(vec3f(), 0, vec3f(), -1, 0);
    if !rpb_is_valid(ray) { return best; }
    var probe = rpb_probe_of(ray);
    let node_count = i32(rpb_scene[0].x);
    let records = i32(rpb_scene[0].z);
    var node = 0;
    for (var steps = 2 * node_count + 2; steps > 0 && node < node_count; steps--) {
        let lower = rpb_scene[1 + 3 * node];
        let upper = rpb_scene[2 + 3 * node];
        let is_met = rpb_meets_node(probe, lower.xyz, upper.xyz);
        let count = i32(upper.w);
        for (var i = 0; is_met && i < count; i++) {
            rpb_try_record(&probe, records + 8 * (i32(lower.w) + i), &best);
            if stops_at_first && best.index >= 0 { return best; }
        }
        if is_met && count == 0 { node++; } else { node = i32(rpb_scene[3 + 3 * node].x); }
    }
    return best;
}

fn rpb_closest_hit(ray: rpb_ray) -> rpb_hit {
    var hit = rpb_walk(ray, false);
    if hit.index >= 0 {
        hit.position = ray.origin + hit.t * ray.direction;
        hit.normal = rpb_unit(hit.normal);
    }
    return hit;
}

fn rpb_occluded(ray: rpb_ray) -> bool {
    return rpb_walk(ray, true).index >= 0;
}

fn rpb_material_at(hit: rpb_hit) -> rpb_material {
    let surface = rpb_scene[hit.record + 5];
    let glow = rpb_scene[hit.record + 6];
    return rpb_material(i32(rpb_scene[hit.record + 1].w), surface.xyz, surface.w, glow.xyz, glow.w);
}
