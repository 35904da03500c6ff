#include "liveness/reveal.h"

#include "hotspot/contents.h"
#include "hotspot/objects.h"
#include "os/clock.h"
#include "os/log.h"
#include "text/json.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define READING_NS (5 * RS_SECOND)

static int waiting = -1;
static uint64_t until_ns;

void rs_reveal_close(bool at_once) {
    if (waiting >= 0 && (at_once || rs_now_ns() > until_ns)) {
        close(waiting);
        waiting = -1;
    }
}

static bool leads_to(const rs_holders *holders, const rs_holder *outer, const rs_holder *holder) {
    for (uint32_t i = 0; i < holder->path_length; i++) {
        if (strcmp(holder->path[i], outer->name) == 0)
            return true;
    }
    return holder->within == outer - holders->list;
}

/* In one of the maps on the way to the holder; 0 if none has it. */
static uintptr_t find_key(rs_peeker *peeker, const rs_holders *holders, const rs_holder *holder,
                          uintptr_t owner) {
    uintptr_t key = 0;
    for (const rs_holder *outer = holders->list; outer < holders->list + holders->count; outer++) {
        for (uint32_t i = 0; !key && i < outer->largest_count && leads_to(holders, outer, holder); i++) {
            const rs_holder_instance *map = &outer->largest[i];
            if (map->entries > 0 && rs_has_stayed(map->owner, map->epoch))
                key = rs_peek_key(peeker, rs_peek_slot(map->owner + map->offset), owner);
        }
    }
    return key;
}

static void write_instance(rs_json *json, const rs_holders *holders, const rs_holder *holder,
                           const rs_holder_instance *instance) {
    rs_peeker peeker = {0};
    rs_object owner;
    char name[RS_NAME_SIZE];
    bool there = rs_has_stayed(instance->owner, instance->epoch) && rs_object_at(instance->owner, &owner) &&
                 rs_klass_name(owner.klass, name, sizeof name);
    rs_json_object(json, NULL);
    rs_json_uint(json, "retained_bytes", instance->bytes);
    rs_json_known(json, "entries", instance->entries);
    rs_json before = *json;
    if (there && !owner.mirror) {
        rs_json_string(json, "owner_class", name);
        rs_write_key(json, "key", &peeker, find_key(&peeker, holders, holder, instance->owner));
        rs_write_strings(json, "strings", &peeker, instance->owner);
    }
    if (!there || !rs_has_stayed(instance->owner, instance->epoch)) {
        json->length = before.length;
        rs_json_bool(json, "moved", true);
    }
    rs_json_end_object(json);
}

static bool fill_pipe(const rs_json *json, char *answer, size_t size) {
    int ends[2];
    struct stat status;
    errno = ENOMEM;
    bool opened = !json->failed && pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0;
    bool filled = opened && write(ends[1], json->text, json->length) == (ssize_t)json->length &&
                  fstat(ends[0], &status) == 0;
    if (filled)
        (void)snprintf(answer, size, "%d %llu", ends[0], (unsigned long long)status.st_ino);
    else
        (void)snprintf(answer, size, "cannot hand over the names: %s", rs_error_text(errno));
    if (opened) {
        close(ends[1]);
        waiting = ends[0];
        until_ns = rs_now_ns() + READING_NS;
    }
    return filled;
}

bool rs_reveal(const rs_holders *holders, const char *name, char *answer, size_t size) {
    uint32_t place = 0;
    while (place < holders->count && strcmp(holders->list[place].name, name) != 0)
        place++;
    if (place == holders->count) {
        (void)snprintf(answer, size, "no holder of that name is listed");
        return false;
    }
    const rs_holder *holder = &holders->list[place];
    rs_json json = {0};
    rs_json_array(&json, NULL);
    for (uint32_t i = 0; i < holder->largest_count; i++)
        write_instance(&json, holders, holder, &holder->largest[i]);
    rs_json_end_array(&json);
    rs_reveal_close(true);
    bool filled = fill_pipe(&json, answer, size);
    free(json.text);
    return filled;
}
