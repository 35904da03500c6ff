/* Which of the five states a heap gets, what is blamed, and in what words. */
#include "advice/precedence.h"
#include "heap_world.h"

#define ASSERT_STATE(expected)                                                      \
    do {                                                                            \
        if (snapshot->verdict.state != (expected))                                  \
            fail_msg("%d: %s", snapshot->verdict.state, snapshot->verdict.summary); \
    } while (0)

/* Seconds without a marking. */
static void pass(uint64_t seconds) {
    for (; seconds; seconds--) {
        rs_history_follow(snapshot);
        world_run(w, 1);
    }
}

static void use(uint64_t mib) {
    snapshot->heap.used_bytes = mib * MIB;
    snapshot->heap.used_quality = RS_EXACT;
}

static void leave(rs_live_bound *bound, uint64_t mib) {
    use(mib);
    *bound = (rs_live_bound){bound->count + 1, snapshot->now_ns, mib * MIB};
    snapshot->collections.used_after_bytes = (int64_t)(mib * MIB);
    pass(2);
}

static void fail_in(const char *thread) {
    snapshot->out_of_memory =
        (rs_out_of_memory){.timestamp_ms = snapshot->now_ms,
                           .time_ns = snapshot->now_ns,
                           .stack = {"java.util.Arrays.copyOf:1", "... 412 frames", "Report.export:71"},
                           .depth = 3};
    RS_APPEND(snapshot->out_of_memory.thread, "%s", thread);
}

static void an_all_clear_needs_figures_that_are_fresh(void **state) {
    (void)state;
    use(200);
    for (int marking = 0; marking < 3; marking++) {
        ASSERT_STATE(RS_VERDICT_UNKNOWN);
        mark(10, 100);
    }
    assert_string_equal(snapshot->verdict.summary,
                        "No trouble found in 20 s: about 100 MiB live, 10% of 1.0 GiB.");
    use(300);
    snapshot->scan.plan.due_ns = snapshot->now_ns + 150 * RS_SECOND;
    pass(121);
    ASSERT_HAS(snapshot->verdict.summary, "More figures are due in 29 s.");
    ASSERT_STATE(RS_VERDICT_UNKNOWN);
    ASSERT_HAS(snapshot->verdict.summary, "The last figures are 2 min old");
    mark(10, 100);
    ASSERT_STATE(RS_VERDICT_CLEAR);
    snapshot->collections.used_after_bytes = 250 * MIB;
    pass(1);
    ASSERT_HAS(snapshot->verdict.summary, "The heap has filled by 150 MiB since");
}

static void keep(int64_t mib) {
    snapshot->collections.used_after_bytes = mib * (int64_t)MIB;
    pass(1);
}

static void promoted_garbage_overtakes_no_figures_from_its_third_swing(void **state) {
    (void)state;
    use(600);
    for (int swing = -2; swing <= 3; swing++) {
        keep(swing > 0 ? 400 : 120);
        if (swing > 0)
            ASSERT_STATE(swing < 3 ? RS_VERDICT_UNKNOWN : RS_VERDICT_CLEAR);
        keep(120);
        mark(10, 100);
    }
    keep(550);
    ASSERT_HAS(snapshot->verdict.summary, "The heap has filled by 150 MiB since");
}

static void an_idle_jvm_is_clear_after_one_marking(void **state) {
    (void)state;
    use(200);
    mark(3, 100);
    pass(20);
    ASSERT_STATE(RS_VERDICT_CLEAR);
    pass(1000);
    ASSERT_STATE(RS_VERDICT_CLEAR);
}

static void a_leak_is_rising_from_its_third_marking_and_is_no_finding_yet(void **state) {
    (void)state;
    leak_orders(10, 2);
    ASSERT_STATE(RS_VERDICT_RISING);
    ASSERT_HAS(snapshot->verdict.summary, "Shop.orders has risen by 6.0 MiB a second for 20 s");
    assert_string_equal(snapshot->verdict.holder, "Shop.orders");
    assert_null(world_finding(w, "growth"));
}

