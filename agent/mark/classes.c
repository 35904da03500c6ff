#include "mark/classes.h"

#include "mark/totals.h"
#include "os/memory.h"

/* Room for classes that are loaded meanwhile, and for each class's runs of reference fields. */
enum { SPARE_CLASSES = 2048, RUNS_A_CLASS = 32 };

static size_t table_bytes(const rs_classes *classes) {
    return sizeof(rs_class) << (64 - classes->shift);
}

static size_t runs_bytes(const rs_classes *classes) {
    return (size_t)classes->limit * RUNS_A_CLASS * sizeof(rs_field_run);
}

bool rs_classes_open(rs_classes *classes, uint32_t expected) {
    *classes =
        (rs_classes){.limit = expected + expected / 8 + SPARE_CLASSES, .lock = PTHREAD_MUTEX_INITIALIZER};
    classes->shift = (unsigned)__builtin_clzl((uint64_t)classes->limit * 3 / 2);
    classes->table = rs_reserve(table_bytes(classes));
    classes->klasses = rs_reserve(classes->limit * sizeof(uintptr_t));
    classes->runs = rs_reserve(runs_bytes(classes));
    return classes->limit <= 1U << RS_TOTALS_KEY_BITS && classes->table && classes->klasses && classes->runs;
}

void rs_classes_close(rs_classes *classes) {
    if (!classes->limit)
        return;
    rs_release(classes->table, table_bytes(classes));
    rs_release(classes->klasses, classes->limit * sizeof(uintptr_t));
    rs_release(classes->runs, runs_bytes(classes));
    *classes = (rs_classes){0};
}

void rs_classes_clear(rs_classes *classes) {
    rs_discard(classes->table, table_bytes(classes));
    classes->count = 0;
    classes->run_count = 0;
}

size_t rs_classes_bytes(const rs_classes *classes) {
    return table_bytes(classes) + classes->count * sizeof(uintptr_t) +
           classes->run_count * sizeof(rs_field_run);
}

/* The marker trusts the runs, so none may reach outside the instance. */
static bool copy_runs(rs_classes *classes, rs_shape *shape) {
    rs_field_run *runs = classes->runs + classes->run_count;
    if (shape->run_count && ((classes->run_count + shape->run_count) * sizeof *runs > runs_bytes(classes) ||
                             !rs_read_safely(runs, shape->runs, shape->run_count * sizeof *runs)))
        return false;
    for (uint32_t i = 0; i < shape->run_count; i++) {
        if (runs[i].offset + (uint64_t)runs[i].count * rs_heap_layout.reference_size > shape->bytes)
            return false;
    }
    shape->runs = (uintptr_t)runs;
    classes->run_count += shape->run_count;
    return true;
}

rs_class *rs_classes_learn(rs_classes *classes, uint64_t word) {
    rs_shape shape = {0};
    uintptr_t klass = rs_word_klass(&rs_heap_layout, word);
    if (!word || !rs_shape_read(klass, &shape))
        return NULL;
    pthread_mutex_lock(&classes->lock);
    uint64_t found = 0;
    rs_class *place = rs_classes_place(classes, word, &found);
    if (!found && classes->count < classes->limit && copy_runs(classes, &shape)) {
        place->shape = shape;
        place->id = classes->count++;
        classes->klasses[place->id] = klass;
        atomic_store_explicit(&place->word, word, memory_order_release);
        found = word;
    }
    pthread_mutex_unlock(&classes->lock);
    return found ? place : NULL;
}
