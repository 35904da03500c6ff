#include "arch/address.h"

#define MOST_STEPS (RS_TRACE_BEHIND + RS_TRACE_AHEAD)
/* An interrupt comes after the instruction that stalled, and after those that retired along with it. */
#define LIKELY_BEHIND 4
/* Where an array has its length, depending on its header. */
#define FIRST_LENGTH_OFFSET 8
#define LAST_LENGTH_OFFSET 16
#define FAR_BYTES 65536

typedef enum knowledge { UNKNOWN, LOW_HALF, WHOLE } knowledge;

typedef struct value {
    uint64_t bits;
    knowledge known;
} value;

/* The registers before one step. */
typedef struct machine {
    value registers[RS_REGISTERS];
} machine;

static void learn(value *old, value new) {
    if (new.known > old->known)
        *old = new;
}

static knowledge least(knowledge a, knowledge b) {
    return a < b ? a : b;
}

static value register_of(uint8_t number, const machine *state) {
    return number == RS_NO_REGISTER ? (value){0, WHOLE} : state->registers[number];
}

static value operand_from(rs_operand operand, value whole) {
    if (!operand.bits)
        return (value){whole.bits << operand.shift, whole.known};
    unsigned end = operand.first_bit + operand.bits;
    uint64_t at_top = whole.bits << (64 - end);
    uint64_t bits = operand.is_signed ? (uint64_t)((int64_t)at_top >> (64 - operand.bits))
                                      : at_top >> (64 - operand.bits);
    return (value){bits << operand.shift, whole.known >= (end <= 32 ? LOW_HALF : WHOLE) ? WHOLE : UNKNOWN};
}

static value source_of(const rs_instruction *step, const machine *state) {
    if (step->source.number == RS_NO_REGISTER)
        return (value){(uint64_t)step->immediate, WHOLE};
    return operand_from(step->source, state->registers[step->source.number]);
}

static value address_of(const rs_instruction *step, const machine *state, bool short_index) {
    value base = register_of(step->base, state);
    value index = register_of(step->index.number, state);
    if (short_index && index.known == LOW_HALF && (int32_t)index.bits >= 0)
        index = (value){(uint32_t)index.bits, WHOLE};
    index = operand_from(step->index, index);
    return (value){base.bits + index.bits + (uint64_t)step->displacement, least(base.known, index.known)};
}

/* What the operation gives, before it is cut to its width. */
static value calculate(const rs_instruction *step, const machine *state) {
    if (step->operation == RS_OP_OTHER || step->operation > RS_OP_TEST)
        return (value){0};
    value left = register_of(step->left, state);
    value right = source_of(step, state);
    knowledge known = least(left.known, right.known);
    unsigned count = (unsigned)right.bits & (step->wide ? 63 : 31);
    switch (step->operation) {
    case RS_OP_MOVE:
        return right;
    case RS_OP_ADDRESS:
        return address_of(step, state, false);
    case RS_OP_ADD:
        return (value){left.bits + right.bits, known};
    case RS_OP_SUBTRACT:
    case RS_OP_COMPARE:
        return (value){left.bits - right.bits, known};
    case RS_OP_AND:
    case RS_OP_TEST:
        return (value){left.bits & right.bits, known};
    case RS_OP_OR:
        return (value){left.bits | right.bits, known};
    case RS_OP_XOR:
        /* A register is cleared like this, whatever it held. */
        if (step->source.number == step->left && step->left != RS_NO_REGISTER && !step->source.bits &&
            !step->source.shift)
            return (value){0, WHOLE};
        return (value){left.bits ^ right.bits, known};
    case RS_OP_INSERT:
        return (value){(left.bits & ~(UINT64_C(0xFFFF) << step->source.shift)) | right.bits, known};
    case RS_OP_SHIFT_LEFT:
        return (value){left.bits << count, known};
    default:
        break;
    }
    if (step->wide && known != WHOLE)
        return (value){0};
    if (step->operation == RS_OP_SHIFT_RIGHT)
        return (value){(step->wide ? left.bits : (uint32_t)left.bits) >> count, known};
    return (value){(uint64_t)((step->wide ? (int64_t)left.bits : (int32_t)left.bits) >> count), known};
}

/* Writing 32 bits of a register clears the rest. */
static value result_of(const rs_instruction *step, const machine *state) {
    value result = calculate(step, state);
    return step->wide || !result.known ? result : (value){(uint32_t)result.bits, WHOLE};
}

