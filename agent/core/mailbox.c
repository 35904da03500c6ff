#include "core/mailbox.h"

#include "os/clock.h"
#include "os/compatible.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static bool is_open;
static rs_mail mail;
static rs_out_of_memory posted_error;
static rs_answer answer;

/* False at the deadline. */
static bool await_change(uint64_t until_ns) {
    struct timespec time = {.tv_sec = (time_t)(until_ns / RS_SECOND),
                            .tv_nsec = (long)(until_ns % RS_SECOND)};
    return pthread_cond_timedwait(&changed, &lock, &time) == 0;
}

static void announce_and_unlock(void) {
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

bool rs_mailbox_open(void) {
    static bool has_clock;
    pthread_mutex_lock(&lock);
    /* Nobody waits before the first opening. */
    has_clock = has_clock || rs_monotonic_condition(&changed);
    bool opened = has_clock && !mail.exiting;
    is_open = opened;
    pthread_mutex_unlock(&lock);
    return opened;
}

rs_mail rs_mailbox_wait(uint64_t until_ns) {
    pthread_mutex_lock(&lock);
    while (!mail.request && !mail.out_of_memory && !mail.refresh && !mail.exiting && await_change(until_ns)) {
    }
    rs_mail copy = mail;
    mail.refresh = false;
    pthread_mutex_unlock(&lock);
    return copy;
}

void rs_mailbox_answer(bool accepted) {
    pthread_mutex_lock(&lock);
    mail.request = NULL;
    answer = accepted ? RS_ACCEPTED : RS_REFUSED;
    announce_and_unlock();
}

void rs_mailbox_release_error(void) {
    pthread_mutex_lock(&lock);
    mail.out_of_memory = NULL;
    announce_and_unlock();
}

void rs_mailbox_close(void) {
    pthread_mutex_lock(&lock);
    is_open = false;
    mail = (rs_mail){.exiting = mail.exiting};
    announce_and_unlock();
}

rs_answer rs_mailbox_request(const char *text) {
    pthread_mutex_lock(&lock);
    answer = RS_UNANSWERED;
    mail.request = is_open ? text : NULL;
    pthread_cond_broadcast(&changed);
    while (mail.request)
        pthread_cond_wait(&changed, &lock);
    rs_answer copy = answer;
    pthread_mutex_unlock(&lock);
    return copy;
}

static void await_release(uint64_t until_ns) {
    while (mail.out_of_memory && until_ns && await_change(until_ns)) {
    }
}

void rs_mailbox_out_of_memory(const rs_out_of_memory *error, uint64_t until_ns) {
    pthread_mutex_lock(&lock);
    await_release(until_ns);
    if (is_open && !mail.out_of_memory) {
        posted_error = *error;
        mail.out_of_memory = &posted_error;
        pthread_cond_broadcast(&changed);
        await_release(until_ns);
    }
    pthread_mutex_unlock(&lock);
}

void rs_mailbox_exit(uint64_t limit_ns) {
    uint64_t until_ns = rs_now_ns() + limit_ns;
    pthread_mutex_lock(&lock);
    mail.exiting = true;
    pthread_cond_broadcast(&changed);
    while (is_open && await_change(until_ns)) {
    }
    pthread_mutex_unlock(&lock);
}

void rs_mailbox_ask_for_refresh(void) {
    pthread_mutex_lock(&lock);
    mail.refresh = true;
    announce_and_unlock();
}
