#include "advice/blame.h"

#include "advice/cures.h"
#include "advice/timeline.h"
#include "advice/trend.h"
#include "advice/wording.h"

#include <math.h>
#include <string.h>

/* The share of the whole that a culprit must have. */
#define EXPLAINS 0.3
/* The share of a holder with which a more telling one takes its place. Under a half, for two equal leaks. */
#define TAKES_OVER 0.45
/* Holders with this much of each other's amount are taken to be the same data. */
#define ALIKE 0.8
#define SOFTLY 0.25
/* Without a history to tell by, a field that more objects have is a payload. */
#define FEW_OWNERS 4

/* The later is the more telling. */
typedef enum standing { NO_SUSPECT, OF_THE_JDK, OF_A_LIBRARY, OF_THE_APPLICATION } standing;

typedef struct suspects {
    const rs_holders *holders;
    const rs_application *application;
    double amounts[RS_MAX_HOLDERS];
    bool payloads[RS_MAX_HOLDERS];
    double shared_amounts[RS_MAX_SHARED];
} suspects;

static bool lies_within(const rs_holders *holders, int inner, int outer) {
    while (inner > outer)
        inner = holders->list[inner].within;
    return inner == outer;
}

bool rs_holds_softly(const rs_holder *holder) {
    return holder->kind == RS_HOLDER_SOFT || (double)holder->soft_bytes > SOFTLY * (double)holder->bytes;
}

/* What a lambda captures is a field that nobody wrote. */
static bool is_capture(const char *field) {
    return strstr(field, "$$Lambda") != NULL;
}

static bool is_own(const suspects *all, const char *field) {
    return rs_is_application(all->application, field) && !is_capture(field);
}

static standing standing_of(const suspects *all, int index) {
    const rs_holder *holder = &all->holders->list[index];
    bool is_payload = holder->kind == RS_HOLDER_FIELD && all->payloads[index];
    if (is_payload || all->amounts[index] <= 0 || rs_holds_softly(holder))
        return NO_SUSPECT;
    if ((holder->kind != RS_HOLDER_STATIC && holder->kind != RS_HOLDER_FIELD) ||
        rs_belongs_to_jdk(holder->name) || is_capture(holder->name))
        return OF_THE_JDK;
    return is_own(all, holder->name) ? OF_THE_APPLICATION : OF_A_LIBRARY;
}

/* Of the suspects of some standing at least, and within a holder unless that is RS_UNKNOWN, the one with the
 * largest amount; and of several that are alike in that, the smallest. RS_UNKNOWN if none has least_amount.
 */
static int heaviest(const suspects *all, standing least, int outer, double least_amount) {
    int best = RS_UNKNOWN;
    double most = 0;
    for (int i = outer + 1; i < (int)all->holders->count; i++) {
        if (all->amounts[i] < fmax(least_amount, ALIKE * most) || !lies_within(all->holders, i, outer) ||
            standing_of(all, i) < least)
            continue;
        best = i;
        most = fmax(most, all->amounts[i]);
    }
    return best;
}

static int innermost(const suspects *all, standing least, int holder) {
    for (int inner = holder; inner >= 0;
         inner = heaviest(all, least, holder, TAKES_OVER * all->amounts[holder]))
        holder = inner;
    return holder;
}

static bool may_be_on_the_way(const rs_holder *holder, const char *step) {
    for (uint32_t i = 0; i < holder->path_length; i++) {
        if (strcmp(holder->path[i], step) == 0 || strcmp(holder->path[i], "...") == 0)
            return true;
    }
    return false;
}

/* A library's field is one holder for all of its users, so it can retain all of one that leads to it. */
static bool comes_before(const rs_holders *holders, int outer, int inner) {
    const rs_holder *holder = &holders->list[outer];
    return lies_within(holders, inner, outer) &&
           (outer == inner || holder->kind != RS_HOLDER_FIELD || holder->instances <= 1 ||
            may_be_on_the_way(&holders->list[inner], holder->name));
}

/* For the same reason it need not lie within the one that grows. It is then known by growing alike. */
static int container_of(const suspects *all, int answer) {
    const rs_holder *list = all->holders->list;
    int container = innermost(all, OF_THE_JDK, answer);
    for (int i = (int)all->holders->count; container == answer && i-- > 0;) {
        double ratio = all->amounts[i] / all->amounts[answer];
        if (standing_of(all, i) != NO_SUSPECT && standing_of(all, i) < standing_of(all, answer) &&
            ratio >= ALIKE && ratio <= 1 / ALIKE && !comes_before(all->holders, i, answer) &&
            strcmp(list[i].classes[0].name, list[answer].classes[0].name) == 0)
            container = lies_within(all->holders, answer, i) ? i : innermost(all, OF_THE_JDK, i);
    }
    return container;
}

