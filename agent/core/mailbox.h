/* How the JVM's threads hand work to the agent's thread and wait for it. The mailbox is open exactly while
 * that thread exists. */
#pragma once

#include "core/out_of_memory.h"

typedef struct rs_mail {
    const char *request;                   /* an option string, or NULL; valid until it is answered */
    const rs_failed_thread *out_of_memory; /* or NULL; valid while the error is expected */
    bool refresh;                          /* handed over once */
    bool exiting;
} rs_mail;

typedef enum rs_answer { RS_UNANSWERED, RS_ACCEPTED, RS_REFUSED } rs_answer;

/* False once the JVM is exiting. */
bool rs_mailbox_open(void);

/* For the agent's thread. Waits for mail, until a time on the monotonic clock. */
rs_mail rs_mailbox_wait(uint64_t until_ns);
void rs_mailbox_answer(bool accepted);
/* The error is taken only while it is expected. Expecting it no more releases the threads that brought it. */
void rs_mailbox_expect_out_of_memory(bool expected);
void rs_mailbox_close(void);

/* For the JVM's threads. One request at a time; it is unanswered if the mailbox is closed, or closes. */
rs_answer rs_mailbox_request(const char *text);
/* Both wait until the agent's thread has dealt with it, but no longer than the limit. */
void rs_mailbox_out_of_memory(const rs_failed_thread *thread, uint64_t limit_ns);
void rs_mailbox_exit(uint64_t limit_ns);
/* Does not wait, so it may be called in a pause. */
void rs_mailbox_ask_for_refresh(void);
