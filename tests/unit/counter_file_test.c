/* The counter file writes only what changed. These tests check that it ends up as if it had written all. */
#include "core/options.h"
#include "publish/counter_file.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { REGIONS = 300, MOST_CLASSES = 400, FILE_ROOM = 4 << 20 };

static unsigned short seed[3] = {1, 2, 3};
static rs_snapshot snapshot;
static rs_options options;
static const rs_run run = {.options = &options, .write_options = rs_options_describe};
static rs_live_file file = {.path = "sample.counters"};
static rs_counter_file counters;

static uint32_t below(uint32_t limit) {
    return (uint32_t)nrand48(seed) % limit;
}

static int set_up(void **state) {
    (void)state;
    rs_options_default(&options);
    memset(&snapshot, 0, sizeof snapshot);
    snapshot.heap.count = REGIONS;
    file.fd = memfd_create("counters", 0);
    return !rs_counter_file_open(&counters, &file, &snapshot.heap) ||
           !rs_counter_file_write(&counters, &snapshot, &run, true);
}

static int tear_down(void **state) {
    (void)state;
    rs_counter_file_close(&counters);
    return close(file.fd);
}

static void change_scan(void) {
    static uint32_t row_start[REGIONS + 1];
    static uint8_t cells[REGIONS * REGIONS * 2];
    static rs_class_total classes[MOST_CLASSES];
    uint32_t widest_gap = 1 + below(100);
    uint32_t length = 0;
    for (uint32_t to = 0; to < REGIONS; row_start[++to] = length)
        for (uint32_t from = 0, gap = 1 + below(widest_gap); (from += gap) < REGIONS;) {
            cells[length++] = (uint8_t)gap;
            cells[length++] = (uint8_t)(1 + below(127));
        }
    rs_scan *scan = &snapshot.scan;
    scan->references = (rs_references){.row_start = below(4) ? row_start : NULL, .cells = cells};
    scan->revision++;
    scan->number++;
    scan->classes = classes;
    scan->class_count = below(scan->number < MOST_CLASSES / 8 ? 8 * (uint32_t)scan->number : MOST_CLASSES);
    for (uint32_t i = 0; i < scan->class_count; i++)
        (void)snprintf(classes[i].name, sizeof classes[i].name, "Class%u", below(100000));
}

static uint32_t int_at(const char *bytes, size_t offset) {
    uint32_t value = 0;
    memcpy(&value, bytes + offset, sizeof value);
    return value;
}

/* A line for each counter, but for those that tell of the writing itself. The caller frees the text. */
static char *listing(int fd) {
    char *bytes = malloc(FILE_ROOM);
    ssize_t size = pread(fd, bytes, FILE_ROOM, 0);
    assert_true(size >= 32 && size >= int_at(bytes, 8));
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    size_t at = int_at(bytes, 24);
    size_t weights_offset = 0;
    for (uint32_t left = int_at(bytes, 28); left; left--, at += int_at(bytes, at)) {
        const char *name = bytes + at + int_at(bytes, at + 4);
        const char *value = bytes + at + int_at(bytes, at + 16);
        if (strstr(name, ".weights_offset"))
            weights_offset = int_at(value, 0);
        else if (strstr(name, ".weights"))
            assert_int_equal(at, weights_offset);
        if (strstr(name, ".references.sequence") || strstr(name, ".weights_offset"))
            continue;
        if (strstr(name, ".sequence"))
            assert_int_equal(int_at(value, 0) % 2, 0);
        else if (bytes[at + 12] == 'J')
            (void)fprintf(out, "%s=%x:%x\n", name, int_at(value, 4), int_at(value, 0));
        else if (!strstr(name, ".agent"))
            (void)fprintf(out, "%s=%.*s\n", name, (int)int_at(bytes, at + 8), value);
    }
    assert_int_equal(at, int_at(bytes, 8));
    (void)fclose(out);
    free(bytes);
    return text;
}

