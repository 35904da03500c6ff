/* Findings about cache lines that threads take from one another. */
#include "advice/evidence.h"
#include "advice/finders.h"
#include "advice/users.h"
#include "text/java_names.h"

#include <stdio.h>
#include <string.h>

#define FEWEST_PAIRS 8
#define SURE_PAIRS 50
/* A line that takes less of the sampled time than this is not worth changing the code for. */
#define LEAST_SHARE 0.01
#define MOST_FINDINGS 6
#define NAMES_IN_SUMMARY 4

/* Pairs from different ticks also arise where one thread stops and the next takes over, but far
 * fewer than where both run together, which is about one for each round of the lines. */
static bool is_concurrent(const rs_shared_site *site) {
    return site->instant_pairs >= FEWEST_PAIRS ||
           (site->pairs >= FEWEST_PAIRS && UINT64_C(5) * site->pairs * site->lines >= site->kept_samples);
}

/* Among many truly shared lines, chance makes a few look as if each thread kept to its own part. */
static bool is_stray(const rs_access *access, const rs_shared_site *site) {
    for (const rs_shared_site *other = access->sites; other < site; other++) {
        if (site->kind == RS_SHARING_FALSE && other->kind == RS_SHARING_TRUE &&
            other->class_name == site->class_name && other->lines > site->lines * 4)
            return true;
    }
    return false;
}

/* Leaves out what was only passed on the way. */
static uint32_t count_main_fields(const rs_shared_site *site) {
    uint32_t count = 0;
    while (count < site->field_count && site->fields[count].samples * 20 >= site->fields[0].samples)
        count++;
    return count;
}

static bool is_header(const rs_shared_field *field) {
    return field->field && strcmp(field->field, "(header)") == 0;
}

static const rs_shared_field *most_written(const rs_shared_site *site) {
    const rs_shared_field *best = &site->fields[0];
    for (uint32_t i = 1; i < site->field_count; i++) {
        if (site->fields[i].writes > best->writes)
            best = &site->fields[i];
    }
    return best;
}

/* "[J" and 3 become "long[3]". */
static void append_element(char *text, size_t size, const rs_shared_field *field) {
    char type[RS_NAME_SIZE];
    int length = (int)strcspn(rs_source_name(field->class_name, type, sizeof type), "[");
    const char *rest = type[length] ? type + length + 1 : "";
    rs_append(text, size, "%.*s[%lld%s", length, type, (long long)field->element, rest);
}

static void append_field(char *text, size_t size, const rs_shared_field *field) {
    char type[RS_NAME_SIZE];
    if (!field->class_name)
        rs_append(text, size, "an unidentified object");
    else if (field->element >= 0)
        append_element(text, size, field);
    else if (is_header(field))
        rs_append(text, size, field->class_name[0] == '[' ? "the length of a %s" : "the header of a %s",
                  rs_source_name(field->class_name, type, sizeof type));
    else
        rs_append(text, size, "%s.%s", field->class_name, field->field ? field->field : "(unnamed)");
}

static void append_fields(char *text, size_t size, const rs_shared_site *site) {
    uint32_t count = count_main_fields(site);
    for (uint32_t i = 0; i < count && i < NAMES_IN_SUMMARY; i++) {
        rs_append(text, size, "%s", i ? ", " : "");
        append_field(text, size, &site->fields[i]);
    }
    rs_append(text, size, "%s", count > NAMES_IN_SUMMARY ? " and more" : "");
}

static void append_shares(char *text, size_t size, const rs_share *shares) {
    for (unsigned i = 0; i < NAMES_IN_SUMMARY && shares[i].samples * 20 > shares[0].samples; i++)
        rs_append(text, size, "%s%s", i ? ", " : "", shares[i].name);
    rs_append(text, size, "%s", shares[NAMES_IN_SUMMARY].samples * 20 > shares[0].samples ? " and more" : "");
}

static void write_summary(const rs_shared_site *site, rs_finding *finding) {
    char *text = finding->summary;
    size_t size = sizeof finding->summary;
    rs_append(text, size, "%d%% of the sampled time goes to %s: ", rs_percent(finding->effect),
              site->kind == RS_SHARING_FALSE ? "separate data that threads write on one cache line"
                                             : "data that several threads use and write at once");
    append_fields(text, size, site);
    rs_append(text, size, ". Threads: ");
    append_shares(text, size, site->users.threads);
    if (site->users.methods[0].samples) {
        rs_append(text, size, ". In, or inlined into: ");
        append_shares(text, size, site->users.methods);
    }
    rs_append(text, size, ".");
}

/* Longs alone leave gaps before them, in which the JVM would place a smaller field. Bytes fill those. */
#define PADDING_FIELDS "16 long and 8 byte fields"

