/* A survey of lists whose heads move each time that it looks away. */
#include "uniform_heap.h"

enum { NODES = 100000, NODE_BYTES = 24, OWNERS = 100, GAP = 2 << 20, MOST_MOVES = 2000 };

static uint64_t owners[OWNERS];
static unsigned moves, last_moved;

/* The owners lie in another bin than any node. Each from first_busy on has a list, and the others none. */
static void build(uint32_t klass, unsigned first_busy) {
    uniform_reset();
    uniform.root = uniform_new(C_ARRAY, OWNERS);
    for (uint32_t i = 0; i < OWNERS; i++)
        uniform_set(uniform.root, i, owners[i] = uniform_new(klass, 0));
    uniform_new(C_BYTES, GAP);
    for (unsigned i = first_busy; i < OWNERS; i++) {
        uint64_t last = owners[i];
        for (unsigned left = NODES / (OWNERS - first_busy); left; left--, last = uniform_get(last, 0))
            uniform_set(last, 0, uniform_new(C_NODE, 0));
    }
    moves = 0;
}

/* It moves between packets, but for the time that a survey takes from the head's slot to its node. */
static bool may_move(void) {
    return !rs_queues_idle(&uniform.mark.queues) && !uniform.mark.workers->own.held && moves++ < MOST_MOVES;
}

/* A queue points the node that it has handed out at itself. */
static void consume(void) {
    uint64_t head = uniform_get(owners[OWNERS - 1], 0);
    if (!may_move())
        return;
    uniform_set(owners[OWNERS - 1], 0, uniform_get(head, 0));
    uniform_set(head, 0, head);
}

/* A stage takes the place of the last one, which lets go of what waited for it. */
static void complete(void) {
    for (unsigned i = 0, moving = may_move() && moves < 20; moving && i < OWNERS; i++) {
        uint64_t old = uniform_get(owners[i], 0);
        uint64_t fresh = uniform_new(C_NODE, 0);
        uniform_set(fresh, 0, uniform_get(old, 0));
        uniform_set(owners[i], 0, fresh);
        uniform_set(old, 0, 0);
    }
}

static void assert_counts_the_nodes_once(bool with_holders) {
    uniform_result result = uniform_mark(1, true, with_holders);
    assert_true(moves > 2);
    assert_in_range(result.live_bytes, NODES * NODE_BYTES * 0.98, NODES * NODE_BYTES * 1.02);
}

static void one_busy_queue_among_many_is_followed(void **state) {
    (void)state;
    for (int with_holders = 0; with_holders < 2; with_holders++) {
        build(C_QUEUE, OWNERS - 1);
        uniform.on_pause_count = consume;
        assert_counts_the_nodes_once(with_holders);
    }
}

static void any_class_is_found_to_have_heads_and_all_its_instances_are_followed(void **state) {
    (void)state;
    build(C_OWNER, 0);
    /* The lists are long enough to teach it. */
    for (unsigned i = 0; i < OWNERS; i += 2) {
        uint64_t last = uniform_get(owners[i], 0);
        for (int step = 0; step < 100; step++)
            last = uniform_get(last, 0);
        uint64_t end = uniform_get(owners[i + 1], 0);
        while (uniform_get(end, 0))
            end = uniform_get(end, 0);
        uniform_set(end, 0, uniform_get(last, 0));
        uniform_set(last, 0, 0);
    }
    uniform.on_pause_count = complete;
    assert_counts_the_nodes_once(false);
}

/* The second slot of a queue has its last node. */
static void produce(void) {
    uint64_t queue = owners[OWNERS - 1];
    uint64_t fresh = moves++ < MOST_MOVES * 50 && moves % 8 == 0 ? uniform_new(C_NODE, 0) : 0;
    if (!fresh)
        return;
    uniform_set(uniform_get(queue, 1), 0, fresh);
    uniform_set(queue, 1, fresh);
}

static void a_tail_that_keeps_moving_is_no_lost_list(void **state) {
    (void)state;
    build(C_QUEUE, OWNERS - 1);
    uniform_set(owners[OWNERS - 1], 1, uniform.top - NODE_BYTES);
    uniform.on_pause_count = produce;
    assert_counts_the_nodes_once(false);
}

static uint64_t spare_copy;

static void swap_once_read(void) {
    if (may_move() && moves == 6)
        uniform_set(owners[OWNERS - 1], 0, spare_copy);
    last_moved = moves;
}

static void a_list_that_is_replaced_by_a_copy_counts_once(void **state) {
    (void)state;
    build(C_QUEUE, OWNERS - 1);
    spare_copy = uniform_new(C_NODE, 0);
    for (uint64_t last = spare_copy, left = NODES; --left; last = uniform_get(last, 0))
        uniform_set(last, 0, uniform_new(C_NODE, 0));
    uniform.on_pause_count = swap_once_read;
    assert_counts_the_nodes_once(false);
    assert_true(last_moved > 6 && uniform_get(owners[OWNERS - 1], 0) == spare_copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_busy_queue_among_many_is_followed),
        cmocka_unit_test(any_class_is_found_to_have_heads_and_all_its_instances_are_followed),
        cmocka_unit_test(a_tail_that_keeps_moving_is_no_lost_list),
        cmocka_unit_test(a_list_that_is_replaced_by_a_copy_counts_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
