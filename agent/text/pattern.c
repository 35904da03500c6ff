#include "text/pattern.h"

#include "snapshot/options.h"

#include <fnmatch.h>
#include <string.h>

typedef struct term {
    char glob[RS_PATTERN_SIZE + 2];
    bool excludes;
    bool unfinished; /* it ends in a backslash */
} term;

/* Reads one term, without the spaces around it. Returns the next one, or NULL after the last. */
static const char *read_term(const char *text, term *into) {
    text += strspn(text, " ");
    into->excludes = *text == '!';
    into->unfinished = false;
    if (into->excludes)
        text += 1 + strspn(text + 1, " ");

    size_t length = 0;
    size_t kept = 0;
    for (; *text && *text != '+' && length + 2 < sizeof into->glob; text++) {
        bool quoted = *text == '\\';
        if (quoted && !text[1])
            into->unfinished = true;
        else if (quoted)
            into->glob[length++] = *text++;
        into->glob[length++] = *text;
        if (quoted || *text != ' ')
            kept = length;
    }
    into->glob[kept] = '\0';
    return *text ? text + 1 : NULL;
}

const char *rs_pattern_check(const char *pattern) {
    if (strlen(pattern) >= RS_PATTERN_SIZE)
        return "it is too long";
    for (const char *next = *pattern ? pattern : NULL; next;) {
        term part;
        next = read_term(next, &part);
        if (part.unfinished)
            return "it ends in a backslash (write \\\\ for one in a name)";
        if (!part.glob[0])
            return "a glob is missing beside '+' or after '!' (write \\+ or \\! for one in a name)";
    }
    return NULL;
}

bool rs_pattern_matches(const char *pattern, const char *name) {
    bool only_excludes = *pattern != '\0';
    bool included = false;
    for (const char *next = *pattern ? pattern : NULL; next;) {
        term part;
        next = read_term(next, &part);
        /* A name that was pasted as it stands, such as "worker[1]", matches itself. */
        bool matches = strcmp(part.glob, name) == 0 || fnmatch(part.glob, name, 0) == 0;
        if (matches && part.excludes)
            return false;
        included |= matches;
        only_excludes &= part.excludes;
    }
    return included || only_excludes;
}
