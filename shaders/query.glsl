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
    vec3 normal; // Unit: out of a solid, or facing the ray on a triangle.
    int index;   // The primitive's number: see first_primitives in rayprobe/gpu.h.
    int record;  // The first slot of its record in the scene.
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
const int RPB_OCCLUDER_SPHERE = 0, RPB_OCCLUDER_BOX = 1;

// What every test of one ray shares.
struct rpb_probe {
    rpb_ray ray;
    bvec3 is_parallel; // The axes that it does not move along,
    vec3 reciprocal;   // and one over its direction on the others.
    ivec3 axes;        // The one that it moves along most comes last.
    vec2 shear;
};

vec4 rpb_fetch(highp sampler2D slots, int slot)
{
    int width = textureSize(slots, 0).x;
    return texelFetch(slots, ivec2(slot % width, slot / width), 0);
}

vec4 rpb_scene_slot(int slot) { return rpb_fetch(u_scene, slot); }
float rpb_largest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float rpb_smallest(vec3 v) { return min(v.x, min(v.y, v.z)); }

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

// Division by zero is undefined in a shader, so parallel axes are set aside. A slope under 1e-18
// counts as parallel: it is far less than the rounding of any distance.
rpb_probe rpb_probe_of(rpb_ray ray)
{
    vec3 d = ray.direction, size = abs(d);
    float most = rpb_largest(size);
    bvec3 is_parallel = lessThanEqual(size, vec3(1e-18 * most));
    ivec3 axes = size.x == most ? ivec3(1, 2, 0) : size.y == most ? ivec3(2, 0, 1) : ivec3(0, 1, 2);
    return rpb_probe(ray, is_parallel, 1.0 / mix(d, vec3(1), is_parallel), axes,
                     vec2(d[axes.x], d[axes.y]) / d[axes.z]);
}

// Where the ray enters and leaves each slab of a box, whose corners are relative to its origin.
void rpb_cross_slabs(rpb_probe probe, vec3 lower, vec3 upper, out vec3 enter, out vec3 leave)
{
    vec3 a = lower * probe.reciprocal, b = upper * probe.reciprocal;
    bvec3 is_outside = greaterThan(max(lower, -upper), vec3(0));
    vec3 stay = mix(vec3(RPB_HUGE), vec3(-RPB_HUGE), is_outside);
    enter = mix(min(a, b), -stay, probe.is_parallel);
    leave = mix(max(a, b), stay, probe.is_parallel);
}

// The box grows by 2^-20 of its farthest reach, to cover the rounding here and in the tests of
// what it holds.
bool rpb_meets_node(rpb_probe probe, vec3 lower, vec3 upper)
{
    lower -= probe.ray.origin;
    upper -= probe.ray.origin;
    float margin = rpb_largest(max(-lower, upper)) * (1.0 / 1048576.0);
    vec3 enter, leave;
    rpb_cross_slabs(probe, lower - margin, upper + margin, enter, leave);
    return max(rpb_largest(enter), probe.ray.t_min) <= min(rpb_smallest(leave), probe.ray.t_max);
}

// Each of the next three gives the first crossing from t_min on: a normal of any length in xyz,
// and t in w. With no crossing, the normal is zero.

// From the line's nearest point to the centre, which keeps its digits from afar (Haines and
// others, "Precision Improvements for Ray/Sphere Intersection", 2019).
vec4 rpb_cross_sphere(rpb_ray ray, vec3 centre, float radius)
{
    if (!(radius > 0.0)) return vec4(0);
    vec3 along = rpb_unit(ray.direction), offset = ray.origin - centre;
    float middle = -dot(offset, along), speed = dot(ray.direction, along);
    vec3 aside = (offset + middle * along) / radius;
    aside -= dot(aside, along) * along;
    float gap = dot(aside, aside);
    if (!(gap <= 1.0)) return vec4(0);
    float half_chord = sqrt(1.0 - gap);
    float enter = (middle - half_chord * radius) / speed;
    if (enter >= ray.t_min) return vec4(aside - half_chord * along, enter);
    return vec4(aside + half_chord * along, (middle + half_chord * radius) / speed);
}

vec3 rpb_first_axis(bvec3 is_chosen)
{
    return is_chosen.x ? vec3(1, 0, 0) : is_chosen.y ? vec3(0, 1, 0) : vec3(0, 0, 1);
}

vec4 rpb_cross_box(rpb_probe probe, vec3 lower, vec3 upper)
{
    vec3 enter, leave, onward = sign(probe.ray.direction);
    rpb_cross_slabs(probe, lower - probe.ray.origin, upper - probe.ray.origin, enter, leave);
    float first = rpb_largest(enter), last = rpb_smallest(leave);
    if (!all(lessThan(lower, upper)) || first > last) return vec4(0);
    if (first >= probe.ray.t_min)
        return vec4(-onward * rpb_first_axis(equal(enter, vec3(first))), first);
    return vec4(onward * rpb_first_axis(equal(leave, vec3(last))), last);
}

