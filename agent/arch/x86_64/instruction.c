/* x86-64 instructions, through Zydis, which is loaded from beside the agent or else from the system. */
#include "arch/instruction.h"

#include "arch/x86_64/length.h"
#include "snapshot/common.h"

#include <Zydis/Decoder.h>
#include <Zydis/Zydis.h>
#include <dlfcn.h>

_Static_assert(ZYDIS_VERSION >> 32 == 0x40000, "the library's name below is that of Zydis 4.0");
#define LIBRARY "libZydis.so.4.0"

static __typeof__(ZydisDecoderDecodeInstruction) *decode_instruction;
static __typeof__(ZydisDecoderDecodeOperands) *decode_operands;
static ZydisDecoder full_decoder;
static ZydisDecoder length_decoder;

bool rs_instructions_open(void) {
    if (decode_instruction)
        return true;
    void *library = dlopen("$ORIGIN/regionscope/" LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return false;
    __typeof__(ZydisDecoderInit) *init = NULL;
    __typeof__(ZydisDecoderEnableMode) *enable = NULL;
    *(void **)&init = dlsym(library, "ZydisDecoderInit");
    *(void **)&enable = dlsym(library, "ZydisDecoderEnableMode");
    *(void **)&decode_operands = dlsym(library, "ZydisDecoderDecodeOperands");
    if (init && enable && decode_operands) {
        init(&full_decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
        length_decoder = full_decoder;
        enable(&length_decoder, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
        *(void **)&decode_instruction = dlsym(library, "ZydisDecoderDecodeInstruction");
    }
    if (!decode_instruction)
        dlclose(library);
    return decode_instruction != NULL;
}

unsigned rs_instruction_length(const uint8_t *code, size_t available) {
    ZydisDecodedInstruction decoded;
    return ZYAN_SUCCESS(decode_instruction(&length_decoder, NULL, code, available, &decoded)) ? decoded.length
                                                                                              : 0;
}

static uint8_t number_among(ZydisRegister name, ZydisRegister first) {
    return name >= first && name < first + 16 ? (uint8_t)(name - first) : RS_NO_REGISTER;
}

/* The number of a 32-bit or 64-bit general register. */
static uint8_t whole_register(ZydisRegister name) {
    return number_among(name, name >= ZYDIS_REGISTER_RAX ? ZYDIS_REGISTER_RAX : ZYDIS_REGISTER_EAX);
}

/* The bit of the general register that this one is a part of, or 0. */
static unsigned register_bit(ZydisRegister name) {
    /* The byte registers run al to bl, ah to bh, spl to r15b. */
    if (name >= ZYDIS_REGISTER_AL && name <= ZYDIS_REGISTER_R15B)
        return 1U << (name - (name >= ZYDIS_REGISTER_AH ? ZYDIS_REGISTER_AH : ZYDIS_REGISTER_AL));
    return name >= ZYDIS_REGISTER_AX && name <= ZYDIS_REGISTER_R15 ? 1U << (name - ZYDIS_REGISTER_AX) % 16
                                                                   : 0;
}

/* False for addresses that the general registers do not give: per-thread, relative, 32-bit or gathered. */
static bool take_address(const ZydisDecodedOperandMem *memory, rs_instruction *into) {
    into->base = number_among(memory->base, ZYDIS_REGISTER_RAX);
    into->index.number = number_among(memory->index, ZYDIS_REGISTER_RAX);
    into->index.shift = memory->scale ? (uint8_t)__builtin_ctz(memory->scale) : 0;
    into->displacement = (int32_t)memory->disp.value;
    return memory->segment != ZYDIS_REGISTER_FS && memory->segment != ZYDIS_REGISTER_GS &&
           into->displacement == memory->disp.value &&
           (into->base != RS_NO_REGISTER || memory->base == ZYDIS_REGISTER_NONE) &&
           (into->index.number != RS_NO_REGISTER || memory->index == ZYDIS_REGISTER_NONE);
}

/* Some instructions name an address and touch another, or none. */
static bool touches_its_operand(const ZydisDecodedInstruction *decoded) {
    switch (decoded->meta.category) {
    case ZYDIS_CATEGORY_PREFETCH:
    case ZYDIS_CATEGORY_WIDENOP:
    case ZYDIS_CATEGORY_NOP:
    case ZYDIS_CATEGORY_BITBYTE:
    case ZYDIS_CATEGORY_PUSH:
    case ZYDIS_CATEGORY_POP:
        return false;
    default:
        return decoded->mnemonic != ZYDIS_MNEMONIC_XLAT && decoded->address_width == 64;
    }
}

static void take_effects(const ZydisDecodedInstruction *decoded, const ZydisDecodedOperand *operands,
                         rs_instruction *into) {
    for (size_t i = 0; i < decoded->operand_count; i++) {
        const ZydisDecodedOperand *operand = &operands[i];
        bool writes = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER && writes) {
            into->written |= register_bit(operand->reg.value);
            into->sets_flags |= operand->reg.value == ZYDIS_REGISTER_RFLAGS;
        } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.type == ZYDIS_MEMOP_TYPE_MEM &&
                   !into->bytes && operand->size <= 512 && touches_its_operand(decoded) &&
                   take_address(&operand->mem, into)) {
            into->bytes = (uint8_t)(operand->size / 8);
            into->loads = operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ;
            into->stores = writes;
        }
    }
    /* Zydis does not list the pointers of every string instruction among what it writes. */
    if (decoded->meta.category == ZYDIS_CATEGORY_STRINGOP)
        into->written |= register_bit(ZYDIS_REGISTER_RSI) | register_bit(ZYDIS_REGISTER_RDI);
}

static const struct {
    ZydisMnemonic mnemonic;
    rs_operation operation;
} arithmetic[] = {
    {ZYDIS_MNEMONIC_MOV, RS_OP_MOVE},        {ZYDIS_MNEMONIC_MOVSXD, RS_OP_MOVE},
    {ZYDIS_MNEMONIC_LEA, RS_OP_ADDRESS},     {ZYDIS_MNEMONIC_ADD, RS_OP_ADD},
    {ZYDIS_MNEMONIC_INC, RS_OP_ADD},         {ZYDIS_MNEMONIC_SUB, RS_OP_SUBTRACT},
    {ZYDIS_MNEMONIC_DEC, RS_OP_SUBTRACT},    {ZYDIS_MNEMONIC_AND, RS_OP_AND},
    {ZYDIS_MNEMONIC_XOR, RS_OP_XOR},         {ZYDIS_MNEMONIC_SHL, RS_OP_SHIFT_LEFT},
    {ZYDIS_MNEMONIC_SHR, RS_OP_SHIFT_RIGHT}, {ZYDIS_MNEMONIC_SAR, RS_OP_SHIFT_SIGNED},
    {ZYDIS_MNEMONIC_CMP, RS_OP_COMPARE},     {ZYDIS_MNEMONIC_TEST, RS_OP_TEST},
};

/* False unless the operands are whole general registers, constants, or the address of a lea. */
static bool take_operands(const ZydisDecodedInstruction *decoded, const ZydisDecodedOperand *operands,
                          rs_instruction *into) {
    if (operands[0].type != ZYDIS_OPERAND_TYPE_REGISTER)
        return false;
    into->left = into->target = whole_register(operands[0].reg.value);
    into->wide = operands[0].size == 64;
    if (into->target == RS_NO_REGISTER)
        return false;
    if (decoded->operand_count_visible == 1) {
        into->immediate = 1;
        return true;
    }
    switch (operands[1].type) {
    case ZYDIS_OPERAND_TYPE_REGISTER:
        into->source.number = whole_register(operands[1].reg.value);
        into->source.is_signed = decoded->mnemonic == ZYDIS_MNEMONIC_MOVSXD;
        into->source.bits = into->source.is_signed ? 32 : 0;
        return into->source.number != RS_NO_REGISTER;
    case ZYDIS_OPERAND_TYPE_IMMEDIATE:
        into->immediate = operands[1].imm.value.s;
        return true;
    default:
        return decoded->mnemonic == ZYDIS_MNEMONIC_LEA && decoded->address_width == 64 &&
               take_address(&operands[1].mem, into);
    }
}

static rs_operation take_operation(const ZydisDecodedInstruction *decoded,
                                   const ZydisDecodedOperand *operands, rs_instruction *into) {
    switch (decoded->meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        into->immediate = decoded->raw.imm[0].value.s;
        into->condition = decoded->opcode & 0x0F; /* rs_condition is in this order */
        return decoded->opcode >> 4 == 0x7 || decoded->opcode >> 4 == 0x8 ? RS_OP_BRANCH : RS_OP_LEAVE;
    case ZYDIS_CATEGORY_UNCOND_BR:
        into->immediate = decoded->raw.imm[0].value.s;
        return decoded->raw.imm[0].is_relative ? RS_OP_JUMP : RS_OP_LEAVE;
    case ZYDIS_CATEGORY_CALL:
    case ZYDIS_CATEGORY_RET:
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_SYSTEM:
    case ZYDIS_CATEGORY_INTERRUPT:
        return RS_OP_LEAVE;
    case ZYDIS_CATEGORY_NOP:
    case ZYDIS_CATEGORY_WIDENOP:
        return RS_OP_PADDING;
    default:
        break;
    }
    for (size_t i = 0; i < RS_COUNT(arithmetic); i++) {
        if (arithmetic[i].mnemonic == decoded->mnemonic)
            return take_operands(decoded, operands, into) ? arithmetic[i].operation : RS_OP_OTHER;
    }
    return decoded->mnemonic == ZYDIS_MNEMONIC_UD2 ? RS_OP_LEAVE : RS_OP_OTHER;
}

bool rs_instruction_decode(const uint8_t *code, size_t available, rs_instruction *instruction) {
    ZydisDecoderContext context;
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT] = {0};
    if (!ZYAN_SUCCESS(decode_instruction(&full_decoder, &context, code, available, &decoded)))
        return false;
    if (decoded.operand_count &&
        !ZYAN_SUCCESS(decode_operands(&full_decoder, &context, &decoded, operands, decoded.operand_count)))
        return false;
    *instruction =
        (rs_instruction){.length = decoded.length, .target = RS_NO_REGISTER, .source.number = RS_NO_REGISTER};
    take_effects(&decoded, operands, instruction);
    instruction->operation = (uint8_t)take_operation(&decoded, operands, instruction);
    return true;
}
