/* A concurrent queue unlinks a node by pointing it at itself. A survey that comes to such a node has been
 * overtaken by the consumer, and has lost all of the queue behind it. Collectors copy a list in order, so the
 * nodes that are still linked lie a little further on. */
#include "hotspot/objects.h"
#include "mark/mark.h"

#define SEARCH_BYTES (UINT64_C(4) << 20)

static bool is_queue_node(const rs_classes *classes, rs_class *class) {
    static const char package[] = "java.util.concurrent.";
    char name[RS_NAME_SIZE];
    if (!class->node)
        class->node = 1 + (rs_klass_name(classes->klasses[class->id], name, sizeof name) &&
                           strncmp(name, package, strlen(package)) == 0 && strstr(name, "Queue$Node"));
    return class->node == 2;
}

/* The link is a node's last reference field. */
static bool links_to_itself(rs_worker *worker, uint64_t position, const rs_class *node) {
    const rs_field_run *last = (const rs_field_run *)node->shape.runs + node->shape.run_count - 1;
    uint32_t size = rs_heap_layout.reference_size;
    const char *link = rs_cache_view(worker->mark->cache,
                                     position + last->offset + (uint64_t)(last->count - 1) * size, size);
    return !link || rs_slot_address(link) == worker->mark->map.base + position;
}

void rs_recover_queue(rs_worker *worker, uint64_t position, rs_class *node) {
    rs_mark *mark = worker->mark;
    if (!node->shape.run_count || !is_queue_node(&mark->classes, node) ||
        position - mark->searched < mark->searched_bytes)
        return;
    uint64_t at = position;
    uint64_t bytes = 0;
    for (rs_class *class = NULL;
         at < position + SEARCH_BYTES && (class = rs_worker_object_at(worker, at, &bytes)); at += bytes) {
        if (class == node && !links_to_itself(worker, at, node)) {
            mark->recoveries++;
            /* As if the node had referred to it, but with no count: it is scanned next. */
            worker->found[worker->found_count - 1] = at;
            break;
        }
    }
    /* Nodes that an earlier pass marked lie side by side, and one search serves them all. */
    mark->searched = position;
    mark->searched_bytes = at - position;
}
