// The whole tracer in WGSL: the picture that rpb_render makes, with exact shadows.
//
// The module is query.wgsl and this text, and its entry points are rpb_vertex and rpb_fragment.
// Bind rpb_frame_pack's floats as a read-only storage buffer at group 0, binding 1. Draw three
// vertices with no buffers, into a target of the frame's size. The colours have their gamma
// already, so the target must not be sRGB. Those of rpb_frame_pack_pass are linear, to be added up.
@group(0) @binding(1) var<storage, read> rpb_frame: array<vec4f>;

const RPB_MATERIAL_PHONG = 1;
const RPB_MATERIAL_PBR = 2;
const RPB_LIGHT_DIRECTIONAL = 0;
const RPB_LIGHT_SPOT = 2;

struct rpb_lighting {
    ambient: vec3f,
    eye: vec3f,
    light_count: i32,
    max_bounces: i32,
    bias: f32,
    reach: f32,
    is_scaled: bool, // Whether the frame gives the bias.
    glow: f32,       // How much of the ambient and emissive colours this pass adds.
}

fn rpb_frame_lighting() -> rpb_lighting {
    let ambient = rpb_frame[4];
    let eye = rpb_frame[5];
    let scale = rpb_frame[7];
    return rpb_lighting(ambient.xyz, eye.xyz, i32(ambient.w), i32(eye.w),
                        select(0.001, scale.x, scale.x > 0), select(1000, scale.y, scale.y > 0),
                        scale.x > 0, 1 - scale.w);
}

fn rpb_reflectance(material: rpb_material, normal: vec3f, to_light: vec3f, to_eye: vec3f) -> vec3f {
    let facing = dot(normal, to_light);
    let lambert = material.albedo * facing;
    if material.kind == RPB_MATERIAL_PHONG {
        let alignment = dot(2 * facing * normal - to_light, to_eye);
        if alignment > 0 {
            return lambert + material.specular * pow(alignment, material.shininess);
        }
    }
    if material.kind == RPB_MATERIAL_PBR {
        let slant = 1 - abs(dot(normal, rpb_unit(to_light + to_eye)));
        let fresnel = 0.04 + 0.96 * slant * slant * slant * slant * slant;
        return lambert * (0.04 + 0.96 * fresnel);
    }
    return lambert;
}

// A shadow or mirror ray from a hit. By default it starts `lift` along the normal, and skips the
// bias. With a bias in the frame it skips nothing, since near a corner that could skip a wall: it
// starts a little way back along the incoming ray, and on that side of the surface.
fn rpb_ray_off(lighting: rpb_lighting, incoming: vec3f, hit: rpb_hit, lift: f32, direction: vec3f,
               end: f32) -> rpb_ray {
    if !lighting.is_scaled {
        return rpb_ray(hit.position + lift * hit.normal, lighting.bias, direction, end);
    }
    let side = select(-hit.normal, hit.normal, dot(incoming, hit.normal) < 0);
    return rpb_ray(hit.position + lighting.bias * (side - 4 * incoming), 0, direction, end);
}

// What one light adds at a hit.
fn rpb_light_hit(lighting: rpb_lighting, light: i32, incoming: vec3f, hit: rpb_hit,
                 material: rpb_material) -> vec3f {
    let slot = 8 + 4 * light;
    let place = rpb_frame[slot];
    let beam = rpb_frame[slot + 1];
    let color = rpb_frame[slot + 2];
    let axis = rpb_unit(beam.xyz);
    var to_light = axis;
    var intensity = beam.w;
    var end = lighting.reach;
    if i32(place.w) != RPB_LIGHT_DIRECTIONAL {
        let way = place.xyz - hit.position;
        to_light = rpb_unit(way);
        let span = dot(way, to_light);
        let held = max(span, 0.001);
        intensity /= 1 + color.w * held * held;
        end = span - lighting.bias;
    }
    if beam.w <= 0 || dot(hit.normal, to_light) <= 0 { return vec3f(); }
    if i32(place.w) == RPB_LIGHT_SPOT && dot(to_light, axis) > -rpb_frame[slot + 3].x {
        return vec3f();
    }

    let shadow = rpb_ray_off(lighting, incoming, hit, lighting.bias, to_light, end);
    if rpb_occluded(shadow) { return vec3f(); }
    let to_eye = rpb_unit(lighting.eye - hit.position);
    return color.xyz * intensity * rpb_reflectance(material, hit.normal, to_light, to_eye);
}

// The colour along a ray whose direction is a unit.
fn rpb_trace(lighting: rpb_lighting, first_ray: rpb_ray) -> vec3f {
    var ray = first_ray;
    var color = vec3f();
    var throughput = 1.0;
    for (var depth = 0; depth <= lighting.max_bounces; depth++) {
        color += throughput * lighting.glow * lighting.ambient;
        let hit = rpb_closest_hit(ray);
        if hit.index < 0 { break; }
        let material = rpb_material_at(hit);
        color += throughput * lighting.glow * material.emissive;
        for (var light = 0; light < lighting.light_count; light++) {
            color += throughput * rpb_light_hit(lighting, light, ray.direction, hit, material);
        }
        if !(material.specular > 1e-6) { break; }

        let mirrored = normalize(reflect(ray.direction, hit.normal));
        ray = rpb_ray_off(lighting, ray.direction, hit, 0, mirrored, lighting.reach);
        throughput *= material.specular;
    }
    return color;
}

// Through a point of the picture, in pixels from its top left corner.
fn rpb_camera_ray(point: vec2f) -> rpb_ray {
    let eye = rpb_frame[0];
    let forward = rpb_frame[1];
    let right = rpb_frame[2];
    let up = rpb_frame[3];
    let range = rpb_frame[6];
    let u = 2 * point.x / right.w - 1;
    let v = 1 - 2 * point.y / up.w;
    let across = u * forward.w * right.xyz + v * up.xyz;
    return rpb_ray(eye.xyz, range.x, normalize(forward.xyz + eye.w * across), range.y);
}

@vertex
fn rpb_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(select(-1.0, 3.0, vertex == 1), select(-1.0, 3.0, vertex == 2), 0, 1);
}

@fragment
fn rpb_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let lighting = rpb_frame_lighting();
    let side = i32(rpb_frame[6].z);
    let first = i32(rpb_frame[6].w);
    let in_pass = i32(rpb_frame[7].z);
    let end = select(side * side, first + in_pass, in_pass > 0);
    var sum = vec3f();
    for (var i = first; i < end; i++) {
        let within = (vec2f(vec2i(i % side, i / side)) + 0.5) / f32(side);
        sum += rpb_trace(lighting, rpb_camera_ray(floor(pixel.xy) + within));
    }
    let mean = sum / f32(side * side);
    return vec4f(select(pow(saturate(mean), vec3f(1 / 2.2)), mean, in_pass > 0), 1);
}
