// The top of the page: which JVM this is, whether it still runs, and the headline figures.
import { byId, element, h, patch } from './dom.js';
import { age, bytes, clock, count, counted, duration, percent, printable, words } from './format.js';
import { whyNoSamples, whyNoScan } from './frame.js';
import { figure } from './widgets.js';

/** @type {Record<SourceState['state'], [label: string, banner: string]>} */
const STATES = {
    live: ['Live', ''],
    recording: ['Recording', ''],
    silent: ['No updates', 'These figures are old. The JVM is suspended or starved of CPU, or was killed.'],
    exited: ['JVM exited', 'The JVM has exited. Its history is kept: step or scrub through it below.'],
    stopped: ['Agent stopped', 'The agent was stopped. Its history is kept: step or scrub through it below.'],
    failed: ['Cannot read', 'The counters can no longer be read. The history is kept.'],
    disconnected: ['Disconnected', 'regionscope serve does not answer. This is the last frame that it sent.'],
};

/**
 * @param {string} title
 * @param {string} value
 * @param {string} detail
 */
const tile = (title, value, detail) =>
    h('div', h('dt', title), h('dd.figure', figure(value)), element('dd.note', { title: detail }, detail));

/** @param {Frame} frame */
function tiles(frame) {
    const { heap, scan, sampling, kinds } = frame;
    const joined = heap && heap.joined > 1 ? `, each joins ${heap.joined}` : '';
    const phase = frame.status.map(words).join(', ');
    const committed = heap?.committed_bytes == null ? '' : `, of ${bytes(heap.committed_bytes)} committed`;
    const samples = whyNoSamples(frame) ?? `${percent(sampling?.yield)} with an address, last ${duration(sampling?.window_ms)}`;
    return [
        tile('Used', bytes(heap?.used_bytes), `${heap?.used_quality ?? 'unavailable'}${committed}`),
        tile('Live', bytes(heap?.live_bytes), scan ? `${scan.quality}, ${age(frame, scan.timestamp_ms)}` : 'needs a scan'),
        tile('Regions', count(kinds?.length || null), kinds?.length ? `of ${bytes(heap?.region_bytes)}${joined}` : 'unavailable'),
        tile('Collector pauses', count(heap?.pauses), `${duration(heap?.pause_ms)} in all${phase && ` · ${phase}`}`),
        tile('Last scan', scan ? `${duration(scan.pause_ms)} pause` : 'none', scan ? counted(scan.objects, 'object') : (frame.scan_plan?.reason ?? whyNoScan(frame))),
        tile('Samples', count(sampling?.samples), samples),
    ];
}

/**
 * @param {Frame | null} frame
 * @param {SourceState} source
 * @param {boolean} following whether the page keeps to the newest frame
 */
export function renderState(frame, { state, message }, following) {
    const [label, banner] = STATES[state];
    const outOfMemory = frame?.jvm?.out_of_memory && `The JVM had run out of heap by ${clock(frame.time)}.`;
    patch(byId('state'), state === 'live' && !following ? h('span.pill', 'Looking back') : h(`span.pill.${state}`, label));
    patch(byId('banner'), printable([outOfMemory, banner, message].filter(Boolean).join(' ')));
}

/** @param {Frame} frame */
export function renderSummary(frame) {
    patch(byId('tiles'), ...tiles(frame));
    if (!frame.jvm) return;
    const { main, pid, collector, version, max_heap_bytes: limit } = frame.jvm;
    const program = printable(main || 'JVM');
    patch(byId('identity'), h('b', h('bdi', program)), ` · pid ${pid} · JDK ${version} · ${collector} · ${bytes(limit)} heap`);
    const title = `${program} (${pid}) · regionscope`;
    if (document.title !== title) document.title = title;
}
