// The whole tracer in GLSL ES 3.00: the picture that rpb_render makes, with exact shadows.
//
// The vertex shader is "#version 300 es", "#define RPB_VERTEX_STAGE" and this text.
// The fragment shader is "#version 300 es", query.glsl and this text.
//
// Bind rpb_frame_pack's floats to u_frame as the scene's are bound to u_scene. Draw three vertices
// with no attributes, into a viewport of the frame's size at (0, 0). The colours have their gamma
// already, so the target must not be sRGB. Those of rpb_frame_pack_pass are linear, to be added up.
#ifdef RPB_VERTEX_STAGE

void main()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0, 1);
}

#else

uniform highp sampler2D u_frame;
layout(location = 0) out vec4 rpb_color;

const int RPB_MATERIAL_PHONG = 1, RPB_MATERIAL_PBR = 2;
const int RPB_LIGHT_DIRECTIONAL = 0, RPB_LIGHT_SPOT = 2;

struct rpb_lighting {
    vec3 ambient, eye;
    int light_count, max_bounces;
    float bias, reach;
    bool is_scaled; // Whether the frame gives the bias.
    float glow;     // How much of the ambient and emissive colours this pass adds.
};

vec4 rpb_frame_slot(int slot) { return rpb_fetch(u_frame, slot); }

rpb_lighting rpb_frame_lighting()
{
    vec4 ambient = rpb_frame_slot(4), eye = rpb_frame_slot(5), scale = rpb_frame_slot(7);
    return rpb_lighting(ambient.xyz, eye.xyz, int(ambient.w), int(eye.w),
                        scale.x > 0.0 ? scale.x : 0.001, scale.y > 0.0 ? scale.y : 1000.0,
                        scale.x > 0.0, 1.0 - scale.w);
}

vec3 rpb_reflectance(rpb_material material, vec3 normal, vec3 to_light, vec3 to_eye)
{
    float facing = dot(normal, to_light);
    vec3 lambert = material.albedo * facing;
    if (material.kind == RPB_MATERIAL_PHONG) {
        float alignment = dot(2.0 * facing * normal - to_light, to_eye);
        if (alignment > 0.0)
            return lambert + material.specular * pow(alignment, material.shininess);
    }
    if (material.kind == RPB_MATERIAL_PBR) {
        float slant = 1.0 - abs(dot(normal, rpb_unit(to_light + to_eye)));
        float fresnel = 0.04 + 0.96 * slant * slant * slant * slant * slant;
        return lambert * (0.04 + 0.96 * fresnel);
    }
    return lambert;
}

// A shadow or mirror ray from a hit. By default it starts `lift` along the normal, and skips the
// bias. With a bias in the frame it skips nothing, since near a corner that could skip a wall: it
// starts a little way back along the incoming ray, and on that side of the surface.
rpb_ray rpb_ray_off(rpb_lighting lighting, vec3 incoming, rpb_hit hit, float lift, vec3 direction,
                    float end)
{
    if (!lighting.is_scaled)
        return rpb_ray(hit.position + lift * hit.normal, lighting.bias, direction, end);
    vec3 side = dot(incoming, hit.normal) < 0.0 ? hit.normal : -hit.normal;
    return rpb_ray(hit.position + lighting.bias * (side - 4.0 * incoming), 0.0, direction, end);
}

// What one light adds at a hit.
vec3 rpb_light_hit(rpb_lighting lighting, int light, vec3 incoming, rpb_hit hit,
                   rpb_material material)
{
    int slot = 8 + 4 * light;
    vec4 place = rpb_frame_slot(slot), beam = rpb_frame_slot(slot + 1);
    vec4 color = rpb_frame_slot(slot + 2);
    vec3 axis = rpb_unit(beam.xyz), to_light = axis;
    float intensity = beam.w, end = lighting.reach;
    if (int(place.w) != RPB_LIGHT_DIRECTIONAL) {
        vec3 way = place.xyz - hit.position;
        to_light = rpb_unit(way);
        float span = dot(way, to_light), held = max(span, 0.001);
        intensity /= 1.0 + color.w * held * held;
        end = span - lighting.bias;
    }
    if (beam.w <= 0.0 || dot(hit.normal, to_light) <= 0.0) return vec3(0);
    if (int(place.w) == RPB_LIGHT_SPOT && dot(to_light, axis) > -rpb_frame_slot(slot + 3).x)
        return vec3(0);

    rpb_ray shadow = rpb_ray_off(lighting, incoming, hit, lighting.bias, to_light, end);
    if (rpb_occluded(shadow)) return vec3(0);
    vec3 to_eye = rpb_unit(lighting.eye - hit.position);
    return color.xyz * intensity * rpb_reflectance(material, hit.normal, to_light, to_eye);
}

// The colour along a ray whose direction is a unit.
vec3 rpb_trace(rpb_lighting lighting, rpb_ray ray)
{
    vec3 color = vec3(0);
    float throughput = 1.0;
    for (int depth = 0; depth <= lighting.max_bounces; depth++) {
        color += throughput * lighting.glow * lighting.ambient;
        rpb_hit hit;
        if (!rpb_closest_hit(ray, hit)) break;
        rpb_material material = rpb_material_at(hit);
        color += throughput * lighting.glow * material.emissive;
        for (int light = 0; light < lighting.light_count; light++)
            color += throughput * rpb_light_hit(lighting, light, ray.direction, hit, material);
        if (!(material.specular > 1e-6)) break;

        vec3 mirrored = normalize(reflect(ray.direction, hit.normal));
        ray = rpb_ray_off(lighting, ray.direction, hit, 0.0, mirrored, lighting.reach);
        throughput *= material.specular;
    }
    return color;
}

// Through a point of the picture, in pixels from its top left corner.
rpb_ray rpb_camera_ray(vec2 point)
{
    vec4 eye = rpb_frame_slot(0), forward = rpb_frame_slot(1), right = rpb_frame_slot(2);
    vec4 up = rpb_frame_slot(3), range = rpb_frame_slot(6);
    float u = 2.0 * point.x / right.w - 1.0, v = 1.0 - 2.0 * point.y / up.w;
    vec3 across = u * forward.w * right.xyz + v * up.xyz;
    return rpb_ray(eye.xyz, range.x, normalize(forward.xyz + eye.w * across), range.y);
}

void main()
{
    // OpenGL counts rows from the bottom.
    vec2 corner = floor(vec2(gl_FragCoord.x, rpb_frame_slot(3).w - gl_FragCoord.y));
    rpb_lighting lighting = rpb_frame_lighting();
    vec4 range = rpb_frame_slot(6);
    int side = int(range.z), first = int(range.w), in_pass = int(rpb_frame_slot(7).z);
    int end = in_pass > 0 ? first + in_pass : side * side;
    vec3 sum = vec3(0);
    for (int i = first; i < end; i++) {
        vec2 within = (vec2(i % side, i / side) + 0.5) / float(side);
        sum += rpb_trace(lighting, rpb_camera_ray(corner + within));
    }
    vec3 mean = sum / float(side * side);
    rpb_color = vec4(in_pass > 0 ? mean : pow(clamp(mean, 0.0, 1.0), vec3(1.0 / 2.2)), 1);
}

#endif
