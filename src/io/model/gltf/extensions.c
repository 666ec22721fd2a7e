// Decides which of a glTF file's extensions can be done without.
#include "io/model/gltf/gltf.h"

const json_t *rpb_gltf_extension(const json_t *object, const char *name)
{
    return json_object_get(json_object_get(object, "extensions"), name);
}

static bool is_required(const rpb_gltf *gltf, const char *extension)
{
    return json_object_get(gltf->required, extension) != NULL;
}

bool rpb_gltf_may_fall_back(const rpb_gltf *gltf, const char *extension, rpb_status failure)
{
    return (failure == RPB_ERROR_FORMAT || failure == RPB_ERROR_UNSUPPORTED) &&
           !is_required(gltf, extension);
}

static bool is_known_or_for_looks(const char *name)
{
    static const char *const known[] = {"KHR_mesh_quantization",   "KHR_draco_mesh_compression",
                                        "EXT_meshopt_compression", "KHR_meshopt_compression",
                                        "EXT_mesh_gpu_instancing", "KHR_node_visibility"};
    static const char *const looks[] = {"material", "texture", "light", "technique", "xmp"};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcmp(name, known[i]) == 0) return true;
    for (size_t i = 0; i < sizeof looks / sizeof *looks; i++)
        if (strstr(name, looks[i])) return true;
    return false;
}

rpb_status rpb_gltf_read_extensions(rpb_gltf *gltf)
{
    gltf->required = json_object();
    if (!gltf->required) return rpb_fail_memory(gltf->reader);
    const json_t *names = json_object_get(gltf->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name) continue;
        if (json_object_set_new_nocheck(gltf->required, name, json_true()) != 0)
            return rpb_fail_memory(gltf->reader);
        if (!is_known_or_for_looks(name))
            rpb_warn(gltf->reader, "the required extension %.100s is unknown", name);
    }
    return RPB_OK;
}

rpb_status rpb_gltf_check_extensions(const rpb_gltf *gltf, const json_t *object)
{
    json_t *extensions = json_object_get(object, "extensions");
    for (void *at = json_object_iter(extensions); at; at = json_object_iter_next(extensions, at)) {
        const char *name = json_object_iter_key(at);
        if (is_required(gltf, name) && !is_known_or_for_looks(name))
            return rpb_fail(gltf->reader, RPB_ERROR_UNSUPPORTED,
                            "the geometry requires the unknown extension %.100s", name);
    }
    return RPB_OK;
}

bool rpb_codec_is_available(rpb_codec codec)
{
    uint32_t available = 0;
#ifdef RPB_HAS_DRACO
    available |= 1u << RPB_CODEC_DRACO;
#endif
#ifdef RPB_HAS_MESHOPT
    available |= 1u << RPB_CODEC_MESHOPT;
#endif
    return (uint32_t)codec < 32 && (available >> codec & 1);
}
