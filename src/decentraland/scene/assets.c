// Finds, loads and frees a scene's models.
#include "decentraland/scene/assets.h"

#include "core/base/letter_case.h"
#include "kits/animation/check.h"

// Spells a path the one way that the loader is promised; false if it is not within the scene.
static bool tidy_path(rpb_slice given, char path[RPB_MOST_PATH_BYTES + 1])
{
    const char *text = (const char *)given.data;
    if (given.size == 0 || given.size > RPB_MOST_PATH_BYTES || memchr(text, 0, given.size) ||
        memchr(text, ':', given.size) || text[0] == '/' || text[0] == '\\')
        return false;

    size_t size = 0; // Each name so far is followed by a slash.
    for (size_t start = 0, end; start < given.size; start = end + 1) {
        for (end = start; end < given.size && text[end] != '/' && text[end] != '\\';)
            end++;
        size_t length = end - start;
        if (length == 2 && text[start] == '.' && text[start + 1] == '.') {
            if (size == 0) return false;
            for (size--; size > 0 && path[size - 1] != '/';)
                size--;
        } else if (length > 1 || (length == 1 && text[start] != '.')) {
            memcpy(path + size, text + start, length);
            size += length;
            path[size++] = '/';
        }
    }
    if (size == 0) return false;
    path[size - 1] = 0;
    rpb_lower_text(path, size - 1);
    return true;
}

bool rpb_asset_is_at(const rpb_asset *asset, rpb_slice path)
{
    char tidied[RPB_MOST_PATH_BYTES + 1];
    return tidy_path(path, tidied) && strcmp(tidied, asset->path) == 0;
}

static void free_shapes(const rpb_dcl_scene *scene, rpb_asset *asset)
{
    size_t mesh_count = asset->shapes ? asset->model->mesh_count : 0;
    for (size_t i = 0; i < mesh_count; i++)
        rpb_shape_release(asset->shapes[i]);
    rpb_release(scene->allocator, asset->shapes, mesh_count, sizeof(rpb_shape *));
    rpb_release(scene->allocator, asset->parts, asset->part_count, sizeof *asset->parts);
    asset->shapes = NULL;
    asset->parts = NULL;
    asset->part_count = 0;
}

static void free_asset(rpb_dcl_scene *scene, rpb_asset **link)
{
    rpb_asset *asset = *link;
    const rpb_dcl_loader *loader = &scene->options.loader;
    free_shapes(scene, asset);
    if (asset->model && loader->release) loader->release(loader->context, asset->model);
    *link = asset->next;
    scene->asset_count--;
    rpb_release(scene->allocator, asset, 1, sizeof *asset);
}

void rpb_assets_free(rpb_dcl_scene *scene)
{
    while (scene->assets)
        free_asset(scene, &scene->assets);
}

rpb_status rpb_asset_claim(rpb_dcl_scene *scene, rpb_slice path, rpb_asset **asset,
                           rpb_dcl_loading *state, const char **refusal)
{
    rpb_asset wanted = {.state = RPB_DCL_LOADING}, **oldest_unused = NULL;
    *asset = NULL;
    *state = RPB_DCL_NOT_FOUND;
    *refusal = "its path names no file within the scene's folder";
    if (!tidy_path(path, wanted.path)) return RPB_OK;

    // Models that nothing uses are kept, in case they come back, until their room is needed.
    scene->work += scene->asset_count / 64;
    for (rpb_asset **link = &scene->assets; *link && !*asset; link = &(*link)->next) {
        if (strcmp((*link)->path, wanted.path) == 0) *asset = *link;
        if ((*link)->users == 0) oldest_unused = link;
    }
    if (!*asset && scene->asset_count >= scene->options.max_models) {
        *state = RPB_DCL_FAILED;
        *refusal = "the scene has too many models";
        if (!oldest_unused) return RPB_OK;
        free_asset(scene, oldest_unused);
    }
    if (!*asset) {
        *asset = rpb_allocate(scene->allocator, 1, sizeof **asset);
        if (!*asset) return RPB_ERROR_OUT_OF_MEMORY;
        wanted.next = scene->assets;
        **asset = wanted;
        scene->assets = *asset;
        scene->asset_count++;
    }
    (*asset)->users++;
    return RPB_OK;
}

// A model may come from any loader, so it is checked before it is trusted.
static bool is_sound(const rpb_model *model)
{
    return model && model->node_count < UINT32_MAX && rpb_nodes_are_valid(model) &&
           rpb_clips_are_valid(model);
}

static bool names_a_collider(const char *name)
{
    static const char word[] = "_collider";
    for (; name && (name = strchr(name, '_')) != NULL; name++) {
        size_t matched = 1;
        while (word[matched] && (name[matched] | 0x20) == word[matched])
            matched++;
        if (!word[matched]) return true;
    }
    return false;
}