static void assert_like_a_new_file(void) {
    static rs_counter_file fresh;
    rs_live_file other = file;
    other.fd = memfd_create("fresh", 0);
    assert_true(rs_counter_file_open(&fresh, &other, &snapshot.heap));
    assert_true(rs_counter_file_write(&fresh, &snapshot, &run, true));
    char *expected = listing(other.fd);
    char *actual = listing(file.fd);
    assert_true(strcmp(expected, actual) == 0);
    free(expected);
    free(actual);
    rs_counter_file_close(&fresh);
    close(other.fd);
}

static void any_series_of_changes_ends_like_one_write(void **state) {
    (void)state;
    for (int round = 0; round < 300; round++) {
        snapshot.now_ms++;
        for (uint32_t changes = below(3) * below(50); changes; changes--) {
            uint32_t region = below(REGIONS);
            snapshot.heap.regions[region] =
                (rs_region){.used = below(1 << 20), .kind = 'O', .flags = below(32)};
            snapshot.scan.live[region] = (int64_t)below(3000) - 1;
        }
        if (below(4) == 0)
            change_scan();
        assert_true(rs_counter_file_write(&counters, &snapshot, &run, below(2)));
        assert_like_a_new_file();
    }
}

static void a_truncated_file_is_mended_at_the_next_digest(void **state) {
    (void)state;
    change_scan();
    for (int round = 0; round < 20; round++) {
        assert_true(rs_counter_file_write(&counters, &snapshot, &run, true));
        assert_like_a_new_file();
        assert_int_equal(ftruncate(file.fd, round ? below((uint32_t)counters.used) : 0), 0);
        snapshot.heap.regions[below(REGIONS)].used += 1024;
        assert_true(rs_counter_file_write(&counters, &snapshot, &run, false));
    }
}

static void a_file_that_cannot_grow_is_left_marked_as_torn(void **state) {
    (void)state;
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    do
        change_scan();
    while (!snapshot.scan.references.row_start);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){counters.size, before.rlim_max}), 0);
    bool written = rs_counter_file_write(&counters, &snapshot, &run, true);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_false(written);
    uint64_t sequence = 0;
    assert_int_equal(pread(file.fd, &sequence, sizeof sequence, (off_t)counters.regions.sequence), 8);
    assert_int_equal(sequence % 2, 1);
}

static atomic_bool writing;

static void *write_equal_words(void *unused) {
    for (uint64_t kib = 1; atomic_load(&writing); kib++) {
        for (uint32_t i = 0; i < REGIONS; i++)
            snapshot.heap.regions[i].used = kib % 1000000 * 1024;
        (void)rs_counter_file_write(&counters, &snapshot, &run, false);
        usleep(20);
    }
    return unused;
}

static uint64_t long_in_file(size_t offset) {
    uint64_t value = 0;
    assert_int_equal(pread(file.fd, &value, sizeof value, (off_t)offset), sizeof value);
    return value;
}

static void a_reader_that_follows_the_sequence_never_sees_a_mixture(void **state) {
    (void)state;
    atomic_store(&writing, true);
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, write_equal_words, NULL), 0);
    int mixtures = 0;
    for (uint64_t states = 0, last = 0; states < 2000;) {
        uint64_t sequence = long_in_file(counters.regions.sequence);
        bool equal = long_in_file(counters.regions.word_offsets[0]) ==
                     long_in_file(counters.regions.word_offsets[REGIONS - 1]);
        if (sequence % 2 || sequence != long_in_file(counters.regions.sequence))
            continue;
        mixtures += !equal;
        states += sequence != last;
        if (sequence == last && below(50) == 0)
            usleep(1);
        last = sequence;
    }
    atomic_store(&writing, false);
    pthread_join(writer, NULL);
    assert_int_equal(mixtures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(any_series_of_changes_ends_like_one_write, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_truncated_file_is_mended_at_the_next_digest, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_file_that_cannot_grow_is_left_marked_as_torn, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_reader_that_follows_the_sequence_never_sees_a_mixture, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
