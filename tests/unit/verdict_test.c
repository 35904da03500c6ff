/* Which of the five states a snapshot gets, and in what words. */
#include "advice/verdict.h"
#include "advice_world.h"
#include "liveness/history_follow.h"
#include "unit.h"

static void an_all_clear_needs_evidence_and_an_error_outranks_all(void **state) {
    (void)state;
    world *w = world_new("one-node", 64);
    rs_snapshot *snapshot = &w->snapshot;
    snapshot->jvm.max_heap_bytes = snapshot->jvm.tenured_bytes = snapshot->heap.used_bytes = 1024 * MIB;
    snapshot->scan.quality = RS_ESTIMATED;
    snapshot->scan.live_bytes = 100 * MIB;
    for (int marking = 0; marking < 3; marking++) {
        world_run(w, 10);
        assert_int_equal(rs_verdict_of(snapshot).state, RS_VERDICT_UNKNOWN);
        snapshot->scan.number++;
        rs_history_follow(snapshot);
    }
    world_run(w, 1);
    assert_string_equal(rs_verdict_of(snapshot).summary,
                        "No trouble found in 20 s: about 100 MiB live, 10% of 1.0 GiB.");
    snapshot->scan.live_bytes = 1000 * MIB;
    snapshot->scan.number++;
    rs_history_follow(snapshot);
    world_run(w, 1);
    assert_int_equal(rs_verdict_of(snapshot).state, RS_VERDICT_TROUBLE);
    snapshot->out_of_memory.timestamp_ms = 1;
    assert_int_equal(rs_verdict_of(snapshot).state, RS_VERDICT_FAILED);
    world_free(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_all_clear_needs_evidence_and_an_error_outranks_all)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
