#include "natives/table.h"

#include "natives/counts.h"
#include "snapshot/options.h"
#include "text/largest.h"
#include "text/pattern.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MAX_METHODS 1024
#define MAX_ROWS 128

typedef struct wrapper {
    struct wrapper *next;
    void *target, *code;
    bool is_static;
    char descriptor[];
} wrapper;

typedef struct entry {
    rs_call_counts counts;
    wrapper *wrappers;
    rs_native row; /* as of the last digest */
    char name[];
} entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char selection[RS_PATTERN_SIZE];
static entry *entries[MAX_METHODS];
static size_t entry_count;
static bool left_out;
static rs_native rows[MAX_ROWS];

static void settle(entry *method) {
    bool wanted = rs_pattern_matches(selection, method->name);
    if (wanted == rs_call_counts_running(&method->counts))
        return;
    method->row = (rs_native){.method = method->name};
    if (wanted)
        rs_call_counts_start(&method->counts);
    else
        rs_call_counts_stop(&method->counts);
}

void rs_natives_select(const char *pattern) {
    pthread_mutex_lock(&lock);
    (void)snprintf(selection, sizeof selection, "%s", pattern);
    left_out = false;
    for (size_t index = 0; index < entry_count; index++)
        settle(entries[index]);
    pthread_mutex_unlock(&lock);
}

bool rs_natives_selected(const char *name) {
    pthread_mutex_lock(&lock);
    bool selected = rs_pattern_matches(selection, name);
    pthread_mutex_unlock(&lock);
    return selected;
}

static entry *find(const char *name) {
    for (size_t index = 0; index < entry_count; index++)
        if (strcmp(entries[index]->name, name) == 0)
            return entries[index];
    return NULL;
}

static entry *find_or_add(const char *name) {
    entry *method = find(name);
    if (method)
        return method;
    size_t size = strlen(name) + 1;
    method = entry_count < MAX_METHODS ? calloc(1, sizeof *method + size) : NULL;
    if (!method || !rs_call_counts_open(&method->counts)) {
        free(method);
        left_out = true;
        return NULL;
    }
    memcpy(method->name, name, size);
    settle(method);
    entries[entry_count++] = method;
    return method;
}

static void *wrap(entry *method, rs_wrap_request request) {
    for (const wrapper *known = method->wrappers; known; known = known->next)
        if (known->code == request.target ||
            (known->target == request.target && known->is_static == request.is_static &&
             strcmp(known->descriptor, request.descriptor) == 0))
            return known->code;
    size_t size = strlen(request.descriptor) + 1;
    wrapper *made = malloc(sizeof *made + size);
    request.callbacks = &rs_call_counting;
    request.data = &method->counts;
    void *code = made ? rs_wrap(&request) : NULL;
    if (!code) {
        free(made);
        method->row.reason = "there was no memory for its wrapper";
        return NULL;
    }
    *made = (wrapper){method->wrappers, request.target, code, request.is_static};
    memcpy(made->descriptor, request.descriptor, size);
    method->wrappers = made;
    return code;
}

void *rs_natives_wrap(const char *name, rs_wrap_request request) {
    pthread_mutex_lock(&lock);
    entry *method = find_or_add(name);
    void *code = method ? wrap(method, request) : NULL;
    pthread_mutex_unlock(&lock);
    return code;
}

void *rs_natives_target(const char *name, const void *code) {
    void *target = NULL;
    pthread_mutex_lock(&lock);
    const entry *method = find(name);
    for (const wrapper *known = method ? method->wrappers : NULL; known; known = known->next)
        if (known->code == code)
            target = known->target;
    pthread_mutex_unlock(&lock);
    return target;
}

void rs_natives_missed(const char *name, const char *reason) {
    pthread_mutex_lock(&lock);
    entry *method = find_or_add(name);
    if (method)
        method->row.reason = reason;
    pthread_mutex_unlock(&lock);
}

bool rs_natives_any(void) {
    pthread_mutex_lock(&lock);
    bool any = entry_count > 0;
    pthread_mutex_unlock(&lock);
    return any;
}

/* Those that were called, then those whose calls are unknown, then the rest. */
static bool took_longer(const void *item, const void *rival) {
    const rs_native *one = item;
    const rs_native *other = rival;
    if (one->total_ns != other->total_ns)
        return one->total_ns > other->total_ns;
    if (one->calls != other->calls)
        return one->calls > other->calls;
    if (!one->reason != !other->reason)
        return one->reason != NULL;
    return strcmp(one->method, other->method) < 0;
}

bool rs_natives_digest(rs_snapshot *snapshot) {
    snapshot->natives = (rs_natives){rows, 0};
    pthread_mutex_lock(&lock);
    for (size_t index = 0; index < entry_count; index++) {
        entry *method = entries[index];
        if (!rs_call_counts_running(&method->counts))
            continue;
        rs_call_counts_read(&method->counts, snapshot->heap.count, &method->row);
        rs_keep_largest(rows, &snapshot->natives.count, MAX_ROWS, &method->row, sizeof *rows, took_longer);
    }
    bool whole = !left_out;
    pthread_mutex_unlock(&lock);
    return whole;
}
