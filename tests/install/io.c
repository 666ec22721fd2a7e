// A user's program that reads a model and encodes a picture, to need all that the readers link.
// It calls nothing in the core, which the shared readers must then find by themselves.
#include <rayprobe/image.h>
#include <rayprobe/io.h>

#include <string.h>

int main(void)
{
    static const char text[] = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
    rpb_model *model;
    if (rpb_model_read_memory(text, strlen(text), "a.obj", NULL, &model, NULL) != RPB_OK) return 1;
    bool is_square = model->mesh_count == 1 && model->meshes[0].triangle_count == 2;
    rpb_model_destroy(model);

    char png[256];
    size_t size = sizeof png;
    if (rpb_png_encode((const uint8_t[]){1, 2, 3}, 1, 1, png, &size) != RPB_OK) return 1;
    return is_square && memcmp(png + 1, "PNG", 3) == 0 ? 0 : 1;
}
