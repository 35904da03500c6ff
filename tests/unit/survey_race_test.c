/* A survey of the fake heap, while a collector moves its objects and the application its references. It has
 * 1 to 8 workers, by the seed. */
#include "fake_heap_checks.h"
#include "mark/cells.h"
#include "mark/worker.h"
#include "survey/trace.h"

enum { OLD_REGIONS = FAKE_REGIONS - FAKE_YOUNG_REGIONS, SMALL = 1000 };

static const _Atomic bool never;
static rs_mark mark;
static rs_task task;
static rs_candidates candidates;
static uint32_t epochs[FAKE_REGIONS];
static unsigned collections_left, looks_between, looks;
static uint64_t old_next;

static uint64_t region_of(const fake_object *object, uint64_t offset) {
    return (object->position + offset) >> FAKE_REGION_SHIFT;
}

/* Moves the young objects to the other half of the young regions, and with them a tenth of the small ones at
 * the first collection. Some are promoted. Now and then it also empties an old region that no object reaches
 * out of.
 */
static void collect(void) {
    uint64_t half = OLD_REGIONS + fake.pauses / 2 % 2 * FAKE_YOUNG_REGIONS / 2;
    fake.pauses++;
    uint64_t young_next = half << FAKE_REGION_SHIFT;
    uint64_t emptied = fake_below(2) ? fake_below((uint32_t)(old_next >> FAKE_REGION_SHIFT)) : OLD_REGIONS;
    for (uint64_t region = OLD_REGIONS; region < FAKE_REGIONS; region++) {
        fake.tops[region] = 0;
        fake.epochs[region]++;
    }
    for (fake_object *object = fake.objects; object < fake.objects + FAKE_OBJECTS; object++) {
        bool touches = region_of(object, 0) <= emptied && emptied <= region_of(object, object->bytes - 1);
        emptied =
            touches && region_of(object, 0) != region_of(object, object->bytes - 1) ? OLD_REGIONS : emptied;
    }
    for (fake_object *object = fake.objects; object < fake.objects + FAKE_OBJECTS; object++) {
        bool young = region_of(object, 0) >= OLD_REGIONS ||
                     (fake.pauses == 1 && object->bytes < SMALL && !fake_below(10));
        if (!young && region_of(object, 0) != emptied)
            continue;
        uint64_t *next = young && fake_below(8) ? &young_next : &old_next;
        if ((*next ^ (*next + object->bytes)) >> FAKE_REGION_SHIFT)
            *next = ((*next >> FAKE_REGION_SHIFT) + 1) << FAKE_REGION_SHIFT;
        fake_place(object, next);
    }
    if (emptied < OLD_REGIONS) {
        memset(fake.memory + (emptied << FAKE_REGION_SHIFT), 0, 1 << FAKE_REGION_SHIFT);
        fake.tops[emptied] = 0;
        fake.epochs[emptied]++;
    }
    for (int i = 0; i < FAKE_OBJECTS; i++)
        fake_write(i);
    fake.pauses++;
}

static void collect_now_and_then(void) {
    if (collections_left && ++looks % looks_between == 0) {
        collections_left--;
        collect();
    }
}

static int close_survey(void **state) {
    (void)state;
    if (mark.heap)
        rs_task_finish(&task);
    rs_mark_close(&mark);
    return 0;
}

static void open_survey(uint32_t workers, bool with_holders) {
    close_survey(NULL);
    rs_mark_plan plan = {.workers = workers,
                         .concurrent = true,
                         .with_holders = with_holders,
                         .visit_roots = fake_visit_roots,
                         .interrupt = &never};
    assert_true(rs_mark_open(&mark, &fake.heap, &plan));
    rs_task_start(&task, &mark);
}

static void prepare(unsigned seed, uint32_t workers, bool with_holders) {
    close_survey(NULL);
    fake_build(seed, seed % FAKE_ENCODINGS);
    for (old_next = 0; fake.tops[old_next >> FAKE_REGION_SHIFT];)
        old_next += 1 << FAKE_REGION_SHIFT;
    collect();
    fake.on_pause_count = collect_now_and_then;
    collections_left = 0;
    open_survey(workers, with_holders);
}

