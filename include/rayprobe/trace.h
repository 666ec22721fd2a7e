// A ray tracer over the core: a fixed scene of occluders with materials, lights, and pictures.
//
// A tracer never changes once it is made. Nothing here but rpb_tracer_create allocates, and any
// number of threads may trace at once. Colours are linear RGB in x, y and z. Shading uses libm, so
// its last bits can differ between platforms.
#ifndef RAYPROBE_TRACE_H
#define RAYPROBE_TRACE_H

#include "cast.h"
#include "model.h"

typedef struct rpb_tracer rpb_tracer;

typedef enum rpb_material_kind {
    RPB_MATERIAL_LAMBERT = 0,
    RPB_MATERIAL_PHONG = 1,
    RPB_MATERIAL_PBR = 2,
} rpb_material_kind;

/// Start from rpb_material_from(), since every field is literal.
typedef struct rpb_material {
    rpb_material_kind kind;
    rpb_vec3 albedo;
    rpb_vec3 emissive;
    float specular; ///< Phong's highlight; and for every kind, how much of a mirror it is.
    float shininess;
} rpb_material;

/// Lambert, with no specular or emission and a shininess of 32.
RPB_API rpb_material rpb_material_from(rpb_vec3 albedo);

typedef enum rpb_occluder_type {
    RPB_OCCLUDER_SPHERE = 0,   ///< About `points[0]`. Never hit unless its radius is above 0.
    RPB_OCCLUDER_BOX = 1,      ///< Between two opposite corners. Never hit if it is flat.
    RPB_OCCLUDER_TRIANGLE = 2, ///< Two-sided.
    RPB_OCCLUDER_COLLIDER = 3, ///< Any shape, under any transform.
} rpb_occluder_type;

/// One whose geometry is not finite is never hit.
typedef struct rpb_occluder {
    rpb_occluder_type type;
    rpb_material material;
    rpb_vec3 points[3];
    float radius;
    rpb_shape *shape; ///< The tracer takes a reference of its own.
    rpb_transform transform;
    /// For a mesh: runs of triangles, in order, whose colours replace the albedo. They are copied.
    const rpb_model_surface *surfaces;
    size_t surface_count;
    uint64_t id; ///< With the next two, shown by the views of those names. Every layer is traced.
    uint32_t part, layers;
} rpb_occluder;

RPB_API rpb_occluder rpb_occluder_sphere(rpb_vec3 center, float radius, rpb_material material);
RPB_API rpb_occluder rpb_occluder_box(rpb_vec3 corner, rpb_vec3 opposite, rpb_material material);
RPB_API rpb_occluder rpb_occluder_triangle(rpb_vec3 a, rpb_vec3 b, rpb_vec3 c,
                                           rpb_material material);
RPB_API rpb_occluder rpb_occluder_collider(const rpb_collider_desc *collider,
                                           rpb_material material);

typedef struct rpb_tracer_options {
    const rpb_allocator *allocator; ///< NULL for the C library's.
    rpb_isa isa;                    ///< As for a world.
} rpb_tracer_options;

/// Builds a scene from a copy of some occluders, which may be none; or sets `*tracer` to NULL.
RPB_API rpb_status rpb_tracer_create(const rpb_occluder *occluders, size_t count,
                                     const rpb_tracer_options *options, rpb_tracer **tracer);

/// NULL is allowed.
RPB_API void rpb_tracer_destroy(rpb_tracer *tracer);

/// The box around everything that can be hit.
RPB_API rpb_bounds rpb_tracer_bounds(const rpb_tracer *tracer);

/// The tracer's ray. Unlike the core's, its range counts lengths of its direction, and from inside
/// a solid it hits the exit. It misses if its range is inverted or anything in it is not finite.
typedef struct rpb_trace_ray {
    rpb_vec3 origin;
    float t_min; ///< Inclusive.
    rpb_vec3 direction;
    float t_max;    ///< Inclusive.
    uint32_t depth; ///< How many bounces it has had.
} rpb_trace_ray;

/// With a range of 0.001 to 1000, and a depth of 0.
RPB_API rpb_trace_ray rpb_trace_ray_from(rpb_vec3 origin, rpb_vec3 direction);

typedef struct rpb_trace_hit {
    rpb_vec3 position;
    float t;
    rpb_vec3 normal;   ///< Unit: out of a solid, or facing the ray on a triangle.
    uint32_t occluder; ///< Its index as given. Equal distances go to the lowest.
    uint32_t triangle; ///< Within a mesh collider; otherwise RPB_NO_TRIANGLE.
    rpb_material material;
} rpb_trace_hit;

/// @return false on a miss, leaving `hit` untouched.
RPB_API bool rpb_trace_closest(const rpb_tracer *tracer, const rpb_trace_ray *ray,
                               rpb_trace_hit *hit);

/// Whether anything lies within the ray's range.
RPB_API bool rpb_trace_occluded(const rpb_tracer *tracer, const rpb_trace_ray *ray);

typedef enum rpb_light_type {
    RPB_LIGHT_DIRECTIONAL = 0,
    RPB_LIGHT_POINT = 1,
    RPB_LIGHT_SPOT = 2,
} rpb_light_type;

/// Start from one of the three functions below, since every field is literal.
typedef struct rpb_light {
    rpb_light_type type;
    rpb_vec3 position;
    rpb_vec3 direction; ///< Any length: towards a directional light, or along a spot's beam.
    rpb_vec3 color;
    float intensity;
    float falloff;     ///< At a distance d, the intensity is over 1 + falloff * d * d.
    float spot_cosine; ///< Of half the beam's angle.
} rpb_light;

