// Projects lines and dots into a picture, with smooth edges, and fainter where the scene hides
// them.
#include "commands/overlay.h"

#include "base/vec.h"
#include "output/progress.h"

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
    rpb_dvec right, up, forward;
    double focal_length; // In pixels.
    double pen;          // In pixels. It grows with the picture.
} canvas;

static canvas canvas_of(const stage *scene, uint8_t *rgb)
{
    const rpb_frame *frame = &scene->frame;
    rpb_dvec forward = vec_unit(widen(frame->forward));
    rpb_dvec right = vec_unit(vec_cross(forward, widen(frame->up)));
    return (canvas){.scene = scene,
                    .rgb = rgb,
                    .width = (int)frame->width,
                    .height = (int)frame->height,
                    .eye = widen(frame->eye),
                    .right = right,
                    .up = vec_cross(right, forward),
                    .forward = forward,
                    .focal_length = 0.5 * frame->height / tan(frame->fov_degrees * M_PI / 360),
                    .pen = greater(1, lesser(frame->width, frame->height) / 540.0)};
}

static rpb_dvec turn_to_view(const canvas *c, rpb_dvec v)
{
    return (rpb_dvec){vec_dot(c->right, v), vec_dot(c->up, v), vec_dot(c->forward, v)};
}

// The eye is the origin of view space, and z is depth.
static rpb_dvec to_view(const canvas *c, rpb_dvec position)
{
    return turn_to_view(c, vec_sub(position, c->eye));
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
    rpb_dvec ahead = vec_add(vec_along(vec_scale(c->right, view.x), c->up, view.y), c->forward);
    rpb_trace_ray sight = rpb_trace_ray_from(c->scene->frame.eye, nearest_floats(ahead));
    sight.t_min = c->scene->frame.near_distance;
    // It stops short, so that a surface does not hide what lies on it.
    sight.t_max = (float)lesser(0.999 / screen.z, c->scene->frame.far_distance);
    return rpb_trace_occluded(c->scene->tracer, &sight) ? hidden_opacity : 1;
}

// @param depth How far the pixel's centre lies within the edge of what is drawn, in pixels.
static void blend(const canvas *c, int x, int y, ink color, double depth, double opacity)
{
    if (x < 0 || y < 0 || x >= c->width || y >= c->height) return;
    double share = opacity * lesser(greater(depth + 0.5, 0), 1);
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
        double height = vec_dot(inward[i], origin) - (i == 0 ? c->scene->frame.near_distance : 0);
        double climb = vec_dot(inward[i], direction);
        if (climb > 0) *start = greater(*start, -height / climb);
        if (climb < 0) *end = lesser(*end, -height / climb);
        if (climb == 0 && height < 0) return false;
    }
    return *start <= *end;
}

// Steps a pixel at a time along the line's longer axis, and fills across it.
static void stroke(const canvas *c, rpb_dvec from, rpb_dvec to, ink color)
{
    rpb_dvec change = vec_sub(to, from);
    int along = fabs(change.y) > fabs(change.x);
    double first = vec_axis(from, along), run = vec_axis(change, along);
    // Rounding can leave the ends of a line from very far away well outside the view.
    double extent = greater(hypot(from.x, from.y), hypot(to.x, to.y));
    if (!(fabs(run) > 0 && extent < INT_MAX / 2.0)) return;
    double radius = line_radius * c->pen, slant = fabs(run) / hypot(change.x, change.y);
    int reach = (int)(radius / slant) + 2, side = along ? c->height : c->width;
    double low = greater(lesser(first, first + run), 0);
    double high = lesser(greater(first, first + run), side);
    for (int step = (int)lround(low); step + 0.5 <= high; step++) {
        rpb_dvec at = vec_along(from, change, (step + 0.5 - first) / run);
        double middle = vec_axis(at, !along), opacity = opacity_at(c, at);
        for (int across = (int)middle - reach; across <= (int)middle + reach; across++)
            blend(c, along ? across : step, along ? step : across, color,
                  radius - slant * fabs(across + 0.5 - middle), opacity);
    }
}

static void draw_line(const canvas *c, rpb_dvec origin, rpb_dvec direction, double start,
                      double end, ink color)
{
    origin = to_view(c, origin);
    direction = turn_to_view(c, direction);
    // An endless ray is drawn to where it all but meets its vanishing point.
    end = lesser(end, start + 1e4 * (vec_length(origin) + c->scene->frame.far_distance));
    if (!clip(c, origin, direction, &start, &end)) return;
    rpb_dvec from = vec_along(origin, direction, start), to = vec_along(origin, direction, end);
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
    rpb_dvec origin = widen(track->origin), direction = vec_unit(widen(track->direction));
    ink color = track->is_hit ? hit_ink : miss_ink;
    draw_line(c, origin, direction, track->start, track->end, color);
    draw_dot(c, vec_along(origin, direction, track->start), origin_radius, color);
}

static void draw_hit(const canvas *c, const ray_track *track)
{
    rpb_dvec contact = widen(track->contact);
    // In a small or very wide view, that many pixels would reach back to the eye.
    double length = to_view(c, contact).z * lesser(normal_length * c->pen / c->focal_length, 0.1);
    draw_line(c, contact, widen(track->normal), 0, length, normal_ink);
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
