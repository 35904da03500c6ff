/* Turns what the signal handler captured into samples in the window. */
#pragma once

#include "sampling/owners.h"
#include "sampling/pairs.h"
#include "sampling/places.h"
#include "sampling/probes.h"
#include "snapshot/heap.h"

#define RS_KNOWN_THREADS 64

typedef struct rs_known_thread {
    uint32_t serial;
    rs_name name, pool;
} rs_known_thread;

/* A zeroed one is empty. It is large, and takes memory only as it fills. */
typedef struct rs_decoder {
    bool concurrent;    /* the collector moves objects outside its pauses */
    uint64_t period_ns; /* drain the buffer before changing these two */
    bool sparse;
    uint32_t epochs[RS_MAX_REGIONS]; /* when the buffer was last drained */
    uint64_t arrived;
    uint64_t sampled_ns; /* the CPU time that new samples stand for */
    uint64_t dropped;
    bool no_decoder;
    rs_known_thread threads[RS_KNOWN_THREADS];
    rs_places places;
    rs_owners owners;
    rs_pairing pairing;
    rs_probes probes;
    rs_names names;
    rs_window window; /* last, for the sake of its samples */
} rs_decoder;

/* Call it right after the heap's refresh. */
void rs_decoder_drain(rs_decoder *decoder, const rs_heap *heap);

/* Marks the samples whose region has moved since. Returns how many. */
uint32_t rs_decoder_mark_moved(rs_decoder *decoder);

/* Makes room for names if there is little left. True if it did: then pointers to names are stale. */
bool rs_decoder_prune(rs_decoder *decoder);