static void mark_buffer(uint64_t seconds, uint64_t mib) {
    hold(0, "App.text", mib, NONE);
    holders[0].objects = 2;
    mark(seconds, 20 + mib);
}

static void an_array_that_doubles_is_never_clear_between_its_steps(void **state) {
    (void)state;
    for (uint64_t first = 5; first < 20; first += 2) {
        rs_history_clear(&snapshot->history);
        for (uint64_t second = first; second < 160; second += 5) {
            uint64_t capacity = 20;
            while (capacity < 4 * second)
                capacity *= 2;
            mark_buffer(5, capacity);
            assert_int_not_equal(snapshot->verdict.state, RS_VERDICT_CLEAR);
            if (second > 45)
                assert_string_equal(snapshot->verdict.holder, "App.text");
        }
    }
}

static void an_array_that_has_stopped_doubling_is_clear_again_and_was_no_finding(void **state) {
    (void)state;
    for (uint64_t second = 10; second <= 200; second += 10) {
        mark_buffer(10, second < 30 ? 40 : second < 50 ? 80 : 160);
        assert_null(world_finding(w, "growth"));
        if (second >= 130)
            ASSERT_STATE(RS_VERDICT_CLEAR);
    }
}

static void the_schedule_is_told_how_long_the_figures_settle_the_verdict(void **state) {
    (void)state;
    use(200);
    mark(10, 100);
    uint64_t open_since_ns = snapshot->advice.settled_until_ns;
    assert_in_range(open_since_ns, 1, snapshot->now_ns);
    mark(10, 100);
    assert_int_equal(snapshot->advice.settled_until_ns, open_since_ns);
    mark(10, 100);
    assert_int_equal(snapshot->advice.settled_until_ns, snapshot->scan.time_ns + 120 * RS_SECOND);
}

static void growth_stays_without_surveys_and_goes_when_the_bytes_in_use_fall(void **state) {
    (void)state;
    leak_orders(10, 7);
    use(900);
    pass(600);
    ASSERT_STATE(RS_VERDICT_TROUBLE);
    use(130);
    pass(1);
    assert_null(world_finding(w, "growth"));
    ASSERT_STATE(RS_VERDICT_UNKNOWN);
}

static void full_collections_carry_a_leak_on_to_the_limit_and_it_stays_first(void **state) {
    (void)state;
    leak_orders(10, 8);
    collect(RS_COLLECTION_FULL, "Allocation Failure", 100, 55);
    for (uint64_t mib = 620; mib < 4000; mib += 12) {
        leave(&snapshot->collections.after_full, mib < 1020 ? mib : 1020);
        assert_string_equal(snapshot->verdict.kind, "growth");
        assert_string_equal(snapshot->verdict.holder, "Shop.orders");
    }
    ASSERT_HAS(snapshot->verdict.summary, "Shop.orders has filled the heap");
    ASSERT_HAS(found("heap-pressure")->summary, "takes 1020 MiB, 100% of the maximum heap");
    ASSERT_HAS(found("heap-pressure")->action, "only puts the error off");
}

static void a_thrashing_jvm_that_was_marked_once_is_seen_to_grow(void **state) {
    (void)state;
    hold(0, "App.SESSIONS", 900, NONE);
    mark(3, 950);
    collect(RS_COLLECTION_FULL, "Allocation Failure", 100, 55);
    for (uint64_t step = 0; step < 20; step++)
        leave(&snapshot->collections.after_full, 950 + step / 2);
    found("growth");
    assert_string_equal(snapshot->verdict.holder, "App.SESSIONS");
    ASSERT_HAS(snapshot->verdict.action, "only puts the error off");
}

