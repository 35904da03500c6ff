/* The marker on seeded heaps in each encoding, with real threads, against the reference marker. */
#include "fake_heap_checks.h"
#include "mark/marker.h"
#include "mark/roots.h"
#include "mark/task.h"

static const _Atomic bool never;
static rs_mark mark;
static rs_task task;
static rs_candidates candidates;

static void open_mark(uint32_t workers, bool with_holders) {
    rs_mark_plan plan = {.workers = workers,
                         .with_holders = with_holders,
                         .visit_roots = fake_visit_roots,
                         .interrupt = &never};
    rs_mark_close(&mark);
    assert_true(rs_mark_open(&mark, &fake.heap, &plan) && rs_classes_read_all(&mark.classes));
    assert_true(rs_heap_map_update(&mark.map));
}

static void scan(uint32_t workers, bool with_holders) {
    open_mark(workers, with_holders);
    rs_task_prepare_scan(&task, &mark);
    rs_task_scan(&task, &candidates);
    rs_task_finish(&task);
}

static void check_counts(void) {
    assert_true(rs_mark_running(&mark));
    check_classes_and_regions(&mark);
    check_references(&mark);
    check_soft_and_doubtful_bytes(&mark);
}

static void a_plain_scan_counts_what_the_reference_marker_reaches(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < 4 * FAKE_ENCODINGS; seed++) {
        fake_build(seed, seed % FAKE_ENCODINGS);
        scan(1U << seed / FAKE_ENCODINGS, false);
        check_counts();
    }
}

static void each_holder_retains_what_goes_when_it_is_null(void **state) {
    (void)state;
    uint32_t holders = 0;
    for (unsigned seed = 100; seed < 100 + 2 * FAKE_ENCODINGS; seed++) {
        fake_build(seed, seed % FAKE_ENCODINGS);
        scan(1U << (seed + seed / FAKE_ENCODINGS) % 4, true);
        check_counts();
        holders += check_holders(&mark, &candidates);
    }
    assert_true(holders > 100);
}

/* In this heap a static field is only softly reachable, and a stack holds most of its data too. */
static void a_soft_path_takes_over_from_a_stack(void **state) {
    (void)state;
    fake_build(1027, FAKE_COMPACT);
    scan(1, true);
    assert_int_equal(check_holders(&mark, &candidates), 31);
}

/* Unlinks all, and then links the objects of one class both ways. Returns the list's bytes. */
static uint64_t link_a_list(int class, int ends[2]) {
    uint64_t bytes = 0;
    memset(fake.targets, NOTHING, sizeof fake.targets);
    ends[0] = ends[1] = NOTHING;
    for (int i = 0; i < FAKE_OBJECTS; i++) {
        if (fake.objects[i].class != class)
            continue;
        fake.targets[fake.objects[i].first] = ends[1];
        *(ends[1] == NOTHING ? &ends[0] : &fake.targets[fake.objects[ends[1]].first + 1]) = i;
        ends[1] = i;
        bytes += fake.objects[i].bytes;
    }
    return bytes;
}

static void both_ends_of_a_list_that_is_linked_both_ways_keep_it_together(void **state) {
    (void)state;
    for (unsigned seed = 300; seed < 304; seed++) {
        fake_build(seed, seed % FAKE_ENCODINGS);
        int class = FIRST_PLAIN;
        while (fake_is_plumbing(class) || fake_fixed_slots(class) < 2)
            class ++;
        const fake_object *mirror = &fake.objects[FIRST_PLAIN];
        while (mirror->count < 2 || fake_is_plumbing((int)(mirror - fake.objects)))
            mirror++;
        int ends[2];
        uint64_t bytes = link_a_list(class, ends);
        memcpy(&fake.targets[mirror->first], ends, sizeof ends);
        for (int i = 0; i < FAKE_ROOTS; i++)
            fake.roots[i].object = 0;
        for (int i = 0; i < FAKE_OBJECTS; i++)
            fake_write(i);
        scan(1 + seed % 2, true);
        rs_retention retention = {0};
        assert_true(rs_retention_sum(&retention, &mark, &candidates));
        assert_true(retention.pair_count > 0);
        assert_int_equal(retention.pairs[0].amount.bytes, bytes);
        rs_retention_free(&retention);
    }
}

