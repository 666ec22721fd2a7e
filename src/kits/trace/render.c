// Makes the pixels of a tile, a batch of samples at a time.
#include "core/base/compiler.h"
#include "kits/trace/frame.h"
#include "kits/trace/paths.h"

typedef struct picture {
    const rpb_tracer *tracer;
    const rpb_frame *frame;
    rpb_frame_basis basis;
    double nearest, farthest;
} picture;

static rpb_ray sample_ray(const picture *p, uint32_t x, uint32_t y, uint32_t sample)
{
    const rpb_frame *frame = p->frame;
    uint32_t side = frame->samples_per_axis, column = sample % side, row = sample / side;
    double u = 2 * (x + (column + 0.5) / side) / frame->width - 1;
    double v = 1 - 2 * (y + (row + 0.5) / side) / frame->height;
    rpb_dvec across = rpb_along(rpb_scale(p->basis.right, u * p->basis.aspect), p->basis.up, v);
    return (rpb_ray){.origin = frame->eye,
                     .min_distance = frame->near_distance,
                     .direction = rpb_narrow(
                         rpb_normalize(rpb_along(p->basis.forward, across, p->basis.tangent))),
                     .max_distance = frame->far_distance,
                     .mask = RPB_ALL_LAYERS};
}

// Steps of the golden ratio and of the square root of two, round the hues, keep numbers that are
// close far apart.
static rpb_dvec color_for(uint64_t number, uint32_t part)
{
    uint64_t turn = number * 0x9E3779B97F4A7C15u + part * 0x6A09E667F3BCC909u;
    double hue = (double)(turn >> 40) * 0x1p-23 * RPB_HALF_TURN;
    double third = 120 * RPB_RADIANS_A_DEGREE;
    return (rpb_dvec){0.6 + 0.38 * cos(hue), 0.6 + 0.38 * cos(hue - third),
                      0.6 + 0.38 * cos(hue + third)};
}

// As it is to be shown, with no gamma still to come.
static rpb_dvec diagram_color(const picture *p, const rpb_ray *ray, const rpb_hit *hit)
{
    const rpb_dvec white = {1, 1, 1};
    if (hit->flags & RPB_HIT_MISS) return (rpb_dvec){0, 0, 0};
    if (p->frame->view == RPB_VIEW_NORMALS)
        return rpb_scale(rpb_add(rpb_widen(hit->normal), white), 0.5);
    if (p->frame->view == RPB_VIEW_DEPTH)
        return rpb_scale(white,
                         1 - 0.9 * (hit->distance - p->nearest) / (p->farthest - p->nearest));

    // Surfaces that slant away are darker, so that a collider keeps its form.
    const rpb_occluder *occluder = &p->tracer->occluders[rpb_trace_hit_of(p->tracer, hit).occluder];
    rpb_dvec color = color_for(occluder->id, occluder->part);
    if (p->frame->view == RPB_VIEW_LAYERS)
        color = occluder->layers ? color_for(occluder->layers, 0) : rpb_scale(white, 0.4);
    return rpb_scale(color,
                     0.6 + 0.4 * fabs(rpb_dot(rpb_widen(hit->normal), rpb_widen(ray->direction))));
}

// Not inlined, so that a shaded picture does not carry its hits on the stack.
RPB_NOINLINE void color_diagram(const picture *p, const rpb_ray *rays, size_t count,
                                rpb_dvec *colors)
{
    const rpb_cast_options options = rpb_trace_options();
    rpb_hit hits[RPB_MOST_PATHS];
    rpb_cast_batch(p->tracer->world, rays, count, &options, hits);
    for (size_t i = 0; i < count; i++)
        colors[i] = diagram_color(p, &rays[i], &hits[i]);
}

// NaN, which only a material that is not finite gives, is black.
static uint8_t to_byte(double value, bool has_gamma)
{
    value = rpb_min(rpb_max(value, 0), 1);
    return (uint8_t)lround(255 * (has_gamma ? pow(value, 1 / 2.2) : value));
}

// The pixels go down each column in turn, so that each run of rays is close enough for a packet.
static void render_block(const picture *p, rpb_tile block, uint8_t *rgb, size_t row_stride)
{
    uint32_t samples = p->frame->samples_per_axis * p->frame->samples_per_axis;
    uint32_t pixels = block.width * block.height;
    rpb_ray rays[RPB_MOST_PATHS];
    rpb_dvec colors[RPB_MOST_PATHS];
    for (uint32_t i = 0; i < pixels * samples; i++)
        rays[i] = sample_ray(p, block.x + i / samples / block.height,
                             block.y + i / samples % block.height, i % samples);
    size_t count = (size_t)pixels * samples;
    if (p->frame->view == RPB_VIEW_SHADED) {
        rpb_trace_paths(p->tracer, p->frame->lighting, p->frame->max_bounces, rays, count, colors);
    } else {
        color_diagram(p, rays, count, colors);
    }

    for (uint32_t i = 0; i < pixels; i++) {
        rpb_dvec sum = {0, 0, 0};
        for (uint32_t k = 0; k < samples; k++)
            sum = rpb_add(sum, colors[i * samples + k]);
        uint8_t *pixel = rgb + i % block.height * row_stride + 3 * (size_t)(i / block.height);
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] =
                to_byte(rpb_axis_of(sum, channel) / samples, p->frame->view == RPB_VIEW_SHADED);
    }
}

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

rpb_status rpb_render(const rpb_tracer *tracer, const rpb_frame *frame, rpb_tile tile, uint8_t *rgb,
                      size_t row_stride)
{
    rpb_status status = tracer && rgb ? rpb_frame_check(frame, NULL) : RPB_ERROR_NULL;
    if (status != RPB_OK) return status;
    if ((uint64_t)tile.x + tile.width > frame->width ||
        (uint64_t)tile.y + tile.height > frame->height || row_stride < 3 * (size_t)tile.width)
        return RPB_ERROR_ARGUMENT;

    picture p = {tracer, frame, rpb_frame_basis_of(frame), 0, 0};
    rpb_tracer_range(tracer, frame->eye, &p.nearest, &p.farthest);
    uint32_t most = RPB_MOST_PATHS / (frame->samples_per_axis * frame->samples_per_axis);
    uint32_t height = most >= 32 ? 4 : 1, width = most / height;
    for (uint32_t y = 0; y < tile.height; y += height) {
        for (uint32_t x = 0; x < tile.width; x += width) {
            rpb_tile block = {tile.x + x, tile.y + y, lesser(width, tile.width - x),
                              lesser(height, tile.height - y)};
            render_block(&p, block, rgb + y * row_stride + 3 * (size_t)x, row_stride);
        }
    }
    return RPB_OK;
}
