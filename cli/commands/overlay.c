// Projects lines and dots into a picture, with smooth edges, and fainter where the scene hides
// them.
#include "commands/overlay.h"

#include "output/progress.h"

#include "core/base/vector.h"

#include <limits.h>

typedef struct ink {
    uint8_t red, green, blue;
} ink;

static const ink hit_ink = {255, 214, 0}, miss_ink = {0, 200, 255}, contact_ink = {255, 32, 64},
                 normal_ink = {64, 255, 96};
static const double hidden_opacity = 0.3;

// Sizes, in pens.
static const double line_radius = 0.9, origin_radius = 2.5, contact_radius = 4, normal_length = 22;

typedef struct canvas {
    const stage *scene;
    uint8_t *rgb;
    int width, height;
    rpb_dvec eye;
    rpb_dmat axes;       // Right, up and forward.
    double focal_length; // In pixels.
    double pen;          // In pixels. It grows with the picture.
} canvas;

static canvas canvas_of(const stage *scene, uint8_t *rgb)
{
    const rpb_frame *frame = &scene->frame;
    rpb_dvec forward = rpb_normalize(rpb_widen(frame->forward));
    rpb_dvec right = rpb_normalize(rpb_cross(forward, rpb_widen(frame->up)));
    return (canvas){.scene = scene,
                    .rgb = rgb,
                    .width = (int)frame->width,
                    .height = (int)frame->height,
                    .eye = rpb_widen(frame->eye),
                    .axes = {right, rpb_cross(right, forward), forward},
                    .focal_length = 0.5 * frame->height / tan(frame->fov_degrees * M_PI / 360),
                    .pen = rpb_max(1, rpb_min(frame->width, frame->height) / 540.0)};
}

// The eye is the origin of view space, and z is depth.
static rpb_dvec to_view(const canvas *c, rpb_dvec position)
{
    return rpb_apply_transposed(&c->axes, rpb_sub(position, c->eye));
}

// Gives x and y in pixels, and as z the inverse of depth, which varies evenly across the screen.
static rpb_dvec to_screen(const canvas *c, rpb_dvec view)
{
    double scale = c->focal_length / view.z;
    return (rpb_dvec){0.5 * c->width + view.x * scale, 0.5 * c->height - view.y * scale,
                      1 / view.z};
}

static double opacity_at(const canvas *c, rpb_dvec screen)
{
    rpb_dvec view = {(screen.x - 0.5 * c->width) / c->focal_length,
                     (0.5 * c->height - screen.y) / c->focal_length, 1};
    rpb_trace_ray sight =
        rpb_trace_ray_from(c->scene->frame.eye, rpb_narrow(rpb_apply(&c->axes, view)));
    sight.t_min = c->scene->frame.near_distance;
    // It stops short, so that a surface does not hide what lies on it.
    sight.t_max = (float)rpb_min(0.999 / screen.z, c->scene->frame.far_distance);
    return rpb_trace_occluded(c->scene->tracer, &sight) ? hidden_opacity : 1;
}

// @param depth How far the pixel's centre lies within the edge of what is drawn, in pixels.
static void blend(const canvas *c, int x, int y, ink color, double depth, double opacity)
{
    if (x < 0 || y < 0 || x >= c->width || y >= c->height) return;
    double share = opacity * rpb_min(rpb_max(depth + 0.5, 0), 1);
    const uint8_t channels[3] = {color.red, color.green, color.blue};
    uint8_t *pixel = c->rgb + 3 * ((size_t)y * (size_t)c->width + (size_t)x);
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)lround(pixel[i] + share * (channels[i] - pixel[i]));
}

// Narrows a range along a line of view space to what lies beyond the near plane and within the
// sides of the view, with a margin for the pen. False if nothing remains.
static bool clip(const canvas *c, rpb_dvec origin, rpb_dvec direction, double *start, double *end)
{
    double margin = (contact_radius + 1) * c->pen;
    double across = (0.5 * c->width + margin) / c->focal_length;
    double down = (0.5 * c->height + margin) / c->focal_length;
    const rpb_dvec inward[] = {
        {0, 0, 1}, {1, 0, across}, {-1, 0, across}, {0, 1, down}, {0, -1, down}};
    for (size_t i = 0; i < COUNT_OF(inward); i++) {
        double height = rpb_dot(inward[i], origin) - (i == 0 ? c->scene->frame.near_distance : 0);
        double climb = rpb_dot(inward[i], direction);
        if (climb > 0) *start = rpb_max(*start, -height / climb);
        if (climb < 0) *end = rpb_min(*end, -height / climb);
        if (climb == 0 && height < 0) return false;
    }
    return *start <= *end;
}

