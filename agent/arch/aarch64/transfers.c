/* A64's loads, stores and atomic operations. */
#include "arch/aarch64/encoding.h"

static bool uses_vector_registers(uint32_t word) {
    return rs_bits(word, 26, 1);
}

static void set_access(rs_instruction *into, unsigned bytes, bool loads) {
    into->bytes = (uint8_t)bytes;
    into->loads = loads;
    into->stores = !loads;
}

static void mark_loaded(uint32_t word, unsigned field, rs_instruction *into) {
    if (!uses_vector_registers(word))
        rs_mark_written(into, rs_register_or_zero(word, field));
}

/* Comes after mark_loaded: a base that is also loaded has no value that could be relied on. */
static void advance_base(rs_instruction *into, int distance) {
    into->advance = (int16_t)(into->written >> into->base & 1 ? 0 : distance);
    rs_mark_written(into, into->base);
}

/* ldxr, stxr, ldar, stlr and cas, with their pairs. */
static rs_operation exclusive(uint32_t word, rs_instruction *into) {
    bool ordered = rs_bits(word, 23, 1);
    bool pair = !ordered && rs_bits(word, 21, 1);
    bool swaps = rs_bits(word, 21, 1) && (ordered || !rs_bits(word, 31, 1));
    set_access(into, pair ? 8U << rs_bits(word, 30, 1) : 1U << rs_bits(word, 30, 2), rs_bits(word, 22, 1));
    into->ordered = ordered;
    if (swaps) {
        into->loads = into->stores = true;
        mark_loaded(word, RS_A64_RM, into);
        if (pair)
            mark_loaded(word | 1U << RS_A64_RM, RS_A64_RM, into);
    } else if (into->loads) {
        mark_loaded(word, RS_A64_RD, into);
        if (pair)
            mark_loaded(word, RS_A64_RT2, into);
    } else if (!ordered) {
        mark_loaded(word, RS_A64_RM, into); /* whether the store succeeded */
    }
    return RS_OP_OTHER;
}

/* ldp, stp */
static rs_operation pair(uint32_t word, rs_instruction *into) {
    enum { NOT_CACHED, AFTER, OFFSET, BEFORE } form = rs_bits(word, 23, 2);
    unsigned size = rs_bits(word, 30, 2);
    bool loads = rs_bits(word, 22, 1);
    if (size == 3 || (size == 1 && !loads && !uses_vector_registers(word)))
        return RS_OP_LEAVE;
    int each = uses_vector_registers(word) ? 4 << size : 4 << size / 2;
    int offset = rs_signed_bits(word, 15, 7) * each;
    set_access(into, 2 * (unsigned)each, loads);
    into->displacement = form == AFTER ? 0 : offset;
    if (loads) {
        mark_loaded(word, RS_A64_RD, into);
        mark_loaded(word, RS_A64_RT2, into);
    }
    if (form == AFTER || form == BEFORE)
        advance_base(into, offset);
    return RS_OP_OTHER;
}

/* ldadd and its kin, swp, ldapr */
static rs_operation atomic(uint32_t word, rs_instruction *into) {
    enum { SWP = 8, LDAPR = 12 };
    unsigned opcode = rs_bits(word, 12, 4);
    if (uses_vector_registers(word) || (opcode > SWP && opcode != LDAPR))
        return RS_OP_LEAVE;
    set_access(into, 1U << rs_bits(word, 30, 2), true);
    into->stores = opcode != LDAPR;
    mark_loaded(word, RS_A64_RD, into);
    return RS_OP_OTHER;
}

/* ldr, str and prfm, in every form of address */
static rs_operation single(uint32_t word, rs_instruction *into) {
    enum { UNSCALED, AFTER, INDEXED, BEFORE } form = rs_bits(word, 10, 2);
    unsigned size = rs_bits(word, 30, 2);
    unsigned opcode = rs_bits(word, 22, 2);
    if (uses_vector_registers(word) && opcode >= 2) {
        size = 4;
        opcode -= 2;
    }
    if (size == 3 && opcode == 2) /* a prefetch touches nothing */
        return RS_OP_OTHER;
    set_access(into, 1U << size, opcode != 0);
    if (into->loads)
        mark_loaded(word, RS_A64_RD, into);

    if (rs_bits(word, 29, 1) && rs_bits(word, 24, 1)) {
        into->displacement = (int32_t)(rs_bits(word, 10, 12) << size);
    } else if (rs_bits(word, 21, 1)) {
        into->index = rs_extended_register(word, rs_bits(word, 12, 1) * size);
    } else {
        int offset = rs_signed_bits(word, 12, 9);
        into->displacement = form == AFTER ? 0 : offset;
        if (form == AFTER || form == BEFORE)
            advance_base(into, offset);
    }
    return RS_OP_OTHER;
}

/* ld1 to ld4 and st1 to st4, of whole vectors or of one lane of each */
static rs_operation structures(uint32_t word, rs_instruction *into) {
    static const uint8_t vectors[16] = {[0] = 4, [2] = 4, [4] = 3, [6] = 3, [7] = 1, [8] = 2, [10] = 2};
    unsigned bytes = vectors[rs_bits(word, 12, 4)] * (8U << rs_bits(word, 30, 1));
    if (rs_bits(word, 24, 1)) {
        unsigned scale = rs_bits(word, 14, 2);
        unsigned size = scale == 3 ? rs_bits(word, 10, 2) : scale == 2 ? 2 + rs_bits(word, 10, 1) : scale;
        bytes = (rs_bits(word, 13, 1) * 2 + rs_bits(word, 21, 1) + 1) << size;
    }
    set_access(into, bytes, rs_bits(word, 22, 1));
    if (rs_bits(word, 23, 1))
        advance_base(into, rs_register_or_zero(word, RS_A64_RM) == RS_NO_REGISTER ? (int)bytes : 0);
    return bytes ? RS_OP_OTHER : RS_OP_LEAVE;
}

rs_operation rs_a64_load_or_store(uint32_t word, rs_instruction *into) {
    if ((word & 0x3B000000) == 0x18000000) { /* from a constant beside the code */
        mark_loaded(word, RS_A64_RD, into);
        return RS_OP_OTHER;
    }
    into->base = rs_register_or_sp(word, RS_A64_RN);
    if ((word & 0x3F000000) == 0x08000000)
        return exclusive(word, into);
    if ((word & 0xBE000000) == 0x0C000000)
        return structures(word, into);
    if ((word & 0x3A000000) == 0x28000000)
        return pair(word, into);
    if ((word & 0x3B200C00) == 0x38200000)
        return atomic(word, into);
    if ((word & 0x3B200400) == 0x38200400) /* through a signed pointer */
        return RS_OP_LEAVE;
    bool ordered_with_offset = (word & 0x3F200C00) == 0x19000000; /* ldapur, stlur */
    return (word & 0x3A000000) == 0x38000000 || ordered_with_offset ? single(word, into) : RS_OP_LEAVE;
}
