// Reads and writes CRDT messages. Each opens with its length and its type.
#include "decentraland/protocol/crdt.h"

enum { HEADER_SIZE = 8, DELETE_ENTITY_SIZE = 12, DELETE_SIZE = 20 };

size_t rpb_crdt_length(rpb_slice batch)
{
    size_t length = batch.size >= HEADER_SIZE ? rpb_read_u32(batch.data) : 0;
    return length >= HEADER_SIZE && length <= batch.size ? length : 0;
}

static bool has_right_length(rpb_message_type type, rpb_slice bytes)
{
    if (type == RPB_DELETE_ENTITY) return bytes.size == DELETE_ENTITY_SIZE;
    if (type == RPB_DELETE_COMPONENT) return bytes.size == DELETE_SIZE;
    return bytes.size >= RPB_PUT_SIZE && rpb_read_u32(bytes.data + 20) == bytes.size - RPB_PUT_SIZE;
}

bool rpb_crdt_decode(rpb_slice bytes, rpb_crdt_message *message)
{
    uint32_t type = rpb_read_u32(bytes.data + 4);
    *message = (rpb_crdt_message){.type = type <= RPB_APPEND ? (rpb_message_type)type
                                                             : RPB_UNKNOWN_MESSAGE};
    if (message->type == RPB_UNKNOWN_MESSAGE) return true;
    if (!has_right_length(message->type, bytes)) return false;
    message->entity = rpb_read_u32(bytes.data + 8);
    if (type == RPB_DELETE_ENTITY) return true;
    message->component = rpb_read_u32(bytes.data + 12);
    message->write.timestamp = rpb_read_u32(bytes.data + 16);
    message->write.is_present = type != RPB_DELETE_COMPONENT;
    if (message->write.is_present)
        message->write.bytes = (rpb_slice){bytes.data + RPB_PUT_SIZE, bytes.size - RPB_PUT_SIZE};
    return true;
}

size_t rpb_crdt_encode(const rpb_crdt_message *message, uint8_t *to)
{
    rpb_slice data = message->write.bytes;
    bool has_data = message->type != RPB_DELETE_COMPONENT;
    size_t length = has_data ? RPB_PUT_SIZE + data.size : DELETE_SIZE;
    to = rpb_write_u32(to, (uint32_t)length);
    to = rpb_write_u32(to, message->type);
    to = rpb_write_u32(to, message->entity);
    to = rpb_write_u32(to, message->component);
    to = rpb_write_u32(to, message->write.timestamp);
    if (has_data) to = rpb_write_u32(to, (uint32_t)data.size);
    if (data.size > 0) memcpy(to, data.data, data.size);
    return length;
}

int rpb_crdt_compare(const rpb_crdt_value *kept, rpb_crdt_write write)
{
    if (!kept) return 1;
    if (write.timestamp != kept->timestamp) return write.timestamp > kept->timestamp ? 1 : -1;
    if (write.is_present != kept->is_present) return write.is_present ? 1 : -1;
    if (write.bytes.size != kept->size) return write.bytes.size > kept->size ? 1 : -1;
    return kept->size > 0 ? memcmp(write.bytes.data, kept->data, kept->size) : 0;
}