/// A directional light has an intensity of 1, and the others a falloff of 1.
RPB_API rpb_light rpb_light_directional(rpb_vec3 towards_light, rpb_vec3 color);
RPB_API rpb_light rpb_light_point(rpb_vec3 position, rpb_vec3 color, float intensity);
RPB_API rpb_light rpb_light_spot(rpb_vec3 position, rpb_vec3 direction, rpb_vec3 color,
                                 float intensity, float half_angle_degrees);

typedef enum rpb_shadows {
    RPB_SHADOWS_EXACT = 0, ///< A ray to each light.
    /// Each occluder's bounding sphere, but for those that hold the point being lit. Directional
    /// lights cast none. It is quicker where there are a few large meshes.
    RPB_SHADOWS_SPHERES = 1,
} rpb_shadows;

/// Start from rpb_lighting_from(), since `ambient` is literal.
typedef struct rpb_lighting {
    rpb_shadows shadows;
    const rpb_light *lights;
    size_t light_count;
    rpb_vec3 ambient; ///< Added to every surface, and what a ray that misses sees.
    rpb_vec3 eye;     ///< Where highlights are seen from.
    float bias;       ///< How far shadow and mirror rays keep off a surface; default 0.001.
    float reach;      ///< How far mirror rays and directional shadows go; default 1000.
} rpb_lighting;

/// With an ambient of 0.1. The lights are not copied.
RPB_API rpb_lighting rpb_lighting_from(const rpb_light *lights, size_t count, rpb_vec3 eye);

/// The colour along a ray, with up to four mirror bounces. Black if the lighting is invalid.
RPB_API rpb_vec3 rpb_trace(const rpb_tracer *tracer, const rpb_trace_ray *ray,
                           const rpb_lighting *lighting);

/// The same, bouncing until the ray's depth reaches `max_bounces`.
RPB_API rpb_vec3 rpb_trace_with_bounces(const rpb_tracer *tracer, const rpb_trace_ray *ray,
                                        const rpb_lighting *lighting, uint32_t max_bounces);

typedef struct rpb_shadow_sphere {
    rpb_vec3 center;
    float radius;
} rpb_shadow_sphere;

/// For each occluder, the sphere through its box's corners. They last as long as the tracer.
RPB_API const rpb_shadow_sphere *rpb_tracer_shadow_spheres(const rpb_tracer *tracer, size_t *count);

/// 0 if the way from a point to a light crosses the surface of any sphere, and otherwise 1.
RPB_API float rpb_soft_shadow_factor(rpb_vec3 point, rpb_vec3 light,
                                     const rpb_shadow_sphere *spheres, size_t count);

/// Lights one point with no scene. Point and spot lights are shadowed by rpb_soft_shadow_factor.
RPB_API rpb_vec3 rpb_shade(const rpb_lighting *lighting, rpb_vec3 position, rpb_vec3 normal,
                           const rpb_material *material, const rpb_shadow_sphere *spheres,
                           size_t count);

/// What a picture shows. A miss is black in all but the first, and the last two are dimmed where
/// a surface slants away.
typedef enum rpb_view {
    RPB_VIEW_SHADED = 0,
    RPB_VIEW_NORMALS = 1, ///< Each axis from -1 to 1 as a channel from 0 to 255.
    RPB_VIEW_DEPTH = 2,   ///< From white at the nearest of the scene's box to dark at its farthest.
    RPB_VIEW_IDS = 3,     ///< A colour for each id and part.
    RPB_VIEW_LAYERS = 4,  ///< A colour for each set of layers; grey for none.
} rpb_view;

/// A picture to make. Start from rpb_frame_from(), since every field is literal.
typedef struct rpb_frame {
    rpb_view view;
    rpb_vec3 eye, forward, up; ///< `up` need only lean up from `forward`.
    float fov_degrees;         ///< Vertical; between 0 and 180.
    uint32_t width, height;
    float near_distance, far_distance;
    uint32_t samples_per_axis; ///< From 1 to 4.
    uint32_t max_bounces;      ///< Up to 16.
    const rpb_lighting *lighting;
} rpb_frame;

/// With a field of 60 degrees, a range of 0.1 to 1000, one sample and four bounces. Up is +Y; or,
/// looking straight down or up, -Z or +Z.
RPB_API rpb_frame rpb_frame_from(rpb_vec3 eye, rpb_vec3 target, uint32_t width, uint32_t height,
                                 const rpb_lighting *lighting);

/// Scales a frame's range, and a lighting's bias and reach, to a scene as seen from the frame's
/// eye, which also becomes the lighting's. Without it they suit only scenes some metres across.
RPB_API rpb_status rpb_frame_fit(rpb_frame *frame, rpb_lighting *lighting,
                                 const rpb_tracer *tracer);

/// RPB_OK, or the cause. `reason` may be NULL, and else gets the cause in words, or NULL.
RPB_API rpb_status rpb_frame_check(const rpb_frame *frame, const char **reason);

/// Pixels, from the top left corner.
typedef struct rpb_tile {
    uint32_t x, y, width, height;
} rpb_tile;

/// Renders a rectangle of a picture. The pixels are the same however the picture is cut up.
/// @param rgb Where the tile's first pixel goes: three bytes each, with a gamma of 2.2.
/// @param row_stride Bytes from one of its rows to the next.
RPB_API rpb_status rpb_render(const rpb_tracer *tracer, const rpb_frame *frame, rpb_tile tile,
                              uint8_t *rgb, size_t row_stride);

#endif
