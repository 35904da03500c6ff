#include "hotspot/metaspace.h"

#include "hotspot/flags.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"

enum { WORD = sizeof(uintptr_t), LIST_WORDS = 7, NODE_WORDS = 5, MOST_NODES = 1 << 16 };

/* The JVM does not describe these lists. A static field leads to each, and the places here are in words. */
typedef struct layout {
    int first_release;
    bool
        in_context; /* the field leads to a name and the list; else to the list, whose third word is a flag */
    size_t first_node;
    size_t reserved_words; /* the committed words follow */
    size_t node_start;     /* a node begins with the next one, and has its size in bytes after its start */
} layout;

static const layout LAYOUTS[] = {{16, true, 2, 5, 1}, {11, false, 0, 3, 2}, {0, false, 0, 3, 3}};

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

/* The list that a static field leads to, if it leads to one; and whether that is the one for classes. */
static uintptr_t list_behind(uintptr_t field, bool *for_classes) {
    uintptr_t words[3];
    char name[sizeof "class-space"];
    if (field < RS_PAGE || field % WORD || field >> 56 || rs_vm_owns(field) ||
        !rs_read_safely(words, field, sizeof words))
        return 0;
    if (!known.layout->in_context) {
        *for_classes = (uint8_t)words[2];
        return field;
    }
    if (!rs_vm_owns(words[0]) || rs_vm_owns(words[1]) || !rs_read_safely(name, words[0], sizeof name))
        return 0;
    *for_classes = memcmp(name, "class-space", sizeof name) == 0;
    return words[1];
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
        bool for_classes = false;
        uintptr_t list = list_behind(statics[i], &for_classes);
        uint64_t reserved = list ? reserved_bytes(list) : 0;
        if (reserved && for_classes) {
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
        gauge = (rs_gauge){gauge.used, (int64_t)full, "as far as -XX:CompressedClassSpaceSize allows"};
    return gauge;
}

void rs_metaspace_visit(rs_part_visitor *visitor, void *argument) {
    const uintptr_t lists[] = {known.classes, known.others};
    for (size_t i = 0; i < RS_COUNT(lists); i++) {
        if (lists[i])
            walk_nodes(rs_word_at(lists[i] + known.layout->first_node * WORD), visitor, argument);
    }
}
