/* The regionscope.table.NAME entries of the counter file. Each has room to spare; when one outgrows it,
 * they are all laid out afresh. */
#pragma once

#include "perfdata/writer.h"
#include "publish/tables.h"

/* Start with a zeroed one. */
typedef struct rs_table_section {
    rs_image image;
    struct {
        size_t offset, capacity;
        bool owed; /* there was no memory for it */
    } slots[RS_TABLE_COUNT];
    rs_json json;
    uint64_t access_revision, allocations_revision, memory_revision;
} rs_table_section;

/* A table that there is no memory for is left empty, which reads as unknown, until a later digest. Returns
 * whether one changed in which the application, and not just the clock, shows. The image's size is 0 if it
 * could not be made. */
bool rs_table_section_update(rs_table_section *section, const rs_snapshot *snapshot, const rs_run *run,
                             unsigned events);
void rs_table_section_free(rs_table_section *section);
