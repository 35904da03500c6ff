/* Tells the user who asks which objects a holder's largest instances are, by their short strings. These are
 * the only contents that the agent hands out. They go through a pipe, so that no file ever has them, and
 * reading takes them out. For the agent's thread. */
#pragma once

#include "snapshot/holders.h"

/* Writes the pipe's descriptor and inode as the answer, or why it cannot. */
bool rs_reveal(const rs_holders *holders, const char *name, char *answer, size_t size);

/* Closes the pipe: at once, or if it has been there for long enough to be read. */
void rs_reveal_close(bool at_once);
