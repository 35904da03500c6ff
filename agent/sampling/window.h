/* The samples of the last window=, oldest first, in bounded memory. When more arrive than fit, a random
 * part of them is kept, and each of those counts for several. */
#pragma once

#include "sampling/names.h"

#define RS_WINDOW_SAMPLES 49152
#define RS_NO_ELEMENT UINT32_MAX

/* A sample that another thread took on the same cache line just before, on another CPU. */
typedef struct rs_partner {
    uint32_t thread; /* 0 if there was none */
    rs_name class_name;
    uint8_t line_offset;
    uint8_t bytes;
} rs_partner;

typedef struct rs_sample {
    uintptr_t address;  /* 0 unless it is in the heap */
    uint32_t time_ms;   /* monotonic; it wraps */
    uint32_t weight;    /* the samples that it counts for in the tables; may be 0 */
    uint32_t period_us; /* of the timer that took it */
    int32_t tid;
    uint32_t thread;  /* its serial */
    uint32_t epoch;   /* two equal addresses are the same place only in the same epoch */
    uint32_t element; /* the index in an array, or RS_NO_ELEMENT */
    rs_partner partner;
    rs_name thread_name, pool, class_name, field, method;
    uint16_t region;
    uint16_t cpu;
    uint16_t missed; /* timer periods since the thread's last sample that had none */
    uint8_t bytes;
    uint8_t element_bytes;
    uint8_t thinning_bits : 6; /* it was kept in the place of 2^bits samples */
    bool sparse : 1;           /* taken at a rate at which threads are seldom sampled together */
    bool contested : 1;        /* its line is written, and another thread was the last to be sampled on it */
    bool write : 1;
    bool young : 1;
    bool moved : 1; /* the region no longer holds what was sampled */
    bool fresh : 1;
    bool chosen : 1;
    bool is_static : 1;
    bool other_object : 1; /* than the partner's */
    bool instant : 1;      /* taken at the same clock tick as the partner */
} rs_sample;

/* A zeroed one is empty. Its samples may lie in sparse memory, which it opens as it fills. */
typedef struct rs_window {
    uint32_t count;
    uint32_t opened;        /* samples that can be written */
    uint32_t thinning_bits; /* one new sample in 2^bits is kept */
    uint64_t random;
    rs_sample samples[RS_WINDOW_SAMPLES];
} rs_window;

/* Sets the weight. */
void rs_window_add(rs_window *window, const rs_sample *sample);

/* Sets the weights again after a change of rate, so that they follow the time which each sample stands for,
 * and still add up to about the samples taken. */
void rs_window_weigh(rs_window *window);

/* These return the number of samples that they removed. */
uint32_t rs_window_expire(rs_window *window, uint32_t now_ms, uint64_t length_ms);
uint32_t rs_window_keep(rs_window *window, bool (*keep)(const rs_sample *sample, void *argument),
                        void *argument);

/* Frees the names that no sample uses. */
void rs_window_prune_names(const rs_window *window, rs_names *names);
