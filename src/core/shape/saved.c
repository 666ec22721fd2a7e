// Saves a shape to bytes, and loads it.
//
// The bytes are a header; an attached shape's offset; what the type needs; zeros up to a multiple
// of 8; and the checksum of all that. Any change to this or to a type's part needs a new VERSION.
#include "rayprobe/skin.h"

#include "core/base/memory.h"
#include "core/shape/saved_types.h"

// "RPBS" in little-endian order, so bytes in the other order are refused.
enum { MAGIC = 0x53425052, VERSION = 1, WORD = sizeof(uint64_t) };

typedef struct header {
    uint32_t magic, version;
    uint64_t size; // With the checksum.
    uint32_t type;
    uint32_t joint; // Or RPB_NO_JOINT.
} header;

_Static_assert(sizeof(header) == 24, "a header has no padding");

// Of a solid that has no other data: a box's extents, or else its radii and its height.
static rpb_vec3 sizes_of(const rpb_shape *shape)
{
    rpb_shape_type type = shape->kind->type;
    if (type == RPB_SHAPE_BOX || type == RPB_SHAPE_WEDGE || type == RPB_SHAPE_CORNER_WEDGE)
        return rpb_narrow(rpb_scale(rpb_abs(rpb_widen(shape->bounds.max)), 2));
    return (rpb_vec3){shape->radius_top, shape->radius_bottom, shape->height};
}

static rpb_status load_solid(uint32_t type, rpb_reader *reader, const rpb_allocator *allocator,
                             rpb_shape **shape)
{
    rpb_vec3 s;
    rpb_read_bytes(reader, &s, sizeof s);
    rpb_box_desc box = {allocator, s};
    switch (type) {
    case RPB_SHAPE_BOX:
        return rpb_shape_box(&box, shape);
    case RPB_SHAPE_WEDGE:
        return rpb_shape_wedge(&box, shape);
    case RPB_SHAPE_CORNER_WEDGE:
        return rpb_shape_corner_wedge(&box, shape);
    case RPB_SHAPE_SPHERE:
        return rpb_shape_sphere(&(rpb_sphere_desc){allocator, s.y}, shape);
    case RPB_SHAPE_CONE:
        return rpb_shape_cone(&(rpb_cone_desc){allocator, s.y, s.z}, shape);
    case RPB_SHAPE_CAPSULE:
        return rpb_shape_capsule(&(rpb_capsule_desc){allocator, s.y, s.z}, shape);
    case RPB_SHAPE_CYLINDER:
        return rpb_shape_cylinder(&(rpb_cylinder_desc){allocator, s.x, s.y, s.z}, shape);
    default:
        return RPB_ERROR_FORMAT;
    }
}

// Writes all but the checksum, for bytes that will be `size` long.
static void save(const rpb_shape *shape, uint64_t size, rpb_writer *writer)
{
    const rpb_attachment *attachment = shape->is_attached ? rpb_attachment_of(shape) : NULL;
    header head = {MAGIC, VERSION, size, shape->kind->type,
                   attachment ? attachment->joint : RPB_NO_JOINT};
    rpb_write_bytes(writer, &head, sizeof head);
    if (attachment) rpb_write_bytes(writer, &attachment->offset, sizeof attachment->offset);
    shape = rpb_shape_detached(shape);
    rpb_vec3 sizes = sizes_of(shape);
    switch (head.type) {
    case RPB_SHAPE_MESH:
        rpb_save_mesh(shape, writer);
        break;
    case RPB_SHAPE_HULL:
        rpb_save_hull(shape, writer);
        break;
    case RPB_SHAPE_HEIGHTFIELD:
        rpb_save_field(shape, writer);
        break;
    case RPB_SHAPE_SKIN:
        rpb_save_skin(shape, writer);
        break;
    default:
        rpb_write_bytes(writer, &sizes, sizeof sizes);
    }
    rpb_write_bytes(writer, &(uint64_t){0}, (size_t)((0 - writer->size) % WORD));
}

