#include "threads/registry.h"

#include "os/clock.h"
#include "os/cpu_timer.h"
#include "snapshot/options.h"
#include "text/pattern.h"
#include "threads/selection.h"
#include "threads/thread_table.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A timer costs three system calls, which a thread for one short task would feel. */
#define LASTING_NS (10 * RS_MS)
/* Threads that start or end wait for the lock, so it is let go after so many timers. */
#define TIMERS_PER_TURN 64

rs_filter rs_named_threads;
rs_filter rs_chosen_threads;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rs_serial last_serial;
static bool any_enlisted; /* ever: Java keeps its way to a byte after a stop */
/* Read without the lock. They publish nothing else, and a stale value only puts work off to the next visit.
 */
static _Atomic bool needs_names;
static _Atomic bool ends_unreported;

static struct registry {
    bool open;
    bool changed; /* since the last list */
    bool any_due;
    rs_thread_table table;
    char pattern[RS_PATTERN_SIZE];
    bool chunk_used[RS_FILTER_CHUNKS];
    int32_t next_in_turn;
    const void *visited; /* the handle that a visitor is using, which nobody else may drop */
    uint64_t period_ns;
    uint32_t timers;
    uint32_t timer_allowance;
    uint32_t untimed;
    int timer_failure;
} registry;

/* Writing only what differs keeps the pages of the filters untouched. */
static void mark(rs_filter *filter, int32_t tid, bool member) {
    if (rs_filter_accept(filter, tid) != member)
        rs_filter_put(filter, tid, member);
}

/* Even a look costs each new thread a cache miss. */
static void forget_choice(int32_t tid) {
    if (any_enlisted)
        mark(&rs_chosen_threads, tid, false);
}

static void stop_timer(rs_member *member) {
    if (member->timer != RS_NO_TIMER) {
        rs_timer_stop(member->timer);
        registry.timers--;
    }
    registry.untimed -= member->untimed;
    member->untimed = false;
    member->timer = RS_NO_TIMER;
}

static void settle_timer(rs_member *member) {
    bool wanted = registry.period_ns && member->lasting &&
                  (rs_filter_accept(&rs_named_threads, member->tid) ||
                   rs_filter_accept(&rs_chosen_threads, member->tid));
    if (wanted && member->timer != RS_NO_TIMER)
        return;
    stop_timer(member);
    if (!wanted)
        return;
    errno = EAGAIN;
    if (registry.timers < registry.timer_allowance)
        member->timer = rs_timer_start(member->tid, member->serial, registry.period_ns);
    if (member->timer != RS_NO_TIMER) {
        registry.timers++;
        return;
    }
    member->untimed = true;
    registry.untimed++;
    registry.timer_failure = errno;
}

static void match(const rs_member *member) {
    bool matches = needs_names ? member->named && rs_pattern_matches(registry.pattern, member->name)
                               : registry.pattern[0] != '\0';
    mark(&rs_named_threads, member->tid, matches);
    registry.changed = true;
}

static void set_name(rs_member *member, const char *name) {
    if (!member->named || strcmp(member->name, name) != 0) {
        (void)snprintf(member->name, sizeof member->name, "%s", name);
        member->named = true;
        match(member);
    }
    settle_timer(member);
}

/* Returns the handle, unless a visitor has it and will drop it. */
static void *retire(rs_member *member) {
    stop_timer(member);
    mark(&rs_named_threads, member->tid, false);
    forget_choice(member->tid);
    registry.changed = true;
    return member->handle == registry.visited ? NULL : member->handle;
}

static void *remove_member(rs_member *member) {
    void *handle = retire(member);
    rs_thread_table_remove(&registry.table, member);
    return handle;
}

bool rs_registry_open(const char *pattern) {
    pthread_mutex_lock(&lock);
    /* Threads go on storing choices while the agent is stopped, and some of them have ended since. */
    rs_filter_clear(&rs_chosen_threads);
    bool open = rs_filter_open(&rs_named_threads) && rs_filter_open(&rs_chosen_threads);
    registry.open = open;
    ends_unreported = false;
    pthread_mutex_unlock(&lock);
    rs_registry_select(pattern);
    return open;
}

void rs_registry_close(void (*drop)(void *handle, void *argument), void *argument) {
    rs_registry_set_period(0);
    pthread_mutex_lock(&lock);
    rs_thread_table table = registry.table;
    registry = (struct registry){0};
    rs_filter_clear(&rs_named_threads);
    rs_filter_clear(&rs_chosen_threads);
    pthread_mutex_unlock(&lock);
    for (uint32_t i = 0; i < table.count; i++)
        drop(table.slots[i].member->handle, argument);
    rs_thread_table_free(&table);
}

