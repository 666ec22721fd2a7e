// Makes Bullet's shapes and collision world, and sweeps through it.
#include "bullet.h"

#include <btBulletCollisionCommon.h>

#include <deque>
#include <memory>
#include <vector>

// Members go in reverse order, and `collisions` reads its objects as it goes.
struct bullet_world {
    std::deque<std::vector<btScalar>> vertices;
    std::deque<btTriangleIndexVertexArray> triangles;
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btCollisionObject>> objects;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btNullPairCache no_pairs; // Queries need none.
    btDbvtBroadphase broad_phase{&no_pairs};
    btCollisionWorld collisions{&dispatcher, &broad_phase, &configuration};
};

namespace
{

// The stock callback, which also keeps the triangle.
class closest_hit final : public btCollisionWorld::ClosestConvexResultCallback
{
    int latest_triangle = 0;

  public:
    using ClosestConvexResultCallback::ClosestConvexResultCallback;

    int triangle() const
    {
        return latest_triangle;
    }

    btScalar addSingleResult(btCollisionWorld::LocalConvexResult &found, bool in_world) override
    {
        latest_triangle = found.m_localShapeInfo ? found.m_localShapeInfo->m_triangleIndex : 0;
        return ClosestConvexResultCallback::addSingleResult(found, in_world);
    }
};

// Once it has a contact it turns down every further pair, which is as early as Bullet can stop.
class any_contact final : public btCollisionWorld::ContactResultCallback
{
    bool is_found = false;

  public:
    bool found() const
    {
        return is_found;
    }

    bool needsCollision(btBroadphaseProxy *proxy) const override
    {
        return !is_found && ContactResultCallback::needsCollision(proxy);
    }

    btScalar addSingleResult(btManifoldPoint &point, const btCollisionObjectWrapper * /*own*/,
                             int /*own_part*/, int /*own_index*/,
                             const btCollisionObjectWrapper * /*other*/, int /*other_part*/,
                             int /*other_index*/) override
    {
        is_found = is_found || point.getDistance() <= 0;
        return 0;
    }
};

btVector3 to_bullet(rpb_vec3 v)
{
    return {v.x, v.y, v.z};
}

rpb_vec3 from_bullet(const btVector3 &v)
{
    return {v.x(), v.y(), v.z()};
}

bullet_shape *keep(bullet_world *world, btCollisionShape *shape)
{
    world->shapes.emplace_back(shape);
    return shape;
}

bullet_shape *keep_sharp(bullet_world *world, btCollisionShape *shape)
{
    shape->setMargin(0);
    return keep(world, shape);
}

} // namespace

bullet_world *bullet_create(void)
{
    return new bullet_world;
}

void bullet_free(bullet_world *world)
{
    delete world;
}

bullet_shape *bullet_box(bullet_world *world, rpb_vec3 half)
{
    return keep_sharp(world, new btBoxShape(to_bullet(half)));
}

// A round shape's margin is its radius.
bullet_shape *bullet_sphere(bullet_world *world, float radius)
{
    return keep(world, new btSphereShape(radius));
}

bullet_shape *bullet_capsule(bullet_world *world, float radius, float axis_length)
{
    return keep(world, new btCapsuleShape(radius, axis_length));
}

bullet_shape *bullet_mesh(bullet_world *world, const rpb_vec3 *vertices, size_t vertex_count,
                          uint32_t *indices, size_t triangle_count, rpb_vec3 scaling)
{
    std::vector<btScalar> &scaled = world->vertices.emplace_back();
    scaled.reserve(3 * vertex_count);
    for (const rpb_vec3 *v = vertices; v < vertices + vertex_count; v++)
        scaled.insert(scaled.end(), {v->x * scaling.x, v->y * scaling.y, v->z * scaling.z});
    btTriangleIndexVertexArray &triangles = world->triangles.emplace_back(
        int(triangle_count), reinterpret_cast<int *>(indices), int(3 * sizeof(int)),
        int(vertex_count), scaled.data(), int(3 * sizeof(btScalar)));

    // A quantised node has only so many bits for its triangle.
    bool quantized = triangle_count < size_t{1} << (31 - MAX_NUM_PARTS_IN_BITS);
    return keep_sharp(world, new btBvhTriangleMeshShape(&triangles, quantized));
}

bullet_shape *bullet_scaled_mesh(bullet_world *world, bullet_shape *original, rpb_vec3 scaling)
{
    auto *shared = static_cast<btBvhTriangleMeshShape *>(original);
    return keep_sharp(world, new btScaledBvhTriangleMeshShape(shared, to_bullet(scaling)));
}

void bullet_add(bullet_world *world, uint32_t id, bullet_shape *shape, rpb_vec3 position,
                rpb_quat rotation)
{
    btCollisionObject *object = world->objects.emplace_back(new btCollisionObject).get();
    btQuaternion turn(rotation.x, rotation.y, rotation.z, rotation.w);
    object->setCollisionShape(shape);
    object->setWorldTransform(btTransform(turn, to_bullet(position)));
    object->setUserIndex(int(id));
    world->collisions.addCollisionObject(object);
}

void bullet_optimize(bullet_world *world)
{
    world->broad_phase.optimize();
}

bool bullet_sweep(const bullet_world *world, const bullet_shape *solid, rpb_vec3 start,
                  rpb_vec3 end, bullet_hit *hit)
{
    btTransform from(btMatrix3x3::getIdentity(), to_bullet(start));
    btTransform to(btMatrix3x3::getIdentity(), to_bullet(end));
    closest_hit found(from.getOrigin(), to.getOrigin());
    world->collisions.convexSweepTest(static_cast<const btConvexShape *>(solid), from, to, found);
    if (!found.hasHit()) return false;
    *hit = {found.m_closestHitFraction, uint32_t(found.m_hitCollisionObject->getUserIndex()),
            uint32_t(found.triangle()), from_bullet(found.m_hitPointWorld),
            from_bullet(found.m_hitNormalWorld)};
    return true;
}

bool bullet_overlaps(bullet_world *world, bullet_shape *solid, rpb_vec3 position)
{
    btCollisionObject probe;
    probe.setCollisionShape(solid);
    probe.setWorldTransform(btTransform(btMatrix3x3::getIdentity(), to_bullet(position)));
    any_contact contact;
    world->collisions.contactTest(&probe, contact);
    return contact.found();
}
