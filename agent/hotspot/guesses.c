#include "hotspot/guesses.h"

#include "hotspot/collectors/zgc_colours.h"
#include "hotspot/heap.h"
#include "hotspot/objects.h"
#include "os/memory.h"

enum { WORD = sizeof(uintptr_t), PIECE_WORDS = 256 };

static bool visit_word(uintptr_t word, bool halves, bool careful, rs_address_visitor *visitor,
                       void *argument) {
    uintptr_t candidates[RS_STACK_CANDIDATES] = {word};
    if (!word)
        return true;
    if (rs_references_are_coloured()) {
        rs_stack_word_addresses(word, careful, candidates);
    } else if (halves) {
        candidates[1] = rs_narrow_address((uint32_t)word);
        candidates[2] = rs_narrow_address((uint32_t)(word >> 32));
    }
    for (size_t i = 0; i < RS_STACK_CANDIDATES; i++) {
        if (candidates[i] && rs_heap_contains(candidates[i]) && !visitor(candidates[i], argument))
            return false;
    }
    return true;
}

bool rs_guess_pointer(uintptr_t word, rs_address_visitor *visitor, void *argument) {
    return visit_word(word, false, true, visitor, argument);
}

bool rs_visit_stack_word(uintptr_t word, bool careful, rs_address_visitor *visitor, void *argument) {
    return visit_word(word, true, careful, visitor, argument);
}

bool rs_guess_pointers(uintptr_t start, uintptr_t end, rs_address_visitor *visitor, void *argument) {
    uintptr_t words[PIECE_WORDS];
    for (uintptr_t at = start; at < end; at += sizeof words) {
        size_t bytes = end - at < sizeof words ? end - at : sizeof words;
        if (!rs_read_safely(words, at, bytes))
            break;
        for (size_t i = 0; i < bytes / WORD; i++) {
            if (!rs_guess_pointer(words[i], visitor, argument))
                return false;
        }
    }
    return true;
}