static void stalls_and_two_cycles_that_free_little_show_a_full_heap(void **state) {
    (void)state;
    snapshot->jvm.concurrent = true;
    snapshot->collections.lost_in_minute =
        (rs_lost_time){.span_ns = 60 * RS_SECOND, .stalled_ns = 36 * RS_SECOND};
    leave(&snapshot->collections.after_cycle, 1000);
    assert_string_equal(snapshot->verdict.summary, "Waits for memory took 60% of the last 60 s.");
    leave(&snapshot->collections.after_cycle, 1000);
    ASSERT_HAS(snapshot->verdict.summary, "Live data takes 1000 MiB");
}

static void a_full_collection_that_keeps_a_soft_cache_is_no_pressure(void **state) {
    (void)state;
    snapshot->scan.soft_bytes = 300 * MIB;
    mark(10, 400);
    pass(5);
    leave(&snapshot->collections.after_full, 1000);
    assert_null(world_finding(w, "heap-pressure"));
}

static void fields_that_keep_data_only_together_are_all_named(void **state) {
    (void)state;
    snapshot->scan.holders.shared_count = 1;
    for (uint64_t step = 1; step < 9; step++) {
        hold(0, "Panel.model", 59 * step, NONE);
        holders[0].kind = RS_HOLDER_FIELD;
        holders[0].instances = 1000 * step;
        snapshot->scan.holders.shared[0] =
            (rs_shared_holding){.names = {"Bus.listeners", "Theme.painted"}, .bytes = 60 * step * MIB};
        mark(10, 20 + 60 * step);
    }
    ASSERT_HAS(snapshot->verdict.summary,
               "The data that Bus.listeners and Theme.painted keep together grows");
    ASSERT_HAS(found("growth")->evidence, "\"holders\":[\"Bus.listeners\",\"Theme.painted\"]");
}

static void a_tree_with_several_ways_in_is_put_down_to_its_children(void **state) {
    (void)state;
    snapshot->scan.holders.shared_count = 1;
    for (uint64_t step = 1; step < 9; step++) {
        hold(0, "Part.parts", 59 * step, NONE);
        holders[0].kind = RS_HOLDER_FIELD;
        holders[0].instances = 1000 * step;
        holders[0].classes[holders[0].class_count++] = (rs_holder_class){.name = "Part", .bytes = MIB};
        snapshot->scan.holders.shared[0] =
            (rs_shared_holding){.names = {"Plan.top", "Plan.selected"}, .bytes = 60 * step * MIB};
        mark(10, 20 + 60 * step);
    }
    assert_string_equal(snapshot->verdict.holder, "Part.parts");
}

static void a_field_behind_several_ways_to_it_is_named_alone_with_its_cure(void **state) {
    (void)state;
    snapshot->scan.holders.shared_count = 1;
    for (uint64_t step = 1; step < 9; step++) {
        hold(0, "org.apache.catalina.session.ManagerBase.sessions", 60 * step, NONE);
        snapshot->scan.holders.shared[0] = (rs_shared_holding){.names = {"Context.manager", "MBean.resource"},
                                                               .bytes = (1 + 60 * step) * MIB};
        mark(10, 20 + 60 * step);
    }
    ASSERT_HAS(snapshot->verdict.action, "getSession(false)");
    ASSERT_HAS(found("growth")->evidence, "\"trap\":\"sessions\"");
}

static void a_group_that_is_first_measured_during_a_rise_takes_no_blame_from_a_field(void **state) {
    (void)state;
    for (uint64_t step = 1; step < 9; step++) {
        hold(0, "org.mq.Queue.messages", 300 + 30 * step, NONE);
        snapshot->scan.holders.shared_count = step > 4;
        snapshot->scan.holders.shared[0] = (rs_shared_holding){
            .names = {"java.mq.Cursor.all", "java.mq.Cursor.current"}, .bytes = (299 + 30 * step) * MIB};
        mark(10, 320 + 30 * step);
        if (step > 2)
            assert_string_equal(snapshot->verdict.holder, "org.mq.Queue.messages");
    }
}

