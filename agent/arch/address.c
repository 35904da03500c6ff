#include "arch/address.h"

#define MOST_STEPS (RS_TRACE_BEHIND + RS_TRACE_AHEAD)
/* An interrupt comes after the instruction that stalled, and after those that retired along with it. */
#define LIKELY_BEHIND 4
/* Where an array has its length, depending on its header. */
#define FIRST_LENGTH_OFFSET 8
#define LAST_LENGTH_OFFSET 16
#define FAR_BYTES 65536

enum { CARRY = 1 << 0, ZERO = 1 << 6, SIGN = 1 << 7, OVERFLOW = 1 << 11 };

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

static value source_of(const rs_instruction *step, const machine *state) {
    return step->source == RS_NO_REGISTER ? (value){(uint64_t)step->immediate, WHOLE}
                                          : state->registers[step->source];
}

static value address_of(const rs_instruction *step, const machine *state, bool short_index) {
    value none = {0, WHOLE};
    value base = step->base == RS_NO_REGISTER ? none : state->registers[step->base];
    value index = step->index == RS_NO_REGISTER ? none : state->registers[step->index];
    if (short_index && index.known == LOW_HALF && (int32_t)index.bits >= 0)
        index = (value){(uint32_t)index.bits, WHOLE};
    return (value){base.bits + index.bits * step->scale + (uint64_t)step->displacement,
                   least(base.known, index.known)};
}

/* What the operation gives, before it is cut to its width. */
static value calculate(const rs_instruction *step, const machine *state) {
    if (step->operation == RS_OP_OTHER || step->operation > RS_OP_TEST)
        return (value){0};
    value left = state->registers[step->target];
    value right = source_of(step, state);
    knowledge known = least(left.known, right.known);
    unsigned count = (unsigned)right.bits & (step->wide ? 63 : 31);
    switch (step->operation) {
    case RS_OP_MOVE:
        return right;
    case RS_OP_EXTEND:
        return (value){(uint64_t)(int32_t)right.bits, right.known ? WHOLE : UNKNOWN};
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
    case RS_OP_XOR:
        return (value){left.bits ^ right.bits, step->source == step->target ? WHOLE : known};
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

static void run_forward(const rs_instruction *step, const machine *before, machine *after) {
    for (unsigned i = 0; i < RS_REGISTERS; i++) {
        if (!(step->written >> i & 1))
            learn(&after->registers[i], before->registers[i]);
        else if (i == step->target)
            learn(&after->registers[i], result_of(step, before));
    }
}

static void run_backward(const rs_instruction *step, const machine *after, machine *before) {
    for (unsigned i = 0; i < RS_REGISTERS; i++)
        before->registers[i] = step->written >> i & 1 ? (value){0} : after->registers[i];

    bool copies = step->operation == RS_OP_MOVE || step->operation == RS_OP_EXTEND;
    bool adds = step->operation == RS_OP_ADD || step->operation == RS_OP_SUBTRACT;
    if (!copies && !adds)
        return;
    value result = after->registers[step->target];
    if (!step->wide || step->operation == RS_OP_EXTEND)
        result.known = least(result.known, LOW_HALF);
    if (copies && step->source != RS_NO_REGISTER) {
        learn(&before->registers[step->source], result);
    } else if (adds) {
        value added = source_of(step, before);
        before->registers[step->target] =
            (value){step->operation == RS_OP_ADD ? result.bits - added.bits : result.bits + added.bits,
                    least(result.known, added.known)};
    }
}

static value flags_after(const rs_instruction *step, const machine *state) {
    value result = result_of(step, state);
    if ((step->operation != RS_OP_COMPARE && step->operation != RS_OP_TEST) || result.known != WHOLE)
        return (value){0};
    /* Moved to the top of 64 bits, a 32-bit operation sets the same flags. */
    unsigned shift = step->wide ? 0 : 32;
    uint64_t bits = result.bits << shift;
    uint64_t flags = (bits == 0 ? ZERO : 0U) | (bits >> 63 ? SIGN : 0U);
    if (step->operation == RS_OP_COMPARE) {
        uint64_t left = state->registers[step->target].bits << shift;
        uint64_t right = source_of(step, state).bits << shift;
        flags |= (left < right ? CARRY : 0U) | (((left ^ right) & (left ^ bits)) >> 63 ? OVERFLOW : 0U);
    }
    return (value){flags, WHOLE};
}

/* Conditions come in pairs, and the odd one of each is the opposite. Parity is not followed. */
static bool surely_not_taken(uint8_t condition, value flags) {
    bool less = !(flags.bits & SIGN) != !(flags.bits & OVERFLOW);
    const bool holds[] = {flags.bits & OVERFLOW,
                          flags.bits & CARRY,
                          flags.bits & ZERO,
                          flags.bits & (CARRY | ZERO),
                          flags.bits & SIGN,
                          false,
                          less,
                          less || (flags.bits & ZERO)};
    return flags.known && condition / 2 != 5 && holds[condition / 2] == (condition & 1);
}

/* Fills in the registers before each step. Returns the number of steps that ran or are sure to. */
static unsigned replay(const rs_trace *trace, const rs_cpu_state *saved, machine states[MOST_STEPS + 1]) {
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
        if (step->operation == RS_OP_BRANCH && !surely_not_taken(step->condition, flags))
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

/* The length of a large array stays in the cache, so the time went to the element that it was checked for. */
static bool checks_far_element(const rs_trace *trace, const machine *states, const uintptr_t *addresses,
                               unsigned count, unsigned step) {
    if (trace->steps[step].stores || trace->steps[step].bytes != sizeof(uint32_t))
        return false;
    for (unsigned i = 0; i < count; i++) {
        const rs_instruction *other = &trace->steps[i];
        if (addresses[i] <= addresses[step] + FAR_BYTES || other->base == RS_NO_REGISTER ||
            other->index == RS_NO_REGISTER)
            continue;
        uintptr_t offset = addresses[step] - states[i].registers[other->base].bits;
        if (offset >= FIRST_LENGTH_OFFSET && offset < (uintptr_t)other->displacement &&
            offset <= LAST_LENGTH_OFFSET)
            return true;
    }
    return false;
}

bool rs_find_use(const rs_trace *trace, const rs_cpu_state *state, bool java,
                 bool (*wanted)(uintptr_t address), rs_use *use) {
    machine states[MOST_STEPS + 1];
    uintptr_t addresses[MOST_STEPS] = {0};
    unsigned count = replay(trace, state, states);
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
    if (best == count)
        return false;

    *use = (rs_use){.address = addresses[best], .bytes = trace->steps[best].bytes};
    for (unsigned i = 0; i < count; i++) {
        use->loads |= addresses[i] == use->address && trace->steps[i].loads;
        use->stores |= addresses[i] == use->address && trace->steps[i].stores;
    }
    return true;
}
