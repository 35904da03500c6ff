#include "hotspot/oop_maps.h"

#include "hotspot/fields.h"
#include "hotspot/packed_numbers.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"
#include "snapshot/common.h"

enum { WORD = sizeof(uintptr_t), MOST_MAPS = 1 << 20, MOST_VALUES = 64 };
enum { FIRST_RELEASE_WITHOUT_ZEROS = 20, NEWEST_KNOWN_RELEASE = 27 };

/* JDK 8's maps are objects, which an array points to. Later they follow an index, in one block. */
typedef struct separate_map {
    uint32_t code_offset, count, bytes;
    uintptr_t values;
} separate_map;

typedef struct index_entry {
    uint32_t code_offset, place;
} index_entry;

static struct {
    bool open;
    ptrdiff_t set, array; /* array is -1 after JDK 8 */
    size_t set_bytes, map_bytes;
    unsigned digit_bias;
    int64_t type_mask, place_mask, place_shift, oop, narrow_oop, callee_saved, derived_oop;
    uint32_t first_stack_place; /* the places before it are registers */
} known;

static bool open_values(void) {
    const struct {
        int64_t *value;
        const char *name;
    } wanted[] = {{&known.type_mask, "OopMapValue::type_mask_in_place"},
                  {&known.place_mask, "OopMapValue::register_mask_in_place"},
                  {&known.place_shift, "OopMapValue::register_shift"},
                  {&known.oop, "OopMapValue::oop_value"},
                  {&known.narrow_oop, "OopMapValue::narrowoop_value"},
                  {&known.callee_saved, "OopMapValue::callee_saved_value"},
                  {&known.derived_oop, "OopMapValue::derived_oop_value"}};
    for (size_t i = 0; i < RS_COUNT(wanted); i++) {
        *wanted[i].value = rs_vm_constant(wanted[i].name, -1);
        if (*wanted[i].value < 0)
            return false;
    }
    /* The first place on the stack is a number, or else a pointer that stands for the registers rounded up.
     */
    const uintptr_t *first = rs_vm_static("VMRegImpl", "stack0");
    int64_t registers = rs_vm_constant("ConcreteRegisterImpl::number_of_registers", 0);
    known.first_stack_place =
        (uint32_t)(first && *first <= UINT16_MAX ? (int64_t)*first : (registers + 7) / 8 * 8);
    return known.first_stack_place != 0;
}

void rs_oop_maps_open(void) {
    const int *release = rs_vm_static("Abstract_VM_Version", "_vm_major_version");
    known.set = rs_vm_offset("CodeBlob", "_oop_maps");
    known.set_bytes = rs_vm_size("ImmutableOopMapSet");
    known.map_bytes = rs_vm_size("ImmutableOopMap");
    known.array = known.set_bytes ? -1 : rs_vm_offset("OopMapSet", "_om_data");
    /* JDK 8 numbers its JVM 25. */
    known.digit_bias = known.set_bytes && release && *release >= FIRST_RELEASE_WITHOUT_ZEROS;
    bool familiar =
        known.set_bytes
            ? known.map_bytes && rs_vm_size("ImmutableOopMapPair") == sizeof(index_entry)
            : known.array >= 0 && rs_vm_offset("OopMap", "_omv_data") == offsetof(separate_map, values);
    known.open = familiar && release && *release <= NEWEST_KNOWN_RELEASE && known.set >= 0 && open_values();
}

/* The map at an index; its count is read later if it is in a block. */
static bool read_entry(uintptr_t set, uint32_t maps, uint32_t index, separate_map *map) {
    if (known.array >= 0)
        return rs_read_safely(map, rs_word_at(rs_follow(set, known.array) + (uintptr_t)index * WORD),
                              sizeof *map);
    index_entry entry = {0};
    uintptr_t entries = set + known.set_bytes;
    bool read = rs_read_safely(&entry, entries + index * sizeof entry, sizeof entry);
    *map = (separate_map){.code_offset = entry.code_offset,
                          .values = entries + maps * sizeof entry + entry.place + known.map_bytes};
    return read;
}

/* The maps are in the order of their code. */
static bool find(uintptr_t set, uint32_t code_offset, separate_map *map) {
    uint32_t maps = 0;
    if (!rs_read_safely(&maps, set, sizeof maps) || maps > MOST_MAPS)
        return false;
    for (uint32_t low = 0, high = maps; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (!read_entry(set, maps, middle, map))
            return false;
        if (map->code_offset == code_offset)
            return known.array >= 0 ||
                   rs_read_safely(&map->count, map->values - known.map_bytes, sizeof map->count);
        if (map->code_offset < code_offset)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

uint32_t rs_compressed_number(const uint8_t **next) {
    return rs_next_packed(next, *next + RS_LONGEST_PACKED_NUMBER, known.digit_bias);
}

/* A value is a type and a place. Two types have a second place, and neither keeps anything by itself. */
static bool decode(const uint8_t *next, uint32_t count, rs_oop_map *map) {
    *map = (rs_oop_map){0};
    while (count--) {
        uint32_t value = rs_compressed_number(&next);
        int64_t type = value & known.type_mask;
        uint32_t place = (uint32_t)((value & known.place_mask) >> known.place_shift);
        if (type == known.callee_saved || type == known.derived_oop)
            rs_compressed_number(&next);
        if (type != known.oop && type != known.narrow_oop)
            continue;
        map->in_register |= place < known.first_stack_place;
        if (place < known.first_stack_place)
            continue;
        if (map->count == RS_OOP_MAP_SLOTS)
            return false;
        map->narrow |= (uint32_t)(type == known.narrow_oop) << map->count;
        map->places[map->count++] = (uint16_t)(place - known.first_stack_place);
    }
    return true;
}

bool rs_oop_map_read(uintptr_t blob, uint32_t code_offset, rs_oop_map *map) {
    separate_map found = {0};
    uint8_t values[MOST_VALUES * 2 * RS_LONGEST_PACKED_NUMBER] = {0};
    if (!known.open || !find(rs_follow(blob, known.set), code_offset, &found) || found.count > MOST_VALUES)
        return false;
    /* Their length is not given, so this reads past their end, and fails if nothing is mapped there. */
    size_t bytes = (size_t)found.count * 2 * RS_LONGEST_PACKED_NUMBER;
    return (!bytes || rs_read_safely(values, found.values, bytes)) && decode(values, found.count, map);
}
