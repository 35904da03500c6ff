#include "hotspot/metaspace.h"

#include "hotspot/flags.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"

enum { WORD = sizeof(uintptr_t), LIST_WORDS = 7, NODE_WORDS = 5, MOST_NODES = 1 << 16 };

/* The JVM does not describe these lists. A static field leads to each, and the places here are in words. */
typedef struct layout {
    int first_release;
    bool in_context; /* the field leads to a name and the list */
    size_t first_node, flag;
    size_t reserved_words; /* the committed words follow */
    size_t node_start;     /* a node begins with the next one, and has its size in bytes after its start */
} layout;

static const layout LAYOUTS[] = {{16, true, 2, 3, 5, 1}, {11, false, 0, 2, 3, 2}, {0, false, 0, 2, 3, 3}};

static struct {
    const layout *layout;
    uintptr_t classes, others; /* the two lists; without compressed class pointers there is only the second */
    int64_t limit_bytes, class_limit_bytes;
} known;

/* Returns the sum of the nodes' sizes, or 0 if they are not all plausible. */
static uint64_t walk_nodes(uintptr_t node, rs_part_visitor *visitor, void *argument) {
    uint64_t sum = 0;
    uintptr_t words[NODE_WORDS];
    for (int i = 0; node; i++, node = words[0]) {
        if (i == MOST_NODES || !rs_read_safely(words, node, sizeof words))
            return 0;
        uintptr_t start = words[known.layout->node_start];
        uintptr_t bytes = words[known.layout->node_start + 1];
        if (!start || !bytes || (start | bytes) % RS_PAGE)
            return 0;
        if (visitor)
            visitor((rs_part_range){start, start + bytes, RS_PART_METASPACE}, argument);
        sum += bytes;
    }
    return sum;
}

/* The proof is that the nodes add up to the list's own total. Returns that total, or 0. */
static uint64_t reserved_bytes(uintptr_t list) {
    uintptr_t words[LIST_WORDS];
    if (!rs_read_safely(words, list, sizeof words))
        return 0;
    uint64_t reserved = words[known.layout->reserved_words] * WORD;
    uint64_t committed = words[known.layout->reserved_words + 1] * WORD;
    bool plausible = reserved && committed <= reserved && (reserved | committed) % RS_PAGE == 0;
    return plausible && walk_nodes(words[known.layout->first_node], NULL, NULL) == reserved ? reserved : 0;
}

static uintptr_t list_behind(uintptr_t field) {
    uintptr_t context[2];
    if (field < RS_PAGE || field % WORD || field >> 56 || rs_vm_owns(field))
        return 0;
    if (!known.layout->in_context)
        return field;
    return rs_read_safely(context, field, sizeof context) && rs_vm_owns(context[0]) && !rs_vm_owns(context[1])
               ? context[1]
               : 0;
}

/* A list says whether it is the one for classes, or in later releases whether it can grow, which that cannot.
 */
static bool is_for_classes(uintptr_t list) {
    bool flag = (uint8_t)rs_word_at(list + known.layout->flag * WORD);
    return known.layout->in_context ? !flag : flag;
}

int64_t rs_metaspace_limit(void) {
    int64_t bytes = rs_flag("MaxMetaspaceSize", RS_UNKNOWN);
    return bytes > 0 ? bytes : RS_UNKNOWN; /* without a limit it is nearly the largest unsigned number */
}

bool rs_metaspace_open(int release) {
    if (known.others)
        return true;
    for (known.layout = LAYOUTS; known.layout->first_release > release;)
        known.layout++;
    size_t count = 0;
    const volatile uintptr_t *statics = rs_vm_static_words(&count);
    for (size_t i = 0; i < count; i++) {
        uintptr_t list = list_behind(statics[i]);
        uint64_t reserved = list ? reserved_bytes(list) : 0;
        if (reserved && is_for_classes(list)) {
            known.classes = list;
            known.class_limit_bytes = (int64_t)reserved;
        } else if (reserved) {
            known.others = list;
        }
    }
    known.limit_bytes = rs_metaspace_limit();
    return known.others;
}

static int64_t committed_bytes(uintptr_t list) {
    return list ? (int64_t)rs_word_at(list + (known.layout->reserved_words + 1) * WORD) * WORD : 0;
}

rs_gauge rs_metaspace_gauge(void) {
    if (!known.others)
        return RS_UNKNOWN_GAUGE;
    int64_t classes = committed_bytes(known.classes);
    rs_gauge gauge = {classes + committed_bytes(known.others), known.limit_bytes, "-XX:MaxMetaspaceSize"};
    /* The whole at which the part for classes would be full, if both kept their proportion. */
    double full = classes ? (double)gauge.used / (double)classes * (double)known.class_limit_bytes : 0;
    if (classes && (gauge.limit < 0 || full < (double)gauge.limit))
        gauge = (rs_gauge){gauge.used, (int64_t)full, "-XX:CompressedClassSpaceSize"};
    return gauge;
}

void rs_metaspace_visit(rs_part_visitor *visitor, void *argument) {
    const uintptr_t lists[] = {known.classes, known.others};
    for (size_t i = 0; i < RS_COUNT(lists); i++) {
        if (lists[i])
            walk_nodes(rs_word_at(lists[i] + known.layout->first_node * WORD), visitor, argument);
    }
}