static rs_trace_outcome trace_expecting(rs_pass pass, const _Atomic uint64_t *expected) {
    return rs_trace(&task, &(rs_trace_order){pass, expected, true, epochs}).outcome;
}

static rs_trace_outcome trace(rs_pass pass) {
    static const _Atomic uint64_t nothing;
    return trace_expecting(pass, &nothing);
}

static void choose(void) {
    assert_true(rs_choose_candidates(&mark, &candidates) && rs_install_candidates(&mark, &candidates));
}

static void with_nothing_moving_it_finds_what_a_scan_does(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < 8; seed++) {
        prepare(seed, 1 + seed, true);
        assert_int_equal(trace(RS_PASS_PATHS), RS_TRACE_WHOLE);
        check_classes_and_regions(&mark);
        check_references(&mark);
        check_soft_and_doubtful_bytes(&mark);
        choose();
        assert_int_equal(trace(RS_PASS_SETS), RS_TRACE_WHOLE);
        check_holders(&mark, &candidates);
    }
}

static void with_the_last_surveys_candidates_one_pass_gives_everything(void **state) {
    (void)state;
    static rs_sketch then, now;
    for (unsigned seed = 0; seed < FAKE_ENCODINGS; seed++) {
        prepare(seed, 1, true);
        assert_int_equal(trace(RS_PASS_PATHS), RS_TRACE_WHOLE);
        choose();
        assert_int_equal(trace(RS_PASS_SETS), RS_TRACE_WHOLE);
        rs_sketch_cells(&mark, &then);
        collect();

        open_survey(1 + seed, true);
        assert_true(rs_install_candidates(&mark, &candidates));
        assert_int_equal(trace(RS_PASS_SETS), RS_TRACE_WHOLE);
        check_holders(&mark, &candidates);
        rs_sketch_cells(&mark, &now);
        assert_false(rs_sketch_outgrown(&then, &now));
        assert_true(rs_count_by_class(&mark));
        check_classes_and_regions(&mark);
        check_references(&mark);
    }
}

/* The collections are over before the pass is, so nothing is left to be tolerated. */
static void trace_among_collections(rs_pass pass) {
    collections_left = 4;
    looks_between = 20 + fake_below(150);
    assert_int_equal(trace(pass), RS_TRACE_WHOLE);
    assert_int_equal(collections_left, 0);
}

static void it_finds_each_moved_object_again_and_counts_it_once(void **state) {
    (void)state;
    for (unsigned seed = 10; seed < 10 + 4 * FAKE_ENCODINGS; seed++) {
        bool with_holders = seed < 10 + 2 * FAKE_ENCODINGS;
        prepare(seed, (seed - 10) / FAKE_ENCODINGS % 2 ? 2 + seed % 7 : 1, with_holders);
        trace_among_collections(with_holders ? RS_PASS_PATHS : RS_PASS_PLAIN);
        check_classes_and_regions(&mark);
        if (!with_holders)
            continue;
        choose();
        trace_among_collections(RS_PASS_SETS);
        check_holders(&mark, &candidates);
    }
}

static void pause_now_and_then(void) {
    if (collections_left && ++looks % looks_between == 0) {
        collections_left--;
        fake.pauses += 2;
    }
}

static void a_pause_while_references_are_uncounted_leaves_none_counted_twice(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < FAKE_ENCODINGS; seed++) {
        prepare(seed, 1, true);
        assert_int_equal(trace(RS_PASS_PATHS), RS_TRACE_WHOLE);
        choose();
        fake.on_pause_count = pause_now_and_then;
        collections_left = 2000;
        looks_between = 11;
        assert_int_equal(trace(RS_PASS_SETS), RS_TRACE_WHOLE);
        assert_true(rs_count_by_class(&mark));
        check_references(&mark);
    }
}

static void a_pause_while_a_zone_is_read_again_leaves_no_reference_counted_twice(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < FAKE_ENCODINGS; seed++) {
        prepare(seed, 1, false);
        assert_int_equal(trace(RS_PASS_PLAIN), RS_TRACE_WHOLE);
        for (uint32_t zone = 1; zone < mark.map.zone_count; zone++)
            mark.map.zones[zone].stale = true;
        rs_tracer tracer = {.task = &task, .mark = &mark, .epochs = epochs};
        rs_repair(&tracer);
        fake.on_pause_count = pause_now_and_then;
        collections_left = 2000;
        looks_between = 2 + seed;
        rs_work_off(&tracer);
        rs_mark_flush(&mark);
        check_references(&mark);
    }
}