// Into the space where the ray runs from zero along z.
vec3 rpb_shear(rpb_probe probe, vec3 vertex)
{
    vec3 v = vertex - probe.ray.origin;
    float z = v[probe.axes.z];
    return vec3(vec2(v[probe.axes.x], v[probe.axes.y]) - probe.shear * z, z);
}

// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013. Each edge's two products
// are compared, since a fused subtraction could put a ray outside both triangles of an edge.
vec4 rpb_cross_triangle(rpb_probe probe, vec3 v0, vec3 v1, vec3 v2)
{
    vec3 a = rpb_shear(probe, v0), b = rpb_shear(probe, v1), c = rpb_shear(probe, v2);
    vec3 left = vec3(b.x, c.x, a.x) * vec3(c.y, a.y, b.y);
    vec3 right = vec3(b.y, c.y, a.y) * vec3(c.x, a.x, b.x);
    if (any(lessThan(left, right)) == any(greaterThan(left, right))) return vec4(0);

    vec3 weights = abs(left - right);
    weights /= weights.x + weights.y + weights.z;
    float z = a.z + weights.y * (b.z - a.z) + weights.z * (c.z - a.z);
    vec3 normal = cross(v1 - v0, v2 - v0);
    return vec4(dot(normal, probe.ray.direction) > 0.0 ? -normal : normal,
                z / probe.ray.direction[probe.axes.z]);
}

vec4 rpb_cross_record(rpb_probe probe, int record)
{
    vec4 head = rpb_scene_slot(record);
    if (int(head.w) == RPB_OCCLUDER_SPHERE)
        return rpb_cross_sphere(probe.ray, head.xyz, rpb_scene_slot(record + 1).x);
    if (int(head.w) == RPB_OCCLUDER_BOX)
        return rpb_cross_box(probe, head.xyz, rpb_scene_slot(record + 1).xyz);
    return rpb_cross_triangle(probe, rpb_scene_slot(record + 2).xyz, rpb_scene_slot(record + 3).xyz,
                              rpb_scene_slot(record + 4).xyz);
}

// Keeps a record that beats the best so far, and ends the ray there.
void rpb_try_record(inout rpb_probe probe, int record, inout rpb_hit best)
{
    vec4 crossing = rpb_cross_record(probe, record);
    float t = crossing.w;
    if (crossing.xyz == vec3(0) || !(t >= probe.ray.t_min && t <= probe.ray.t_max)) return;
    int index = int(rpb_scene_slot(record + 2).w);
    if (best.index >= 0 && t == best.t && index >= best.index) return;
    best = rpb_hit(vec3(0), t, crossing.xyz, index, record);
    probe.ray.t_max = t;
}

// The steps are capped, so that a scene with bad links cannot loop.
rpb_hit rpb_walk(rpb_ray ray, bool stops_at_first)
{
    rpb_hit best = rpb_hit(vec3(0), 0.0, vec3(0), -1, 0);
    if (!rpb_is_valid(ray)) return best;
    rpb_probe probe = rpb_probe_of(ray);
    vec4 header = rpb_scene_slot(0);
    int node_count = int(header.x), records = int(header.z), node = 0;
    for (int steps = 2 * node_count + 2; steps > 0 && node < node_count; steps--) {
        vec4 lower = rpb_scene_slot(1 + 3 * node), upper = rpb_scene_slot(2 + 3 * node);
        bool is_met = rpb_meets_node(probe, lower.xyz, upper.xyz);
        int start = int(lower.w), count = int(upper.w);
        for (int i = 0; is_met && i < count; i++) {
            rpb_try_record(probe, records + 8 * (start + i), best);
            if (stops_at_first && best.index >= 0) return best;
        }
        node = is_met && count == 0 ? node + 1 : int(rpb_scene_slot(3 + 3 * node).x);
    }
    return best;
}

bool rpb_closest_hit(rpb_ray ray, out rpb_hit hit)
{
    hit = rpb_walk(ray, false);
    if (hit.index < 0) return false;
    hit.position = ray.origin + hit.t * ray.direction;
    hit.normal = rpb_unit(hit.normal);
    return true;
}

bool rpb_occluded(rpb_ray ray)
{
    return rpb_walk(ray, true).index >= 0;
}

rpb_material rpb_material_at(rpb_hit hit)
{
    vec4 surface = rpb_scene_slot(hit.record + 5), glow = rpb_scene_slot(hit.record + 6);
    return rpb_material(int(rpb_scene_slot(hit.record + 1).w), surface.xyz, surface.w, glow.xyz,
                        glow.w);
}