static void the_applications_field_is_named_with_the_librarys_container_beside_it(void **state) {
    (void)state;
    snapshot->application = (rs_application){.known = true, .pattern = "shop.*"};
    for (uint64_t step = 1; step < 9; step++) {
        hold(0, "shop.App.INSTANCE", 2 + 60 * step, NONE);
        hold(1, "shop.Mail.broker", 1 + 60 * step, 0);
        hold(2, "org.mq.Queue.messages", 60 * step, 1);
        holders[2].instances = 40;
        holders[2].largest[holders[2].largest_count++].bytes = 57 * step * MIB;
        mark(10, 20 + 60 * step);
    }
    ASSERT_HAS(snapshot->verdict.summary, "shop.Mail.broker (in Queue.messages; one of 40 holds 95%) grows");
}

static void a_container_that_other_users_of_the_library_share_is_named_too(void **state) {
    (void)state;
    snapshot->application = (rs_application){.known = true, .pattern = "shop.*"};
    for (uint64_t step = 1; step < 9; step++) {
        hold(0, "com.google.common.cache.LocalCache.segments", 102 + 60 * step, NONE);
        hold(1, "com.google.common.cache.LocalCache$Segment.table", 101 + 60 * step, 0);
        hold(2, "shop.App.SETTINGS", 60 * step, 1);
        holders[0].kind = RS_HOLDER_FIELD;
        holders[0].instances = holders[1].instances = 3;
        mark(10, 120 + 60 * step);
    }
    ASSERT_HAS(snapshot->verdict.summary, "shop.App.SETTINGS (in LocalCache$Segment.table) grows");
    ASSERT_HAS(snapshot->verdict.action, "Build shop.App.SETTINGS with CacheBuilder.maximumSize()");
}

static void a_holder_that_was_measured_once_early_in_a_rise_is_not_blamed_for_its_size(void **state) {
    (void)state;
    mark(10, 130);
    hold(0, "App.STEADY", 100, NONE);
    mark(10, 160);
    for (uint64_t step = 1; step < 5; step++) {
        pass(8);
        leave(&snapshot->collections.after_full, 160 + 30 * step);
        ASSERT_STATE(RS_VERDICT_RISING);
        assert_string_equal(snapshot->verdict.holder, "");
    }
}

static void fields_of_the_jdk_that_keep_data_together_are_named_by_the_way_there(void **state) {
    (void)state;
    snapshot->scan.holders.shared_count = 1;
    for (uint64_t step = 1; step < 9; step++) {
        holders[0] = (rs_holder){.name = "Task.row",
                                 .kind = RS_HOLDER_FIELD,
                                 .bytes = 59 * step * MIB,
                                 .instances = 1000 * step,
                                 .within = NONE,
                                 .path = {"App.TIMER", "java.util.Timer.queue"},
                                 .path_length = 2};
        snapshot->scan.holders.count = 1;
        snapshot->scan.holders.shared[0] = (rs_shared_holding){
            .names = {"java.util.TimerThread.queue", "java.util.Timer.queue"}, .bytes = 60 * step * MIB};
        mark(10, 20 + 60 * step);
    }
    ASSERT_HAS(snapshot->verdict.summary, "App.TIMER (in Timer.queue) grows");
    ASSERT_HAS(snapshot->verdict.action, "purge()");
}

static void a_cache_of_small_soft_values_is_never_a_leak(void **state) {
    (void)state;
    for (uint64_t step = 1; step < 15; step++) {
        hold(0, "Pages.CACHE", 60 * step, NONE);
        snapshot->scan.soft_bytes = holders[0].soft_bytes = 25 * step * MIB;
        mark(10, 20 + 60 * step);
        assert_null(world_finding(w, "growth"));
    }
    ASSERT_HAS(snapshot->verdict.summary, "may be a cache that the collector empties");
}

