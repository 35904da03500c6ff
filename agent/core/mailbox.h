/* How the JVM's threads hand work to the agent's thread and wait for it. The mailbox is open exactly while
 * that thread exists. */
#pragma once

#include "snapshot/out_of_memory.h"

typedef struct rs_mail {
    const char *request;                   /* an option string, or NULL; valid until it is answered */
    const rs_out_of_memory *out_of_memory; /* or NULL; valid until it is released */
    bool refresh;                          /* handed over once */
    bool exiting;
} rs_mail;

typedef enum rs_answer { RS_UNANSWERED, RS_ACCEPTED, RS_REFUSED } rs_answer;

/* False once the JVM is exiting. */
bool rs_mailbox_open(void);

/* For the agent's thread. Waits for mail, until a time on the monotonic clock. */
rs_mail rs_mailbox_wait(uint64_t until_ns);
void rs_mailbox_answer(bool accepted);
void rs_mailbox_release_error(void);
void rs_mailbox_close(void);

/* For the JVM's threads. One request at a time; it is unanswered if the mailbox is closed, or closes. */
rs_answer rs_mailbox_request(const char *text);
/* Copies the error, and waits for its release until a time on the monotonic clock; 0 for no wait. It is
 * dropped if an earlier one is still there by then. */
void rs_mailbox_out_of_memory(const rs_out_of_memory *error, uint64_t until_ns);
/* Waits until the agent's thread has ended, but no longer than the limit. */
void rs_mailbox_exit(uint64_t limit_ns);
/* Does not wait, so it may be called in a pause. */
void rs_mailbox_ask_for_refresh(void);
