#include "advice/culprits.h"

#include "advice/wording.h"

#include <math.h>
#include <string.h>

#define NEARLY_ALL 0.8
/* A field that more objects have is their payload, and whatever collects them is the better answer. */
#define FEW_OWNERS 4
/* JVMTI samples allocations from this release on. */
#define FIRST_SAMPLING_RELEASE 11

const rs_holder *rs_holder_named(const rs_snapshot *snapshot, const char *name) {
    const rs_holders *holders = &snapshot->scan.holders;
    for (uint32_t i = 0; i < holders->count; i++) {
        if (strcmp(holders->list[i].name, name) == 0)
            return &holders->list[i];
    }
    return NULL;
}

static uint32_t owners_of(const rs_history *history, uint32_t holder) {
    for (uint32_t i = history->point_count; history->column_of[holder] >= 0 && i-- > 0;) {
        if (history->points[i].has_holders)
            return history->points[i].owners[history->column_of[holder]];
    }
    return UINT32_MAX;
}

static const rs_holder *nearest_holder(const rs_snapshot *snapshot, uint64_t (*share)(const rs_holder *)) {
    const rs_holders *holders = &snapshot->scan.holders;
    const rs_holder *best = NULL;
    for (const rs_holder *holder = holders->list; holder < holders->list + holders->count; holder++) {
        if (holder->kind != RS_HOLDER_SOFT && share(holder) > (best ? share(best) : 0))
            best = holder;
    }
    /* A holder comes after the one that it is within, so one pass walks inwards. */
    for (uint32_t i = 0; best && i < holders->count; i++) {
        const rs_holder *inner = &holders->list[i];
        if (inner->within == best - holders->list && inner->kind != RS_HOLDER_SOFT &&
            (double)share(inner) >= NEARLY_ALL * (double)share(best) &&
            owners_of(&snapshot->history, i) <= FEW_OWNERS)
            best = inner;
    }
    return best;
}

static uint64_t bytes_of(const rs_holder *holder) {
    return holder->bytes;
}

static uint64_t loaders_of(const rs_holder *holder) {
    return holder->loaders;
}

const rs_holder *rs_holder_of_bytes(const rs_snapshot *snapshot) {
    return nearest_holder(snapshot, bytes_of);
}

const rs_holder *rs_holder_of_loaders(const rs_snapshot *snapshot) {
    return nearest_holder(snapshot, loaders_of);
}

static bool allocates(const rs_allocation_site *site, const char *class_name) {
    return site->class_name && strcmp(site->class_name, class_name) == 0;
}

const rs_allocation_site *rs_site_of_class(const rs_snapshot *snapshot, const char *class_name) {
    for (uint32_t i = 0; i < snapshot->allocations.count; i++) {
        if (allocates(&snapshot->allocations.sites[i], class_name))
            return &snapshot->allocations.sites[i];
    }
    return NULL;
}

/* Whether a frame is of the class that declares a holder's field. */
static bool declares(const char *frame, const rs_holder *holder) {
    const char *dot = strrchr(holder->name, '.');
    return frame && dot && strncmp(frame, holder->name, (size_t)(dot + 1 - holder->name)) == 0;
}

/* Lower is likelier: the factor by which the rate is off, less for a site in the class of a field within the
 * holder, and a little less for one that runs through the holder's own class. */
static double unlikeliness(const rs_holders *holders, const rs_holder *holder, const rs_allocation_site *site,
                           double bytes_per_s) {
    double factor = exp(fabs(log(((double)site->bytes_per_s + 1) / (bytes_per_s + 1))));
    for (uint32_t i = 0; i < holders->count; i++) {
        int outer = declares(rs_site_frame(site), &holders->list[i]) ? holders->list[i].within : RS_UNKNOWN;
        while (outer > holder - holders->list)
            outer = holders->list[outer].within;
        if (outer == holder - holders->list)
            return factor / 100;
    }
    for (uint32_t i = 0; i < site->depth; i++) {
        if (declares(site->stack[i], holder))
            return factor / 2;
    }
    return factor;
}

const rs_allocation_site *rs_site_of_growth(const rs_snapshot *snapshot, const rs_holder *holder,
                                            double bytes_per_s) {
    const rs_allocation_site *best = NULL;
    double least = INFINITY;
    for (uint32_t i = 0; holder->class_count && i < snapshot->allocations.count; i++) {
        const rs_allocation_site *site = &snapshot->allocations.sites[i];
        if (!allocates(site, holder->classes[0].name))
            continue;
        double share = (double)holder->classes[0].bytes / (double)holder->bytes;
        double own = unlikeliness(&snapshot->scan.holders, holder, site, fmax(0, share * bytes_per_s));
        if (own < least) {
            least = own;
            best = site;
        }
    }
    return best;
}

const char *rs_site_frame(const rs_allocation_site *site) {
    for (uint32_t i = 0; site && i < site->depth; i++) {
        if (!rs_belongs_to_jdk(site->stack[i]))
            return site->stack[i];
    }
    return site && site->depth ? site->stack[0] : NULL;
}

void rs_append_site(const rs_snapshot *snapshot, const char *class_name, const char *frame,
                    rs_finding *finding) {
    if (frame)
        RS_APPEND(finding->action, " The %.100s objects most likely come from %.200s.",
                  rs_class_words(class_name).text, frame);
    else if (snapshot->jvm.release >= FIRST_SAMPLING_RELEASE)
        RS_APPEND(finding->action, " To find the line that allocates them: regionscope allocations %d",
                  snapshot->jvm.pid);
}

void rs_finding_holder_regions(rs_finding *finding, const rs_holder *holder) {
    for (uint32_t region = 0; region < RS_MAX_REGIONS && finding->region_count < RS_FINDING_REGIONS;
         region++) {
        if (holder->regions[region / 64] >> region % 64 & 1)
            finding->regions[finding->region_count++] = (uint16_t)region;
    }
}
