// Uses query.wgsl as a user's shader would, to answer one ray a pixel as backend.h lays out.
@group(0) @binding(1) var<storage, read> rays: array<rpb_ray>;

const RAYS_A_ROW = 64;

@fragment
fn answer(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let ray = rays[i32(pixel.y) * RAYS_A_ROW + i32(pixel.x)];
    let hit = rpb_closest_hit(ray);
    return vec4f(f32(hit.index), hit.t, dot(hit.normal, ray.direction), f32(rpb_occluded(ray)));
}
