/* From simulated samples of two threads to the findings about sharing. */
#include "advice/finders.h"
#include "os/clock.h"
#include "sampling/pairs.h"
#include "sampling/sharing.h"

#include "unit.h"

#include <stdlib.h>
#include <string.h>

#define BASE 0x700000000
#define PERIOD (4 * RS_MS)
#define TICKS 2000
#define SEEDS 20

static rs_window window;
static rs_names names;
static rs_pairing pairing;
static rs_snapshot snapshot;
static rs_findings findings;
static unsigned seed;

/* Sets what a thread is doing at a tick, or returns false if it is not running. */
typedef bool behaviour(unsigned tick, unsigned side, rs_sample *sample);

static void simulate(behaviour *behave, const char *class_name, uint64_t skew_ns) {
    window.count = 0;
    rs_names_keep(&names, NULL);
    memset(&pairing, 0, sizeof pairing);
    for (unsigned i = 0; i < 2 * TICKS; i++) {
        unsigned side = i % 2;
        rs_sample sample = {.thread = side + 1,
                            .cpu = (uint16_t)side,
                            .bytes = 8,
                            .write = true,
                            .thread_name = rs_names_add(&names, side ? "right" : "left"),
                            .method = rs_names_add(&names, "Worker.run"),
                            .class_name = rs_names_add(&names, class_name),
                            .element = RS_NO_ELEMENT};
        if (!behave(i / 2, side, &sample))
            continue;
        sample.field = rs_names_add(&names, *class_name == '[' ? "[]" : sample.address % 16 ? "b" : "a");
        if (*class_name == '[') {
            sample.element = (uint32_t)(sample.address - BASE) / 8;
            sample.element_bytes = 8;
        }
        if (sample.address)
            rs_pair_up(&pairing, &sample, BASE, i / 2 * PERIOD + side * skew_ns, PERIOD);
        rs_window_add(&window, &sample);
    }
    snapshot.jvm.release = 17;
    snapshot.access.samples = window.count;
    rs_summarise_sharing(&window, &names, &snapshot.access);
    findings.count = 0;
    rs_find_sharing(&snapshot, &findings);
}

/* With the ticks of all CPUs together, and with them apart. */
static void expect(behaviour *behave, const char *class_name, const char *kind) {
    for (unsigned run = 0; run < SEEDS; run++) {
        seed = run;
        simulate(behave, class_name, run % 2 ? 2 * RS_MS : 20000);
        assert_int_equal(findings.count, kind ? 1 : 0);
        if (kind)
            assert_string_equal(findings.list[0].kind, kind);
    }
}

static uintptr_t below(unsigned limit) {
    return (unsigned)rand_r(&seed) / 256 % limit;
}

#define BEHAVIOUR(name, statements)                                \
    static bool name(unsigned tick, unsigned side, rs_sample *s) { \
        bool running = true;                                       \
        (void)tick, (void)side;                                    \
        statements;                                                \
        return running;                                            \
    }

BEHAVIOUR(own_fields, s->address = BASE + side * 8UL; s->write = below(3) == 0)
BEHAVIOUR(writer_beside_reader, s->address = BASE + side * 8UL; s->write = side)
BEHAVIOUR(rare_glance, s->address = BASE + (below(100) ? side : !side) * 8UL)
BEHAVIOUR(interleaved_elements, s->address = BASE + below(32) * 16 + side * 8UL)
BEHAVIOUR(one_field, s->address = BASE)
BEHAVIOUR(both_fields, s->address = BASE + below(2) * 8)
BEHAVIOUR(any_element, s->address = BASE + below(128) * 8)
BEHAVIOUR(padded, s->address = BASE + side * 128UL)
BEHAVIOUR(reading, s->address = BASE + below(2) * 8; s->write = false)
BEHAVIOUR(one_cpu, s->address = BASE + side * 8UL; s->cpu = 0)
BEHAVIOUR(taking_turns, s->address = BASE; running = tick / 10 % 2 == side)
BEHAVIOUR(streaming, s->address = BASE + tick * 64UL + side * 8UL; s->write = side)
BEHAVIOUR(reused_memory, s->address = BASE; s->epoch = tick * 2 + side)
BEHAVIOUR(negligible, s->address = tick < 15 ? BASE + side * 8UL : 0)

static void finds_false_sharing(void **state) {
    (void)state;
    expect(writer_beside_reader, "Stats", "false-sharing");
    expect(rare_glance, "Stats", "false-sharing");
    expect(own_fields, "Stats", "false-sharing");
    const rs_finding *finding = &findings.list[0];
    const char *const named[] = {"Stats.a", "Stats.b", "left", "right", "Worker.run"};
    for (size_t i = 0; i < RS_COUNT(named); i++)
        assert_non_null(strstr(finding->summary, named[i]));
    assert_non_null(strstr(finding->action, "@jdk.internal.vm.annotation.Contended"));
    /* PaddingTest checks the offsets that this gives. */
    assert_non_null(strstr(finding->action, "the other fields; 16 long and 8 byte fields that are never "
                                            "used; this field alone; the same padding again"));

    expect(own_fields, "java.util.concurrent.LinkedBlockingQueue", "false-sharing");
    assert_non_null(strstr(finding->action, "cannot be padded"));

    expect(interleaved_elements, "[J", "false-sharing");
    assert_non_null(strstr(finding->summary, "long["));
    assert_non_null(strstr(finding->action, "16 elements"));
}

static void finds_true_sharing(void **state) {
    (void)state;
    expect(one_field, "Stats", "true-sharing");
    expect(both_fields, "Stats", "true-sharing");
    expect(any_element, "[J", "true-sharing");
}

static void leaves_the_harmless_alone(void **state) {
    (void)state;
    behaviour *const harmless[] = {padded,        one_cpu,    taking_turns, streaming,
                                   reused_memory, negligible, reading};
    for (size_t i = 0; i < RS_COUNT(harmless); i++)
        expect(harmless[i], "Stats", NULL);
    assert_int_equal(snapshot.access.site_count, 1);
    assert_int_equal(snapshot.access.sites[0].kind, RS_SHARING_READ_ONLY);
}

static void evidence_stays_whole_with_the_longest_names(void **state) {
    (void)state;
    char name[RS_NAME_SIZE] = "";
    memset(name, 1, sizeof name - 1);
    simulate(own_fields, name, 0);
    const char *evidence = findings.list[0].evidence;
    assert_string_equal(evidence + strlen(evidence) - strlen("\"cache_lines\":1}"), "\"cache_lines\":1}");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_false_sharing),
                                       cmocka_unit_test(finds_true_sharing),
                                       cmocka_unit_test(leaves_the_harmless_alone),
                                       cmocka_unit_test(evidence_stays_whole_with_the_longest_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
