#include "publish/publish.h"

#include "os/kept_file.h"
#include "os/log.h"
#include "publish/counter_file.h"
#include "publish/keep_schedule.h"
#include "publish/mirror.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define RECORD_SUFFIX ".oom"

static rs_run run;
static rs_counter_file counters;

static struct {
    rs_live_file counters, control;
    char stem[RS_LIVE_PATH_SIZE];
    bool anonymous; /* the folder cannot be used */
    bool failure_told;
} live = {.counters.fd = -1, .control.fd = -1};

static struct {
    char path[PATH_MAX]; /* empty while there is nothing to keep */
    rs_kept_state state;
    bool is_ours; /* what lies at the path, if anything */
    bool failure_told;
} kept;

/* The last file that was left as it was at an error. */
static struct {
    char path[PATH_MAX]; /* empty if there is none */
    char sign[64];       /* the error's time, which a file that another JVM has put there lacks */
} frozen;

static void leave_folder(const char *cause) {
    rs_log("cannot use %.*s: %s; the counters are kept in memory, where the viewer finds them by pid",
           (int)(strrchr(live.stem, '/') - live.stem), live.stem, cause);
    live.anonymous = true;
}

void rs_publish_open(rs_context *context, rs_options_writer *write_options) {
    rs_run_begin(&run, context, write_options);
    live.anonymous = live.failure_told = kept.is_ours = false;
    const char *problem = rs_live_prepare(live.stem);
    if (problem)
        leave_folder(problem);
    rs_mirror_open(context);
}

void rs_publish_close(void) {
    rs_counter_file_close(&counters);
    rs_live_close(&live.counters);
    rs_live_close(&live.control);
}

uint64_t rs_publish_news(void) {
    return counters.news;
}

int rs_publish_control_fd(void) {
    return live.control.fd;
}

/* The counter file is revealed last, and whole: the viewer takes it as the sign that the agent runs. */
static bool create_files(const rs_snapshot *snapshot) {
    return rs_live_create(&live.control, live.stem, ".control", live.anonymous) &&
           rs_live_reveal(&live.control) &&
           rs_live_create(&live.counters, live.stem, ".counters", live.anonymous) &&
           rs_counter_file_open(&counters, &live.counters, &snapshot->heap) &&
           rs_counter_file_write(&counters, snapshot, &run, true) && rs_live_reveal(&live.counters);
}

static bool update_files(const rs_snapshot *snapshot, bool digested) {
    if (live.counters.fd < 0)
        return create_files(snapshot);
    return (!digested || rs_live_has_room(&live.control)) &&
           rs_counter_file_write(&counters, snapshot, &run, digested);
}

/* When a write fails the files move from the folder to anonymous memory. If that fails too there are none,
 * which is better than stale ones, until a later digest succeeds. */
static void write_live(const rs_snapshot *snapshot, bool digested) {
    if (live.counters.fd < 0 && !digested)
        return;
    /* The regions turned out to be unreadable after all, or became readable. */
    if (counters.regions.count != snapshot->heap.count)
        rs_publish_close();
    while (!update_files(snapshot, digested)) {
        int cause = errno;
        rs_publish_close();
        if (live.anonymous || cause == EMFILE || cause == ENFILE) {
            if (!live.failure_told)
                rs_log("cannot publish the counters: %s; trying again each second", rs_error_text(cause));
            live.failure_told = true;
            return;
        }
        leave_folder(rs_error_text(cause));
    }
}

static void report_kept(rs_features *features, const char *path, const char *problem) {
    char reason[sizeof features->reason[0]] = "";
    if (problem)
        (void)snprintf(reason, sizeof reason, "cannot write %.160s: %s", path, problem);
    if (problem && !kept.failure_told)
        rs_log("%s", reason);
    kept.failure_told |= problem != NULL;
    rs_feature_set(features, RS_FEATURE_FILE, reason);
}

void rs_publish_keep(rs_context *context) {
    kept.state = (rs_kept_state){0};
    kept.failure_told = false;
    char earlier[PATH_MAX];
    memcpy(earlier, kept.path, sizeof earlier);
    bool fits = rs_kept_path(kept.path, context->options->file);
    kept.is_ours &= fits && strcmp(earlier, kept.path) == 0;
    if (!fits)
        kept.path[0] = '\0';
    report_kept(&context->snapshot->features, context->options->file, fits ? NULL : "the path is too long");
}

