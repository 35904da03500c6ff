/* The aarch64 decoder, on any processor, against what GNU's disassembler makes of random words. */
#include "arch/instruction.h"

#include "unit.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPECT(holds)                                                      \
    do {                                                                   \
        if (!(holds))                                                      \
            fail_msg("%s %s: not %s", line->name, line->operands, #holds); \
    } while (0)

/* One line of the disassembler's: "ldr" and "x0, [x1, #8]". */
typedef struct listed {
    long offset;
    char name[24];
    char operands[100];
} listed;

static bool starts(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static uint8_t register_at(const char *text) {
    if (starts(text, "sp") || starts(text, "wsp"))
        return 31;
    return (*text == 'x' || *text == 'w') && isdigit(text[1]) ? (uint8_t)atoi(text + 1) : RS_NO_REGISTER;
}

static uint32_t bit_at(const char *text) {
    return register_at(text) == RS_NO_REGISTER ? 0 : 1U << register_at(text);
}

static bool is_pair(const char *name) {
    return strstr(name, "xp") || starts(name, "casp") || starts(name, "ldp") || starts(name, "stp") ||
           strstr(name, "np");
}

/* ldadd, ldclr, ldeor, ldset, ldsmax, ldumin, swp, and their forms that return nothing */
static bool modifies(const char *name) {
    const char *kinds[] = {"add", "clr", "eor", "set", "sm", "um"};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (starts(name + 2, kinds[i]))
            return true;
    }
    return starts(name, "swp");
}

static unsigned bytes_of_register(char letter) {
    return letter == 'w' ? 4 : letter == 'x' ? 8 : 1U << (strchr("bhsdq", letter) - "bhsdq");
}

/* "{v0.8b-v3.8b}" and "{v0.s, v1.s}[1]". The digit in the name counts the lanes of ld2r or of one-lane forms.
 */
static unsigned bytes_of_list(const listed *line) {
    char *letter = NULL;
    unsigned lanes = (unsigned)strtoul(strchr(line->operands, '.') + 1, &letter, 10);
    if (!lanes || line->name[3] == 'r')
        return (unsigned)(line->name[2] - '0') * bytes_of_register(*letter);
    const char *last = memrchr(line->operands, 'v', strcspn(line->operands, "}"));
    return (unsigned)((atoi(last + 1) - atoi(line->operands + 2) + 32) % 32 + 1) * lanes *
           bytes_of_register(*letter);
}

static unsigned bytes_of(const listed *line, const char *data) {
    if (*data == '{')
        return bytes_of_list(line);
    char last = line->name[strlen(line->name) - 1];
    unsigned each = last == 'b' ? 1 : last == 'h' ? 2 : last == 'w' ? 4 : bytes_of_register(*data);
    return is_pair(line->name) ? 2 * each : each;
}

static void check_address(const listed *line, const char *address, const rs_instruction *ours) {
    const char *end = strchr(address, ']');
    const char *number = memchr(address, '#', (size_t)(end - address));
    const char *second = memchr(address, ' ', (size_t)(end - address));
    long constant = number ? atol(number + 1) : 0;
    bool indexed = second && second[1] != '#';
    EXPECT(ours->base == register_at(address + 1));
    EXPECT(ours->displacement == (indexed ? 0 : constant));
    EXPECT(ours->index.number == (indexed ? register_at(second + 1) : RS_NO_REGISTER));
    EXPECT(!indexed || (ours->index.shift == constant && ours->index.bits == (second[1] == 'w' ? 32 : 0) &&
                        ours->index.is_signed == (strstr(second, "sxt") != NULL)));
}

/* Returns the registers that it writes. */
static uint32_t check_access(const listed *line, const char *address, const rs_instruction *ours) {
    const char *name = line->name;
    const char *second = strchr(line->operands, ' ') + 1;
    bool swaps = starts(name, "cas");
    bool reports = starts(name, "stx") || starts(name, "stlx");
    check_address(line, address, ours);
    EXPECT(ours->bytes == bytes_of(line, reports ? second : line->operands));
    EXPECT(ours->loads == (starts(name, "ld") || swaps || modifies(name)));
    EXPECT(ours->stores == (starts(name, "st") || swaps || modifies(name)));

    uint32_t written = modifies(name) ? bit_at(second) : ours->loads || reports ? bit_at(line->operands) : 0;
    written |= ours->loads && is_pair(name) ? bit_at(second) : 0;
    const char *after = strchr(address, ']') + 1;
    long advance = *after == '!' ? ours->displacement : starts(after, ", #") ? atol(after + 3) : 0;
    EXPECT(ours->advance == (written & bit_at(address + 1) ? 0 : advance));
    return written | (*after ? bit_at(address + 1) : 0);
}

static bool sets_flags(const char *name) {
    const char *names[] = {"adds", "subs", "ands", "bics", "adcs", "sbcs", "ccm", "fcmp", "fccmp", "fjcvtzs"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (starts(name, names[i]) && !starts(name, "addsp"))
            return true;
    }
    return false;
}

static void check(const listed *line, const rs_instruction *ours) {
    const char *address = strstr(line->operands, " [");
    bool jumps = starts(line->name, "b.") || starts(line->name, "bc.") || strcmp(line->name, "b") == 0 ||
                 starts(line->name, "cb") || (starts(line->name, "tb") && strchr(line->name, 'z'));
    uint32_t written = jumps || starts(line->name, "ccm") ? 0 : bit_at(line->operands);
    if (address && !starts(line->name, "prf"))
        written = check_access(line, address + 1, ours);
    else
        EXPECT(ours->bytes == 0);
    /* A prefetch of a constant is taken for a load, which only forgets a register. */
    EXPECT(ours->written == written || (starts(line->name, "prfm") && !address));
    EXPECT(ours->sets_flags == sets_flags(line->name));
    if (ours->operation >= RS_OP_BRANCH)
        EXPECT(jumps &&
               line->offset + 4 + ours->immediate == (long)strtoul(strstr(line->operands, "0x"), NULL, 16));
    else
        EXPECT(!jumps || strstr(line->operands, "zr"));
}

static void agrees_with_the_disassembler(void **state) {
    (void)state;
    size_t count = getenv("REGIONSCOPE_SOAK") ? 10000000 : 100000;
    char path[] = "/tmp/a64-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    assert_non_null(file);
    unsigned seed = 18;
    for (size_t i = 0; i < count; i++) {
        uint32_t word = (uint32_t)rand_r(&seed) << 16 ^ (uint32_t)rand_r(&seed);
        /* Many encodings need a field to be all ones or all zeros. */
        word |= (i & 1 ? 0x7C00U : 0) | (i % 8 == 2 ? 0x1F0000U : 0);
        word &= i % 8 == 4 ? ~0xFC00U : ~0U;
        assert_int_equal(fwrite(&word, sizeof word, 1, file), 1);
    }
    assert_int_equal(fclose(file), 0);

    char text[256];
    (void)snprintf(text, sizeof text,
                   "aarch64-linux-gnu-objdump -D -b binary -m aarch64 -M no-aliases %s; rm %s", path, path);
    FILE *listing = popen(text, "r");
    assert_non_null(listing);
    size_t checked = 0;
    size_t accesses = 0;
    while (fgets(text, sizeof text, listing)) {
        listed line = {0};
        uint32_t word = 0;
        rs_instruction ours;
        if (sscanf(text, "%lx: %x %23s %99[^\n]", &line.offset, &word, line.name, line.operands) < 3 ||
            strcmp(line.name, ".inst") == 0)
            continue;
        assert_true(rs_instruction_decode((const uint8_t *)&word, sizeof word, &ours));
        if (ours.operation == RS_OP_LEAVE)
            continue;
        check(&line, &ours);
        checked++;
        accesses += ours.bytes != 0;
    }
    pclose(listing);
    print_message("%zu instructions, %zu with an access\n", checked, accesses);
    assert_true(checked > count / 5 && accesses > count / 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_disassembler)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
