/* Reading sysfs trees: the good ones of tests/topologies, and bad ones made on the spot. */
#include "os/topology.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static rs_topology topology;
static char error[512];

static bool read_tree(const char *name, bool foreign, const char *cpus, const char *nodes) {
    char path[1024];
    rs_allowed allowed;
    (void)snprintf(path, sizeof path, "%s/tests/topologies/%s", RS_SOURCE_DIR, name);
    assert_true(rs_ids_parse(&allowed.cpus, cpus) && rs_ids_parse(&allowed.nodes, nodes));
    return rs_topology_read(&topology, path, foreign, &allowed, error, sizeof error);
}

/* The homes, then the CPUs of each domain. */
static const char *shape(const char *name, const char *cpus, const char *nodes) {
    static char text[512];
    assert_true(read_tree(name, false, cpus, nodes));
    rs_ids homes = {0};
    for (uint32_t i = 0; i < topology.home_count; i++)
        rs_ids_add(&homes, (uint32_t)topology.nodes[topology.homes[i]].id);
    rs_ids_format(&homes, text, sizeof text);
    for (uint32_t i = 0; i < topology.domain_count; i++) {
        size_t length = strlen(text);
        text[length++] = ' ';
        rs_ids_format(&topology.domains[i].cpus, text + length, sizeof text - length);
    }
    return text;
}

static void every_tree_gives_its_homes_and_domains(void **state) {
    (void)state;
    assert_string_equal(shape("one-node", "0-127", "0-8"), "0 0-3");
    assert_string_equal(shape("two-caches", "0-127", "0-8"), "0 0-3 4-7");
    assert_true(topology.domains_are_caches);
    assert_int_equal(topology.nodes[0].cache_bytes, 64 << 20);
    assert_string_equal(shape("two-nodes", "0-127", "0-8"), "0-1 0-3 4-7");
    assert_false(topology.domains_are_caches);
    assert_int_equal(topology.nodes[1].memory_bytes, UINT64_C(16) << 30);
    assert_string_equal(shape("four-nodes", "0-127", "0-8"), "0-3 0-3 4-7 8-11 12-15");
    assert_memory_equal(topology.distance[2], ((uint8_t[]){32, 32, 10, 16}), 4);
    assert_non_null(strstr(shape("eight-nodes", "0-127", "0-8"), "0-7 0-7,64-71 8-15,72-79 "));
    assert_int_equal(topology.cpu_node[127], 7);
    assert_string_equal(shape("gap", "0-127", "0-8"), "0,8 0-3 4-7");
    assert_int_equal(topology.distance[0][1], 40);
    assert_string_equal(shape("memoryless", "0-127", "0-8"), "0,2 0 1 2-3");
    assert_int_equal(topology.nodes[1].home, 2);
}

static void only_what_the_cpuset_allows_is_usable(void **state) {
    (void)state;
    assert_string_equal(shape("four-nodes", "2-5", "0-3"), "0-1 2-3 4-5");
    assert_string_equal(shape("four-nodes", "0-15", "1,3"), "1,3 0-3 4-7 8-11 12-15");
    assert_int_equal(topology.nodes[2].home, 3);
    assert_string_equal(shape("two-caches", "0-2", "0"), "0 0-2");
    assert_string_equal(shape("memoryless", "1", "0-3"), "2 1");
    assert_string_equal(shape("no-such-tree", "0-5", "0"), "0 0-5");
}

static void this_machine_s_cpus_stand_in_for_a_foreign_one_s(void **state) {
    (void)state;
    assert_true(read_tree("two-nodes", true, "0-3", ""));
    assert_memory_equal(topology.cpu_node, ((uint8_t[]){0, 0, 1, 1}), 4);
    assert_true(read_tree("two-nodes", true, "0-4", ""));
    assert_memory_equal(topology.cpu_node, ((uint8_t[]){0, 0, 0, 0, 1}), 5);
    assert_true(read_tree("two-nodes", true, "0,200", ""));
    assert_int_equal(topology.cpu_node[200], 1);
}

/* Checks a tree of one node, with a CPU unless the file takes its place. */
static const char *complaint(const char *file, const char *text) {
    char root[] = "/tmp/regionscope-tree-XXXXXX";
    assert_true(mkdtemp(root) && chdir(root) == 0 && mkdir("node0", 0700) == 0);
    const char *files[][2] = {{"node0/cpulist", "0\n"}, {file, text}};
    for (size_t i = 0; i < RS_COUNT(files); i++) {
        FILE *out = fopen(files[i][0], "we");
        assert_true(out && fputs(files[i][1], out) >= 0 && fclose(out) == 0);
    }
    assert_false(rs_topology_check(".", error, sizeof error));
    unlink(file);
    unlink("node0/cpulist");
    assert_true(rmdir("node0") == 0 && chdir("/") == 0 && rmdir(root) == 0);
    return error;
}

static void a_bad_tree_is_refused_with_the_file_and_the_cause(void **state) {
    (void)state;
    const char *not_cpus = "./node0/cpulist is not a list of CPUs below 4096, such as 0-3,8";
    assert_string_equal(complaint("node0/cpulist", "3-1"), not_cpus);
    assert_string_equal(complaint("node0/cpulist", "0-99999999999999999999"), not_cpus);
    assert_string_equal(complaint("node0/cpulist", "\n"), "no node in . has a usable CPU");
    assert_string_equal(complaint("node0/meminfo", "Node 0 MemTotal: 0 kB"),
                        "no node in . has usable memory");
    assert_string_equal(complaint("has_memory", "1"), "no node in . has usable memory");
    assert_string_equal(complaint("node0/meminfo", "x"), "./node0/meminfo has no MemTotal line");
    assert_non_null(strstr(complaint("node0/distance", "far"), "distance must hold 1 distances"));
    assert_string_equal(complaint("node1", ""), "cannot read ./node1/cpulist: Not a directory");
    assert_false(read_tree("no-such-tree", true, "", ""));
    assert_non_null(strstr(error, "no-such-tree: No such file or directory"));
    assert_false(read_tree("", true, "", ""));
    assert_non_null(strstr(error, "is not a sysfs tree"));
}

static void id_lists_round_trip_and_are_cut_at_a_whole_range(void **state) {
    (void)state;
    uint32_t seed = 3;
    for (int round = 0; round < 200; round++) {
        rs_ids ids = {0};
        rs_ids again;
        char text[4096];
        for (int i = 0; i < round; i++) {
            seed = seed * 1664525 + 1013904223;
            rs_ids_add(&ids, (seed >> 8) % (round % 2 ? RS_MAX_IDS : 130));
        }
        assert_true(rs_ids_parse(&again, rs_ids_format(&ids, text, sizeof text)));
        assert_true(rs_ids_equal(&ids, &again));
    }
    rs_ids ids;
    char text[8];
    assert_true(rs_ids_parse(&ids, "0-3, 10-15\n"));
    assert_string_equal(rs_ids_format(&ids, text, sizeof text), "0-3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tree_gives_its_homes_and_domains),
        cmocka_unit_test(only_what_the_cpuset_allows_is_usable),
        cmocka_unit_test(this_machine_s_cpus_stand_in_for_a_foreign_one_s),
        cmocka_unit_test(a_bad_tree_is_refused_with_the_file_and_the_cause),
        cmocka_unit_test(id_lists_round_trip_and_are_cut_at_a_whole_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
