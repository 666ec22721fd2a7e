// A seeded world with every type of surface, beside a plain list of its triangles.
#ifndef TESTS_GALLERY_H
#define TESTS_GALLERY_H

#include "support/fixtures.h"

enum { GALLERY_ROOM = 4000 };

typedef struct exhibit {
    rpb_triangle_key key;
    uint32_t layers;
    rpb_transform place;
    rpb_vec3 corners[3]; // In its shape's space.
    double placed[3][3]; // In the world's,
    double front[3];     // as this is.
} exhibit;

// It lies within about 8 of the origin. Triangles with no area are not listed.
typedef struct gallery {
    rpb_world *world;
    exhibit triangles[GALLERY_ROOM]; // In order of their keys.
    size_t count;
} gallery;

gallery *gallery_create(rng *random);
void gallery_destroy(gallery *g);

void cross(const double a[3], const double b[3], double product[3]);

static inline double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

#endif
