// Reads a scene file's list of colliders, and the models that it names.
#include "io/scene/file.h"

#include "core/base/memory.h"
#include "io/model/detect.h"
#include "io/scene/look.h"
#include "io/scene/model.h"
#include "io/scene/shape_types.h"

#include <inttypes.h>
#include <stdio.h>

enum { FORMAT_VERSION = 1 };

static const char *const scene_keys[] = {"version", "colliders", "ambient",
                                         "lights",  "camera",    NULL};
static const char *const collider_keys[] = {"id",    "name",   "type",     "position", "rotation",
                                            "scale", "layers", "material", NULL};

// A use of a model. Its parts are copied only once the whole scene is known to be within the
// limits.
typedef struct model_use {
    rpb_scene_entry placement;
    size_t model;
} model_use;

typedef struct parser {
    rpb_reader *reader;
    rpb_bytes file;
    rpb_scene *scene;
    json_t *places_by_id;   // Two objects that serve as hash tables: to a collider's place,
    json_t *models_by_file; // and to an index into `models`.
    rpb_scene_entries *models;
    size_t model_count, model_capacity;
    RPB_LIST(model_use) uses;
    uint64_t colliders, placed_triangles; // So far, with the parts of those uses.
} parser;

static rpb_status remember(const parser *state, json_t *table, const char *key, uint64_t value)
{
    if (json_object_set_new_nocheck(table, key, json_integer((json_int_t)value)) == 0)
        return RPB_OK;
    return rpb_fail_memory(state->reader);
}

static rpb_status claim_id(const parser *state, uint64_t id, bool is_given)
{
    char key[24];
    (void)snprintf(key, sizeof key, "%" PRIu64, id);
    const json_t *earlier = json_object_get(state->places_by_id, key);
    if (!earlier) return remember(state, state->places_by_id, key, state->reader->place.number);
    return rpb_fail(state->reader, RPB_ERROR_DUPLICATE,
                    "duplicate id %s%s: collider %" PRIu64 " has it too", key,
                    is_given ? "" : " (its place in the list, as it has no \"id\")",
                    (uint64_t)json_integer_value(earlier));
}

// Reads what every type has, which is all but the shape.
static rpb_status read_placement(const parser *state, const json_t *object, rpb_scene_entry *entry)
{
    rpb_reader *reader = state->reader;
    uint64_t id = reader->place.number, layers = 1;
    const char *name = "";
    RPB_TRY(rpb_field_whole(reader, object, "id", UINT64_MAX, &id));
    RPB_TRY(claim_id(state, id, json_object_get(object, "id") != NULL));
    RPB_TRY(rpb_field_string(reader, object, "name", &name));
    RPB_TRY(rpb_field_whole(reader, object, "layers", UINT32_MAX, &layers));

    *entry = (rpb_scene_entry){.collider = rpb_collider(id, NULL),
                               .place = (size_t)reader->place.number};
    entry->collider.layers = (uint32_t)layers;
    RPB_TRY(rpb_field_transform(reader, object, &entry->collider.transform, &entry->precise));
    return rpb_names_keep(reader, &state->scene->names, rpb_span_of(name), &entry->name);
}

// Drops each "./" from a path, so that a model is known under either spelling.
static void drop_dot_steps(char *path)
{
    char *out = path;
    for (const char *at = path; *at;) {
        bool starts_a_step = out == path || out[-1] == '/';
        if (starts_a_step && at[0] == '.' && at[1] == '/')
            at += 1 + strspn(at + 1, "/");
        else
            *out++ = *at++;
    }
    *out = '\0';
}

static rpb_status parse_model(const parser *state, rpb_reader *reader, rpb_bytes *file,
                              rpb_scene_entries *parts)
{
    rpb_format format;
    RPB_TRY(rpb_file_identify(reader, file, &format));
    if (format != RPB_FORMAT_SCENE)
        return rpb_scene_read_parts(reader, *file, format, state->scene, parts);
    if (file->size == state->file.size && memcmp(file->data, state->file.data, file->size) == 0)
        return rpb_fail_format(reader, "the scene file names itself as a model");
    return rpb_fail_format(reader, "this is a scene file, and \"file\" must name a model");
}

// A failure's message names the scene file and the collider, and then the model.
static rpb_status read_model(const parser *state, const char *path, rpb_scene_entries *parts)
{
    rpb_reader reader;
    rpb_error error;
    rpb_bytes file = {0};
    rpb_status status = rpb_reader_start(&reader, path, &state->reader->options, &error);
    reader.bytes = state->reader->bytes;
    reader.earlier_triangles = state->reader->earlier_triangles;
    if (status == RPB_OK) status = rpb_file_read(&reader, path, &file);
    if (status == RPB_OK) status = parse_model(state, &reader, &file, parts);
    state->reader->bytes = reader.bytes;
    state->reader->earlier_triangles = reader.earlier_triangles;
    rpb_bytes_release(&reader, &file);
    return status == RPB_OK ? RPB_OK : rpb_fail(state->reader, status, "%s", error.message);
}

// Gives a model's index, reading it only the first time.
static rpb_status find_model(parser *state, const char *name, size_t *index)
{
    char path[RPB_PATH_SIZE];
    RPB_TRY(rpb_path_confine(state->reader, name, path));
    drop_dot_steps(path);

    const json_t *known = json_object_get(state->models_by_file, path);
    if (known) {
        *index = (size_t)json_integer_value(known);
        return RPB_OK;
    }
    rpb_scene_entries *models =
        rpb_grow(&state->reader->allocator, state->models, &state->model_capacity,
                 state->model_count + 1, sizeof *models);
    if (!models) return rpb_fail_memory(state->reader);
    state->models = models;
    *index = state->model_count++;
    models[*index] = (rpb_scene_entries){0};
    RPB_TRY(read_model(state, path, &models[*index]));
    return remember(state, state->models_by_file, path, *index);
}

