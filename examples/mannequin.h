// A figure 1.8 m tall with 50 joints, made in code as a loader of your own would make a model. It
// faces +Z, and has the clips "Run" and "Spin". It needs no libm, so it is the same everywhere.
// mannequin.glb holds the coarsest.
#ifndef EXAMPLES_MANNEQUIN_H
#define EXAMPLES_MANNEQUIN_H

#include <rayprobe/model.h>

enum { MANNEQUIN_JOINTS = 50 };

// It has 10,000 triangles at a coarseness of 1, and fewer at 2 or 4. They make closed tubes, which
// overlap. Returns one block for free(), or NULL.
rpb_model *mannequin_create(int coarseness);

#endif