void rs_registry_select(const char *pattern) {
    pthread_mutex_lock(&lock);
    (void)snprintf(registry.pattern, sizeof registry.pattern, "%s", pattern);
    needs_names = pattern[0] && strcmp(pattern, "*") != 0;
    registry.changed = true;
    for (uint32_t i = 0; i < registry.table.count; i++) {
        match(registry.table.slots[i].member);
        settle_timer(registry.table.slots[i].member);
    }
    pthread_mutex_unlock(&lock);
}

bool rs_registry_needs_names(void) {
    return needs_names;
}

void rs_registry_expect_no_ends(void) {
    ends_unreported = true;
}

bool rs_registry_ends_unreported(void) {
    return ends_unreported;
}

bool rs_registry_has(int32_t tid) {
    pthread_mutex_lock(&lock);
    bool found = rs_thread_table_find(&registry.table, tid) != NULL;
    pthread_mutex_unlock(&lock);
    return found;
}

void rs_registry_set_period(uint64_t period_ns) {
    pthread_mutex_lock(&lock);
    registry.period_ns = period_ns;
    registry.timer_allowance = rs_timer_allowance();
    for (uint32_t place = 0, done = 1; place < registry.table.count; place++, done++) {
        rs_thread_slot slot = registry.table.slots[place];
        if (slot.member->timer != RS_NO_TIMER && period_ns && !rs_timer_set(slot.member->timer, period_ns))
            stop_timer(slot.member);
        settle_timer(slot.member);
        if (done % TIMERS_PER_TURN == 0) {
            pthread_mutex_unlock(&lock);
            pthread_mutex_lock(&lock);
            place = rs_thread_table_place(&registry.table, slot.tid + 1) - 1;
        }
    }
    pthread_mutex_unlock(&lock);
}

static void admit(rs_member *member, void *handle, const char *name, bool starting) {
    last_serial = last_serial % UINT32_MAX + 1;
    member->serial = last_serial;
    member->handle = handle;
    member->timer = RS_NO_TIMER;
    member->started_ns = rs_coarse_now_ns();
    member->lasting = !starting;
    /* Many threads rename themselves as their first step. */
    member->due = registry.any_due = true;
    registry.chunk_used[member->tid / RS_FILTER_CHUNK] = true;
    if (name)
        set_name(member, name);
    else
        match(member);
}

void *rs_registry_add(int32_t tid, void *handle, const char *name, bool starting) {
    void *spare = handle;
    pthread_mutex_lock(&lock);
    rs_member *member = rs_thread_table_find(&registry.table, tid);
    if (member && starting) {
        spare = retire(member);
        *member = (rs_member){.tid = tid};
        admit(member, handle, name, starting);
    } else if (!member && registry.open && tid > 0 && tid <= RS_MAX_TID) {
        if (starting)
            forget_choice(tid);
        member = rs_thread_table_add(&registry.table, tid);
        if (member) {
            admit(member, handle, name, starting);
            spare = NULL;
        }
    }
    pthread_mutex_unlock(&lock);
    return spare;
}

void *rs_registry_remove(int32_t tid) {
    pthread_mutex_lock(&lock);
    rs_member *member = rs_thread_table_find(&registry.table, tid);
    void *handle = member ? remove_member(member) : NULL;
    pthread_mutex_unlock(&lock);
    return handle;
}

/* Lets go of the lock meanwhile, so the table may be quite different afterwards. */
static void visit(const rs_visitor *visitor, rs_member *member) {
    int32_t tid = member->tid;
    void *handle = member->handle;
    member->lasting |= rs_coarse_now_ns() - member->started_ns > LASTING_NS;
    member->due = !member->lasting;
    registry.any_due |= member->due;
    registry.visited = handle;
    pthread_mutex_unlock(&lock);
    char name[RS_NAME_SIZE];
    bool alive = visitor->look(handle, name, visitor->argument);
    pthread_mutex_lock(&lock);
    registry.visited = NULL;

    member = rs_thread_table_find(&registry.table, tid);
    if (member && member->handle == handle) {
        if (alive) {
            set_name(member, name);
            return;
        }
        remove_member(member);
    }
    pthread_mutex_unlock(&lock);
    visitor->drop(handle, visitor->argument);
    pthread_mutex_lock(&lock);
}