static value moved_by(value start, int distance) {
    return (value){start.bits + (uint64_t)distance, start.known};
}

static void run_forward(const rs_instruction *step, const machine *before, machine *after) {
    for (unsigned i = 0; i < RS_REGISTERS; i++) {
        if (!(step->written >> i & 1))
            learn(&after->registers[i], before->registers[i]);
        else if (i == step->target)
            learn(&after->registers[i], result_of(step, before));
        else if (step->advance && i == step->base)
            learn(&after->registers[i], moved_by(before->registers[i], step->advance));
    }
}

static void undo_move(rs_operand source, value result, machine *before) {
    if (source.number == RS_NO_REGISTER || source.first_bit || source.shift ||
        (source.bits && source.bits < 32))
        return;
    learn(&before->registers[source.number],
          (value){result.bits, least(result.known, source.bits ? LOW_HALF : WHOLE)});
}

static void run_backward(const rs_instruction *step, const machine *after, machine *before) {
    for (unsigned i = 0; i < RS_REGISTERS; i++)
        before->registers[i] = step->written >> i & 1 ? (value){0} : after->registers[i];
    if (step->advance)
        before->registers[step->base] = moved_by(after->registers[step->base], -step->advance);
    if (step->target == RS_NO_REGISTER || !(step->written >> step->target & 1))
        return;

    value result = after->registers[step->target];
    result.known = least(result.known, step->wide ? WHOLE : LOW_HALF);
    bool subtracts = step->operation == RS_OP_SUBTRACT || step->operation == RS_OP_COMPARE;
    if (step->operation == RS_OP_MOVE) {
        undo_move(step->source, result, before);
    } else if ((subtracts || step->operation == RS_OP_ADD) && step->left != RS_NO_REGISTER) {
        value added = source_of(step, before);
        learn(&before->registers[step->left],
              (value){subtracts ? result.bits + added.bits : result.bits - added.bits,
                      least(result.known, added.known)});
    }
}

static value flags_after(const rs_instruction *step, const machine *state) {
    value result = result_of(step, state);
    if ((step->operation != RS_OP_COMPARE && step->operation != RS_OP_TEST) || result.known != WHOLE)
        return (value){0};
    /* Moved to the top of 64 bits, a 32-bit operation sets the same flags. */
    unsigned shift = step->wide ? 0 : 32;
    uint64_t bits = result.bits << shift;
    uint64_t flags = (bits == 0 ? RS_FLAG_ZERO : 0U) | (bits >> 63 ? RS_FLAG_SIGN : 0U);
    if (step->operation == RS_OP_COMPARE) {
        uint64_t left = register_of(step->left, state).bits << shift;
        uint64_t right = source_of(step, state).bits << shift;
        flags |= (left < right) == RS_CARRY_IS_BORROW ? RS_FLAG_CARRY : 0U;
        flags |= ((left ^ right) & (left ^ bits)) >> 63 ? RS_FLAG_OVERFLOW : 0U;
    }
    return (value){flags, WHOLE};
}

typedef enum course { STAYS, LEAVES, MAY_LEAVE } course;

/* Parity is not followed. */
static course course_at(const rs_instruction *branch, const machine *state, value flags) {
    if (branch->source.number != RS_NO_REGISTER) {
        value tested = source_of(branch, state);
        flags = (value){tested.bits ? 0 : RS_FLAG_ZERO, tested.known == WHOLE ? WHOLE : UNKNOWN};
    }
    bool zero = flags.bits & RS_FLAG_ZERO;
    bool negative = flags.bits & RS_FLAG_SIGN;
    bool overflow = flags.bits & RS_FLAG_OVERFLOW;
    bool below = (bool)(flags.bits & RS_FLAG_CARRY) == RS_CARRY_IS_BORROW;
    bool less = negative != overflow;
    const bool holds[] = {overflow, below, zero, below || zero, negative, false, less, less || zero};
    unsigned pair = branch->condition / 2;
    if (!flags.known || pair == RS_IF_PARITY / 2)
        return MAY_LEAVE;
    return holds[pair] == (branch->condition & 1) ? STAYS : LEAVES;
}

/* Fills in the registers before each step. Returns the number of steps that ran or are sure to, and tells the
 * course that the thread takes after them. */
