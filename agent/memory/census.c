#include "memory/census.h"

#include "advice/finders.h"

#include <string.h>

#define DIGITS "0123456789"
enum { SHORTEST_HASH = 6 };

static bool is_letter(char character) {
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

/* A hash is a whole word of hexadecimal digits, of which one at least is a decimal one. */
static size_t varying_length(const char *at, bool starts_word) {
    size_t hash = starts_word ? strspn(at, DIGITS "abcdefABCDEFx") : 0;
    if (hash >= SHORTEST_HASH && strcspn(at, DIGITS) < hash && !is_letter(at[hash]))
        return hash;
    return strspn(at, DIGITS);
}

void rs_name_pattern(const char *name, char pattern[RS_NAME_SIZE]) {
    size_t length = 0;
    for (const char *at = name; *at && length + 1 < RS_NAME_SIZE;) {
        size_t varying = varying_length(at, at == name || !is_letter(at[-1]));
        pattern[length++] = (char)(varying ? '*' : *at);
        at += varying ? varying : 1;
    }
    pattern[length] = '\0';
}

void rs_census_add(rs_census *census, const char *name) {
    char pattern[RS_NAME_SIZE] = "";
    rs_name_pattern(name, pattern);
    uint64_t key = rs_finding_key(pattern) * 2 + 1;
    uint32_t *count = rs_index_place(&census->counts, key);
    if (!count)
        return;
    census->total++;
    ++*count;
    if (census->has_baseline && *count > rs_index_get(&census->baseline, key) + census->leader.gained) {
        memcpy(census->leader.pattern, pattern, sizeof pattern);
        census->leader.count = *count;
        census->leader.gained = *count - rs_index_get(&census->baseline, key);
    }
}

rs_name_group rs_census_finish(rs_census *census) {
    rs_name_group leader = census->leader;
    if (census->has_baseline) {
        leader.all_gained =
            census->total > census->baseline_total ? census->total - census->baseline_total : 0;
        rs_index_clear(&census->counts);
    } else {
        census->baseline = census->counts;
        census->baseline_total = census->total;
    }
    *census = (rs_census){
        .baseline = census->baseline, .has_baseline = true, .baseline_total = census->baseline_total};
    return leader;
}

void rs_census_clear(rs_census *census) {
    rs_index_clear(&census->baseline);
    *census = (rs_census){0};
}
