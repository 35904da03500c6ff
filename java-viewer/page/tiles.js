// The headline figures of each question.
import { h } from './dom.js';
import { age, bytes, count, duration, percent, printable, rate, words } from './format.js';
import { whyNoMarking, whyNoMemory, whyNoSamples } from './frame.js';
import { figure } from './widgets.js';

const MINUTE_MS = 60_000;

/**
 * @param {string} title
 * @param {string} value
 * @param {(string | null | undefined | false | 0)[]} details
 */
const tile = (title, value, ...details) =>
    h('div', h('dt', title), h('dd.figure', figure(value)), h('dd.note', printable(details.filter(Boolean).join(' · '))));

/** @param {Frame} frame */
function liveTile(frame) {
    const { heap, scan, scan_plan: plan } = frame;
    if (!scan) return tile('Live', bytes(null), whyNoMarking(frame));
    return tile('Live', bytes(heap?.live_bytes), `${scan.quality}, ${age(frame, scan.timestamp_ms)}`,
        heap?.soft_bytes && `${bytes(heap.soft_bytes)} only softly held`,
        heap?.doubtful_bytes && `${bytes(heap.doubtful_bytes)} doubtful`,
        plan?.survey_reason && `No newer figure: ${plan.survey_reason}`);
}

/** @param {Frame} frame */
export function heapTiles(frame) {
    const { heap } = frame;
    const after = heap?.used_after_collection_bytes;
    return [
        liveTile(frame),
        tile('Used', bytes(heap?.used_bytes), heap?.used_quality ?? 'unavailable',
            heap?.committed_bytes == null ? 'committed unknown' : `${bytes(heap.committed_bytes)} committed`,
            after != null && `${bytes(after)} after the last collection`),
    ];
}

/** @param {Frame} frame */
export function processTiles(frame) {
    const { memory } = frame;
    if (!memory) return [tile('Resident', bytes(null), whyNoMemory(frame))];
    return [
        tile('Resident', bytes(memory.resident_bytes), age(frame, memory.timestamp_ms)),
        memory.limit_bytes === null ? tile('Container', 'no limit')
            : tile('Container', bytes(memory.container_used_bytes), `of ${bytes(memory.limit_bytes)}`),
        tile('Threads', count(memory.threads), memory.thread_limit && `of ${count(memory.thread_limit)} at most`),
    ];
}

/** @param {Frame} frame */
export function collectorTiles({ heap, collector, status }) {
    const lost = collector?.lost;
    const recently = lost && lost.span_ms < MINUTE_MS ? `over the last ${duration(lost.span_ms)}` : 'over the last minute';
    const since = `since the ${heap?.pauses_since === 'jvm-start' ? 'JVM' : 'agent'} started`;
    return [
        tile('Time lost', percent(lost?.share), lost && recently, lost?.longest_ms && `longest ${duration(lost.longest_ms)}`),
        tile('Allocating', rate(heap?.allocation_bytes_per_s), heap?.allocation_bytes_per_s != null && recently,
            heap?.allocation_quality === 'estimated' && 'estimated'),
        tile('Pauses', count(heap?.pauses), heap?.pauses != null && `${duration(heap.pause_ms)} ${since}`, status.map(words).join(', ')),
    ];
}

/** @param {Frame} frame */
export function threadTiles(frame) {
    const { sampling } = frame;
    return [
        tile('Samples', count(sampling?.samples),
            whyNoSamples(frame) ?? `${percent(sampling?.yield)} with an address, over the last ${duration(sampling?.window_ms)}`),
    ];
}