static rpb_status count_placed(parser *state, uint64_t colliders, uint64_t triangles)
{
    state->colliders += colliders;
    RPB_TRY(rpb_scene_check_count(state->reader, state->colliders));
    return rpb_reader_place_triangles(state->reader, triangles, 1, &state->placed_triangles);
}

static rpb_status add_model(parser *state, const json_t *object, const rpb_scene_entry *placement)
{
    const char *name = "";
    RPB_TRY(rpb_field_require(state->reader, object, "file"));
    RPB_TRY(rpb_field_string(state->reader, object, "file", &name));
    if (!*name) return rpb_fail_format(state->reader, "\"file\" is empty");
    model_use use = {.placement = *placement};
    RPB_TRY(find_model(state, name, &use.model));
    const rpb_scene_entries *parts = &state->models[use.model];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a known model is among them.
    RPB_TRY(count_placed(state, parts->count, parts->triangles));
    RPB_APPEND(state->reader, state->uses, use);
    return RPB_OK;
}

static rpb_status place_models(const parser *state)
{
    for (size_t i = 0; i < state->uses.count; i++) {
        const model_use *use = &state->uses.items[i];
        state->reader->place = (rpb_place){"collider", use->placement.place};
        RPB_TRY(rpb_scene_place_parts(state->reader, state->scene, &state->models[use->model],
                                      &use->placement));
    }
    return RPB_OK;
}

// Each type's reader has checked its triangles against the limit before making the shape.
static rpb_status count_shape(parser *state, const rpb_shape *shape)
{
    rpb_shape_info info = {0};
    (void)rpb_shape_get_info(shape, &info);
    size_t triangles = info.family == RPB_FAMILY_SURFACE ? info.triangle_count : 0;
    state->reader->earlier_triangles += triangles;
    return count_placed(state, 1, triangles);
}

static rpb_status read_collider(parser *state, json_t *object)
{
    rpb_reader *reader = state->reader;
    if (!json_is_object(object)) return rpb_fail_format(reader, "a collider must be an object");
    const rpb_scene_shape_type *type;
    RPB_TRY(rpb_scene_find_shape_type(reader, object, &type));
    rpb_fields_warn_unknown(reader, object, collider_keys, type->keys);

    rpb_scene_entry entry;
    RPB_TRY(read_placement(state, object, &entry));
    RPB_TRY(rpb_scene_read_material(reader, object, &entry));
    if (!type->read) return add_model(state, object, &entry);
    RPB_TRY(type->read(reader, object, &entry.collider.shape));
    rpb_scene_entry_offset(&entry, rpb_scene_shape_origin(type, object));
    rpb_status status = count_shape(state, entry.collider.shape);
    if (status == RPB_OK) status = rpb_scene_entries_add(reader, &state->scene->entries, &entry);
    rpb_shape_release(entry.collider.shape);
    return status;
}

static rpb_status check_version(const rpb_reader *reader, const json_t *root)
{
    uint64_t version = FORMAT_VERSION;
    const json_t *field = json_object_get(root, "version");
    if (field && (!rpb_json_whole(field, &version) || version == 0))
        return rpb_fail_format(reader, "\"version\" must be a whole number, 1 or more");
    if (version <= FORMAT_VERSION) return RPB_OK;
    return rpb_fail(reader, RPB_ERROR_UNSUPPORTED,
                    "this is a scene file of version %" PRIu64
                    ", and rayprobe %s reads up to version %d",
                    version, rpb_version(), FORMAT_VERSION);
}

static rpb_status read_root(parser *state, json_t *root)
{
    rpb_reader *reader = state->reader;
    if (!state->places_by_id || !state->models_by_file) return rpb_fail_memory(reader);
    if (!json_is_object(root))
        return rpb_fail_format(reader,
                               "a scene file must be an object with a list of \"colliders\"");
    RPB_TRY(check_version(reader, root));
    rpb_fields_warn_unknown(reader, root, scene_keys, NULL);

    const json_t *colliders = NULL;
    RPB_TRY(rpb_field_require(reader, root, "colliders"));
    RPB_TRY(rpb_field_list(reader, root, "colliders", &colliders));
    for (size_t i = 0; i < json_array_size(colliders); i++) {
        reader->place = (rpb_place){"collider", i + 1};
        RPB_TRY(read_collider(state, json_array_get(colliders, i)));
    }
    RPB_TRY(place_models(state));
    reader->place = (rpb_place){0};
    return rpb_scene_read_look(reader, root, state->scene);
}

rpb_status rpb_scene_file_parse(rpb_reader *reader, rpb_bytes file, rpb_scene *scene)
{
    json_t *root;
    RPB_TRY(rpb_json_parse(reader, file, JSON_REJECT_DUPLICATES, &root));
    parser state = {.reader = reader,
                    .file = file,
                    .scene = scene,
                    .places_by_id = json_object(),
                    .models_by_file = json_object()};
    rpb_status status = read_root(&state, root);
    for (size_t i = 0; i < state.model_count; i++)
        rpb_scene_entries_release(&reader->allocator, &state.models[i]);
    rpb_release(&reader->allocator, state.models, state.model_capacity, sizeof *state.models);
    RPB_RELEASE(&reader->allocator, state.uses);
    json_decref(state.models_by_file);
    json_decref(state.places_by_id);
    json_decref(root);
    return status;
}
