#include "text/id_list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint32_t rs_ids_count(const rs_ids *ids) {
    uint32_t count = 0;
    for (size_t i = 0; i < RS_MAX_IDS / 64; i++)
        count += (uint32_t)__builtin_popcountll(ids->words[i]);
    return count;
}

bool rs_ids_equal(const rs_ids *a, const rs_ids *b) {
    return memcmp(a->words, b->words, sizeof a->words) == 0;
}

void rs_ids_intersect(rs_ids *ids, const rs_ids *with) {
    for (size_t i = 0; i < RS_MAX_IDS / 64; i++)
        ids->words[i] &= with->words[i];
}

uint32_t rs_ids_next(const rs_ids *ids, uint32_t from) {
    for (; from < RS_MAX_IDS; from = (from / 64 + 1) * 64) {
        uint64_t rest = ids->words[from / 64] >> from % 64;
        if (rest)
            return from + (uint32_t)__builtin_ctzll(rest);
    }
    return RS_MAX_IDS;
}

static bool parse_id(const char **text, unsigned long *id) {
    if (**text < '0' || **text > '9')
        return false;
    char *end = NULL;
    *id = strtoul(*text, &end, 10);
    *text = end;
    return *id < RS_MAX_IDS;
}

bool rs_ids_parse(rs_ids *ids, const char *text) {
    *ids = (rs_ids){0};
    for (text += strspn(text, " \t"); *text && *text != '\n'; text += strspn(text, ", \t\r")) {
        unsigned long first = 0;
        if (!parse_id(&text, &first))
            return false;
        unsigned long last = first;
        if (*text == '-') {
            text++;
            if (!parse_id(&text, &last) || last < first)
                return false;
        }
        while (first <= last)
            rs_ids_add(ids, (uint32_t)first++);
    }
    return true;
}

const char *rs_ids_format(const rs_ids *ids, char *text, size_t size) {
    size_t length = 0;
    for (uint32_t first = rs_ids_next(ids, 0); first < RS_MAX_IDS;) {
        uint32_t last = first;
        while (rs_ids_has(ids, last + 1))
            last++;
        const char *comma = length ? "," : "";
        int wrote = last > first ? snprintf(text + length, size - length, "%s%u-%u", comma, first, last)
                                 : snprintf(text + length, size - length, "%s%u", comma, first);
        if ((size_t)wrote >= size - length)
            break;
        length += (size_t)wrote;
        first = rs_ids_next(ids, last + 1);
    }
    text[length] = '\0';
    return text;
}
