/* The shared library that holds an address. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct rs_image {
    void *handle; /* for dlsym; kept for the life of the process */
    uintptr_t start, end;
    uintptr_t data, data_end; /* the static data: the segment with the largest zeroed part */
} rs_image;

bool rs_image_at(uintptr_t address, rs_image *image);

/* What the library exports under that name. NULL if nothing, or for a zeroed image. */
void *rs_image_symbol(const rs_image *image, const char *name);