/* Whether two names begin with the same two parts, such as "org.apache." */
static bool are_related(const char *name, const char *other) {
    const char *dot = strchr(name, '.');
    dot = dot ? strchr(dot + 1, '.') : NULL;
    return dot && strncmp(name, other, (size_t)(dot + 1 - name)) == 0;
}

/* A trap's field may lie further out than the container, but not outside a field of the user's that has the
 * data: that is no part of the library's doing. Returns RS_UNKNOWN if there is none. */
static int trap_around(const suspects *all, int container) {
    const rs_holder *list = all->holders->list;
    const char *own = NULL;
    for (int i = container; i >= 0; i = list[i].within) {
        const rs_cure *cure = rs_cure_for(&list[i]);
        if (cure && (i == container || cure->field) && (!own || are_related(own, list[i].name)))
            return i;
        own = !own && standing_of(all, i) == OF_THE_APPLICATION ? list[i].name : own;
    }
    return RS_UNKNOWN;
}

/* Where several of the application's fields lead to a library's object, none retains it. One of them still
 * tells the user which object that is. */
static const char *application_on_the_way(const suspects *all, const rs_holder *holder) {
    for (uint32_t i = holder->path_length; holder->instances <= 1 && i-- > 0;) {
        if (is_own(all, holder->path[i]))
            return holder->path[i];
    }
    return holder->name;
}

static void note_largest(const rs_holder *holder, rs_culprit *culprit) {
    if (holder->kind == RS_HOLDER_FIELD && holder->instances > 1 && holder->largest_count &&
        holder->largest[0].bytes > holder->bytes / 2) {
        culprit->instances = holder->instances;
        culprit->largest_share = fmin(1, (double)holder->largest[0].bytes / (double)holder->bytes);
    }
}

static rs_culprit one_holder(const suspects *all, int answer) {
    const rs_holder *list = all->holders->list;
    int container = container_of(all, answer);
    int trap = trap_around(all, container);
    if (trap >= 0 && (trap != answer || container == answer))
        container = trap;
    answer = comes_before(all->holders, container, answer) ? container : answer;
    /* A field of Thread says less than which threads they are. */
    if (trap < 0 && standing_of(all, answer) == OF_THE_JDK && list[answer].within >= 0 &&
        list[list[answer].within].kind == RS_HOLDER_THREADS)
        answer = container = list[answer].within;
    const rs_holder *holder = &list[answer];
    rs_culprit culprit = {.name_count = 1,
                          .cure = trap < 0 ? NULL : rs_cure_for(&list[trap]),
                          .bytes = holder->bytes,
                          .amount = all->amounts[answer]};
    bool named_itself =
        standing_of(all, answer) == OF_THE_APPLICATION || (culprit.cure && culprit.cure->subject);
    RS_APPEND(culprit.names[0], "%s", named_itself ? holder->name : application_on_the_way(all, holder));
    if (strcmp(list[container].name, culprit.names[0]) != 0)
        RS_APPEND(culprit.container, "%s", list[container].name);
    RS_APPEND(culprit.pool, "%s", holder->pool);
    if (lies_within(all->holders, container, answer))
        note_largest(&list[container], &culprit);
    note_largest(holder, &culprit);
    return culprit;
}

/* The application's last field before a step, on the way to any holder; NULL if there is none. */
static const char *application_before(const suspects *all, const char *step) {
    for (const rs_holder *holder = all->holders->list; holder < all->holders->list + all->holders->count;
         holder++) {
        const char *own = NULL;
        for (uint32_t i = 0; i < holder->path_length; i++) {
            if (own && strcmp(holder->path[i], step) == 0)
                return own;
            own = is_own(all, holder->path[i]) ? holder->path[i] : own;
        }
    }
    return NULL;
}

/* The user cannot change the fields of a library that keep the data together, but has one that leads there.
 */
static void name_the_way_to_a_library(const suspects *all, rs_culprit *culprit) {
    for (uint32_t i = 0; i < culprit->name_count; i++) {
        if (is_own(all, culprit->names[i]))
            return;
    }
    for (uint32_t i = 0; i < culprit->name_count; i++) {
        const char *own = application_before(all, culprit->names[i]);
        if (!own)
            continue;
        memcpy(culprit->container, culprit->names[i], sizeof culprit->container);
        culprit->cure = rs_cure_for_field(culprit->container);
        (void)snprintf(culprit->names[0], sizeof culprit->names[0], "%s", own);
        culprit->name_count = 1;
        return;
    }
}