static void move_everything_now_and_then(void) {
    if (++looks % looks_between)
        return;
    for (int region = 0; region < FAKE_REGIONS; region++)
        fake.epochs[region]++;
    fake.pauses += 2;
}

static void a_collector_that_keeps_overtaking_it_gets_no_figures(void **state) {
    (void)state;
    unsigned overtaken = 0;
    for (looks_between = 7; looks_between < 2000; looks_between *= 2) {
        prepare(looks_between, 1, false);
        fake.on_pause_count = move_everything_now_and_then;
        rs_trace_outcome outcome = trace(RS_PASS_PLAIN);
        /* With time enough between two collections it may finish, but then with everything. */
        if (outcome == RS_TRACE_WHOLE)
            check_classes_and_regions(&mark);
        overtaken += outcome == RS_TRACE_OVERTAKEN;
    }
    assert_true(overtaken >= 4);
}

static void stop_now_and_then(void) {
    if (++looks == looks_between)
        rs_mark_end(&mark, RS_MARK_INTERRUPTED);
}

static void it_ends_when_it_is_stopped_at_any_point(void **state) {
    (void)state;
    for (looks_between = 1; looks_between < 100; looks_between *= 3) {
        prepare(1, 1, false);
        looks = 0;
        fake.on_pause_count = stop_now_and_then;
        assert_int_equal(trace(RS_PASS_PLAIN), RS_TRACE_ENDED);
    }
}

static bool statics_hidden, mostly_garbage;
static _Atomic uint64_t expected;

/* The statics are null while they are first read, as if what they held had been on its way elsewhere. */
static void hide_statics(bool hidden) {
    for (int class = 0; class < FAKE_CLASSES; class ++) {
        const fake_object *mirror = &fake.objects[class];
        fake_write(class);
        if (hidden)
            memset(fake.memory + mirror->position + MIRROR_BYTES, 0, mirror->bytes - MIRROR_BYTES);
    }
    statics_hidden = hidden;
}

static void show_statics_once_passed(void) {
    if (statics_hidden && mark.guessed_roots_taken)
        hide_statics(false);
    if (mostly_garbage)
        expected = 1;
}

static void a_pass_that_finds_less_than_expected_is_run_again(void **state) {
    (void)state;
    prepare(4, 1, false);
    uint64_t live = fake_live(NOTHING, NOTHING, ALL_ROOTS)->bytes;
    expected = live;
    fake.on_pause_count = show_statics_once_passed;
    hide_statics(true);
    assert_int_equal(trace(RS_PASS_PLAIN), RS_TRACE_WHOLE);
    assert_true(rs_mark_live_bytes(&mark, &mark.by_class) < live / 10 * 9);
    hide_statics(true);
    assert_int_equal(trace_expecting(RS_PASS_PLAIN, &expected), RS_TRACE_WHOLE);
    check_classes_and_regions(&mark);

    /* A collection during the pass shows that. */
    mostly_garbage = true;
    hide_statics(true);
    assert_int_equal(trace_expecting(RS_PASS_PLAIN, &expected), RS_TRACE_WHOLE);
    assert_true(rs_mark_live_bytes(&mark, &mark.by_class) < live / 10 * 9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_nothing_moving_it_finds_what_a_scan_does),
        cmocka_unit_test(with_the_last_surveys_candidates_one_pass_gives_everything),
        cmocka_unit_test(it_finds_each_moved_object_again_and_counts_it_once),
        cmocka_unit_test(a_pause_while_references_are_uncounted_leaves_none_counted_twice),
        cmocka_unit_test(a_pause_while_a_zone_is_read_again_leaves_no_reference_counted_twice),
        cmocka_unit_test(a_collector_that_keeps_overtaking_it_gets_no_figures),
        cmocka_unit_test(it_ends_when_it_is_stopped_at_any_point),
        cmocka_unit_test(a_pass_that_finds_less_than_expected_is_run_again)};
    return cmocka_run_group_tests(tests, NULL, close_survey);
}
