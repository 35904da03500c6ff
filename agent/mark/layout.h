/* How objects are laid out: headers, references, and each class's size and reference fields. Plain data and
 * arithmetic; hotspot/layout.h reads the values from a JVM. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct rs_layout {
    uint32_t reference_size; /* 4 or 8 */
    uintptr_t narrow_base;
    unsigned narrow_shift;
    uint32_t alignment;
    uint32_t smallest; /* object, which is also enough of any object to tell its class */

    /* The class word is the 8 bytes at word_offset, shifted and masked. */
    uint32_t word_offset;
    unsigned word_shift;
    uint64_t word_mask;
    uintptr_t klass_base;
    unsigned klass_shift;

    /* An object's first word has all these bits if it is only the old copy of one that has moved. */
    uint32_t moved_bits;
    /* With compact headers: these bits of a new object's first word have these values. */
    uint64_t fresh_mask, fresh_bits;

    uint32_t length_offset;
    uint32_t referent_offset;
    uint32_t reference_next_offset;       /* a final reference has this set once it is queued */
    uint32_t reference_discovered_offset; /* links those that are yet to be queued */
    uint32_t mirror_klass_offset, mirror_words_offset, mirror_statics_offset;
    uint32_t chunk_words_offset, chunk_sp_offset, chunk_flags_offset;
} rs_layout;

/* A coloured reference is null if it has only these low bits. */
#define RS_COLOURED_NULL_BITS 16

/* No class has fields enough to make an instance larger. */
#define RS_MAX_INSTANCE (1U << 20)

typedef enum rs_form {
    RS_FORM_INSTANCE,
    RS_FORM_WEAK_REFERENCE, /* or phantom */
    RS_FORM_SOFT_REFERENCE, /* the referents of these two count as live */
    RS_FORM_FINAL_REFERENCE,
    RS_FORM_MIRROR,      /* static reference fields follow the instance */
    RS_FORM_STACK_CHUNK, /* a virtual thread's frames follow the instance */
    RS_FORM_VALUE_ARRAY,
    RS_FORM_REFERENCE_ARRAY
} rs_form;

/* Adjacent reference fields. */
typedef struct rs_field_run {
    uint32_t offset;
    uint32_t count;
} rs_field_run;

typedef struct rs_shape {
    uint32_t bytes; /* of an instance; of an array's header */
    uint8_t form;   /* rs_form */
    uint8_t element_shift;
    uint16_t run_count;
    uintptr_t runs; /* the address of its rs_field_runs */
} rs_shape;

static inline uint32_t rs_u32_at(const char *object, uint32_t offset) {
    uint32_t value = 0;
    memcpy(&value, object + offset, sizeof value);
    return value;
}

static inline uint64_t rs_class_word(const rs_layout *layout, const char *object) {
    uint64_t word = 0;
    memcpy(&word, object + layout->word_offset, sizeof word);
    return word >> layout->word_shift & layout->word_mask;
}

static inline uintptr_t rs_word_klass(const rs_layout *layout, uint64_t word) {
    return layout->klass_base + (word << layout->klass_shift);
}

/* The size of an object whose first shape->bytes are readable. */
static inline uint64_t rs_object_bytes(const rs_layout *layout, const rs_shape *shape, const char *object) {
    uint64_t bytes = shape->bytes;
    if (shape->form >= RS_FORM_VALUE_ARRAY) {
        bytes += (uint64_t)rs_u32_at(object, layout->length_offset) << shape->element_shift;
    } else if (shape->form == RS_FORM_MIRROR) {
        bytes = rs_u32_at(object, layout->mirror_words_offset) * UINT64_C(8);
    } else if (shape->form == RS_FORM_STACK_CHUNK) {
        /* The frames, then one bit for each place in them that could hold a reference. */
        uint64_t frames = rs_u32_at(object, layout->chunk_words_offset) * UINT64_C(8);
        bytes += frames + (frames / layout->reference_size + 63) / 64 * 8;
    }
    return (bytes + layout->alignment - 1) & -(uint64_t)layout->alignment;
}

/* The stack that follows a stack chunk's fields. */
typedef struct rs_chunk {
    uint64_t words;
    uint64_t first_word; /* of those in use */
    bool mapped;         /* a collector has filled in the bits that follow the stack */
    bool passed;         /* a collector has passed over it, and coloured its references if it has colours */
} rs_chunk;