static rs_culprit several_holders(const suspects *all, uint32_t index) {
    const rs_shared_holding *shared = &all->holders->shared[index];
    rs_culprit culprit = {.bytes = shared->bytes, .amount = all->shared_amounts[index]};
    for (size_t i = 0; i < RS_SHARED_NAMES && shared->names[i][0]; i++) {
        if (is_capture(shared->names[i]))
            continue;
        RS_APPEND(culprit.names[culprit.name_count], "%s", shared->names[i]);
        culprit.name_count++;
    }
    name_the_way_to_a_library(all, &culprit);
    return culprit;
}

static int best_holder(const suspects *all, double whole) {
    int heaviest_of_all = heaviest(all, OF_THE_JDK, RS_UNKNOWN, EXPLAINS * whole);
    for (standing least = OF_THE_APPLICATION; heaviest_of_all >= 0; least--) {
        int telling = heaviest(all, least, RS_UNKNOWN, TAKES_OVER * all->amounts[heaviest_of_all]);
        if (telling >= 0)
            return innermost(all, least, telling);
    }
    return RS_UNKNOWN;
}

/* Of groups that are alike, the smallest. */
static int best_group(const suspects *all, double whole) {
    int best = RS_UNKNOWN;
    double most = 0;
    for (int i = 0; i < (int)all->holders->shared_count; i++) {
        if (all->shared_amounts[i] > fmax(EXPLAINS * whole, ALIKE * most)) {
            best = i;
            most = fmax(most, all->shared_amounts[i]);
        }
    }
    return best;
}

/* A holder around several fields has their data too, but says less than they do. One behind them says more:
 * they are only the ways to it. */
static bool group_says_more(const suspects *all, int group, int answer) {
    const rs_shared_holding *shared = &all->holders->shared[group];
    if (answer < 0 || all->amounts[answer] < TAKES_OVER * all->shared_amounts[group])
        return true;
    int container = container_of(all, answer);
    int own = is_own(all, shared->names[0]) + is_own(all, shared->names[1]) + is_own(all, shared->names[2]);
    return all->shared_amounts[group] >= ALIKE * all->amounts[answer] && trap_around(all, container) < 0 &&
           shared->bytes < all->holders->list[container].bytes &&
           own >= (standing_of(all, answer) == OF_THE_APPLICATION ? 2 : 1);
}

static bool retains_its_owners(const rs_holder *holder) {
    for (uint32_t i = 0; i < holder->class_count; i++) {
        size_t length = strlen(holder->classes[i].name);
        if (strncmp(holder->name, holder->classes[i].name, length) == 0 && holder->name[length] == '.')
            return true;
    }
    return false;
}

/* In a tree whose nodes point to their parents, each way in leads to all of it. The field of the children is
 * in ever more objects too, but it is no payload: it is what collects them. */
static suspects with_children(const suspects *all, int group) {
    suspects more = *all;
    for (uint32_t i = 0; i < all->holders->count; i++) {
        if (all->amounts[i] >= ALIKE * all->shared_amounts[group] &&
            retains_its_owners(&all->holders->list[i]))
            more.payloads[i] = false;
    }
    return more;
}

static rs_culprit blame(const suspects *all, double whole) {
    int answer = best_holder(all, whole);
    int group = best_group(all, whole);
    if (group < 0 || !group_says_more(all, group, answer))
        return answer < 0 ? (rs_culprit){0} : one_holder(all, answer);
    suspects more = with_children(all, group);
    int children = best_holder(&more, whole);
    return children >= 0 && all->payloads[children] != more.payloads[children]
               ? one_holder(&more, children)
               : several_holders(all, (uint32_t)group);
}

static const rs_point *last_with_holders(const rs_history *history) {
    for (uint32_t i = history->point_count; i-- > 0;) {
        if (history->points[i].has_holders)
            return &history->points[i];
    }
    return NULL;
}

/* Whether the field has grown only because there are ever more objects that have it. */
static bool owners_multiply(const rs_history *history, int column, double since) {
    const rs_point *last = last_with_holders(history);
    const rs_point *first = history->points;
    while (first < last && (rs_seconds(first->time_ns) < since || !first->holders[column]))
        first++;
    if (first == last)
        return last->owners[column] > FEW_OWNERS;
    if (last->owners[column] < (uint64_t)first->owners[column] + 2)
        return false;
    double new_owners = 1 - (double)first->owners[column] / last->owners[column];
    double new_bytes = 1 - (double)first->holders[column] / (double)last->holders[column];
    return new_owners >= new_bytes / 2;
}

