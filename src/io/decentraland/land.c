// Reads the base and parcels of scene.json.
#include "io/decentraland/land.h"

#include "io/text/json.h"

#include <errno.h>

// Takes a whole number and the spaces around it, which `follower` must follow.
static bool take_coordinate(const char **text, char follower, int32_t *value)
{
    char *end;
    errno = 0;
    long long number = strtoll(*text, &end, 10);
    if (end == *text || errno || number < INT32_MIN || number > INT32_MAX) return false;
    end += strspn(end, " ");
    *value = (int32_t)number;
    *text = end + 1;
    return *end == follower;
}

static rpb_status read_parcel(const rpb_reader *reader, const json_t *value, const char *what,
                              rpb_dcl_parcel *parcel)
{
    const char *text = json_string_value(value);
    if (text && take_coordinate(&text, ',', &parcel->x) && take_coordinate(&text, 0, &parcel->y))
        return RPB_OK;
    return rpb_fail_format(reader, "%s must be two whole numbers in a string, as in \"4,-2\"",
                           what);
}

static rpb_status read_land(const rpb_reader *reader, const json_t *root, rpb_dcl_land *land)
{
    if (!json_is_object(root)) return rpb_fail_format(reader, "it must hold a JSON object");
    const json_t *scene = json_object_get(root, "scene");
    if (!scene) return RPB_OK;
    if (!json_is_object(scene)) return rpb_fail_format(reader, "\"scene\" must be an object");

    const json_t *parcels = json_object_get(scene, "parcels");
    if (parcels && !json_is_array(parcels))
        return rpb_fail_format(reader, "\"scene.parcels\" must be a list");
    for (size_t i = 0; i < json_array_size(parcels); i++) {
        rpb_dcl_parcel parcel;
        RPB_TRY(
            read_parcel(reader, json_array_get(parcels, i), "each of \"scene.parcels\"", &parcel));
        RPB_APPEND(reader, land->parcels, parcel);
    }

    const json_t *base = json_object_get(scene, "base");
    if (base) return read_parcel(reader, base, "\"scene.base\"", &land->base);
    if (land->parcels.count) land->base = land->parcels.items[0];
    return RPB_OK;
}

rpb_status rpb_dcl_land_parse(rpb_reader *reader, rpb_bytes file, rpb_dcl_land *land)
{
    json_t *root;
    RPB_TRY(rpb_json_parse(reader, file, JSON_DECODE_INT_AS_REAL, &root));
    rpb_status status = read_land(reader, root, land);
    json_decref(root);
    return status;
}
