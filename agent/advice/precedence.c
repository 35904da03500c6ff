#include "advice/precedence.h"

#include "advice/wording.h"

#include <stdio.h>
#include <string.h>

/* The share of the heap from which a finding explains that it is full. */
#define EXPLAINS 0.25
#define REGION_SIZE "-XX:G1HeapRegionSize="

static rs_finding *of_kind(rs_findings *findings, const char *kind) {
    for (uint32_t i = 0; i < findings->count; i++) {
        if (strcmp(findings->list[i].kind, kind) == 0)
            return &findings->list[i];
    }
    return NULL;
}

static bool advises(const rs_finding *finding, const char *flag) {
    return finding && strncmp(finding->action, flag, strlen(flag)) == 0;
}

/* The flag that an action begins with. */
static rs_words flag_of(const rs_finding *finding) {
    rs_words flag = {""};
    RS_APPEND(flag.text, "%.*s", (int)strcspn(finding->action, " "), finding->action);
    return flag;
}

static void reconcile_heap_size(rs_findings *findings) {
    rs_finding *pressure = of_kind(findings, "heap-pressure");
    if (!advises(pressure, "-Xmx"))
        return;
    rs_words flag = flag_of(pressure);
    const rs_finding *waste = of_kind(findings, "waste");
    if (of_kind(findings, "growth"))
        (void)snprintf(pressure->action, sizeof pressure->action,
                       "Live data still grows: bound it. A larger heap, such as %s, only puts the error off.",
                       flag.text);
    else if (of_kind(findings, "container-limit"))
        (void)snprintf(pressure->action, sizeof pressure->action,
                       "Keep less data, or raise the container's limit first: %s would not fit in it.",
                       flag.text);
    else if (waste)
        (void)snprintf(pressure->action, sizeof pressure->action,
                       "Cure the waste first, and only then try %.32s. %.600s", flag.text, waste->summary);
}

static void reconcile_region_size(rs_findings *findings) {
    const rs_finding *first = NULL;
    for (rs_finding *other = findings->list; other < findings->list + findings->count; other++) {
        if (!advises(other, REGION_SIZE))
            continue;
        first = first ? first : other;
        if (strcmp(flag_of(first).text, flag_of(other).text) != 0)
            (void)snprintf(other->action, sizeof other->action,
                           "Try %s first, as for %s, and then look again.", flag_of(first).text, first->kind);
    }
}

/* Moves a finding up, past all that are no graver. */
static void promote(rs_findings *findings, rs_finding *finding) {
    rs_finding *place = finding;
    while (place > findings->list && place[-1].severity <= finding->severity)
        place--;
    if (place == finding)
        return;
    rs_finding moved = *finding;
    memmove(place + 1, place, (size_t)(finding - place) * sizeof *place);
    *place = moved;
}

void rs_settle_precedence(rs_findings *findings) {
    /* The later says more. A leak of loaders also shows as growth, and a finalizer's queue too. */
    static const char *const causes[] = {"waste", "humongous-waste", "growth", "finalizer-backlog",
                                         "class-loader-leak"};
    rs_finding *pressure = of_kind(findings, "heap-pressure");
    const rs_finding *growth = of_kind(findings, "growth");
    rs_severity gravest = pressure ? pressure->severity : RS_SEVERITY_INFO;
    gravest = growth && growth->severity > gravest ? growth->severity : gravest;
    bool pressure_names = pressure && pressure->holder[0];
    if (pressure) {
        pressure->severity = gravest;
        promote(findings, pressure);
    }
    for (size_t i = 0; gravest > RS_SEVERITY_INFO && i < RS_COUNT(causes); i++) {
        rs_finding *cause = of_kind(findings, causes[i]);
        /* A rise that no field is known for says less than the largest holder. */
        if (!cause || cause->effect < EXPLAINS || cause->severity == RS_SEVERITY_INFO ||
            (strcmp(cause->kind, "growth") == 0 && pressure_names && !cause->holder[0]))
            continue;
        cause->severity = cause->severity > gravest ? cause->severity : gravest;
        promote(findings, cause);
    }
    reconcile_heap_size(findings);
    reconcile_region_size(findings);
}
