#include "advice/culprits.h"

#include "advice/cures.h"
#include "advice/live_step.h"
#include "advice/wording.h"

#include <inttypes.h>
#include <string.h>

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

static void append_names(const rs_culprit *culprit, char *text, size_t size) {
    for (uint32_t i = 0; i < culprit->name_count; i++)
        rs_append(text, size, "%s%s",
                  !i                            ? ""
                  : i + 1 < culprit->name_count ? ", "
                                                : " and ",
                  rs_name_words(culprit->names[i]).text);
}

/* "LocalCache.segments" */
static const char *without_package(const char *field) {
    const char *start = strrchr(field, '.');
    while (start && start > field && start[-1] != '.')
        start--;
    return start ? start : field;
}

/* " (in Queue.messages; one of 40 holds 96%)" */
static void append_details(const rs_culprit *culprit, rs_finding *finding) {
    rs_words details = {""};
    if (culprit->pool[0])
        RS_APPEND(details.text, "in the threads %s", rs_name_words(culprit->pool).text);
    else if (culprit->container[0])
        RS_APPEND(details.text, "in %s", rs_name_words(without_package(culprit->container)).text);
    if (culprit->instances)
        RS_APPEND(details.text, "%sone of %" PRIu64 " holds %d%%", details.text[0] ? "; " : "",
                  culprit->instances, rs_percent(culprit->largest_share));
    if (details.text[0])
        RS_APPEND(finding->summary, " (%s)", details.text);
}

void rs_append_subject(const rs_culprit *culprit, const char *otherwise, rs_finding *finding) {
    if (!culprit->name_count) {
        RS_APPEND(finding->summary, "%s", otherwise);
    } else if (culprit->name_count > 1) {
        RS_APPEND(finding->summary, "The data that ");
        append_names(culprit, finding->summary, sizeof finding->summary);
        RS_APPEND(finding->summary, " keep together");
    } else if (culprit->cure && culprit->cure->subject && rs_belongs_to_jdk(culprit->names[0])) {
        RS_APPEND(finding->summary, "%s", culprit->cure->subject);
    } else {
        RS_APPEND(finding->summary, "%s", culprit->names[0]);
        append_details(culprit, finding);
    }
}

void rs_append_cure(const rs_snapshot *snapshot, const rs_culprit *culprit, rs_finding *finding) {
    static const char *const by_kind[] = {
        [RS_HOLDER_STATIC] = "Bound %s, or remove its entries when they are done with.",
        [RS_HOLDER_FIELD] = "Bound %s, or remove its entries when they are done with.",
        [RS_HOLDER_STACK] = "A local variable collects the data (%s): work on it in parts.",
        [RS_HOLDER_THREADS] = "Running threads keep the data (%s): end them when their work is done.",
        [RS_HOLDER_JNI] = "Native code keeps the data (%s): give each NewGlobalRef its DeleteGlobalRef.",
        [RS_HOLDER_SOFT] = "Bound what is cached through %s.",
        [RS_HOLDER_FINALIZER] = "The objects wait for their finalizer (%s): close them, and do without it."};
    if (culprit->name_count > 1) {
        RS_APPEND(finding->action, "Remove the entries from each of ");
        append_names(culprit, finding->action, sizeof finding->action);
        RS_APPEND(finding->action, " when they are done with: any one of these keeps them.");
        return;
    }
    const rs_holder *holder = rs_holder_named(snapshot, culprit->names[0]);
    RS_APPEND(finding->action,
              culprit->cure ? culprit->cure->action : by_kind[holder ? holder->kind : RS_HOLDER_FIELD],
              culprit->names[0]);
}

