// Collects polygons, and turns them into parts, each about an origin of its own if it lies far out.
#include "io/model/common/faces.h"

#include "io/model/common/origin.h"

rpb_status rpb_faces_add_vertex(rpb_faces *faces, rpb_dvec vertex)
{
    const rpb_reader *reader = faces->triangulator.builder->reader;
    if (faces->vertices.count == INT32_MAX)
        return rpb_fail(reader, RPB_ERROR_LIMIT, "more than 2^31 vertices");
    if (!rpb_vec3_is_finite(rpb_nearest_floats(vertex))) {
        rpb_bad_vertex bad = {(uint32_t)faces->vertices.count, reader->place};
        RPB_APPEND(reader, faces->bad_vertices, bad);
        vertex = (rpb_dvec){0, 0, 0};
    }
    faces->has_far_vertex |= rpb_is_far(vertex);
    RPB_APPEND(reader, faces->vertices, vertex);
    return RPB_OK;
}

rpb_status rpb_faces_end(rpb_faces *faces)
{
    const rpb_builder *builder = faces->triangulator.builder;
    size_t count = faces->words.count - faces->open - 1;
    if (count < 3) {
        rpb_warn(builder->reader, "skipped a face with fewer than three corners");
        faces->words.count = faces->open;
        return RPB_OK;
    }
    if (count > INT32_MAX)
        return rpb_fail(builder->reader, RPB_ERROR_LIMIT, "a face has more than 2^31 corners");
    faces->words.items[faces->open] = (uint32_t)count;
    faces->triangle_count += count - 2;
    return rpb_builder_check_triangles(builder, faces->triangle_count);
}

size_t rpb_faces_run_start(const rpb_faces *faces)
{
    return faces->runs.count ? faces->runs.items[faces->runs.count - 1].end : 0;
}

rpb_status rpb_faces_end_run(rpb_faces *faces, rpb_span name, const char *material, size_t part)
{
    rpb_face_run run = {name, material, part, rpb_faces_run_start(faces), faces->words.count};
    RPB_APPEND(faces->triangulator.builder->reader, faces->runs, run);
    return RPB_OK;
}