rpb_status rpb_shape_save(const rpb_shape *shape, void *bytes, size_t capacity, size_t *size)
{
    if (!shape || !size || (!bytes && capacity > 0)) return RPB_ERROR_NULL;
    if (shape->kind->type == RPB_SHAPE_CONVEX) return RPB_ERROR_UNSUPPORTED;
    rpb_writer writer = {0};
    save(shape, 0, &writer);
    uint64_t needed = writer.size + WORD;
    if (needed > (bytes ? capacity : SIZE_MAX)) return RPB_ERROR_LIMIT;
    *size = (size_t)needed;
    if (!bytes) return RPB_OK;

    writer = (rpb_writer){bytes, 0};
    save(shape, needed, &writer);
    uint64_t checksum = rpb_checksum(bytes, *size - WORD);
    rpb_write_bytes(&writer, &checksum, sizeof checksum);
    return RPB_OK;
}

static rpb_status load_type(uint32_t type, rpb_reader *reader, const rpb_allocator *allocator,
                            rpb_shape **shape)
{
    switch (type) {
    case RPB_SHAPE_MESH:
        return rpb_load_mesh(reader, allocator, shape);
    case RPB_SHAPE_HULL:
        return rpb_load_hull(reader, allocator, shape);
    case RPB_SHAPE_HEIGHTFIELD:
        return rpb_load_field(reader, allocator, shape);
    case RPB_SHAPE_SKIN:
        return rpb_load_skin(reader, allocator, shape);
    default:
        return load_solid(type, reader, allocator, shape);
    }
}

// The reader has all but the checksum, and is past the header.
static rpb_status load(const header *head, rpb_reader *reader, const rpb_allocator *allocator,
                       rpb_shape **shape)
{
    bool is_attached = head->joint != RPB_NO_JOINT;
    const rpb_transform *offset = rpb_read_items(reader, is_attached, sizeof *offset);
    rpb_shape *made = NULL;
    rpb_status status = load_type(head->type, reader, allocator, &made);
    if (status == RPB_OK && (reader->has_failed || reader->left >= WORD)) status = RPB_ERROR_FORMAT;
    if (status == RPB_OK && is_attached)
        status = rpb_shape_attach(made, head->joint, offset, shape);
    if (status == RPB_OK && !is_attached) *shape = rpb_shape_retain(made);
    rpb_shape_release(made);
    return status == RPB_OK || status == RPB_ERROR_OUT_OF_MEMORY ? status : RPB_ERROR_FORMAT;
}

static rpb_status check_envelope(const char *bytes, size_t size, header *head)
{
    uint64_t checksum;
    if (size < sizeof *head + WORD) return RPB_ERROR_FORMAT;
    memcpy(head, bytes, sizeof *head);
    memcpy(&checksum, bytes + size - WORD, WORD);
    if (head->magic != MAGIC) return RPB_ERROR_FORMAT;
    if (head->version != VERSION) return RPB_ERROR_UNSUPPORTED;
    bool is_whole = head->size == size && size % WORD == 0;
    return is_whole && checksum == rpb_checksum(bytes, size - WORD) ? RPB_OK : RPB_ERROR_FORMAT;
}

rpb_status rpb_shape_load(const rpb_saved_desc *desc, rpb_shape **shape)
{
    rpb_allocator allocator;
    header head;
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status == RPB_OK) status = rpb_allocator_choose(desc->allocator, &allocator);
    if (status == RPB_OK && !desc->bytes && desc->size > 0) status = RPB_ERROR_NULL;
    if (status == RPB_OK) status = check_envelope(desc->bytes, desc->size, &head);
    if (status != RPB_OK) return status;

    rpb_reader reader = {(const char *)desc->bytes + sizeof head, desc->size - sizeof head - WORD,
                         false};
    if ((uintptr_t)reader.next % sizeof(float) == 0) return load(&head, &reader, &allocator, shape);

    size_t words = reader.left / WORD;
    void *aligned = rpb_allocate(&allocator, words, WORD);
    if (!aligned) return RPB_ERROR_OUT_OF_MEMORY;
    reader.next = memcpy(aligned, reader.next, reader.left);
    status = load(&head, &reader, &allocator, shape);
    rpb_release(&allocator, aligned, words, WORD);
    return status;
}