void rs_cite_culprit(const rs_snapshot *snapshot, const rs_culprit *culprit, rs_finding *finding,
                     rs_json *json) {
    const rs_holder *holder = rs_holder_named(snapshot, culprit->names[0]);
    if (holder && culprit->name_count == 1)
        rs_finding_holder_regions(finding, holder);
    RS_APPEND(finding->holder, "%s", culprit->names[0]);
    rs_json_string(json, "holder", culprit->name_count ? culprit->names[0] : NULL);
    rs_json_array(json, "holders");
    for (uint32_t i = 0; i < culprit->name_count; i++)
        rs_json_string(json, NULL, culprit->names[i]);
    rs_json_end_array(json);
    rs_json_string(json, "container", culprit->container[0] ? culprit->container : NULL);
    rs_json_string(json, "trap", culprit->cure ? culprit->cure->trap : NULL);
    rs_json_known(json, "retained_bytes", culprit->name_count ? (int64_t)culprit->bytes : RS_UNKNOWN);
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

static const rs_holder_sites *sites_of(const rs_snapshot *snapshot, const rs_culprit *culprit) {
    const rs_holders *holders = &snapshot->scan.holders;
    const char *name = culprit->names[0];
    const rs_holder *holder = culprit->name_count == 1 ? rs_holder_named(snapshot, name) : NULL;
    if (!holder && culprit->container[0]) {
        name = culprit->container;
        holder = rs_holder_named(snapshot, name);
    }
    for (uint32_t i = 0; !holder && i < holders->shared_count; i++) {
        for (size_t at = 0; at < RS_SHARED_NAMES; at++) {
            if (strcmp(holders->shared[i].names[at], name) == 0)
                return &holders->shared[i].sites;
        }
    }
    return holder ? &holder->sites : NULL;
}

const rs_allocation_site *rs_site_of_culprit(const rs_snapshot *snapshot, const rs_culprit *culprit) {
    const rs_holder_sites *sites = culprit->name_count ? sites_of(snapshot, culprit) : NULL;
    return sites && sites->count ? &sites->list[0] : NULL;
}

const char *rs_own_frame(const rs_snapshot *snapshot, const char *const *stack, uint32_t depth) {
    const char *library = NULL;
    for (uint32_t i = 0; i < depth; i++) {
        if (rs_is_application(&snapshot->application, stack[i]))
            return stack[i];
        if (!library && !rs_belongs_to_jdk(stack[i]) && stack[i][0] != '.') /* "... 412 frames" */
            library = stack[i];
    }
    return library || !depth ? library : stack[0];
}

const char *rs_site_frame(const rs_snapshot *snapshot, const rs_allocation_site *site) {
    return site ? rs_own_frame(snapshot, site->stack, site->depth) : NULL;
}

static void append_how_to_sample(const rs_snapshot *snapshot, rs_finding *finding) {
    if (snapshot->jvm.release >= FIRST_SAMPLING_RELEASE)
        rs_append_live_step(
            finding, " To find the line that allocates them, run it with the agent option allocations=on.",
            " To find the line that allocates them: regionscope allocations %d", snapshot->jvm.pid);
}

void rs_append_site(const rs_snapshot *snapshot, const char *class_name, const char *frame,
                    rs_finding *finding) {
    if (frame)
        RS_APPEND(finding->action, " The %s objects most likely come from %s.",
                  rs_class_words(class_name).text, rs_name_words(frame).text);
    else if (!snapshot->allocations.sites)
        append_how_to_sample(snapshot, finding);
}

void rs_append_retained_site(const rs_snapshot *snapshot, const rs_allocation_site *site,
                             rs_finding *finding) {
    const char *frame = rs_site_frame(snapshot, site);
    if (frame && site->class_name)
        RS_APPEND(finding->action, " It retains %s objects from %s.", rs_class_words(site->class_name).text,
                  rs_name_words(frame).text);
    else if (!snapshot->scan.holders.sampled_ms && !snapshot->allocations.active)
        append_how_to_sample(snapshot, finding);
}

void rs_finding_holder_regions(rs_finding *finding, const rs_holder *holder) {
    for (uint32_t region = 0; region < RS_MAX_REGIONS && finding->region_count < RS_FINDING_REGIONS;
         region++) {
        if (holder->regions[region / 64] >> region % 64 & 1)
            finding->regions[finding->region_count++] = (uint16_t)region;
    }
}
