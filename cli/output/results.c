// Writes hits for programs and for people.
#include "output/results.h"

#include "base/vec.h"
#include "output/table.h"

static const char *side_of(const rpb_hit *hit)
{
    return hit->flags & RPB_HIT_BACK_FACE ? "back" : "front";
}

static void add_barycentrics(text *out, const rpb_hit *hit)
{
    text_add_floats(out, (const float[]){hit->u, hit->v}, 2);
}

static void add_position(text *out, rpb_dvec origin, const rpb_hit *hit)
{
    if (vec_largest(origin) == 0)
        text_add_vec3(out, hit->position);
    else
        text_add_position(out, vec_add(origin, widen(hit->position)));
}

static const char *material_of(const rpb_scene *scene, const rpb_hit *hit)
{
    return hit->triangle == RPB_NO_TRIANGLE
               ? ""
               : rpb_scene_material(scene, hit->id, hit->part, hit->triangle);
}

static void add_name_member(text *out, const char *name)
{
    if (!*name) return;
    text_add(out, ", \"name\": ");
    text_add_quoted(out, name);
}

void add_json_name(text *out, const rpb_scene *scene, uint64_t id, uint32_t part)
{
    add_name_member(out, rpb_scene_name(scene, id, part));
}

static void add_key_members(text *out, uint64_t id, uint32_t part)
{
    text_add(out, "\"id\": ");
    text_add_whole(out, id);
    text_add(out, ", \"part\": ");
    text_add_whole(out, part);
}

void add_json_hit_members(text *out, rpb_dvec origin, const rpb_hit *hit, const char *name)
{
    add_key_members(out, hit->id, hit->part);
    text_add(out, ", \"distance\": ");
    text_add_float(out, hit->distance);
    text_add(out, ", \"position\": [");
    add_position(out, origin, hit);
    text_add(out, "], \"normal\": [");
    text_add_vec3(out, hit->normal);
    text_add(out, "]");
    add_name_member(out, name);
    if (hit->triangle != RPB_NO_TRIANGLE) {
        text_add(out, ", \"triangle\": ");
        text_add_whole(out, hit->triangle);
        text_add(out, ", \"barycentrics\": [");
        add_barycentrics(out, hit);
        text_add(out, "], \"side\": \"");
        text_add(out, side_of(hit));
        text_add(out, "\"");
    }
    if (hit->flags & RPB_HIT_INSIDE) text_add(out, ", \"inside\": true");
    if (hit->flags & RPB_HIT_EXIT) text_add(out, ", \"exit\": true");
    if (hit->flags & RPB_HIT_OVERLAP) {
        text_add(out, ", \"overlap\": true, \"depth\": ");
        text_add_float(out, hit->depth);
    }
}

static void add_json_hits(text *out, const rpb_scene *scene, rpb_dvec origin, const rpb_hit *hits,
                          size_t count)
{
    text_add(out, "{\"hits\": [");
    for (size_t i = 0; i < count; i++) {
        text_add(out, i > 0 ? ", {" : "{");
        add_json_hit_members(out, origin, &hits[i],
                             rpb_scene_name(scene, hits[i].id, hits[i].part));
        const char *material = material_of(scene, &hits[i]);
        if (*material) {
            text_add(out, ", \"material\": ");
            text_add_quoted(out, material);
        }
        const char *joint = rpb_scene_joint(scene, &hits[i]);
        if (joint) {
            text_add(out, ", \"joint\": ");
            text_add_quoted(out, joint);
        }
        text_add(out, "}");
    }
    text_add(out, "]}\n");
}

static void add_json_blocked(text *out, bool is_blocked)
{
    text_add(out, is_blocked ? "{\"blocked\": true}\n" : "{\"blocked\": false}\n");
}

static void add_json_selected(text *out, const rpb_scene *scene, const rpb_key *keys, size_t count)
{
    text_add(out, "{\"selected\": [");
    for (size_t i = 0; i < count; i++) {
        text_add(out, i > 0 ? ", {" : "{");
        add_key_members(out, keys[i].id, keys[i].part);
        add_json_name(out, scene, keys[i].id, keys[i].part);
        text_add(out, "}");
    }
    text_add(out, "]}\n");
}

static void add_key_cells(text *rows, const rpb_scene *scene, uint64_t id, uint32_t part)
{
    text_add_whole(rows, id);
    text_add(rows, "\t");
    text_add_whole(rows, part);
    text_add(rows, "\t");
    text_add_visible(rows, rpb_scene_name(scene, id, part));
}

static void add_table_note(text *rows, const rpb_hit *hit)
{
    if (hit->flags & RPB_HIT_OVERLAP) {
        text_add(rows, "started sunk by ");
        text_add_float(rows, hit->depth);
    } else if (hit->triangle != RPB_NO_TRIANGLE) {
        text_add(rows, side_of(hit));
        text_add(rows, " of triangle ");
        text_add_whole(rows, hit->triangle);
        text_add(rows, " at ");
        add_barycentrics(rows, hit);
    } else if (hit->flags & (RPB_HIT_INSIDE | RPB_HIT_EXIT)) {
        text_add(rows, hit->flags & RPB_HIT_EXIT ? "exit" : "started inside");
    }
}

static void add_table_hits(text *out, const rpb_scene *scene, rpb_dvec origin, const rpb_hit *hits,
                           size_t count)
{
    text rows = {0};
    text_add(&rows, count ? "distance\tid\tpart\tname\tposition\tnormal\tdetail\n" : "No hit.\n");
    for (const rpb_hit *hit = hits; hit < hits + count; hit++) {
        text_add_float(&rows, hit->distance);
        text_add(&rows, "\t");
        add_key_cells(&rows, scene, hit->id, hit->part);
        text_add(&rows, "\t");
        add_position(&rows, origin, hit);
        text_add(&rows, "\t");
        text_add_vec3(&rows, hit->normal);
        text_add(&rows, "\t");
        add_table_note(&rows, hit);
        const char *material = material_of(scene, hit);
        if (*material) text_add(&rows, "; material ");
        text_add_visible(&rows, material);
        const char *joint = rpb_scene_joint(scene, hit);
        if (joint && *joint) {
            text_add(&rows, "; joint ");
            text_add_visible(&rows, joint);
        }
        text_add(&rows, "\n");
    }
    add_table(out, &rows);
}

static void add_table_blocked(text *out, bool is_blocked)
{
    text_add(out, is_blocked ? "Blocked.\n" : "Not blocked.\n");
}

static void add_table_selected(text *out, const rpb_scene *scene, const rpb_key *keys, size_t count)
{
    text rows = {0};
    text_add(&rows, count ? "id\tpart\tname\n" : "Nothing selected.\n");
    for (size_t i = 0; i < count; i++) {
        add_key_cells(&rows, scene, keys[i].id, keys[i].part);
        text_add(&rows, "\n");
    }
    add_table(out, &rows);
}

const result_format json_results = {add_json_hits, add_json_blocked, add_json_selected};
const result_format table_results = {add_table_hits, add_table_blocked, add_table_selected};