static suspects suspects_since(const rs_snapshot *snapshot, double since,
                               double (*amount)(const rs_series *, double)) {
    const rs_history *history = &snapshot->history;
    suspects all = {.holders = &snapshot->scan.holders, .application = &snapshot->application};
    rs_series series;
    for (uint32_t i = 0; i < all.holders->count && history->column_of[i] >= 0; i++) {
        rs_holder_series(history, i, &series);
        all.amounts[i] = amount(&series, since);
        all.payloads[i] = owners_multiply(history, history->column_of[i], since);
    }
    for (uint32_t i = 0; i < all.holders->shared_count; i++) {
        rs_shared_series(history, i, &series);
        all.shared_amounts[i] = amount(&series, since);
    }
    return all;
}

static double rate_of(const rs_series *series, double since) {
    return rs_series_gain(series, since) > 0 ? rs_rate_since(series, since) : 0;
}

static double lasting_rate_of(const rs_series *series, double since) {
    return series->count && rs_recurs(series, since) ? 0 : rate_of(series, since);
}

/* What swings is passed over in the holders around it too, where the sum may not yet show that it does. */
static void take_off_swings(const rs_history *history, double since, suspects *all) {
    const rs_holder *list = all->holders->list;
    rs_series series;
    for (uint32_t i = 0; i < all->holders->count; i++) {
        if (all->amounts[i] > 0 || all->payloads[i] || list[i].within < 0 ||
            all->amounts[list[i].within] <= 0)
            continue;
        rs_holder_series(history, i, &series);
        double swing = fmax(0, rate_of(&series, since));
        for (int outer = list[i].within; outer >= 0; outer = list[outer].within)
            all->amounts[outer] -= swing;
    }
}

rs_culprit rs_blame_growth(const rs_snapshot *snapshot, double since, double bytes_per_s, bool lasting_only) {
    suspects all = suspects_since(snapshot, since, lasting_only ? lasting_rate_of : rate_of);
    if (lasting_only)
        take_off_swings(&snapshot->history, since, &all);
    /* A group that is first measured during a rise seems to have gained all that it has at once. */
    for (uint32_t i = 0; i < all.holders->shared_count; i++)
        all.shared_amounts[i] = fmin(all.shared_amounts[i], bytes_per_s);
    return blame(&all, bytes_per_s);
}

rs_culprit rs_blame_gain(const rs_snapshot *snapshot, double since, double bytes) {
    suspects all = suspects_since(snapshot, since, rs_series_gain);
    return blame(&all, bytes);
}

static suspects present_suspects(const rs_snapshot *snapshot) {
    const rs_history *history = &snapshot->history;
    const rs_point *last = last_with_holders(history);
    suspects all = {.holders = &snapshot->scan.holders, .application = &snapshot->application};
    for (uint32_t i = 0; i < all.holders->count; i++)
        all.payloads[i] =
            !last || history->column_of[i] < 0 || last->owners[history->column_of[i]] > FEW_OWNERS;
    return all;
}

rs_culprit rs_blame_bytes(const rs_snapshot *snapshot) {
    suspects all = present_suspects(snapshot);
    for (uint32_t i = 0; i < all.holders->count; i++)
        all.amounts[i] = (double)all.holders->list[i].bytes;
    for (uint32_t i = 0; i < all.holders->shared_count; i++)
        all.shared_amounts[i] = (double)all.holders->shared[i].bytes;
    /* Holders from before the heap filled explain nothing, so a culprit needs a tenth of what is live now. */
    const rs_history *history = &snapshot->history;
    return blame(&all, history->point_count ? (double)rs_last_point(history)->occupied_bytes / 3 : 0);
}

rs_culprit rs_blame_loaders(const rs_snapshot *snapshot, double loaders) {
    suspects all = present_suspects(snapshot);
    for (uint32_t i = 0; i < all.holders->count; i++)
        all.amounts[i] = (double)all.holders->list[i].loaders;
    return blame(&all, loaders);
}

rs_culprit rs_blame_amounts(const rs_snapshot *snapshot, const rs_amounts amounts, double whole) {
    suspects all = present_suspects(snapshot);
    memcpy(all.amounts, amounts, all.holders->count * sizeof *amounts);
    memcpy(all.shared_amounts, amounts + RS_MAX_HOLDERS, all.holders->shared_count * sizeof *amounts);
    return blame(&all, whole);
}
