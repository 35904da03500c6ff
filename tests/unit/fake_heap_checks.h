/* Compares a finished marking of the fake heap with the reference marker. */
#pragma once

#include "fake_heap.h"
#include "mark/retention.h"

#include "unit.h"

static inline rs_amount fake_total(const rs_mark *mark, uint32_t key) {
    rs_amount amount = {0};
    for (uint32_t zone = 1; zone < mark->map.zone_count; zone++) {
        for (rs_total total = {0}; rs_totals_next(&mark->by_class.tallies, zone, &total);)
            amount = total.key == key ? (rs_amount){amount.bytes + total.sum, amount.objects + total.objects}
                                      : amount;
    }
    return amount;
}

static inline void check_classes_and_regions(const rs_mark *mark) {
    const fake_walk *live = fake_live(NOTHING, NOTHING, ALL_ROOTS);
    rs_amount classes[FAKE_CLASSES] = {0};
    uint64_t regions[FAKE_REGIONS] = {0};
    for (int i = 0; i < FAKE_OBJECTS; i++) {
        const fake_object *object = &fake.objects[i];
        classes[object->class].objects += live->seen[i];
        classes[object->class].bytes += live->seen[i] * object->bytes;
        for (uint64_t at = 0; live->seen[i] && at < object->bytes; at += 8)
            regions[(object->position + at) >> FAKE_REGION_SHIFT] += 8;
    }
    for (uint32_t id = RS_FIRST_CLASS; id < mark->classes.count; id++) {
        rs_amount found = fake_total(mark, id);
        assert_int_equal(found.objects, classes[fake_class_of(mark->classes.infos[id].klass)].objects);
        assert_int_equal(found.bytes, classes[fake_class_of(mark->classes.infos[id].klass)].bytes);
    }
    for (uint32_t region = 0; region < FAKE_REGIONS; region++)
        assert_int_equal(rs_mark_zone_bytes(mark, &mark->by_class, mark->map.first_zones[region]),
                         regions[region]);
}

static inline void check_references(const rs_mark *mark) {
    static uint32_t cells[FAKE_REGIONS][FAKE_REGIONS];
    const fake_walk *live = fake_live(NOTHING, NOTHING, ALL_ROOTS);
    memset(cells, 0, sizeof cells);
    for (int i = 0; i < FAKE_OBJECTS; i++) {
        const fake_object *object = &fake.objects[i];
        for (int slot = 0; live->seen[i] && slot < object->count; slot++) {
            int target = fake.targets[object->first + slot];
            uint64_t from =
                object->position +
                (object->class == ARRAY ? 16 + (uint64_t)slot * fake.heap.layout.reference_size : 0);
            if (target != NOTHING)
                cells[from >> FAKE_REGION_SHIFT][fake.objects[target].position >> FAKE_REGION_SHIFT]++;
        }
    }
    for (uint32_t from = 0; from < FAKE_REGIONS; from++) {
        for (rs_total cell = {0};
             rs_totals_next(&mark->by_class.references, mark->map.first_zones[from], &cell);)
            cells[from][mark->map.zones[cell.key].region] -= (uint32_t)cell.sum;
        for (uint32_t to = 0; to < FAKE_REGIONS; to++)
            assert_int_equal(cells[from][to], 0);
    }
}

/* What a sure root keeps softly counts as soft, even if a guessed one keeps it too. */
static inline void check_soft_and_doubtful_bytes(const rs_mark *mark) {
    static fake_walk firm;
    uint64_t all = fake_live(NOTHING, NOTHING, ALL_ROOTS)->bytes;
    uint64_t strong = fake_live(FIELD_SOFT, NOTHING, SURE_ROOTS)->bytes;
    firm = *fake_live(NOTHING, NOTHING, SURE_ROOTS);
    uint64_t sure = firm.bytes;
    firm.cut[0] = FIELD_SOFT;
    for (int i = 0; i < FAKE_ROOTS; i++)
        fake_reach(&firm, fake.roots[i].object);
    assert_int_equal(fake_total(mark, RS_SUM_SOFT).bytes, sure - strong + all - firm.bytes);
    assert_int_equal(fake_total(mark, RS_SUM_GUESSED).bytes, all - sure);
}

