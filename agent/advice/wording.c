#include "advice/wording.h"

#include "text/java_names.h"
#include "text/long_names.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define NAME_IN_SENTENCE 160

void rs_append(char *text, size_t size, const char *format, ...) {
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, size - length, format, arguments);
    va_end(arguments);
}

static rs_words amount(double value, bool with_tenths, const char *unit) {
    rs_words words = {""};
    uint64_t tenths = value > 0 && value < 1e15 ? (uint64_t)(value * 10 + 0.5) : 0;
    if (with_tenths && tenths < 100)
        RS_APPEND(words.text, "%" PRIu64 ".%" PRIu64 " %s", tenths / 10, tenths % 10, unit);
    else
        RS_APPEND(words.text, "%" PRIu64 " %s", (tenths + 5) / 10, unit);
    return words;
}

rs_words rs_bytes_words(double bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < RS_COUNT(units); unit++)
        bytes /= 1024;
    return amount(bytes, unit > 0, units[unit]);
}

rs_words rs_time_words(double seconds) {
    if (seconds < 120)
        return amount(seconds, false, "s");
    if (seconds < 7200)
        return amount(seconds / 60, false, "min");
    return seconds < 2 * 86400 ? amount(seconds / 3600, true, "h") : amount(seconds / 86400, true, "days");
}

rs_words rs_rate_words(double bytes_per_s) {
    static const struct {
        double seconds;
        const char *name;
    } periods[] = {{1, "a second"}, {60, "a minute"}, {3600, "an hour"}, {86400, "a day"}};
    size_t i = 0;
    while (i + 1 < RS_COUNT(periods) && bytes_per_s * periods[i].seconds < RS_MIB)
        i++;
    rs_words words = rs_bytes_words(bytes_per_s * periods[i].seconds);
    RS_APPEND(words.text, " %s", periods[i].name);
    return words;
}

rs_words rs_name_words(const char *name) {
    rs_words words;
    rs_name_copy(words.text, NAME_IN_SENTENCE, name);
    return words;
}

rs_words rs_class_words(const char *class_name) {
    rs_words words;
    rs_source_name(class_name, words.text, sizeof words.text);
    return rs_name_words(words.text);
}

int rs_first_sentence(const char *text) {
    const char *stop = strstr(text, ". ");
    return stop ? (int)(stop + 1 - text) : (int)strlen(text);
}