static void pass_with_a_worker_for_units(rs_pass pass) {
    rs_mark_begin(&mark, pass);
    while (rs_mark_advance(mark.workers, RS_RANK_END)) {
        for (; !rs_queues_idle(&mark.queues); rs_queues_release(&mark.queues, 0)) {
            uint64_t packet = rs_queues_acquire(&mark.queues, 0);
            rs_mark_packet(&mark.workers[rs_kind_of_packet(packet) == RS_PACKET_UNIT], packet);
        }
    }
}

static void a_mirror_counts_once_though_a_workers_last_packet_relabels_it(void **state) {
    (void)state;
    for (unsigned seed = 1040; seed < 1048; seed++) {
        fake_build(seed, FAKE_COMPACT);
        open_mark(2, true);
        pass_with_a_worker_for_units(RS_PASS_PATHS);
        assert_true(rs_choose_candidates(&mark, &candidates) && rs_install_candidates(&mark, &candidates));
        pass_with_a_worker_for_units(RS_PASS_SETS);
        assert_int_equal(rs_mark_live_bytes(&mark, &mark.by_cell),
                         fake_live(NOTHING, NOTHING, ALL_ROOTS)->bytes);
    }
}

/* Empty slots of what only guesses keep get the other half of the pair of marks of the next slot's target. */
static void a_misleading_reference_hides_no_object(void **state) {
    (void)state;
    unsigned misleading = 0;
    for (unsigned seed = 200; seed < 206; seed++) {
        fake_build(seed, FAKE_COLOURED);
        for (int i = 0; i < FAKE_ROOTS; i++)
            fake.roots[i].guessed = true;
        const fake_walk *sure = fake_live(NOTHING, NOTHING, SURE_ROOTS);
        for (int i = 0; i < FAKE_OBJECTS; i++) {
            const fake_object *object = &fake.objects[i];
            const int *targets = &fake.targets[object->first];
            if (sure->seen[i] || object->class < FIRST_PLAIN || object->count < 2 || targets[0] != NOTHING ||
                targets[1] == NOTHING || fake.objects[targets[1]].position % 16 == 0)
                continue;
            fake_put(object->position + fake_first_slot(object->class),
                     fake.objects[targets[1]].position << RS_COLOURED_NULL_BITS, 8);
            misleading++;
        }
        scan(1, seed % 2);
        check_classes_and_regions(&mark);
    }
    assert_true(misleading > 10);
}

/* A class that was loaded just before the pause is not listed, so its size is not known beforehand. */
static void a_new_class_without_fields_hides_no_neighbour(void **state) {
    (void)state;
    enum { FIELDLESS = FIRST_PLAIN + 1 };
    for (unsigned seed = 300; seed < 304; seed++) {
        fake_build(seed, FAKE_COMPACT);
        assert_int_equal(fake_fixed_slots(FIELDLESS), 0);
        fake.classes[FIELDLESS] = fake.classes[FIELDLESS + 1];
        for (int i = 0; i < FAKE_ROOTS; i++)
            fake.roots[i].guessed = false;
        scan(1U << seed % 4, seed % 2);
        check_classes_and_regions(&mark);
    }
}

static void a_sure_reference_to_no_object_ends_the_marking(void **state) {
    (void)state;
    fake_build(2, FAKE_WIDE);
    fake_put(fake.objects[fake.roots[1].object].position + 8, 999, 4);
    scan(2, false);
    assert_int_equal(mark.ending, RS_MARK_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_scan_counts_what_the_reference_marker_reaches),
        cmocka_unit_test(each_holder_retains_what_goes_when_it_is_null),
        cmocka_unit_test(both_ends_of_a_list_that_is_linked_both_ways_keep_it_together),
        cmocka_unit_test(a_soft_path_takes_over_from_a_stack),
        cmocka_unit_test(a_mirror_counts_once_though_a_workers_last_packet_relabels_it),
        cmocka_unit_test(a_misleading_reference_hides_no_object),
        cmocka_unit_test(a_new_class_without_fields_hides_no_neighbour),
        cmocka_unit_test(a_sure_reference_to_no_object_ends_the_marking)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
