// What the JSON and CSV forms of a ray share: its fields, and how a line is refused.
#pragma once

#include "rayprobe/cast.h"

#include "output/text.h"

// In the order of a CSV file with no header.
typedef enum ray_field {
    FIELD_OX,
    FIELD_OY,
    FIELD_OZ,
    FIELD_DX,
    FIELD_DY,
    FIELD_DZ,
    FIELD_MAX_DISTANCE,
    FIELD_MASK,
    FIELD_MIN_DISTANCE,
    FIELD_IGNORE_ID,
    FIELD_COUNT,
    FIELD_REQUIRED_COUNT = FIELD_MAX_DISTANCE
} ray_field;

extern const char *const ray_field_names[FIELD_COUNT];

// A ray in a file's coordinates.
typedef struct given_ray {
    rpb_dvec origin;
    rpb_ray ray; // With that origin rounded to floats.
} given_ray;

// What is wrong with a line.
typedef struct ray_fault {
    char cause[256];
} ray_fault;

// Writes the cause, and returns false.
PRINTF_LIKE(2, 3) bool refuse(ray_fault *fault, const char *format, ...);

// Sets a coordinate or a distance.
void set_ray_real(given_ray *given, ray_field field, double value);

// Sets a field from its text, or returns false if that is not the kind of number it needs.
bool set_ray_field(given_ray *given, ray_field field, span digits);

// Refuses the text of a field that `label` names, saying what it should have been.
bool refuse_value(ray_fault *fault, const char *label, ray_field field, span value);

// As rpb_ray_check, in words that name the field.
bool check_ray(const rpb_ray *ray, ray_fault *fault);
