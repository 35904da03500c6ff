/* With compact headers an object without fields takes 8 bytes, so two can start within one pair of marks.
 * Such a pair is split: the second object keeps it, and the first gets marks and a label in an annex of the
 * card. Few cards have one.
 *
 * A black pair does not tell which half was scanned, so a pair that may be shared is split before it turns
 * black: the bin's owner looks at its first word. Whoever finds the other half grey splits it too. */
#pragma once

#include "mark/marks.h"

/* What the class word of a listed class says. */
typedef enum rs_class_size { RS_SIZE_UNKNOWN, RS_SIZE_ONE_WORD, RS_SIZE_MORE } rs_class_size;

/* Does nothing unless the map has annexes. */
bool rs_annexes_open(rs_mark *mark);
void rs_annexes_close(rs_mark *mark);

/* Whether an object that is to be scanned may share its pair. first is the pair's first word, which at the
 * second half may be the end of any object. A class that is not listed is new, and so are its instances. */
RS_HOT bool rs_may_share(const rs_mark *mark, const rs_layout *layout, uint64_t position, const char *first) {
    uint64_t word = rs_class_word(layout, first);
    rs_class_size size = word < mark->class_words ? mark->class_sizes[word] : RS_SIZE_UNKNOWN;
    uint64_t header = 0;
    memcpy(&header, first, sizeof header);
    bool fresh = ((header & layout->fresh_mask) == layout->fresh_bits) & (word != 0);
    return (size == RS_SIZE_ONE_WORD) |
           ((size == RS_SIZE_UNKNOWN) & (fresh | (position % RS_PAIR_BYTES == 0)));
}

/* The same, for the owner of the position's bin. */
RS_HOT bool rs_shares_pair(rs_worker *worker, const rs_heap_map *map, bool careful, uint64_t position) {
    rs_mark *mark = worker->mark;
    const char *first = rs_view(worker, map, careful, position & -(uint64_t)RS_PAIR_BYTES, sizeof(uint64_t));
    return first && rs_may_share(mark, &mark->heap->layout, position, first);
}

/* Splits a position's pair, and moves a grey object in its first half to the annex. With labels the caller
 * has locked the card, and gives its word. */
void rs_split_pair(rs_worker *worker, uint64_t position, uint64_t card_word);

/* Makes an object in an annex grey, if it is white or its label changes. */
void rs_reach_annexed(rs_worker *worker, rs_annex *annex, uint64_t position, uint32_t label);

/* Without labels: makes an object grey unless it is marked, wherever its marks are. */
void rs_make_grey_or_split(rs_worker *worker, uint64_t position);

/* Without labels the owner claims an object by its own bit alone, and looks at the pair only when it scans
 * it. Returns whether the object of this ready entry is still to be scanned. */
bool rs_settle_claim(rs_worker *worker, uint64_t entry);

/* Makes the grey objects in the annex of the card at a position black, and ready. Without labels their
 * entries get the label 1, which says that they are settled. */
void rs_claim_annex(rs_worker *worker, rs_annex *annex, uint64_t start);

/* Makes an object in an annex grey or white again. */
void rs_reset_annexed(rs_annex *annex, uint64_t position, bool grey);