static int by_index(const void *left, const void *right)
{
    const rpb_bad_vertex *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

static rpb_status refuse_bad_vertices_in_use(const rpb_faces *faces)
{
    rpb_reader *reader = faces->triangulator.builder->reader;
    const uint32_t *words = faces->words.items;
    for (size_t at = 0; at < faces->words.count; at += 1 + (size_t)words[at]) {
        for (size_t i = 1; i <= words[at]; i++) {
            const rpb_bad_vertex *bad =
                bsearch(&(rpb_bad_vertex){.index = words[at + i]}, faces->bad_vertices.items,
                        faces->bad_vertices.count, sizeof *bad, by_index);
            if (!bad) continue;
            reader->place = bad->place;
            return rpb_fail(
                reader, RPB_ERROR_NOT_FINITE,
                "a face uses this vertex, and a coordinate is not a finite 32-bit number");
        }
    }
    return RPB_OK;
}

// The origin for some runs: `shared`, unless they lie far from that. Parts that have one origin
// round the vertices that they share alike, and leave no crack.
static rpb_dvec find_origin(const rpb_faces *faces, const rpb_face_run *runs, size_t count,
                            rpb_dvec shared)
{
    if (!faces->has_far_vertex) return shared;
    size_t size = 0, corners = 0;
    for (size_t i = 0; i < count; i++)
        size += runs[i].end - runs[i].first;
    const uint32_t *words = faces->words.items;
    rpb_samples samples = {0};
    for (size_t i = 0, next = 0; i < count; i++) {
        for (size_t at = runs[i].first; at < runs[i].end; at += 1 + (size_t)words[at]) {
            for (corners += words[at]; next < corners; next += rpb_sample_step(size)) {
                rpb_dvec vertex = faces->vertices.items[words[at + corners - next]];
                rpb_samples_add(&samples, rpb_sub(vertex, shared));
            }
        }
    }
    return rpb_round_origin(rpb_add(shared, rpb_samples_origin(&samples)));
}

// Gives a vertex's index in the mesh in progress, and copies it there if it is new to that.
static inline rpb_status copy_vertex(rpb_faces *faces, rpb_dvec origin, uint32_t *index)
{
    rpb_builder *builder = faces->triangulator.builder;
    rpb_model_storage *storage = &builder->storage;
    uint32_t *copy = &faces->copies.items[*index];
    if (*copy <= builder->first_vertex) {
        RPB_TRY(rpb_builder_reserve_vertices(builder, 1));
        rpb_vec3 vertex = rpb_nearest_floats(rpb_sub(faces->vertices.items[*index], origin));
        if (!rpb_vec3_is_finite(vertex))
            return rpb_fail(builder->reader, RPB_ERROR_NOT_FINITE,
                            "a part is too wide for 32-bit numbers");
        storage->vertices.items[storage->vertices.count++] = vertex;
        *copy = (uint32_t)storage->vertices.count;
    }
    *index = *copy - 1 - (uint32_t)builder->first_vertex;
    return RPB_OK;
}

static rpb_status triangulate_run(rpb_faces *faces, const rpb_face_run *run, rpb_dvec origin)
{
    const rpb_builder *builder = faces->triangulator.builder;
    uint32_t *words = faces->words.items;
    for (size_t at = run->first; at < run->end; at += 1 + (size_t)words[at]) {
        for (size_t i = 1; i <= words[at] && !faces->keeps_all_vertices; i++)
            RPB_TRY(copy_vertex(faces, origin, &words[at + i]));
        RPB_TRY(rpb_triangulate(&faces->triangulator,
                                builder->storage.vertices.items + builder->first_vertex,
                                words + at + 1, words[at]));
    }
    return RPB_OK;
}

static rpb_status build_part(rpb_faces *faces, const rpb_face_run *runs, size_t count,
                             rpb_dvec origin)
{
    rpb_builder *builder = faces->triangulator.builder;
    for (uint32_t i = 0; faces->keeps_all_vertices && i < faces->vertices.count; i++)
        RPB_TRY(copy_vertex(faces, origin, &(uint32_t){i}));
    for (size_t i = 0; i < count; i++) {
        RPB_TRY(triangulate_run(faces, &runs[i], origin));
        if (i + 1 < count && runs[i + 1].material == runs[i].material) continue;
        rpb_model_surface look = rpb_builder_plain_surface();
        look.material = runs[i].material;
        RPB_TRY(rpb_builder_end_surface(builder, look));
    }
    return rpb_builder_end_part(builder, runs->name, origin);
}

rpb_status rpb_faces_build(rpb_faces *faces)
{
    rpb_builder *builder = faces->triangulator.builder;
    builder->reader->place = (rpb_place){0};
    if (faces->bad_vertices.count) RPB_TRY(refuse_bad_vertices_in_use(faces));
    RPB_RESERVE(builder->reader, faces->copies, faces->vertices.count);
    memset(faces->copies.items, 0, faces->vertices.count * sizeof(uint32_t));
    RPB_TRY(rpb_builder_reserve_triangles(builder, faces->triangle_count));
    RPB_TRY(rpb_builder_reserve_vertices(builder, faces->vertices.count));

    const rpb_face_run *runs = faces->runs.items;
    rpb_dvec shared = find_origin(faces, runs, faces->runs.count, (rpb_dvec){0, 0, 0});
    for (size_t first = 0, end = 0; first < faces->runs.count; first = end) {
        while (end < faces->runs.count && runs[end].part == runs[first].part)
            end++;
        rpb_dvec origin = find_origin(faces, runs + first, end - first, shared);
        RPB_TRY(build_part(faces, runs + first, end - first, origin));
    }
    return RPB_OK;
}

void rpb_faces_release(rpb_faces *faces)
{
    const rpb_allocator *allocator = &faces->triangulator.builder->reader->allocator;
    RPB_RELEASE(allocator, faces->vertices);
    RPB_RELEASE(allocator, faces->bad_vertices);
    RPB_RELEASE(allocator, faces->words);
    RPB_RELEASE(allocator, faces->runs);
    RPB_RELEASE(allocator, faces->copies);
    rpb_triangulator_release(&faces->triangulator);
}
