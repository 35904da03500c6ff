#include "liveness/waste_survey.h"

#include "advice/waste.h"
#include "hotspot/flags.h"
#include "liveness/class_names.h"
#include "os/clock.h"
#include "waste/savings.h"

/* The first release in which every collector can deduplicate strings. */
enum { DEDUPLICATION_EVERYWHERE = 18 };

/* The survey's thread writes them, and the agent's reads them once that has been joined. */
static rs_waste_figures *fresh;

static void set_wanted(rs_snapshot *snapshot, bool wanted, bool asked) {
    snapshot->waste.measuring = wanted;
    snapshot->waste.asked = asked;
    snapshot->scan.revision++;
}

void rs_waste_ask(rs_snapshot *snapshot) {
    set_wanted(snapshot, true, true);
}

void rs_waste_consider(rs_snapshot *snapshot, const rs_activity *now) {
    if (!snapshot->waste.measuring && rs_waste_is_due(snapshot) &&
        now->spare_bytes >= now->needs_bytes[RS_JOB_HOLDERS])
        set_wanted(snapshot, true, false);
}

static void name_field(const void *marking, const rs_field *field, char name[RS_NAME_SIZE]) {
    rs_name_field(marking, field, name);
}

static void free_figures(void) {
    rs_release(fresh, sizeof *fresh);
    fresh = NULL;
}

static bool keep_figures(const rs_marking *marking, const rs_meter *meter) {
    free_figures();
    fresh = rs_reserve(sizeof *fresh);
    if (!fresh)
        return false;
    fresh->timestamp_ms = marking->timestamp_ms;
    fresh->quality = marking->quality;
    return rs_sum_savings(meter, &marking->mark, name_field, marking, fresh);
}

static bool could_deduplicate(const rs_jvm *jvm) {
    bool works = jvm->collector == RS_COLLECTOR_G1 || jvm->collector == RS_COLLECTOR_SHENANDOAH ||
                 (jvm->collector != RS_COLLECTOR_UNKNOWN && jvm->release >= DEDUPLICATION_EVERYWHERE);
    return works && !rs_flag("UseStringDeduplication", 1);
}

void rs_waste_order(const rs_snapshot *snapshot, rs_survey_order *order) {
    order->take_waste = keep_figures;
    order->waste_facts =
        (rs_waste_facts){snapshot->jvm.release, snapshot->heap.used_bytes, could_deduplicate(&snapshot->jvm)};
}

void rs_waste_take(rs_snapshot *snapshot, const char *failure, uint64_t cpu_ns) {
    rs_waste *waste = &snapshot->waste;
    waste->failure = failure;
    waste->tried_ns = rs_now_ns();
    waste->cpu_ns = cpu_ns;
    if (!failure) {
        waste->figures = *fresh;
        waste->number++;
    }
    free_figures();
    set_wanted(snapshot, false, false);
}

void rs_waste_clear(rs_snapshot *snapshot) {
    free_figures();
    if (snapshot->waste.measuring || snapshot->waste.tried_ns)
        memset(&snapshot->waste, 0, sizeof snapshot->waste);
}
