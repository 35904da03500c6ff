/* What the findings about a filling heap say, when they keep quiet, and how they rank. */
#include "advice/live_step.h"
#include "advice/rise.h"
#include "heap_world.h"

static void growth_names_the_collection_and_not_its_owner_or_its_payload(void **state) {
    (void)state;
    leak_orders(10, 7);
    const rs_finding *finding = found("growth");
    assert_string_equal(finding->summary,
                        "Shop.orders grows by 6.0 MiB a second: the heap of 1.0 GiB is full in about 80 s. "
                        "The rise has lasted 70 s. It retains 424 MiB, most of all byte[].");
    ASSERT_HAS(finding->evidence, "\"holder\":\"Shop.orders\"");
    ASSERT_HAS(finding->evidence, "\"bytes_per_s\":6291456.0000,\"seconds_until_full\":80.0000");
    ASSERT_HAS(finding->action, "regionscope allocations 4711");
    assert_int_equal(finding->severity, RS_SEVERITY_CRITICAL);
    assert_int_equal(finding->regions[0], 1);
    assert_float_equal(rs_holder_growth(snapshot, 2), 5.9 * MIB, 1);

    snapshot->jvm.release = 8;
    world_run(w, 1);
    assert_null(strstr(found("growth")->action, "allocations"));
}

static void growth_counts_down_between_markings_as_far_as_the_heap_is_used(void **state) {
    (void)state;
    leak_orders(10, 7);
    snapshot->heap.used_bytes = 604 * MIB;
    world_run(w, 5); /* the marking took a second too */
    ASSERT_HAS(found("growth")->summary, "is full in about 74 s.");
    world_run(w, 15);
    ASSERT_HAS(found("growth")->summary, "is full in about 70 s.");
}

static void growth_names_the_site_of_what_stays_and_not_that_of_most_garbage(void **state) {
    (void)state;
    const char *garbage[] = {"java.lang.StringBuilder.append:1", "Shop.render:3"};
    const char *leak[] = {"Order.<init>:7", "Shop.add:21"};
    rs_allocation_site site = SITE("[B", 6, garbage);
    snapshot->allocations.sites = &site;
    snapshot->allocations.count = 1;
    leak_orders(10, 7);
    ASSERT_HAS(found("growth")->evidence, "\"site\":null");
    holders[1].sites = (rs_holder_sites){.list = {SITE("[B", 6, leak)}, .count = 1};
    world_run(w, 1);
    ASSERT_HAS(found("growth")->action, "It retains byte[] objects from Order.<init>:7.");
}

static void growth_names_a_field_of_many_objects_if_their_number_stays(void **state) {
    (void)state;
    for (uint64_t step = 0; step < 8; step++) {
        hold(0, "Server.SESSIONS", 100 + 60 * step, NONE);
        hold(1, "Session.log", 10 + 60 * step, 0);
        holders[1].instances = 500 + step % 2 * 20;
        mark(10, 110 + 60 * step);
    }
    ASSERT_HAS(found("growth")->evidence, "\"holder\":\"Session.log\"");
}

static void growth_without_holders_says_so(void **state) {
    (void)state;
    for (uint64_t step = 0; step < 8; step++)
        mark(10, 110 + 60 * step);
    ASSERT_HAS(found("growth")->summary, "Live data grows by 6.0 MiB a second:");
    ASSERT_HAS(found("growth")->evidence, "\"holder\":null");
    ASSERT_HAS(found("growth")->action, "regionscope holders 4711 --since 2m");
    char later[sizeof found("growth")->action];
    assert_true(rs_write_later_action(found("growth"), later, sizeof later));
    ASSERT_HAS(later, "on this file");
    assert_null(strstr(later, "4711"));
}

