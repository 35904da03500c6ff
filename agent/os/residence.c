#include "os/residence.h"

#include "os/clock.h"
#include "os/memory.h"
#include "snapshot/common.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PRESENT (UINT64_C(1) << 63)
#define OF_FILE (UINT64_C(1) << 61)
/* The page of zeros, which takes no memory, lacks this bit. */
#define EXCLUSIVE (UINT64_C(1) << 56)

/* A reader that is back for the lock before a waiting writer has woken can keep it out for 4 ms. */
#define WORK_NS (RS_MS / 4)
#define REST_NS (RS_MS / 2)
#define LONGEST_WALK_CPU_NS RS_SECOND

enum { KIB = 1024, EARLY_DESCRIPTORS = 1024, BLOCK_BYTES = 512, LINE_SIZE = 256 };

/* Reads the start of the next line, and skips its rest. */
static bool read_line(FILE *file, char line[LINE_SIZE]) {
    if (!fgets(line, LINE_SIZE, file))
        return false;
    for (int last = (uint8_t)line[strlen(line) - 1]; last != '\n' && last != EOF;)
        last = getc(file);
    return true;
}

bool rs_totals_read(rs_totals *totals) {
    const struct {
        const char *key;
        uint64_t *value, unit;
    } wanted[] = {{"RssAnon:", &totals->anonymous_bytes, KIB}, {"RssFile:", &totals->file_bytes, KIB},
                  {"RssShmem:", &totals->shared_bytes, KIB},   {"HugetlbPages:", &totals->hugetlb_bytes, KIB},
                  {"VmSwap:", &totals->swapped_bytes, KIB},    {"Threads:", &totals->threads, 1}};
    *totals = (rs_totals){0};
    FILE *file = fopen("/proc/self/status", "re");
    if (!file)
        return false;
    for (char line[LINE_SIZE]; !totals->threads && read_line(file, line);) {
        for (size_t i = 0; i < RS_COUNT(wanted); i++) {
            size_t length = strlen(wanted[i].key);
            if (strncmp(line, wanted[i].key, length) == 0)
                *wanted[i].value = strtoull(line + length, NULL, 10) * wanted[i].unit;
        }
    }
    (void)fclose(file);
    return totals->anonymous_bytes > 0;
}

static void pace(rs_walk *walk) {
    if (rs_now_ns() - walk->rested_ns < WORK_NS)
        return;
    rs_sleep(REST_NS);
    walk->rested_ns = rs_now_ns();
    walk->failed |= rs_thread_cpu_ns() > walk->give_up_cpu_ns;
}

static uint64_t count_bytes(rs_walk *walk, uintptr_t start, uintptr_t end, uint64_t mask, uint64_t bits) {
    size_t page_size = rs_page_size();
    uint64_t pages = 0;
    for (uintptr_t page = start / page_size, last = end / page_size; page < last && !walk->failed; page++) {
        if (page - walk->first_page >= RS_WALK_PAGES) {
            pace(walk);
            walk->first_page = page - page % RS_WALK_PAGES;
            memset(walk->entries, 0, sizeof walk->entries);
            walk->failed |= pread(walk->pagemap, walk->entries, sizeof walk->entries,
                                  (off_t)(walk->first_page * sizeof *walk->entries)) < 0;
        }
        pages += (walk->entries[page - walk->first_page] & mask) == bits;
    }
    return pages * page_size;
}

uint64_t rs_anonymous_bytes(rs_walk *walk, uintptr_t start, uintptr_t end) {
    return count_bytes(walk, start, end, PRESENT | OF_FILE | EXCLUSIVE, PRESENT | EXCLUSIVE);
}

uint64_t rs_present_bytes(rs_walk *walk, uintptr_t start, uintptr_t end) {
    return count_bytes(walk, start, end, PRESENT, PRESENT);
}

static rs_backing backing_of(const char *name, bool shared, uint64_t inode) {
    static const struct {
        const char *prefix;
        rs_backing backing;
    } names[] = {{"[heap]", RS_BACKING_BREAK},
                 {"[stack]", RS_BACKING_FIRST_STACK},
                 {"/anon_hugepage", RS_BACKING_HUGETLB},
                 {"/dev/shm/", RS_BACKING_SHARED_MEMORY},
                 {"/dev/zero", RS_BACKING_SHARED_MEMORY},
                 {"/memfd:", RS_BACKING_SHARED_MEMORY},
                 {"/SYSV", RS_BACKING_SHARED_MEMORY}};
    for (size_t i = 0; i < RS_COUNT(names); i++) {
        if (strncmp(name, names[i].prefix, strlen(names[i].prefix)) == 0 &&
            shared == (names[i].backing == RS_BACKING_SHARED_MEMORY))
            return names[i].backing;
    }
    return shared ? RS_BACKING_SHARED_FILE : inode ? RS_BACKING_PRIVATE_FILE : RS_BACKING_NONE;
}

/* "start-end rwxp offset device inode name". False for a mapping that cannot be read, or is the kernel's. */
static bool parse_mapping(char *line, rs_mapping *mapping) {
    char *at = NULL;
    mapping->start = strtoull(line, &at, 16);
    mapping->end = strtoull(at + 1, &at, 16);
    const char *access = at + 1;
    for (int skipped = 0; skipped < 3 && at; skipped++)
        at = strchr(at + 1, ' ');
    if (!at)
        return false;
    mapping->inode = strtoull(at, &at, 10);
    const char *name = at + strspn(at, " ");
    mapping->backing = backing_of(name, access[3] == 's', mapping->inode);
    return access[0] == 'r' && strncmp(name, "[v", 2) != 0;
}

const char *rs_walk_mappings(rs_mapping_visitor *visitor, void *argument) {
    rs_walk walk = {.pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC),
                    .give_up_cpu_ns = rs_thread_cpu_ns() + LONGEST_WALK_CPU_NS,
                    .rested_ns = rs_now_ns(),
                    .first_page = UINTPTR_MAX / 2};
    if (walk.pagemap < 0)
        return "the JVM may not read /proc/self/pagemap, as when java has capabilities or has changed its "
               "user";
    FILE *maps = fopen("/proc/self/maps", "re");
    uintptr_t done = 0;
    for (char line[LINE_SIZE]; maps && !walk.failed && read_line(maps, line); pace(&walk)) {
        rs_mapping mapping;
        if (!parse_mapping(line, &mapping) || mapping.end <= done)
            continue;
        /* Mappings merge while the list is being read, and then a stretch comes twice. */
        mapping.start = mapping.start > done ? mapping.start : done;
        done = mapping.end;
        visitor(&walk, &mapping, argument);
    }
    close(walk.pagemap);
    if (!maps)
        return "the JVM may not read /proc/self/maps";
    (void)fclose(maps);
    return walk.failed ? "the JVM's pages could not be read in a second of CPU time" : NULL;
}

uint64_t rs_file_memory(int descriptor, uint64_t inode) {
    struct stat file;
    bool same = fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) && file.st_ino == inode;
    return same ? (uint64_t)file.st_blocks * BLOCK_BYTES : 0;
}

int rs_early_descriptor(uint64_t inode) {
    for (int descriptor = 0; descriptor < EARLY_DESCRIPTORS; descriptor++) {
        if (rs_file_memory(descriptor, inode))
            return descriptor;
    }
    return -1;
}