static void what_a_lambda_captures_is_not_named_beside_a_field(void **state) {
    (void)state;
    snapshot->scan.holders.shared_count = 1;
    for (uint64_t step = 1; step < 9; step++) {
        hold(0, "App$$Lambda$1/0x1.arg$1", 1 + 60 * step, NONE);
        snapshot->scan.holders.shared[0] =
            (rs_shared_holding){.names = {"App$$Lambda$2/0x2.arg$1", "App.events"}, .bytes = 60 * step * MIB};
        mark(10, 20 + 60 * step);
    }
    ASSERT_HAS(found("growth")->evidence, "\"holders\":[\"App.events\"]");
}

static void an_error_is_put_down_to_what_grew_last(void **state) {
    (void)state;
    hold(0, "App.CACHE", 600, NONE);
    mark(10, 620);
    fail_in("export");
    hold(1, "stack of export", 380, NONE);
    holders[1].kind = RS_HOLDER_STACK;
    mark(2, 1000);
    hold(0, "App.CACHE", 600, NONE);
    mark(60, 620);
    ASSERT_STATE(RS_VERDICT_FAILED);
    ASSERT_HAS(snapshot->verdict.summary,
               "Out of memory 62 s ago, in thread \"export\" at Report.export:71.");
    assert_string_equal(snapshot->verdict.holder, "stack of export");
}

static void an_error_that_no_marking_saw_coming_blames_no_steady_holder(void **state) {
    (void)state;
    hold(0, "App.CACHE", 600, NONE);
    mark(10, 620);
    mark(10, 620);
    fail_in("export");
    pass(1);
    assert_string_equal(snapshot->verdict.holder, "");
    ASSERT_HAS(snapshot->verdict.summary, "much was asked for at once");
}

static void a_full_collection_at_the_error_puts_no_blame_on_older_holders(void **state) {
    (void)state;
    hold(0, "App.CACHE", 600, NONE);
    mark(10, 620);
    pass(5);
    fail_in("export");
    leave(&snapshot->collections.after_full, 1020);
    assert_string_equal(snapshot->verdict.holder, "");
    ASSERT_HAS(snapshot->verdict.summary, "much was asked for at once");
}

static void a_buffer_that_swings_puts_no_blame_on_the_holder_around_it(void **state) {
    (void)state;
    const uint64_t buffer[] = {88, 66, 20, 120};
    for (uint64_t step = 0; step < RS_COUNT(buffer); step++) {
        hold(0, "App.SERVICE", 22 + 18 * step + buffer[step], NONE);
        hold(1, "Service.buffer", buffer[step], 0);
        hold(2, "Service.receipts", 21 + 18 * step, 0);
        mark(5, 100 + 18 * step + buffer[step]);
    }
    ASSERT_STATE(RS_VERDICT_RISING);
    assert_string_equal(snapshot->verdict.holder, "Service.receipts");
}

static void the_time_left_is_no_more_than_the_named_rate_allows(void **state) {
    (void)state;
    for (uint64_t step = 0; step < 4; step++) {
        hold(0, "App.orders", 100 + 60 * step, NONE);
        mark(10, 304 + 40 * step);
    }
    ASSERT_HAS(snapshot->verdict.summary,
               "6.0 MiB a second for 30 s: at that rate the heap of 1.0 GiB is full in about 100 s");
}

static void an_error_outside_the_heap_is_not_put_down_to_the_heap(void **state) {
    (void)state;
    leak_orders(10, 14);
    fail_in("main");
    snapshot->out_of_memory.kind = RS_OUT_OF_METASPACE;
    pass(1);
    ASSERT_HAS(snapshot->verdict.summary, "Out of metaspace");
    assert_string_equal(snapshot->verdict.holder, "");
    ASSERT_HAS(snapshot->verdict.action, "MaxMetaspaceSize");
    snapshot->scan.repeated_loaders = (rs_repeated_loaders){.loader_class = "WebLoader", .loaders = 40};
    pass(1);
    assert_string_equal(snapshot->verdict.kind, "class-loader-leak");
}