/* By the definition: what goes if the fields are null. Stacks count only for what nothing else keeps. */
static inline uint64_t fake_retained(int field, int other, int third, bool *gone) {
    static bool lasting[FAKE_OBJECTS], live[FAKE_OBJECTS];
    static fake_walk passing;
    memcpy(lasting, fake_live(NOTHING, NOTHING, LASTING_ROOTS)->seen, sizeof lasting);
    memcpy(live, fake_live(NOTHING, NOTHING, ALL_ROOTS)->seen, sizeof live);
    passing = (fake_walk){.cut = {field, other, third}};
    memcpy(passing.seen, lasting, sizeof lasting);
    for (int i = 0; i < FAKE_ROOTS; i++) {
        if (fake_root_kind(i) != LASTING_ROOTS && !fake_is_cut(&passing, fake.roots[i].field))
            fake_reach(&passing, fake.roots[i].object);
    }
    const fake_walk *left = fake_live_without(passing.cut, LASTING_ROOTS);
    uint64_t bytes = 0;
    for (int i = 0; i < FAKE_OBJECTS; i++) {
        gone[i] = live[i] && !(lasting[i] ? left->seen[i] : passing.seen[i]);
        bytes += gone[i] * fake.objects[i].bytes;
    }
    return bytes;
}

/* What goes with all of a group's fields, and not with all but any one. */
static inline void check_groups(const rs_candidates *candidates, const rs_retention *retention) {
    static bool together[FAKE_OBJECTS], fewer[3][FAKE_OBJECTS];
    for (const rs_retainer *group = retention->pairs; group < retention->pairs + retention->pair_count;
         group++) {
        const rs_candidate *candidate = &candidates->list[group->bit];
        int first = fake_field_named(&candidate->field);
        int second = fake_field_named(&candidate->other);
        int third = candidate->third.key ? fake_field_named(&candidate->third) : NOTHING;
        uint64_t bytes = 0;
        fake_retained(first, second, third, together);
        fake_retained(NOTHING, second, third, fewer[0]);
        fake_retained(first, NOTHING, third, fewer[1]);
        fake_retained(first, third == NOTHING ? NOTHING : second, NOTHING, fewer[2]);
        for (int i = 0; i < FAKE_OBJECTS; i++)
            bytes += (together[i] && !fewer[0][i] && !fewer[1][i] && !fewer[2][i]) * fake.objects[i].bytes;
        assert_int_equal(group->amount.bytes, bytes);
    }
}

/* Returns the number of holders. */
static inline uint32_t check_holders(const rs_mark *mark, const rs_candidates *candidates) {
    static bool gone[FAKE_FIELDS][FAKE_OBJECTS];
    static bool held[FAKE_OBJECTS];
    rs_retention retention = {0};
    uint64_t retained[FAKE_FIELDS];
    uint64_t live = fake_live(NOTHING, NOTHING, ALL_ROOTS)->bytes;
    uint32_t expected = 0;
    assert_true(rs_retention_sum(&retention, mark, candidates));
    assert_int_equal(retention.live_bytes, live);
    assert_int_equal(candidates->left_out, 0);
    for (int field = 0; field < FAKE_FIELDS; field++) {
        retained[field] = fake_retained(field, NOTHING, NOTHING, gone[field]);
        expected += retained[field] * RS_HOLDER_PART >= live;
    }
    assert_int_equal(retention.count, expected);
    memset(held, 0, sizeof held);
    for (const rs_retainer *holder = retention.list; holder < retention.list + retention.count; holder++) {
        int field = fake_field_named(&candidates->list[holder->bit].field);
        int outer = holder->within < 0
                        ? field
                        : fake_field_named(&candidates->list[retention.list[holder->within].bit].field);
        assert_int_equal(holder->amount.bytes, retained[field]);
        uint64_t outside = 0;
        for (int i = 0; i < FAKE_OBJECTS; i++) {
            outside += (gone[field][i] && !gone[outer][i]) * fake.objects[i].bytes;
            live -= (gone[field][i] && !held[i]) * fake.objects[i].bytes;
            held[i] |= gone[field][i];
        }
        assert_true(outside <= holder->amount.bytes / 100);
    }
    assert_int_equal(retention.unheld_bytes, live);
    check_groups(candidates, &retention);
    rs_retention_free(&retention);
    return expected;
}