/* Padding is 128 bytes: a cache line on some processors, and the pair of lines that others fetch. */
static void advise_padding(const rs_shared_site *site, int release, char *text, size_t size) {
    const rs_shared_field *field = most_written(site);
    const char *annotation = release > 8 ? "@jdk.internal.vm.annotation.Contended" : "@sun.misc.Contended";
    const char *export =
        release > 8 ? ", compile with --add-exports java.base/jdk.internal.vm.annotation=ALL-UNNAMED" : "";
    bool two_objects = site->object_pairs * 2 > site->pairs;
    if (!field->class_name) {
        rs_append(text, size,
                  "Keep the data that each of these threads writes 128 bytes from that of the others.");
    } else if (field->element >= 0) {
        unsigned stride = 128 / field->element_bytes;
        if (two_objects)
            rs_append(
                text, size,
                "Pad these arrays, which lie side by side: leave %u elements (128 bytes) unused at each end.",
                stride);
        else
            rs_append(text, size,
                      "Pad the array: keep each thread's elements %u elements (128 bytes) from the next "
                      "thread's and from the start, as in index (i + 1) * %u.",
                      stride, stride);
    } else if (!two_objects && rs_belongs_to_jdk(field->class_name)) {
        rs_append(text, size,
                  "%s is the JDK's, so its fields cannot be padded: have fewer threads use each one, or hand "
                  "work over in batches.",
                  field->class_name);
    } else if (field->is_static) {
        rs_append(text, size, "Static fields cannot be padded: move ");
        append_field(text, size, field);
        rs_append(text, size,
                  " into an object whose class is a chain of three subclasses: " PADDING_FIELDS
                  " that are never used; this field alone; the same padding again.");
    } else if (rs_belongs_to_jdk(field->class_name)) {
        rs_append(
            text, size,
            "These %s objects lie side by side. Pad them: use a subclass that adds 16 unused long fields "
            "(128 bytes), or a LongAdder for a counter.",
            field->class_name);
    } else {
        rs_append(text, size, two_objects ? "These objects lie side by side. Pad " : "Pad ");
        append_field(text, size, field);
        rs_append(text, size,
                  " with 128 bytes on each side: mark it %s%s and run with -XX:-RestrictContended. Without "
                  "flags, split its class into a chain of four subclasses: the other fields; " PADDING_FIELDS
                  " that are never used; this field alone; the same padding again.",
                  annotation, export);
    }
}

static void advise_splitting(const rs_shared_site *site, char *text, size_t size) {
    rs_append(text, size, "Padding will not help: the threads use the same data. ");
    if (is_header(most_written(site))) {
        rs_append(text, size, "It is an object's lock: split it into several, or take it less often.");
        return;
    }
    rs_append(text, size, "Give each thread its own copy of ");
    append_field(text, size, most_written(site));
    rs_append(text, size,
              " and combine them when reading (for a counter, use java.util.concurrent.atomic.LongAdder), or "
              "write it less often.");
}

static bool write_evidence(const rs_shared_site *site, unsigned most, rs_finding *finding) {
    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    rs_json_string(&json, "class", site->class_name);
    rs_json_array(&json, "fields");
    for (uint32_t i = 0; i < count_main_fields(site) && i < most; i++) {
        const rs_shared_field *field = &site->fields[i];
        rs_json_object(&json, NULL);
        rs_json_string(&json, "class", field->class_name);
        rs_json_string(&json, "field", field->field);
        if (field->element >= 0)
            rs_json_known(&json, "element", field->element);
        rs_json_uint(&json, "samples", field->samples);
        rs_json_uint(&json, "writes", field->writes);
        rs_json_end_object(&json);
    }
    rs_json_end_array(&json);
    rs_json_users(&json, &site->users, most);
    rs_json_uint(&json, "samples", site->samples);
    rs_json_real(&json, "share_of_samples", finding->effect);
    rs_json_uint(&json, "concurrent_pairs", site->pairs);
    rs_json_uint(&json, "pairs_in_two_objects", site->object_pairs);
    rs_json_uint(&json, "cache_lines", site->lines);
    rs_json_end_object(&json);
    return !json.failed;
}

static void report(const rs_snapshot *snapshot, const rs_shared_site *site, rs_finding *finding) {
    finding->confidence = !site->class_name           ? RS_CONFIDENCE_LOW
                          : site->pairs >= SURE_PAIRS ? RS_CONFIDENCE_HIGH
                                                      : RS_CONFIDENCE_MEDIUM;
    finding->region_count = site->region_count;
    memcpy(finding->regions, site->regions, sizeof site->regions);
    write_summary(site, finding);
    if (site->kind == RS_SHARING_FALSE)
        advise_padding(site, snapshot->jvm.release, finding->action, sizeof finding->action);
    else
        advise_splitting(site, finding->action, sizeof finding->action);
    /* Long names leave room for fewer of them. With none, it always fits. */
    unsigned most = RS_SHARES;
    while (!write_evidence(site, most, finding) && most)
        most /= 2;
}

void rs_find_sharing(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_access *access = &snapshot->access;
    unsigned reported = 0;
    for (uint32_t i = 0; i < access->site_count && reported < MOST_FINDINGS; i++) {
        const rs_shared_site *site = &access->sites[i];
        double share = (double)site->samples / (double)access->samples;
        if (site->kind == RS_SHARING_READ_ONLY || !site->field_count || share < LEAST_SHARE ||
            !is_concurrent(site) || is_stray(access, site))
            continue;
        rs_finding *finding =
            rs_findings_add(findings, site->kind == RS_SHARING_FALSE ? "false-sharing" : "true-sharing",
                            rs_finding_key(site->class_name));
        if (!finding)
            return;
        finding->effect = share;
        report(snapshot, site, finding);
        reported++;
    }
}
