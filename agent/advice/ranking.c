#include "advice/ranking.h"

#include "advice/finders.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_HOLD_NS UINT64_C(3000000000)
#define HOLD_GROWTH 4
/* A listed effect changes only by more than this factor, so that near equals keep their order. */
#define EFFECT_STEP 1.25

static const struct {
    void (*find)(const rs_snapshot *snapshot, rs_findings *findings);
    bool wavers; /* its evidence changes from second to second */
} finders[] = {
    {rs_find_growth, false},
    {rs_find_refused_reads, false}, /* of equal doubts, the first is kept */
    {rs_find_missing_figures, false},
    {rs_find_heap_pressure, true},
    {rs_find_waste, false},
    {rs_find_class_loader_leak, false},
    {rs_find_finalizer_backlog, false},
    {rs_find_missing_memory_figures, false},
    {rs_find_container_limit, true},
    {rs_find_direct_memory, true},
    {rs_find_metaspace, true},
    {rs_find_thread_leak, true},
    {rs_find_native_growth, true},
    {rs_find_humongous_waste, false},
    {rs_find_humongous_churn, true},
    {rs_find_pinning, true},
    {rs_find_thread_placement, true},
    {rs_find_region_placement, true},
    {rs_find_use_numa, true},
    {rs_find_bind_to_node, true},
    {rs_find_sharing, true},
};

static rs_memo *memo_of(rs_ranking *ranking, const rs_finding *finding) {
    for (rs_memo *memo = ranking->memos; memo < ranking->memos + RS_COUNT(ranking->memos); memo++) {
        if (memo->kind && memo->key == finding->key && strcmp(memo->kind, finding->kind) == 0)
            return memo;
    }
    return NULL;
}

/* There are more memos than findings, so one is always free to be replaced. */
static rs_memo *oldest_unlisted(rs_ranking *ranking) {
    rs_memo *oldest = ranking->memos;
    for (rs_memo *memo = ranking->memos; memo < ranking->memos + RS_COUNT(ranking->memos); memo++) {
        if (!memo->listed && (oldest->listed || memo->seen_ns < oldest->seen_ns))
            oldest = memo;
    }
    return oldest;
}

static void unlist(rs_ranking *ranking, rs_findings *listed, uint32_t index) {
    rs_memo *memo = memo_of(ranking, &listed->list[index]);
    if (memo)
        memo->listed = false;
    if (index != --listed->count)
        listed->list[index] = listed->list[listed->count];
}

static int most_harmful_first(const void *left, const void *right) {
    const rs_finding *a = left;
    const rs_finding *b = right;
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    if (a->effect < b->effect || a->effect > b->effect)
        return a->effect > b->effect ? -1 : 1;
    int order = strcmp(a->kind, b->kind);
    return order ? order : (a->key > b->key) - (a->key < b->key);
}

/* The place of the same finding, or a new one. The last place is kept for the note on placement. */
static rs_finding *place_for(rs_ranking *ranking, rs_findings *listed, const rs_finding *finding) {
    uint32_t weakest = 0;
    for (uint32_t i = 0; i < listed->count; i++) {
        if (listed->list[i].key == finding->key && strcmp(listed->list[i].kind, finding->kind) == 0)
            return &listed->list[i];
        if (most_harmful_first(&listed->list[i], &listed->list[weakest]) > 0)
            weakest = i;
    }
    if (listed->count >= RS_MAX_FINDINGS - 1) {
        const rs_finding *other = &listed->list[weakest];
        if (finding->severity < other->severity ||
            (finding->severity == other->severity && finding->effect <= other->effect * EFFECT_STEP))
            return NULL;
        unlist(ranking, listed, weakest);
    }
    return rs_findings_add(listed, finding->kind, finding->key);
}

/* Notes that a finding has been found in this pass. */
static rs_memo *remember(rs_ranking *ranking, const rs_snapshot *snapshot, const rs_finding *finding) {
    uint64_t window_ns = snapshot->placement.window_ns;
    uint64_t longest = window_ns > FIRST_HOLD_NS ? window_ns : FIRST_HOLD_NS;
    rs_memo *memo = memo_of(ranking, finding);
    if (!memo || (!memo->listed && snapshot->now_ns - memo->seen_ns > HOLD_GROWTH * longest)) {
        memo = memo ? memo : oldest_unlisted(ranking);
        *memo = (rs_memo){.kind = finding->kind,
                          .key = finding->key,
                          .since_ns = snapshot->now_ns,
                          .hold_ns = FIRST_HOLD_NS};
    } else if (!memo->listed && memo->pass + 1 < ranking->pass) {
        memo->since_ns = snapshot->now_ns;
        memo->hold_ns = memo->hold_ns * HOLD_GROWTH < longest ? memo->hold_ns * HOLD_GROWTH : longest;
    }
    memo->seen_ns = snapshot->now_ns;
    memo->pass = ranking->pass;
    return memo;
}

static void take(rs_ranking *ranking, rs_snapshot *snapshot, const rs_finding *finding, bool wavers) {
    rs_memo *memo = remember(ranking, snapshot, finding);
    if (!memo->listed && snapshot->now_ns - memo->since_ns < finding->wait_ns)
        return;
    rs_finding *place = place_for(ranking, &snapshot->advice.findings, finding);
    if (!place)
        return;
    double effect = place->effect;
    *place = *finding;
    if (finding->effect <= effect * EFFECT_STEP && effect <= finding->effect * EFFECT_STEP)
        place->effect = effect;
    if (!wavers)
        memo->hold_ns = 0;
    memo->listed = true;
}

static void keep_graver_doubt(rs_finding *kept, const rs_finding *other) {
    if (other->doubt > kept->doubt || (other->doubt == kept->doubt && other->effect > kept->effect))
        *kept = *other;
}

void rs_ranking_step(rs_ranking *ranking, rs_snapshot *snapshot) {
    rs_findings *listed = &snapshot->advice.findings;
    const char *note = NULL;
    if (listed->count && !memo_of(ranking, &listed->list[listed->count - 1]))
        note = listed->list[--listed->count].kind;

    ranking->pass++;
    snapshot->advice.doubt.doubt = RS_NO_DOUBT;
    for (size_t i = 0; i < RS_COUNT(finders); i++) {
        ranking->found.count = 0;
        finders[i].find(snapshot, &ranking->found);
        for (uint32_t next = 0; next < ranking->found.count; next++) {
            const rs_finding *finding = &ranking->found.list[next];
            if (finding->doubt)
                keep_graver_doubt(&snapshot->advice.doubt, finding);
            else
                take(ranking, snapshot, finding, finders[i].wavers);
        }
    }
    for (uint32_t i = listed->count; i-- > 0;) {
        const rs_memo *memo = memo_of(ranking, &listed->list[i]);
        if (!memo || (memo->pass != ranking->pass && snapshot->now_ns - memo->seen_ns >= memo->hold_ns))
            unlist(ranking, listed, i);
    }
    qsort(listed->list, listed->count, sizeof listed->list[0], most_harmful_first);
    rs_add_placement_note(snapshot, note, listed);
}
