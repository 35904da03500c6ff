#include "sampling/decode.h"

#include "hotspot/heap.h"
#include "os/clock.h"
#include "text/java_names.h"
#include "threads/registry.h"

#include <string.h>

typedef struct batch {
    rs_decoder *decoder;
    const rs_heap *heap;
} batch;

static const rs_known_thread *thread_of(rs_decoder *decoder, const rs_tick *tick) {
    rs_known_thread *known = &decoder->threads[tick->serial % RS_KNOWN_THREADS];
    if (known->serial != tick->serial) {
        char name[RS_NAME_SIZE];
        char pool[RS_NAME_SIZE];
        *known = (rs_known_thread){.serial = tick->serial};
        if (rs_registry_sampled(tick->tid, tick->serial, name)) {
            known->name = rs_names_add(&decoder->names, name);
            known->pool = rs_names_add(&decoder->names, rs_pool_name(name, pool, sizeof pool));
        }
    }
    return known;
}

/* The region is looked up only now. Its contents are those that were sampled if its epoch is the same as
 * before the sample or, where objects move only in pauses, if there has been none since. */
static void place_in_region(const batch *work, const rs_capture *capture, rs_sample *sample) {
    int region = rs_heap_region_at(sample->address);
    uint32_t epoch = region < 0 ? 0 : rs_heap_epoch(region);
    bool no_pause = capture->pause_count % 2 == 0 && capture->pause_count == rs_heap_pause_count();
    sample->moved =
        region < 0 || (epoch != work->decoder->epochs[region] && (work->decoder->concurrent || !no_pause));
    sample->epoch = sample->moved ? ~(uint32_t)capture->pause_count : epoch;
    if (region < 0)
        return;
    uint8_t kind = work->heap->regions[region].kind;
    sample->region = (uint16_t)region;
    sample->young = kind == RS_KIND_EDEN || kind == RS_KIND_SURVIVOR || kind == RS_KIND_YOUNG ||
                    (kind == RS_KIND_FREE && !work->decoder->concurrent); /* emptied just now */
}

/* NULL if the thread was near no access to the heap. */
static const rs_place *find_use(rs_decoder *decoder, const rs_capture *capture, rs_use *use) {
    *use = (rs_use){0};
    do {
        const rs_place *place = rs_place_of(&decoder->places, &decoder->names, capture, use->turns);
        if (!place || rs_find_use(&place->trace, &capture->state, place->java, rs_heap_contains, use))
            return place;
    } while (use->turns);
    return NULL;
}

static void decode(const batch *work, const rs_capture *capture, rs_sample *sample) {
    rs_decoder *decoder = work->decoder;
    decoder->no_decoder = decoder->no_decoder || !rs_instructions_open();
    rs_use use;
    const rs_place *place = decoder->no_decoder ? NULL : find_use(decoder, capture, &use);
    if (!place)
        return;
    sample->address = use.address;
    sample->bytes = use.bytes;
    sample->write = use.stores;
    sample->method = place->method;
    place_in_region(work, capture, sample);
    uintptr_t object = rs_find_owner(&decoder->owners, &decoder->names, capture, &use, sample);
    /* A mirror is read only now, and may have moved under that read. */
    if (sample->is_static && sample->epoch != rs_heap_epoch(sample->region))
        sample->class_name = sample->field = 0;
    rs_pair_up(&decoder->pairing, sample, object, capture->time_ns, decoder->period_ns);
}

static void take(const rs_capture *capture, void *argument) {
    const batch *work = argument;
    const rs_tick *tick = &capture->tick;
    const rs_known_thread *thread = thread_of(work->decoder, tick);
    rs_sample sample = {.time_ms = (uint32_t)(capture->time_ns / RS_MS),
                        .period_us = (uint32_t)(work->decoder->period_ns / 1000),
                        .sparse = work->decoder->sparse,
                        .tid = tick->tid,
                        .thread = tick->serial,
                        .thread_name = thread->name,
                        .pool = thread->pool,
                        .element = RS_NO_ELEMENT,
                        .cpu = (uint16_t)tick->cpu,
                        .missed = tick->missed < UINT16_MAX ? (uint16_t)tick->missed : UINT16_MAX,
                        .fresh = true,
                        .chosen = capture->chosen};
    decode(work, capture, &sample);
    rs_window_add(&work->decoder->window, &sample);
    rs_probes_note(&work->decoder->probes, &sample);
    work->decoder->arrived++;
    work->decoder->sampled_ns += work->decoder->period_ns;
}

void rs_decoder_drain(rs_decoder *decoder, const rs_heap *heap) {
    memset(decoder->threads, 0, sizeof decoder->threads); /* they may have been renamed */
    decoder->dropped += rs_sampler_drain(take, &(batch){decoder, heap});
    /* The snapshot's epochs are from before this drain, and so from before every sample of the next. */
    for (uint32_t i = 0; i < heap->count; i++)
        decoder->epochs[i] = heap->regions[i].epoch;
}

uint32_t rs_decoder_mark_moved(rs_decoder *decoder) {
    uint32_t marked = 0;
    for (uint32_t i = 0; i < decoder->window.count; i++) {
        rs_sample *sample = &decoder->window.samples[i];
        if (sample->address && !sample->moved && sample->epoch != rs_heap_epoch(sample->region)) {
            sample->moved = true;
            marked++;
        }
    }
    return marked;
}

bool rs_decoder_prune(rs_decoder *decoder) {
    if (decoder->names.count < RS_MAX_NAMES / 4 * 3)
        return false;
    rs_window_prune_names(&decoder->window, &decoder->names);
    memset(&decoder->places, 0, sizeof decoder->places);
    memset(&decoder->owners, 0, sizeof decoder->owners);
    memset(&decoder->pairing, 0, sizeof decoder->pairing);
    rs_probes_clear(&decoder->probes);
    return true;
}
