#include "sampling/names.h"

#include "snapshot/common.h"
#include "text/hash.h"

#include <stdlib.h>
#include <string.h>

static rs_name *bucket_of(rs_names *names, const char *text) {
    for (uint64_t hash = rs_hash_text(text);; hash++) {
        rs_name *bucket = &names->buckets[hash % RS_COUNT(names->buckets)];
        if (!*bucket || strcmp(names->texts[*bucket], text) == 0)
            return bucket;
    }
}

rs_name rs_names_add(rs_names *names, const char *text) {
    rs_name *bucket = bucket_of(names, text);
    if (*bucket || names->count == RS_MAX_NAMES - 1)
        return *bucket;
    rs_name name = names->last_given;
    do
        name = (rs_name)(name % (RS_MAX_NAMES - 1) + 1);
    while (names->texts[name]);
    names->texts[name] = strdup(text);
    if (!names->texts[name])
        return 0;
    names->count++;
    names->last_given = *bucket = name;
    return name;
}

void rs_names_keep(rs_names *names, const bool used[RS_MAX_NAMES]) {
    memset(names->buckets, 0, sizeof names->buckets);
    for (rs_name name = 1; name < RS_MAX_NAMES; name++) {
        if (!names->texts[name])
            continue;
        if (used && used[name]) {
            *bucket_of(names, names->texts[name]) = name;
            continue;
        }
        free(names->texts[name]);
        names->texts[name] = NULL;
        names->count--;
    }
}
