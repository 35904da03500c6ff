#include "liveness/loaders.h"

#include "hotspot/class_list.h"
#include "hotspot/fields.h"
#include "hotspot/objects.h"

#include <stdio.h>
#include <stdlib.h>

/* A class that a live loader defines. */
typedef struct definition {
    uintptr_t loader_name, name; /* the same for equal names */
    uintptr_t klass;
    uint32_t unit;
} definition;

typedef struct search {
    const rs_mark *mark;
    definition *list; /* by the loader's class, then by name */
    size_t count;
    bool *distinct; /* by unit */
} search;

static int by_names(const void *left, const void *right) {
    const definition *a = left;
    const definition *b = right;
    if (a->loader_name != b->loader_name)
        return a->loader_name > b->loader_name ? 1 : -1;
    return (a->name > b->name) - (a->name < b->name);
}

/* Arrays, proxies and the like say nothing about which application a loader has. */
static bool is_written(uintptr_t klass) {
    static const char *const signs[] = {"[", "/", "$$", "$Proxy", "Generated", "_jsp"};
    char name[RS_NAME_SIZE];
    bool written = rs_klass_name(klass, name, sizeof name);
    for (size_t i = 0; written && i < RS_COUNT(signs); i++)
        written = !strstr(name, signs[i]);
    return written;
}

static void list_definitions(search *state) {
    const rs_heap_description *heap = state->mark->heap;
    uint32_t unit = 0;
    uintptr_t loader_name = 0;
    for (const rs_loaded_class *class = heap->classes; class < heap->classes + heap->class_count; class ++) {
        if (class->unit != unit) {
            unit = class->unit;
            loader_name = state->mark->units[unit] ? rs_klass_identity(rs_unit_loader_klass(heap, unit)) : 0;
        }
        if (loader_name)
            state->list[state->count++] =
                (definition){loader_name, rs_klass_identity(class->klass), class->klass, unit};
    }
    qsort(state->list, state->count, sizeof *state->list, by_names);
}

/* The end of the definitions of the same name, and how many of their loaders count. */
static size_t run_end(const search *state, size_t first, uint32_t *loaders) {
    size_t end = first;
    for (*loaders = 0; end < state->count && by_names(&state->list[first], &state->list[end]) == 0; end++)
        *loaders += !state->distinct[state->list[end].unit];
    return end;
}

static void find_most_repeated(const search *state, rs_repeated_loaders *found) {
    uint32_t loaders = 0;
    const definition *best = NULL;
    for (size_t first = 0, end = 0; first < state->count; first = end) {
        end = run_end(state, first, &loaders);
        const definition *only = &state->list[first];
        if (end == first + 1 && loaders && is_written(only->klass))
            state->distinct[only->unit] = true;
    }
    for (size_t first = 0, end = 0; first < state->count; first = end) {
        end = run_end(state, first, &loaders);
        if (loaders > 1 && loaders > found->loaders && is_written(state->list[first].klass)) {
            found->loaders = loaders;
            best = &state->list[first];
        }
    }
    if (!best)
        return;
    for (size_t first = 0, end = 0; first < state->count; first = end) {
        end = run_end(state, first, &loaders);
        found->shared_names +=
            state->list[first].loader_name == best->loader_name && 2 * loaders >= found->loaders;
    }
    if (!rs_klass_name(best->klass, found->example_class, sizeof found->example_class) ||
        !rs_klass_name(rs_unit_loader_klass(state->mark->heap, best->unit), found->loader_class,
                       sizeof found->loader_class))
        *found = (rs_repeated_loaders){0};
}

bool rs_find_repeated_loaders(const rs_mark *mark, rs_repeated_loaders *found) {
    size_t list_bytes = mark->heap->class_count * sizeof(definition);
    size_t bytes = list_bytes + mark->heap->unit_count;
    char *memory = rs_reserve(bytes);
    if (!memory)
        return false;
    search state = {.mark = mark, .list = (definition *)memory, .distinct = (bool *)(memory + list_bytes)};
    list_definitions(&state);
    find_most_repeated(&state, found);
    found->all_classes = mark->heap->class_count;
    found->live_classes = 0;
    for (uint32_t i = 0; i < mark->heap->class_count; i++)
        found->live_classes += !mark->heap->classes[i].unit || mark->units[mark->heap->classes[i].unit];
    rs_release(memory, bytes);
    return true;
}
