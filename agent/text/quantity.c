#include "text/quantity.h"

#include "text/ascii.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MS UINT64_C(1000000)
#define SECOND (1000 * MS)

const rs_unit rs_duration_units[] = {{"h", 3600 * SECOND},
                                     {"s", SECOND},
                                     {"ms", MS},
                                     {"us", 1000},
                                     {"ns", 1},
                                     /* Read, but never written: every value is a whole number of "ns". */
                                     {"m", 60 * SECOND},
                                     {"min", 60 * SECOND},
                                     {"sec", SECOND},
                                     {NULL, 0}};
const rs_unit rs_rate_units[] = {{"khz", 1000}, {"hz", 1}, {"", 1}, {NULL, 0}};
const rs_unit rs_count_units[] = {{"", 1}, {NULL, 0}};

/* Reads digits with at most one point, as the fraction digits / divisor. Returns what follows, or NULL. */
static const char *read_decimal(const char *text, uint64_t *digits, uint64_t *divisor) {
    bool any = false;
    bool fraction = false;
    for (*digits = 0, *divisor = 1;; text++) {
        if (*text == '.' && !fraction) {
            fraction = true;
            continue;
        }
        if (*text < '0' || *text > '9')
            return any ? text : NULL;
        if (*digits >= UINT64_MAX / 10 || *divisor >= UINT64_MAX / 10)
            return NULL;
        *digits = *digits * 10 + (uint64_t)(*text - '0');
        *divisor *= fraction ? 10 : 1;
        any = true;
    }
}

bool rs_quantity_parse(const char *text, const rs_unit *units, uint64_t *value) {
    uint64_t digits = 0;
    uint64_t divisor = 1;
    text = read_decimal(text, &digits, &divisor);
    if (!text)
        return false;
    text += strspn(text, " ");
    while (units->name && !rs_same_word(text, units->name))
        units++;
    if (!units->name && (digits || *text))
        return false;
    uint64_t scaled = 0;
    if (__builtin_mul_overflow(digits, units->scale, &scaled) || scaled % divisor)
        return false;
    *value = scaled / divisor;
    return true;
}

void rs_quantity_format(char *text, size_t size, const rs_unit *units, uint64_t value) {
    while (value % units->scale)
        units++;
    (void)snprintf(text, size, "%" PRIu64 "%s", value / units->scale, value ? units->name : "");
}