// ADR-215's rule, as the explorers apply it.
static bool is_invisible(const rpb_model *model, const rpb_model_node *node)
{
    if (node->is_skinned) return false;
    return names_a_collider(node->name) ||
           (node->parent != RPB_MODEL_NONE && names_a_collider(model->nodes[node->parent].name));
}

static bool has_triangles(const rpb_model *model, const rpb_model_node *node)
{
    return node->mesh != RPB_MODEL_NONE && model->meshes[node->mesh].triangle_count > 0;
}

static rpb_status make_shape(rpb_dcl_scene *scene, const rpb_model_mesh *mesh, rpb_shape **shape)
{
    scene->work += mesh->triangle_count / 2;
    return rpb_shape_mesh(&(rpb_mesh_desc){.allocator = scene->allocator,
                                           .vertices = mesh->vertices,
                                           .vertex_count = mesh->vertex_count,
                                           .indices = mesh->indices,
                                           .triangle_count = mesh->triangle_count},
                          shape);
}

// Gives a mesh its shape, which is its original's if it has one.
static rpb_status find_shape(rpb_dcl_scene *scene, rpb_asset *asset, size_t index)
{
    const rpb_model_mesh *meshes = asset->model->meshes, *original = meshes[index].original;
    rpb_shape **shape = &asset->shapes[index];
    if (*shape) return RPB_OK;
    if (!original) return make_shape(scene, &meshes[index], shape);
    if (original < meshes || original >= &meshes[index]) return RPB_ERROR_FORMAT;
    rpb_shape **shared = &asset->shapes[original - meshes];
    rpb_status status = *shared ? RPB_OK : make_shape(scene, original, shared);
    if (status == RPB_OK) rpb_shape_retain(*shape = *shared);
    return status;
}

static rpb_status make_parts(rpb_dcl_scene *scene, rpb_asset *asset, rpb_transform *rests)
{
    const rpb_model *model = asset->model;
    rpb_asset_part *part = asset->parts;
    rpb_status status = RPB_OK;
    for (uint32_t i = 0; i < model->node_count && status == RPB_OK; i++) {
        const rpb_model_node *node = &model->nodes[i];
        rests[i] = node->parent == RPB_MODEL_NONE
                       ? node->transform
                       : rpb_transform_multiply(&rests[node->parent], &node->transform);
        if (!has_triangles(model, node)) continue;
        *part++ = (rpb_asset_part){i, is_invisible(model, node), rests[i]};
        status = find_shape(scene, asset, node->mesh);
    }
    return status;
}

static rpb_status prepare(rpb_dcl_scene *scene, rpb_asset *asset)
{
    const rpb_model *model = asset->model;
    if (!is_sound(model)) return RPB_ERROR_FORMAT;
    for (size_t i = 0; i < model->node_count; i++)
        asset->part_count += has_triangles(model, &model->nodes[i]);
    asset->is_animated = rpb_clips_move_meshes(model);
    asset->parts = rpb_allocate(scene->allocator, asset->part_count, sizeof *asset->parts);
    asset->shapes = rpb_allocate(scene->allocator, model->mesh_count, sizeof(rpb_shape *));
    for (size_t i = 0; asset->shapes && i < model->mesh_count; i++)
        asset->shapes[i] = NULL;

    rpb_transform *rests = rpb_allocate(scene->allocator, model->node_count, sizeof *rests);
    rpb_status status = asset->parts && asset->shapes && rests ? make_parts(scene, asset, rests)
                                                               : RPB_ERROR_OUT_OF_MEMORY;
    rpb_release(scene->allocator, rests, model->node_count, sizeof *rests);
    if (status != RPB_OK) free_shapes(scene, asset);
    return status;
}

rpb_status rpb_asset_poll(rpb_dcl_scene *scene, rpb_asset *asset)
{
    if (asset->state != RPB_DCL_LOADING || asset->asked_in == scene->host->frame) return RPB_OK;
    const rpb_dcl_loader *loader = &scene->options.loader;
    if (!asset->model) {
        const rpb_model *model = NULL;
        rpb_dcl_loading state =
            loader->load ? loader->load(loader->context, asset->path, &model) : RPB_DCL_NOT_FOUND;
        if (state == RPB_DCL_LOADING) asset->asked_in = scene->host->frame;
        if (state != RPB_DCL_LOADED) {
            asset->state =
                state == RPB_DCL_LOADING || state == RPB_DCL_NOT_FOUND ? state : RPB_DCL_FAILED;
            return RPB_OK;
        }
        asset->model = model;
    }
    rpb_status status = prepare(scene, asset);
    if (status == RPB_ERROR_OUT_OF_MEMORY) return status;
    if (status != RPB_OK) rpb_dcl_warn(scene, NULL, "model refused", rpb_status_text(status));
    asset->state = status == RPB_OK ? RPB_DCL_LOADED : RPB_DCL_FAILED;
    return RPB_OK;
}
