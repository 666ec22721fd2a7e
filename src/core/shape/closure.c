// Finds a mesh's closure with no memory, from sums of hashes in which matching edges cancel. An
// open mesh passes for closed only by a collision of about 60 bits.
#include "core/shape/closure.h"

#include "core/shape/mesh.h"

typedef struct checksums {
    uint64_t directed_edges, edges, directed_faces;
} checksums;

// The finalizer of SplitMix64.
static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

static uint64_t hash_corner(const rpb_leaf *leaf, size_t lane, int corner)
{
    uint64_t hash = UINT64_C(0x9E3779B97F4A7C15);
    for (int axis = 0; axis < 3; axis++) {
        float coordinate = leaf->corners[corner][axis][lane] + 0.0f; // One zero for both signs.
        uint32_t bits;
        memcpy(&bits, &coordinate, sizeof bits);
        hash = mix(hash + bits);
    }
    return hash;
}

static void add_triangle(checksums *sums, const rpb_leaf *leaf, size_t lane)
{
    uint64_t corners[3], turn = 0;
    for (int i = 0; i < 3; i++)
        corners[i] = hash_corner(leaf, lane, i);
    for (int i = 0; i < 3; i++) {
        uint64_t from = corners[i], to = corners[(i + 1) % 3];
        uint64_t edge = from == to ? 0 : mix(from + to);
        sums->edges ^= edge;
        turn += from < to ? edge : 0 - edge;
    }
    sums->directed_edges += turn;
    sums->directed_faces += turn * (mix(corners[0] + corners[1] + corners[2]) | 1);
}

RPB_NOINLINE rpb_closure find_closure(const rpb_shape *mesh)
{
    const rpb_leaf *leaves = mesh->data;
    checksums sums = {0};
    for (size_t i = 0; i < rpb_mesh_leaf_count(mesh) * RPB_LEAF_SIZE; i++)
        if (leaves[i / RPB_LEAF_SIZE].triangles[i % RPB_LEAF_SIZE] != RPB_LANE_EMPTY)
            add_triangle(&sums, &leaves[i / RPB_LEAF_SIZE], i % RPB_LEAF_SIZE);
    if (sums.directed_faces == 0) return RPB_CLOSURE_TWO_SIDED;
    if (sums.directed_edges == 0) return RPB_CLOSURE_ORIENTED;
    return sums.edges == 0 ? RPB_CLOSURE_UNORIENTED : RPB_CLOSURE_OPEN;
}

rpb_closure rpb_shape_closure(const rpb_shape *shape)
{
    if (shape->kind != &rpb_mesh_class) return RPB_CLOSURE_OPEN;
    rpb_shape *mesh = (rpb_shape *)rpb_shape_detached(shape);
    rpb_closure closure = (rpb_closure)rpb_memo_read(&mesh->closure);
    if (closure != RPB_CLOSURE_UNKNOWN) return closure;
    closure = find_closure(mesh);
    rpb_memo_write(&mesh->closure, closure);
    return closure;
}
