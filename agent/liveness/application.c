#include "liveness/application.h"

#include "hotspot/class_origins.h"
#include "os/clock.h"
#include "text/ascii.h"
#include "text/pattern.h"

#include <stdio.h>
#include <string.h>

/* The time between two looks at the classes, in units of the CPU time of one. */
enum { REST_FACTOR = 2000 };

static struct {
    uint32_t classes;
    uint64_t next_ns;
} last_look;

/* The first two parts of its package, or three where many projects share the two. */
static size_t family_length(const char *class_name) {
    static const char *const shared[] = {"org.apache.", "org.eclipse.", "org.springframework.",
                                         "com.google.", "com.github.",  "io.github.",
                                         "uk.co."};
    int parts = 2;
    for (size_t i = 0; i < RS_COUNT(shared); i++)
        parts += strncmp(class_name, shared[i], strlen(shared[i])) == 0;
    const char *end = class_name;
    for (const char *dot = NULL; parts && (dot = strchr(end, '.')); parts--)
        end = dot + 1;
    return (size_t)(end - class_name);
}

void rs_application_add(rs_application *application, const char *class_name) {
    size_t length = family_length(class_name);
    size_t used = strlen(application->pattern);
    application->known = true;
    application->unnamed_package |= !length;
    if (length && length <= strcspn(class_name, "*?+!\\") && used + length + sizeof "+*" <= RS_PATTERN_SIZE &&
        !rs_pattern_matches(application->pattern, class_name))
        (void)snprintf(application->pattern + used, RS_PATTERN_SIZE - used, "%s%.*s*", used ? "+" : "",
                       (int)length, class_name);
}

static void take_class(const char *class_name, rs_origin origin, void *by_origin) {
    if (!rs_belongs_to_jdk(class_name))
        rs_application_add((rs_application *)by_origin + origin, class_name);
}

static bool is_automatic(const rs_context *context) {
    return rs_same_word(context->options->application, "auto");
}

static void set(rs_snapshot *snapshot, const rs_application *application) {
    rs_application *present = &snapshot->application;
    snapshot->scan.revision += present->known != application->known ||
                               present->unnamed_package != application->unnamed_package ||
                               strcmp(present->pattern, application->pattern) != 0;
    *present = *application;
}

void rs_application_configure(rs_context *context) {
    rs_application given = {.known = true};
    memcpy(given.pattern, context->options->application, sizeof given.pattern);
    last_look.classes = last_look.next_ns = 0;
    if (!is_automatic(context))
        set(context->snapshot, &given);
}

void rs_application_refresh(rs_context *context) {
    uint32_t classes = context->snapshot->scan.repeated_loaders.all_classes;
    if (!classes || classes == last_look.classes || rs_now_ns() < last_look.next_ns || !is_automatic(context))
        return;
    rs_application by_origin[RS_ORIGIN_MAIN + 1] = {{0}};
    uint64_t cpu_before = rs_thread_cpu_ns();
    rs_visit_class_origins(context->jvmti, context->jni, take_class, by_origin);
    last_look.classes = classes;
    last_look.next_ns = rs_now_ns() + REST_FACTOR * (rs_thread_cpu_ns() - cpu_before);
    /* Beside classes from a folder, a main class in a jar is a server's or a launcher's. */
    set(context->snapshot, &by_origin[by_origin[RS_ORIGIN_FOLDER].known ? RS_ORIGIN_FOLDER : RS_ORIGIN_MAIN]);
}