static void a_soft_cache_and_data_that_changes_hands_are_no_growth(void **state) {
    (void)state;
    for (uint64_t step = 0; step < 10; step++) {
        hold(0, "Pages.CACHE", 1 + 50 * step, NONE);
        hold(1, "Job.DONE", 1 + 40 * step, NONE);
        hold(2, "Job.TO_DO", 400 - 40 * step, NONE);
        snapshot->scan.soft_bytes = 50 * step * MIB;
        mark(30, 450 + 50 * step);
        assert_int_equal(snapshot->advice.findings.count, 1);
    }
    assert_float_equal(rs_holder_growth(snapshot, 2), -40.0 * MIB / 30, 1);
}

static void a_holders_growth_is_unknown_at_first(void **state) {
    (void)state;
    leak_orders(10, 1);
    assert_true(isnan(rs_holder_growth(snapshot, 0)));
}

static void slow_growth_is_a_warning_and_lapses_when_the_jvm_goes_idle(void **state) {
    (void)state;
    leak_orders(20000, 5);
    ASSERT_HAS(found("growth")->summary, "11 MiB an hour");
    ASSERT_HAS(found("growth")->summary, "full in about 2.3 days");
    assert_int_equal(found("growth")->severity, RS_SEVERITY_WARNING);
    /* No marking says that it has ended, but the bytes in use do. */
    snapshot->heap.used_bytes = 500 * MIB;
    snapshot->now_ns += 100000 * RS_SECOND;
    rs_history_follow(snapshot);
    world_run(w, 1);
    found("growth");
    snapshot->history.settled_bytes = snapshot->heap.used_bytes;
    rs_history_follow(snapshot);
    world_run(w, 1);
    assert_null(world_finding(w, "growth"));
}

static void growth_stays_for_a_while_in_a_heap_that_it_has_filled(void **state) {
    (void)state;
    leak_orders(10, 14);
    for (int step = 0; step < 10; step++) {
        mark(10, 964);
        found("growth");
    }
    mark(100, 964);
    assert_null(world_finding(w, "growth"));
    found("heap-pressure");
}

static void a_coming_failure_ranks_first(void **state) {
    (void)state;
    collect(RS_COLLECTION_YOUNG, "G1 Humongous Allocation", 100, 58);
    leak_orders(10, 14);
    const char *const kinds[] = {"growth", "heap-pressure", "humongous-churn", "nothing-to-gain"};
    const rs_severity severities[] = {RS_SEVERITY_CRITICAL, RS_SEVERITY_CRITICAL, RS_SEVERITY_WARNING,
                                      RS_SEVERITY_INFO};
    assert_int_equal(snapshot->advice.findings.count, RS_COUNT(kinds));
    for (size_t i = 0; i < RS_COUNT(kinds); i++) {
        assert_string_equal(snapshot->advice.findings.list[i].kind, kinds[i]);
        assert_int_equal(snapshot->advice.findings.list[i].severity, severities[i]);
    }
}

static void pressure_is_of_what_no_collection_can_free(void **state) {
    (void)state;
    hold(0, "App.INSTANCE", 850, NONE);
    hold(1, "Shop.orders", 800, 0);
    hold(2, "Order.items", 790, 1);
    holders[2].instances = 5000;
    snapshot->scan.soft_bytes = 100 * MIB;
    mark(10, 900);
    assert_null(world_finding(w, "heap-pressure"));
    snapshot->scan.soft_bytes = 0;
    mark(10, 900);
    assert_string_equal(
        found("heap-pressure")->summary,
        "Shop.orders holds 800 MiB, and live data takes 900 MiB, 88% of the maximum heap: the collector has "
        "too little room.");
    assert_string_equal(found("heap-pressure")->action, "-Xmx1920m");
    snapshot->heap.used_bytes = 300 * MIB;
    snapshot->heap.used_quality = RS_EXACT;
    rs_history_follow(snapshot);
    world_run(w, 4);
    assert_null(world_finding(w, "heap-pressure"));
}

static void pressure_counts_a_fixed_old_generation_and_spares_compressed_references(void **state) {
    (void)state;
    snapshot->jvm.tenured_bytes = 680 * MIB;
    mark(10, 680);
    assert_string_equal(found("heap-pressure")->action, "-Xmx2g");
    snapshot->jvm.max_heap_bytes = snapshot->jvm.tenured_bytes = 20480 * MIB;
    mark(10, 18000);
    assert_string_equal(found("heap-pressure")->action, "-Xmx31g");
}

