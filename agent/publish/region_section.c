#include "publish/region_section.h"

#include "perfdata/codec.h"
#include "publish/names.h"

#include <string.h>

bool rs_region_section_open(rs_region_section *section, const rs_heap *heap, const char *path) {
    rs_image *image = &section->image;
    *image = (rs_image){0};
    section->count = heap->count;
    (void)rs_image_extend(image, sizeof(rs_perf_prologue));
    size_t version = rs_image_add(image, RS_VERSION_COUNTER, 0);
    section->sequence = rs_image_add(image, RS_SEQUENCE_COUNTER, 0);
    section->timestamp = rs_image_add(image, RS_REGIONS_PREFIX "timestamp", 0);
    section->references_sequence = rs_image_add(image, "regionscope.references.sequence", 0);
    section->weights_offset = rs_image_add(image, "regionscope.references.weights_offset", 0);
    size_t file = rs_image_add(image, RS_FILE_COUNTER, strlen(path) + 1);
    size_t count = rs_image_add(image, RS_REGIONS_PREFIX "max_regions", 0);
    size_t region_size = rs_image_add(image, RS_REGIONS_PREFIX "region_size", 0);
    section->status = rs_image_add(image, RS_REGIONS_PREFIX "status", 0);
    section->kinds = rs_image_add(image, RS_REGIONS_PREFIX "kinds", (size_t)heap->count + 1);
    section->remainders =
        rs_image_add(image, RS_REGIONS_PREFIX "remainders", (size_t)heap->count * RS_REMAINDERS_LENGTH + 1);
    for (uint32_t i = 0; i < heap->count; i++) {
        rs_counter_name name = rs_region_counter(RS_REGIONS_PREFIX, i, "data");
        section->word_offsets[i] = (uint32_t)rs_image_add(image, name.text, 0);
        section->words[i] = 0;
    }
    if (image->failed)
        return false;
    rs_image_set_long(image, version, RS_FORMAT_VERSION);
    rs_image_set(image, file, path, strlen(path));
    rs_image_set_long(image, count, heap->count);
    rs_image_set_long(image, region_size, heap->region_bytes / 1024);
    return true;
}

void rs_region_section_update(rs_region_section *section, const rs_snapshot *snapshot) {
    const rs_heap *heap = &snapshot->heap;
    char kinds[RS_MAX_REGIONS];
    char remainders[RS_MAX_REGIONS][RS_REMAINDERS_LENGTH];
    for (uint32_t i = 0; i < heap->count; i++) {
        const rs_region *region = &heap->regions[i];
        kinds[i] = (char)(region->kind ? region->kind : RS_KIND_UNKNOWN);
        rs_remainders_encode(remainders[i], region->used, rs_region_live(snapshot, i));
        uint64_t word =
            rs_word_encode(region->used, rs_region_live(snapshot, i), rs_region_flags(snapshot, i));
        if (word != section->words[i]) {
            section->words[i] = word;
            rs_image_set_long(&section->image, section->word_offsets[i], word);
        }
    }
    rs_image_set(&section->image, section->kinds, kinds, heap->count);
    rs_image_set(&section->image, section->remainders, remainders,
                 (size_t)heap->count * RS_REMAINDERS_LENGTH);
    rs_image_set_long(&section->image, section->status, heap->status);
}
