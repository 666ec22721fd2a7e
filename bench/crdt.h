// A Decentraland scene's side of the wire: writes its components, and reads the rays' results.
#ifndef BENCH_CRDT_H
#define BENCH_CRDT_H

#include "common.h"

// The fields of MeshCollider that choose its shape.
typedef enum crdt_shape { CRDT_BOX = 2, CRDT_SPHERE = 3, CRDT_CYLINDER = 4 } crdt_shape;

enum { CRDT_LONGEST_MESSAGE = 68 };

// Each writes one message, and returns its end.
uint8_t *crdt_put_transform(uint8_t *to, uint32_t entity, uint32_t timestamp, rpb_vec3 position,
                            rpb_quat rotation, rpb_vec3 size);
uint8_t *crdt_put_collider(uint8_t *to, uint32_t entity, crdt_shape shape);
uint8_t *crdt_put_continuous_ray(uint8_t *to, uint32_t entity, const plain_ray *ray);

// Reads the RaycastResults in a batch. That of entity `first + i` goes to `answers[i]`, and it
// fails unless there are `count` of them.
void crdt_read_answers(const uint8_t *batch, size_t size, uint32_t first, answer *answers,
                       size_t count);

#endif