static void pressure_counts_only_full_collections_that_want_room(void **state) {
    (void)state;
    collect(RS_COLLECTION_YOUNG, "Allocation Failure", 100, 10);
    collect(RS_COLLECTION_FULL, "System.gc()", 10, 10);
    world_run(w, 1);
    assert_null(world_finding(w, "heap-pressure"));
    collect(RS_COLLECTION_FULL, "Ergonomics", 20, 33);
    world_run(w, 1);
    assert_string_equal(found("heap-pressure")->summary, "20 full collections took 55% of the last 60 s.");
    assert_int_equal(found("heap-pressure")->severity, RS_SEVERITY_CRITICAL);
}

static void churn_gives_the_region_size_that_holds_most_of_the_objects(void **state) {
    (void)state;
    collect(RS_COLLECTION_YOUNG, "G1 Evacuation Pause", 70, 1);
    collect(RS_COLLECTION_YOUNG, "G1 Humongous Allocation", 21, 1);
    collect(RS_COLLECTION_CONCURRENT, "G1 Humongous Allocation", 42, 1);
    world_run(w, 1);
    assert_null(world_finding(w, "humongous-churn"));
    snapshot->collections.groups[0].count = snapshot->collections.groups[0].recent_count = 4;
    for (size_t i = 0; i < 20; i++)
        snapshot->collections.humongous_sizes[i] = i ? 2 * MIB + 16 : 100 * MIB;
    world_run(w, 1);
    ASSERT_HAS(found("humongous-churn")->summary, "started 21 of 25 collections");
    ASSERT_HAS(found("humongous-churn")->action, "-XX:G1HeapRegionSize=8m ");
    ASSERT_HAS(found("humongous-churn")->action, "regionscope allocations 4711");

    const char *stack[] = {"Login.derive:12"};
    rs_allocation_site site = SITE("[I", 900, stack);
    snapshot->allocations.sites = &site;
    snapshot->allocations.count = 1;
    for (size_t i = 0; i < 20; i++)
        snapshot->collections.humongous_sizes[i] = 20 * MIB;
    world_run(w, 1);
    ASSERT_HAS(found("humongous-churn")->action, "No region size");
    ASSERT_HAS(found("humongous-churn")->action, "int[] objects most likely come from Login.derive:12.");
}

static void mark_loaders(uint64_t seconds, uint32_t loaders) {
    snapshot->scan.repeated_loaders = (rs_repeated_loaders){
        .loader_class = "WebLoader", .example_class = "shop.Servlet", .loaders = loaders, .shared_names = 3};
    mark(seconds, 100);
}

static void loaders_that_came_at_the_start_are_no_leak_but_redeployments_are(void **state) {
    (void)state;
    for (uint32_t step = 0; step < 100; step++) {
        mark_loaders(60, step < 6 ? step : 6 + (step % 10 == 5));
        assert_null(world_finding(w, "class-loader-leak"));
    }
    for (uint32_t loaders = 7; loaders <= 9; loaders++)
        mark_loaders(3600, loaders);
    ASSERT_HAS(found("class-loader-leak")->summary,
               "9 live class loaders of class WebLoader have each defined "
               "shop.Servlet and 2 more of the same classes, and their number rises.");
}

static void many_loaders_are_blamed_on_the_field_that_keeps_them(void **state) {
    (void)state;
    hold(0, "Big.TABLE", 60, NONE);
    hold(1, "App.INSTANCE", 30, NONE);
    hold(2, "Bus.listeners", 20, 1);
    hold(3, "Listener.target", 19, 2);
    holders[1].loaders = 42;
    holders[2].loaders = holders[3].loaders = 39;
    holders[3].instances = 39;
    mark_loaders(10, 40);
    ASSERT_HAS(found("class-loader-leak")->evidence, "\"holder\":\"Bus.listeners\"");
}

