// A user's program that needs the core alone. It exits with 0 if a ray hits a ball where it should.
#include <rayprobe/rayprobe.h>

int main(void)
{
    rpb_world *world;
    rpb_shape *ball;
    if (rpb_world_create(NULL, &world) != RPB_OK) return 1;
    if (rpb_shape_sphere(&(rpb_sphere_desc){.radius = 1}, &ball) != RPB_OK) return 1;
    rpb_collider_desc collider = rpb_collider(7, ball);
    collider.transform = rpb_translation(0, 0, 5);
    if (rpb_world_add(world, &collider) != RPB_OK) return 1;
    rpb_shape_release(ball);

    rpb_ray ray = rpb_ray_from((rpb_vec3){0, 0, 0}, (rpb_vec3){0, 0, 1});
    rpb_hit hit;
    bool is_right = rpb_cast(world, &ray, NULL, &hit) && hit.id == 7 && hit.distance == 4;
    rpb_world_destroy(world);
    return is_right ? 0 : 1;
}
