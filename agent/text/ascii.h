/* Letter case as ASCII has it. The C library's follows the application's locale, and in Turkish the small
 * letter of I is not i. */
#pragma once

#include <stdbool.h>

static inline char rs_ascii_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

/* Whether two words differ in letter case at most. */
static inline bool rs_same_word(const char *word, const char *other) {
    for (; *word && rs_ascii_lower(*word) == rs_ascii_lower(*other); word++)
        other++;
    return !*word && !*other;
}