static void two_region_sizes_are_never_advised_at_once(void **state) {
    (void)state;
    rs_findings *findings = &snapshot->advice.findings;
    findings->list[0] = (rs_finding){.kind = "humongous-waste", .action = "-XX:G1HeapRegionSize=8m"};
    findings->list[1] = (rs_finding){.kind = "humongous-churn", .action = "-XX:G1HeapRegionSize=2m   # or"};
    findings->count = 2;
    rs_settle_precedence(findings);
    ASSERT_HAS(findings->list[1].action, "Try -XX:G1HeapRegionSize=8m first");
}

static void a_cause_ranks_above_the_pressure_and_that_above_lost_time(void **state) {
    (void)state;
    rs_findings *findings = &snapshot->advice.findings;
    findings->list[0] = (rs_finding){.kind = "true-sharing", .severity = RS_SEVERITY_WARNING, .effect = 1};
    findings->list[1] = (rs_finding){.kind = "heap-pressure", .severity = RS_SEVERITY_WARNING, .effect = 0.9};
    findings->list[2] =
        (rs_finding){.kind = "finalizer-backlog", .severity = RS_SEVERITY_WARNING, .effect = 0.4};
    findings->count = 3;
    rs_settle_precedence(findings);
    assert_string_equal(findings->list[0].kind, "finalizer-backlog");
    assert_string_equal(findings->list[1].kind, "heap-pressure");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_all_clear_needs_figures_that_are_fresh),
        TEST(promoted_garbage_overtakes_no_figures_from_its_third_swing),
        TEST(an_idle_jvm_is_clear_after_one_marking),
        TEST(a_leak_is_rising_from_its_third_marking_and_is_no_finding_yet),
        TEST(an_array_that_doubles_is_never_clear_between_its_steps),
        TEST(an_array_that_has_stopped_doubling_is_clear_again_and_was_no_finding),
        TEST(the_schedule_is_told_how_long_the_figures_settle_the_verdict),
        TEST(growth_stays_without_surveys_and_goes_when_the_bytes_in_use_fall),
        TEST(full_collections_carry_a_leak_on_to_the_limit_and_it_stays_first),
        TEST(a_thrashing_jvm_that_was_marked_once_is_seen_to_grow),
        TEST(stalls_and_two_cycles_that_free_little_show_a_full_heap),
        TEST(a_full_collection_that_keeps_a_soft_cache_is_no_pressure),
        TEST(fields_that_keep_data_only_together_are_all_named),
        TEST(a_tree_with_several_ways_in_is_put_down_to_its_children),
        TEST(a_field_behind_several_ways_to_it_is_named_alone_with_its_cure),
        TEST(a_group_that_is_first_measured_during_a_rise_takes_no_blame_from_a_field),
        TEST(the_applications_field_is_named_with_the_librarys_container_beside_it),
        TEST(a_container_that_other_users_of_the_library_share_is_named_too),
        TEST(a_holder_that_was_measured_once_early_in_a_rise_is_not_blamed_for_its_size),
        TEST(fields_of_the_jdk_that_keep_data_together_are_named_by_the_way_there),
        TEST(a_cache_of_small_soft_values_is_never_a_leak),
        TEST(what_a_lambda_captures_is_not_named_beside_a_field),
        TEST(an_error_is_put_down_to_what_grew_last),
        TEST(an_error_that_no_marking_saw_coming_blames_no_steady_holder),
        TEST(a_full_collection_at_the_error_puts_no_blame_on_older_holders),
        TEST(a_buffer_that_swings_puts_no_blame_on_the_holder_around_it),
        TEST(the_time_left_is_no_more_than_the_named_rate_allows),
        TEST(an_error_outside_the_heap_is_not_put_down_to_the_heap),
        TEST(two_region_sizes_are_never_advised_at_once),
        TEST(a_cause_ranks_above_the_pressure_and_that_above_lost_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
