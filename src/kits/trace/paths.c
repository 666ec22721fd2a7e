// Each bounce is one batch of the core for the hits, and one for each light's shadows.
#include "kits/trace/paths.h"

#include "core/base/compiler.h"
#include "kits/trace/shade.h"

// The paths that are still going, in the same order as their rays.
typedef struct wave {
    const rpb_tracer *tracer;
    const rpb_lighting *lighting;
    double bias, reach;
    rpb_ray *rays;
    rpb_dvec *colors;
    size_t count;
    uint32_t owners[RPB_MOST_PATHS];    // Whose colour each adds to,
    double throughputs[RPB_MOST_PATHS]; // and how much.
    rpb_trace_hit hits[RPB_MOST_PATHS];
} wave;

static void add_color(wave *w, size_t path, rpb_dvec color)
{
    w->colors[w->owners[path]] = rpb_along(w->colors[w->owners[path]], color, w->throughputs[path]);
}

static void keep_path(wave *w, size_t from, size_t to)
{
    w->rays[to] = w->rays[from];
    w->owners[to] = w->owners[from];
    w->throughputs[to] = w->throughputs[from];
}

// Every path gets the ambient colour, and those that miss end there.
static void take_hits(wave *w, const rpb_hit *found)
{
    size_t kept = 0;
    for (size_t i = 0; i < w->count; i++) {
        add_color(w, i, rpb_widen(w->lighting->ambient));
        if (found[i].flags & RPB_HIT_MISS) continue;
        w->hits[kept] = rpb_trace_hit_of(w->tracer, &found[i]);
        add_color(w, i, rpb_widen(w->hits[kept].material.emissive));
        keep_path(w, i, kept++);
    }
    w->count = kept;
}

// Its hits are off the stack again before the shadow rays are on it.
RPB_NOINLINE void find_hits(wave *w)
{
    const rpb_cast_options options = rpb_trace_options();
    rpb_hit found[RPB_MOST_PATHS];
    rpb_cast_batch(w->tracer->world, w->rays, w->count, &options, found);
    take_hits(w, found);
}

// A shadow or mirror ray from a path's hit. By default it starts `lift` along the normal, and skips
// the bias. With a bias of the caller's it skips nothing, which near a corner would let light
// through the next wall. It starts instead on the side that the path came from, a little way back
// along it.
static rpb_ray ray_off(const wave *w, size_t path, double lift, rpb_dvec direction, double end)
{
    rpb_dvec origin = rpb_widen(w->hits[path].position), normal = rpb_widen(w->hits[path].normal);
    bool is_scaled = w->lighting->bias > 0;
    if (is_scaled) {
        rpb_dvec incoming = rpb_normalize(rpb_widen(w->rays[path].direction));
        origin = rpb_along(origin, incoming, -4 * w->bias);
        lift = -copysign(w->bias, rpb_dot(incoming, normal));
    }
    return (rpb_ray){.origin = rpb_narrow(rpb_along(origin, normal, lift)),
                     .min_distance = is_scaled ? 0 : (float)w->bias,
                     .direction = rpb_narrow(direction),
                     .max_distance = (float)end,
                     .mask = RPB_ALL_LAYERS};
}

static void add_light(wave *w, const rpb_light *light)
{
    rpb_ray shadows[RPB_MOST_PATHS];
    rpb_dvec colors[RPB_MOST_PATHS];
    uint8_t paths[RPB_MOST_PATHS];
    size_t count = 0;
    bool is_far = light->type == RPB_LIGHT_DIRECTIONAL, blocked[RPB_MOST_PATHS];
    for (size_t i = 0; i < w->count; i++) {
        rpb_lit lit;
        if (!rpb_shine_on(light, w->lighting->eye, &w->hits[i], &lit)) continue;
        if (w->lighting->shadows == RPB_SHADOWS_EXACT) {
            shadows[count] =
                ray_off(w, i, w->bias, lit.towards, is_far ? w->reach : lit.distance - w->bias);
            colors[count] = lit.color;
            paths[count++] = (uint8_t)i;
        } else if (is_far ||
                   !rpb_spheres_block(rpb_widen(w->hits[i].position), lit.towards, lit.distance,
                                      w->tracer->spheres, w->tracer->count, true)) {
            add_color(w, i, lit.color);
        }
    }
    const rpb_cast_options options = rpb_trace_options();
    if (count > 0) rpb_cast_any_batch(w->tracer->world, shadows, count, &options, blocked);
    for (size_t i = 0; i < count; i++)
        if (!blocked[i]) add_color(w, paths[i], colors[i]);
}

static void bounce(wave *w)
{
    size_t kept = 0;
    for (size_t i = 0; i < w->count; i++) {
        const rpb_trace_hit *hit = &w->hits[i];
        if (!(hit->material.specular > 1e-6f)) continue;
        rpb_dvec incoming = rpb_normalize(rpb_widen(w->rays[i].direction)),
                 normal = rpb_widen(hit->normal);
        double slope = rpb_dot(incoming, normal);
        w->rays[i] = ray_off(w, i, 0, rpb_along(incoming, normal, -2 * slope), w->reach);
        w->throughputs[i] *= hit->material.specular;
        keep_path(w, i, kept++);
    }
    w->count = kept;
}

// `first_hits` may be NULL, and else holds what the rays themselves hit.
static void follow(const rpb_tracer *tracer, const rpb_lighting *lighting, uint32_t bounces,
                   rpb_ray *rays, const rpb_hit *first_hits, size_t count, rpb_dvec *colors)
{
    wave w;
    w.tracer = tracer;
    w.lighting = lighting;
    w.bias = lighting->bias > 0 ? lighting->bias : 0.001;
    w.reach = lighting->reach > 0 ? lighting->reach : 1000;
    w.rays = rays;
    w.colors = colors;
    w.count = count;
    for (uint32_t i = 0; i < count; i++) {
        colors[i] = (rpb_dvec){0, 0, 0};
        w.owners[i] = i;
        w.throughputs[i] = 1;
    }
    for (uint32_t depth = 0; w.count > 0; depth++) {
        if (first_hits && depth == 0) {
            take_hits(&w, first_hits);
        } else {
            find_hits(&w);
        }
        for (size_t i = 0; i < lighting->light_count; i++)
            add_light(&w, &lighting->lights[i]);
        if (depth == bounces) break;
        bounce(&w);
    }
}

void rpb_trace_paths(const rpb_tracer *tracer, const rpb_lighting *lighting, uint32_t bounces,
                     rpb_ray *rays, size_t count, rpb_dvec *colors)
{
    follow(tracer, lighting, bounces, rays, NULL, count, colors);
}

rpb_vec3 rpb_trace_with_bounces(const rpb_tracer *tracer, const rpb_trace_ray *ray,
                                const rpb_lighting *lighting, uint32_t max_bounces)
{
    const char *reason;
    if (!tracer || !ray || rpb_lighting_check(lighting, &reason) != RPB_OK)
        return (rpb_vec3){0, 0, 0};
    rpb_ray cast = {.direction = ray->direction};
    rpb_hit first = {.flags = RPB_HIT_MISS};
    rpb_trace_find(tracer, ray, &first);
    rpb_dvec color;
    follow(tracer, lighting, max_bounces > ray->depth ? max_bounces - ray->depth : 0, &cast, &first,
           1, &color);
    return rpb_narrow(color);
}

rpb_vec3 rpb_trace(const rpb_tracer *tracer, const rpb_trace_ray *ray, const rpb_lighting *lighting)
{
    return rpb_trace_with_bounces(tracer, ray, lighting, RPB_DEFAULT_BOUNCES);
}