uint64_t rs_publish_alarm_bytes(const rs_snapshot *snapshot) {
    return kept.path[0] ? rs_keep_alarm_bytes(&kept.state, &snapshot->jvm) : UINT64_MAX;
}

static bool keep_is_due(const rs_snapshot *snapshot, rs_occasion occasion) {
    if (!kept.path[0])
        return false;
    if (occasion == RS_ON_REFRESH)
        return snapshot->collections.used_after_bytes >= (int64_t)rs_publish_alarm_bytes(snapshot);
    return occasion != RS_ON_DIGEST || rs_keep_is_due(&kept.state, snapshot, counters.news);
}

/* A restart must not overwrite the explanation of the last run's death. There is one such record for a path,
 * so a loop of crashes takes no more room. */
static const char *set_record_aside(void) {
    static char problem[128];
    if (!rs_kept_contains(kept.path, RS_SAW_OUT_OF_MEMORY) &&
        !rs_kept_contains(kept.path, RS_DIED_NEARLY_FULL) &&
        !rs_kept_contains(kept.path, RS_DIED_IN_FULL_CONTAINER))
        return NULL;
    char aside[PATH_MAX + sizeof RECORD_SUFFIX];
    (void)snprintf(aside, sizeof aside, "%s" RECORD_SUFFIX, kept.path);
    const char *cause = rs_kept_move(kept.path, aside);
    if (!cause) {
        rs_log("the earlier record of a full heap is now in %s", aside);
        return NULL;
    }
    (void)snprintf(problem, sizeof problem,
                   "it records a full heap, and cannot move to *" RECORD_SUFFIX ": %s", cause);
    return problem;
}

static void write_kept(rs_snapshot *snapshot, rs_occasion occasion) {
    const char *problem = kept.is_ours ? NULL : set_record_aside();
    problem = problem ? problem : rs_kept_save(kept.path, live.counters.fd, counters.used);
    kept.is_ours |= !problem;
    bool had_problem = snapshot->features.reason[RS_FEATURE_FILE][0];
    report_kept(&snapshot->features, kept.path, problem);
    rs_keep_note(&kept.state, snapshot, counters.news);
    /* Whatever comes after the error would overwrite its explanation. */
    bool freeze = occasion == RS_ON_OUT_OF_MEMORY && !problem;
    if (freeze) {
        memcpy(frozen.path, kept.path, sizeof frozen.path);
        (void)snprintf(frozen.sign, sizeof frozen.sign, "\"timestamp_ms\":%" PRId64 ",\"thread\"",
                       snapshot->out_of_memory.timestamp_ms);
        kept.path[0] = '\0';
        rs_feature_set(&snapshot->features, RS_FEATURE_FILE,
                       "it holds the state at the first OutOfMemoryError; give file= again to go on");
    }
    if (freeze || had_problem != (problem != NULL))
        write_live(snapshot, true);
}

void rs_publish(rs_context *context, rs_occasion occasion) {
    rs_snapshot *snapshot = context->snapshot;
    run.state = occasion == RS_ON_EXIT ? RS_EXITED : occasion == RS_ON_STOP ? RS_STOPPED : RS_RUNNING;
    if (occasion == RS_ON_STOP)
        rs_mirror_withdraw();
    if (occasion <= RS_ON_REQUEST)
        rs_mirror_update(context, live.counters.fd < 0 ? "" : live.counters.path, occasion);
    write_live(snapshot, occasion != RS_ON_REFRESH || keep_is_due(snapshot, occasion));
    if (live.counters.fd >= 0 && keep_is_due(snapshot, occasion))
        write_kept(snapshot, occasion);
    _Static_assert(sizeof RS_STATE_RUNNING == sizeof RS_STATE_EXITED, "one is written over the other");
    if (occasion == RS_ON_EXIT && frozen.path[0])
        rs_kept_amend(frozen.path, frozen.sign, RS_STATE_RUNNING, RS_STATE_EXITED);
}
