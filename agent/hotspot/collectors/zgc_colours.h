/* ZGC's references carry a colour, and may name the place that an object has left. These turn one into the
 * object's address in the heap's first view, or 0. The heap must be settled (rs_heap_settled).
 * With careful, the forwarding is read with safe reads, as it must be outside a safepoint. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool rs_references_are_coloured(void);

/* For a reference as the heap or a global handle holds it. */
uintptr_t rs_coloured_address(uintptr_t reference, bool careful);

/* For a reference as a stack or a local handle holds it, taken to be up to date. */
uintptr_t rs_plain_address(uintptr_t reference);

/* What a word of a stack may stand for. ZGC brings a stack up to date only when it is used or marked, and
 * with generations a reference there has no colour to tell whether that has happened. The rest are set to 0.
 */
#define RS_STACK_CANDIDATES 3
void rs_stack_word_addresses(uintptr_t word, bool careful, uintptr_t addresses[RS_STACK_CANDIDATES]);

/* With generations, the colour that a copy of a JavaThread has, and otherwise 0. The thread takes the new one
 * before it touches its frames, so they have missed any move that this has. */
uintptr_t rs_thread_colour(const char *thread);

/* Gives a word of that thread's frames the colour, if that shows its object to have moved since. It then
 * stands for the new place alone. */
uintptr_t rs_coloured_if_moved(uintptr_t word, uintptr_t colour);

/* Without forwarding, and safe anywhere: where the object was when the reference was stored. */
uintptr_t rs_uncoloured(uintptr_t reference);