void rs_registry_visit(const rs_visitor *visitor, uint32_t others) {
    const rs_thread_table *table = &registry.table;
    pthread_mutex_lock(&lock);
    uint32_t budget = registry.any_due ? table->count : 0; /* new threads must not keep us here */
    registry.any_due = false;
    for (uint32_t place = 0; budget && place < table->count; place++) {
        rs_thread_slot slot = table->slots[place];
        if (!slot.member->due)
            continue;
        visit(visitor, slot.member);
        place = rs_thread_table_place(table, slot.tid + 1) - 1;
        budget--;
    }
    /* The table shrinks by those that have ended. */
    for (uint32_t left = others < table->count ? others : table->count; left && table->count; left--) {
        rs_thread_slot slot =
            table->slots[rs_thread_table_place(table, registry.next_in_turn) % table->count];
        registry.next_in_turn = slot.tid + 1;
        visit(visitor, slot.member);
    }
    pthread_mutex_unlock(&lock);
}

static bool recall_name(int32_t tid, rs_serial serial, char *name, size_t size) {
    const rs_member *member = rs_thread_table_recall(&registry.table, tid, serial);
    if (member && member->named)
        (void)snprintf(name, size, "%s", member->name);
    return member && member->named;
}

bool rs_registry_sampled(int32_t tid, rs_serial serial, char name[RS_NAME_SIZE]) {
    pthread_mutex_lock(&lock);
    bool known = recall_name(tid, serial, name, RS_NAME_SIZE);
    rs_member *member = rs_thread_table_find(&registry.table, tid);
    if (member)
        member->due = registry.any_due = true;
    pthread_mutex_unlock(&lock);
    return known;
}

/* As tids climb, the filters would otherwise fill all their pages. */
static void give_back_chunks(void) {
    for (uint32_t chunk = 0; chunk < RS_FILTER_CHUNKS; chunk++) {
        int32_t first = (int32_t)(chunk * RS_FILTER_CHUNK);
        if (registry.chunk_used[chunk] &&
            rs_thread_table_place(&registry.table, first) ==
                rs_thread_table_place(&registry.table, first + RS_FILTER_CHUNK)) {
            rs_filter_clear_chunk(&rs_named_threads, chunk);
            rs_filter_clear_chunk(&rs_chosen_threads, chunk);
            registry.chunk_used[chunk] = false;
        }
    }
}

static bool copy_list(rs_threads *threads) {
    rs_thread *list = realloc(threads->list, (registry.table.count + 1) * sizeof *list);
    if (!list)
        return false;
    *threads = (rs_threads){.list = list, .revision = threads->revision + 1, .pattern = threads->pattern};
    for (uint32_t i = 0; i < registry.table.count; i++) {
        const rs_member *member = registry.table.slots[i].member;
        if (!member->named)
            continue;
        rs_thread *thread = &list[threads->count++];
        *thread = (rs_thread){.tid = member->tid, .serial = member->serial};
        memcpy(thread->name, member->name, sizeof thread->name);
        threads->matched += rs_filter_accept(&rs_named_threads, member->tid);
    }
    registry.changed = false;
    give_back_chunks();
    return true;
}

bool rs_registry_list(rs_threads *threads) {
    pthread_mutex_lock(&lock);
    bool whole = !registry.changed || copy_list(threads);
    pthread_mutex_unlock(&lock);
    for (uint32_t i = 0; i < threads->count; i++) {
        rs_thread *thread = &threads->list[i];
        if (thread->selected != rs_thread_selected(thread->tid)) {
            thread->selected = !thread->selected;
            threads->revision++;
        }
    }
    return whole;
}

uint32_t rs_registry_untimed(int *cause) {
    pthread_mutex_lock(&lock);
    uint32_t untimed = registry.untimed;
    *cause = registry.timer_failure;
    pthread_mutex_unlock(&lock);
    return untimed;
}

_Atomic uint8_t *rs_thread_enlist(int32_t tid) {
    pthread_mutex_lock(&lock);
    any_enlisted = true;
    bool writable = rs_filter_accept(&rs_chosen_threads, tid) ||
                    rs_filter_put(&rs_chosen_threads, tid, RS_CHOICE_BY_NAME);
    rs_member *member = rs_thread_table_find(&registry.table, tid);
    if (member) {
        member->lasting = true;
        settle_timer(member);
    }
    pthread_mutex_unlock(&lock);
    return writable ? rs_filter_byte(&rs_chosen_threads, tid) : NULL;
}

bool rs_thread_name(int32_t tid, char *name, size_t size) {
    pthread_mutex_lock(&lock);
    bool known = recall_name(tid, 0, name, size);
    pthread_mutex_unlock(&lock);
    return known;
}

size_t rs_selected_threads(int32_t *tids, size_t capacity) {
    size_t count = 0;
    pthread_mutex_lock(&lock);
    for (uint32_t i = 0; i < registry.table.count; i++) {
        int32_t tid = registry.table.slots[i].tid;
        if (!rs_thread_selected(tid))
            continue;
        if (count < capacity)
            tids[count] = tid;
        count++;
    }
    pthread_mutex_unlock(&lock);
    return count;
}
