#include "pins/methods.h"

#include "hotspot/native_frame.h"
#include "snapshot/common.h"

#include <stdlib.h>
#include <string.h>

#define MAX_NAMES 1024
#define CACHED_SITES 256

static const char unknown[] = "";
static char *names[MAX_NAMES];
static size_t name_count;

/* The JVM reuses a frame value after unloading a class, but hardly for code with the same caller. */
static struct cached {
    uintptr_t frame, caller;
    const char *name;
} cache[CACHED_SITES];

static const char *intern(const char *name) {
    for (size_t index = 0; index < name_count; index++)
        if (strcmp(names[index], name) == 0)
            return names[index];
    char *copy = name_count < MAX_NAMES ? strdup(name) : NULL;
    if (!copy)
        return unknown;
    names[name_count++] = copy;
    return copy;
}

const char *rs_pin_method(const rs_site *site) {
    if (!site->frame)
        return unknown;
    struct cached *entry = &cache[(site->frame / sizeof(void *) ^ site->caller) % CACHED_SITES];
    if (entry->frame != site->frame || entry->caller != site->caller) {
        char name[RS_NAME_SIZE];
        bool named = rs_native_frame_name(site->frame, name, sizeof name);
        *entry = (struct cached){site->frame, site->caller, named ? intern(name) : unknown};
    }
    return entry->name;
}

void rs_pin_methods_clear(void) {
    while (name_count)
        free(names[--name_count]);
    memset(cache, 0, sizeof cache);
}
