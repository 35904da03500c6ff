/* The pools of thread names that real libraries give. */
#include "text/java_names.h"

#include "snapshot/common.h"
#include "unit.h"

#include <string.h>

static const char *const POOLS[][2] = {
    {"main", "main"},
    {"", ""},
    {"7", "*"},
    {"pool-1-thread-3", "pool-1-thread-*"},
    {"pool-2-thread-3", "pool-2-thread-*"},
    {"http-nio-8080-exec-12", "http-nio-8080-exec-*"},
    {"http-nio-127.0.0.1-8080-exec-1", "http-nio-127.0.0.1-8080-exec-*"},
    {"qtp1234567890-41", "qtp1234567890-*"},
    {"nioEventLoopGroup-3-1", "nioEventLoopGroup-3-*"},
    {"XNIO-1 task-7", "XNIO-1 task-*"},
    {"elasticsearch[node-1][write][T#3]", "elasticsearch[node-1][write][T#*]"},
    {"Executor task launch worker for task 3.0 in stage 7.0 (TID 41)",
     "Executor task launch worker for task * in stage * (TID *)"},
    {"RMI TCP Connection(5)-10.0.0.17", "RMI TCP Connection(*)-*"},
    {"Map -> Sink (3/8)#0", "Map -> Sink (*/*)#*"},
    {"app-0b9c1c0e-5f1d-4c57-9d3e-2f6a8b7c4d10-StreamThread-2", "app-*-StreamThread-*"},
    {"Timer@6d06d69c", "Timer@*"},
    {"caf\xC3\xA9-12-reader", "caf\xC3\xA9-*-reader"},
};

static void what_tells_threads_apart_is_left_out(void **state) {
    (void)state;
    char pool[RS_NAME_SIZE];
    for (size_t i = 0; i < RS_COUNT(POOLS); i++)
        assert_string_equal(rs_pool_name(POOLS[i][0], pool, sizeof pool), POOLS[i][1]);
}

static void a_pool_is_cut_to_fit(void **state) {
    (void)state;
    for (size_t i = 0; i < RS_COUNT(POOLS); i++) {
        for (size_t size = 1; size <= strlen(POOLS[i][1]); size++) {
            char pool[size];
            assert_int_equal(strlen(rs_pool_name(POOLS[i][0], pool, size)), size - 1);
            assert_int_equal(strncmp(pool, POOLS[i][1], size - 1), 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_tells_threads_apart_is_left_out),
                                       cmocka_unit_test(a_pool_is_cut_to_fit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