static unsigned replay(const rs_trace *trace, const rs_cpu_state *saved, machine states[MOST_STEPS + 1],
                       course *then) {
    for (unsigned i = 0; i < RS_REGISTERS; i++)
        states[trace->behind].registers[i] = (value){saved->registers[i], WHOLE};
    for (unsigned i = trace->behind; i > 0; i--)
        run_backward(&trace->steps[i - 1], &states[i], &states[i - 1]);
    /* A register that was overwritten may follow from others that were not. */
    for (unsigned i = 0; i + 1 < trace->behind; i++)
        run_forward(&trace->steps[i], &states[i], &states[i + 1]);

    value flags = {saved->flags, WHOLE};
    for (unsigned i = trace->behind; i < trace->count; i++) {
        const rs_instruction *step = &trace->steps[i];
        *then = step->operation == RS_OP_BRANCH ? course_at(step, &states[i], flags) : STAYS;
        if (*then != STAYS)
            return i;
        if (step->sets_flags)
            flags = flags_after(step, &states[i]);
        states[i + 1] = (machine){0};
        run_forward(step, &states[i], &states[i + 1]);
    }
    return trace->count;
}

/* Lower is likelier to be what the thread waited for. */
static unsigned rank_of(unsigned step, unsigned behind) {
    if (step >= behind)
        return LIKELY_BEHIND + 1 + step - behind;
    return behind - step <= LIKELY_BEHIND ? behind - step : MOST_STEPS + behind - step;
}

static bool is_length_of(uintptr_t address, value array, int64_t first_element) {
    uintptr_t offset = address - array.bits;
    return array.known == WHOLE && offset >= FIRST_LENGTH_OFFSET && offset <= LAST_LENGTH_OFFSET &&
           offset < (uintptr_t)first_element;
}

/* Whether a step uses an element of the array that has its length at this address. x86-64 adds the array, the
 * index and the header's size in one instruction; AArch64 adds two of them beforehand. */
static bool uses_element(const rs_trace *trace, const machine *states, unsigned step, uintptr_t length) {
    const rs_instruction *use = &trace->steps[step];
    bool indexed = use->index.number != RS_NO_REGISTER;
    if (use->base == RS_NO_REGISTER)
        return false;
    if (indexed && is_length_of(length, states[step].registers[use->base], use->displacement))
        return true;
    while (step-- > 0) {
        const rs_instruction *sum = &trace->steps[step];
        if (sum->written >> use->base & 1)
            return sum->operation == RS_OP_ADD && indexed == (sum->source.number == RS_NO_REGISTER) &&
                   is_length_of(length, register_of(sum->left, &states[step]),
                                indexed ? sum->immediate : use->displacement);
    }
    return false;
}

/* The length of a large array stays in the cache, so the time went to the element that it was checked for. */
static bool checks_far_element(const rs_trace *trace, const machine *states, const uintptr_t *addresses,
                               unsigned count, unsigned step) {
    if (trace->steps[step].stores || trace->steps[step].bytes != sizeof(uint32_t))
        return false;
    for (unsigned i = 0; i < count; i++) {
        if (addresses[i] > addresses[step] + FAR_BYTES && uses_element(trace, states, i, addresses[step]))
            return true;
    }
    return false;
}

bool rs_find_use(const rs_trace *trace, const rs_cpu_state *state, bool java,
                 bool (*wanted)(uintptr_t address), rs_use *use) {
    machine states[MOST_STEPS + 1];
    uintptr_t addresses[MOST_STEPS] = {0};
    course then = STAYS;
    unsigned count = replay(trace, state, states, &then);
    unsigned best = count;
    for (unsigned i = 0; i < count; i++) {
        if (!trace->steps[i].bytes)
            continue;
        value address = address_of(&trace->steps[i], &states[i], java);
        if (address.known == WHOLE && wanted(address.bits))
            addresses[i] = address.bits;
    }
    for (unsigned i = 0; i < count; i++) {
        if (!addresses[i] || (java && checks_far_element(trace, states, addresses, count, i)))
            continue;
        if (best == count || rank_of(i, trace->behind) < rank_of(best, trace->behind))
            best = i;
    }
    if (best == count) {
        /* The turns only grow, so a search ends even if the code changes between its traces. */
        unsigned turn = 1U << (count - trace->behind);
        *use = (rs_use){.turns = then == LEAVES && turn > trace->turns ? trace->turns | turn : 0};
        return false;
    }

    *use = (rs_use){
        .address = addresses[best], .bytes = trace->steps[best].bytes, .ordered = trace->steps[best].ordered};
    for (unsigned i = 0; i < count; i++) {
        use->loads |= addresses[i] == use->address && trace->steps[i].loads;
        use->stores |= addresses[i] == use->address && trace->steps[i].stores;
    }
    return true;
}
