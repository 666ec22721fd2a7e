// Uses query.glsl as a user's shader would, to answer one ray a pixel as backend.h lays out.
uniform highp sampler2D u_frame;
layout(location = 0) out vec4 answer;

const int RAYS_A_ROW = 64;

void main()
{
    int slot = 2 * (int(gl_FragCoord.y) * RAYS_A_ROW + int(gl_FragCoord.x));
    vec4 start = rpb_fetch(u_frame, slot), way = rpb_fetch(u_frame, slot + 1);
    rpb_ray ray = rpb_ray(start.xyz, start.w, way.xyz, way.w);
    rpb_hit hit;
    float index = rpb_closest_hit(ray, hit) ? float(hit.index) : -1.0;
    answer = vec4(index, hit.t, dot(hit.normal, ray.direction), rpb_occluded(ray));
}