// Steps a pixel at a time along the line's longer axis, and fills across it.
static void stroke(const canvas *c, rpb_dvec from, rpb_dvec to, ink color)
{
    rpb_dvec change = rpb_sub(to, from);
    int along = fabs(change.y) > fabs(change.x);
    double first = rpb_axis_of(from, along), run = rpb_axis_of(change, along);
    // Rounding can leave the ends of a line from very far away well outside the view.
    double extent = rpb_max(hypot(from.x, from.y), hypot(to.x, to.y));
    if (!(fabs(run) > 0 && extent < INT_MAX / 2.0)) return;
    double radius = line_radius * c->pen, slant = fabs(run) / hypot(change.x, change.y);
    int reach = (int)(radius / slant) + 2, side = along ? c->height : c->width;
    double low = rpb_max(rpb_min(first, first + run), 0);
    double high = rpb_min(rpb_max(first, first + run), side);
    for (int step = (int)lround(low); step + 0.5 <= high; step++) {
        rpb_dvec at = rpb_along(from, change, (step + 0.5 - first) / run);
        double middle = rpb_axis_of(at, !along), opacity = opacity_at(c, at);
        for (int across = (int)middle - reach; across <= (int)middle + reach; across++)
            blend(c, along ? across : step, along ? step : across, color,
                  radius - slant * fabs(across + 0.5 - middle), opacity);
    }
}

static void draw_line(const canvas *c, rpb_dvec origin, rpb_dvec direction, double start,
                      double end, ink color)
{
    origin = to_view(c, origin);
    direction = rpb_apply_transposed(&c->axes, direction);
    // An endless ray is drawn to where it all but meets its vanishing point.
    end = rpb_min(end, start + 1e4 * (rpb_length(origin) + c->scene->frame.far_distance));
    if (!clip(c, origin, direction, &start, &end)) return;
    rpb_dvec from = rpb_along(origin, direction, start), to = rpb_along(origin, direction, end);
    if (from.z > 0 && to.z > 0) stroke(c, to_screen(c, from), to_screen(c, to), color);
}

static void draw_dot(const canvas *c, rpb_dvec position, double pens, ink color)
{
    rpb_dvec view = to_view(c, position);
    double start = 0, end = 0;
    if (!clip(c, view, (rpb_dvec){0, 0, 0}, &start, &end)) return;
    rpb_dvec at = to_screen(c, view);
    double radius = pens * c->pen, opacity = opacity_at(c, at);
    int reach = (int)radius + 2;
    for (int y = (int)at.y - reach; y <= (int)at.y + reach; y++)
        for (int x = (int)at.x - reach; x <= (int)at.x + reach; x++)
            blend(c, x, y, color, radius - hypot(x + 0.5 - at.x, y + 0.5 - at.y), opacity);
}

static void draw_ray(const canvas *c, const ray_track *track)
{
    rpb_dvec origin = rpb_widen(track->origin),
             direction = rpb_normalize(rpb_widen(track->direction));
    ink color = track->is_hit ? hit_ink : miss_ink;
    draw_line(c, origin, direction, track->start, track->end, color);
    draw_dot(c, rpb_along(origin, direction, track->start), origin_radius, color);
}

static void draw_hit(const canvas *c, const ray_track *track)
{
    rpb_dvec contact = rpb_widen(track->contact);
    // In a small or very wide view, that many pixels would reach back to the eye.
    double length = to_view(c, contact).z * rpb_min(normal_length * c->pen / c->focal_length, 0.1);
    draw_line(c, contact, rpb_widen(track->normal), 0, length, normal_ink);
    draw_dot(c, contact, contact_radius, contact_ink);
}

void draw_tracks(const stage *scene, const ray_tracks *tracks, uint8_t *rgb)
{
    canvas c = canvas_of(scene, rgb);
    progress bar = progress_start("rays", false);
    for (size_t i = 0; i < tracks->count; i++) {
        draw_ray(&c, &tracks->items[i]);
        progress_update(&bar, i + 1, (double)(i + 1) / (double)tracks->count);
    }
    for (size_t i = 0; i < tracks->count; i++)
        if (tracks->items[i].is_hit) draw_hit(&c, &tracks->items[i]);
    hide_status();
}