static void a_finalizer_queue_is_a_backlog_once_it_has_stayed(void **state) {
    (void)state;
    const uint64_t counts[] = {50000, 20000, 0, 60000, 30000, 31000, 45000};
    for (size_t i = 0; i < RS_COUNT(counts); i++) {
        assert_null(world_finding(w, "finalizer-backlog"));
        snapshot->scan.finalizable = (rs_finalizable){counts[i], counts[i] * 1024, "db.Cursor"};
        mark(10, 100);
    }
    ASSERT_HAS(found("finalizer-backlog")->summary,
               "45000 objects, mostly of class db.Cursor, wait for their finalizer and keep 44 MiB");
    snapshot->scan.finalizable = (rs_finalizable){0};
    mark(10, 100);
    assert_null(world_finding(w, "finalizer-backlog"));
}

static void the_longest_names_leave_the_evidence_whole(void **state) {
    (void)state;
    char name[RS_NAME_SIZE] = "";
    for (size_t i = 0; i + 2 < sizeof name; i += 2)
        RS_APPEND(name, "\xc3\xa9");
    const char *stack[] = {name};
    rs_allocation_site site = SITE(name, 900, stack);
    snapshot->allocations.sites = &site;
    snapshot->allocations.count = 1;
    collect(RS_COLLECTION_YOUNG, "G1 Humongous Allocation", 100, 1);
    rs_scan *scan = &snapshot->scan;
    scan->repeated_loaders.loaders = 100;
    scan->finalizable = (rs_finalizable){.objects = 100000, .bytes = 200 * MIB};
    memcpy(scan->repeated_loaders.loader_class, name, sizeof name);
    memcpy(scan->repeated_loaders.example_class, name, sizeof name);
    memcpy(scan->finalizable.class_name, name, sizeof name);
    for (uint64_t step = 0; step < 10; step++) {
        hold(0, name, 100 * step + 1, NONE);
        holders[0].loaders = 100;
        memcpy(holders[0].classes[0].name, name, sizeof name);
        mark(10, 100 * step + 10);
    }
    assert_int_equal(snapshot->advice.findings.count, 6);
    for (uint32_t i = 0; i < 6; i++)
        assert_string_equal(strchr(snapshot->advice.findings.list[i].evidence, '\0') - 1, "}");
}

static void figures_have_two_or_three_digits(void **state) {
    (void)state;
    assert_string_equal(rs_bytes_words(0).text, "0 bytes");
    assert_string_equal(rs_bytes_words(9.96 * MIB).text, "10 MiB");
    assert_string_equal(rs_bytes_words(1536).text, "1.5 KiB");
    assert_string_equal(rs_time_words(3000).text, "50 min");
    assert_string_equal(rs_rate_words(1).text, "84 KiB a day");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(growth_names_the_collection_and_not_its_owner_or_its_payload),
        TEST(growth_counts_down_between_markings_as_far_as_the_heap_is_used),
        TEST(growth_names_the_site_of_what_stays_and_not_that_of_most_garbage),
        TEST(growth_names_a_field_of_many_objects_if_their_number_stays),
        TEST(growth_without_holders_says_so),
        TEST(a_soft_cache_and_data_that_changes_hands_are_no_growth),
        TEST(a_holders_growth_is_unknown_at_first),
        TEST(slow_growth_is_a_warning_and_lapses_when_the_jvm_goes_idle),
        TEST(growth_stays_for_a_while_in_a_heap_that_it_has_filled),
        TEST(a_coming_failure_ranks_first),
        TEST(pressure_is_of_what_no_collection_can_free),
        TEST(pressure_counts_a_fixed_old_generation_and_spares_compressed_references),
        TEST(pressure_counts_only_full_collections_that_want_room),
        TEST(churn_gives_the_region_size_that_holds_most_of_the_objects),
        TEST(loaders_that_came_at_the_start_are_no_leak_but_redeployments_are),
        TEST(many_loaders_are_blamed_on_the_field_that_keeps_them),
        TEST(a_finalizer_queue_is_a_backlog_once_it_has_stayed),
        TEST(the_longest_names_leave_the_evidence_whole),
        TEST(figures_have_two_or_three_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
