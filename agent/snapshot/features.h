/* Which features work in this JVM, and why the others do not. */
#pragma once

#include <stdio.h>

typedef enum rs_feature {
    RS_FEATURE_REGIONS,
    RS_FEATURE_SCAN,
    RS_FEATURE_SURVEY,
    RS_FEATURE_MEMORY,
    RS_FEATURE_THREADS,
    RS_FEATURE_SAMPLING,
    RS_FEATURE_FIELDS,
    RS_FEATURE_METHODS,
    RS_FEATURE_PINS,
    RS_FEATURE_NATIVES,
    RS_FEATURE_ALLOCATIONS,
    RS_FEATURE_API,
    RS_FEATURE_PAGES,
    RS_FEATURE_APPLY,
    RS_FEATURE_MIRROR,
    RS_FEATURE_FILE,
    RS_FEATURE_COUNT
} rs_feature;

typedef struct rs_features {
    char reason[RS_FEATURE_COUNT][256]; /* empty while the feature works */
} rs_features;

/* Records why a feature is off, or with NULL that it works. */
static inline void rs_feature_set(rs_features *features, rs_feature feature, const char *reason) {
    (void)snprintf(features->reason[feature], sizeof features->reason[feature], "%s", reason ? reason : "");
}
