// The top of the page: which JVM this is, whether it still runs, the verdict and the headline figures.
import { byId, h, patch } from './dom.js';
import { age, bytes, count, duration, percent, printable, rate, words } from './format.js';
import { whyNoMarking, whyNoSamples } from './frame.js';
import { figure, link } from './widgets.js';

/** @type {Record<SourceState['state'], string>} */
const STATES = {
    running: 'Live', idle: 'Idle', suspended: 'No updates', unknown: 'State unknown', exited: 'JVM exited', ended: 'JVM died',
    stopped: 'Agent stopped', recording: 'Recording', failed: 'Cannot read', disconnected: 'Disconnected',
};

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
    const notable = (/** @type {Figure | undefined} */ amount) => (amount ?? 0) >= 0.005 * (heap?.live_bytes ?? 0) && amount;
    return tile('Live', bytes(heap?.live_bytes), `${scan.quality}, ${age(frame, scan.timestamp_ms)}`,
        notable(heap?.soft_bytes) && `${bytes(heap?.soft_bytes)} only softly held`,
        notable(heap?.doubtful_bytes) && `${bytes(heap?.doubtful_bytes)} doubtful`,
        plan?.survey_reason && `No newer figure: ${plan.survey_reason}`);
}

/** @param {Frame} frame */
function tiles(frame) {
    const { heap, sampling } = frame;
    const after = heap?.used_after_collection_bytes;
    const since = `since the ${heap?.pauses_since === 'jvm-start' ? 'JVM' : 'agent'} started`;
    return [
        liveTile(frame),
        tile('Used', bytes(heap?.used_bytes), heap?.used_quality ?? 'unavailable',
            heap?.committed_bytes == null ? 'committed unknown' : `${bytes(heap.committed_bytes)} committed`),
        tile('Allocating', rate(heap?.allocation_bytes_per_s), heap?.allocation_quality === 'estimated' && 'estimated',
            after != null && `${bytes(after)} in use after the last collection`),
        tile('GC pauses', count(heap?.pauses), heap?.pauses != null && `${duration(heap.pause_ms)} ${since}`, frame.status.map(words).join(', ')),
        tile('Samples', count(sampling?.samples),
            whyNoSamples(frame) ?? `${percent(sampling?.yield)} with an address, last ${duration(sampling?.window_ms)}`),
    ];
}

/**
 * @param {SourceState} source
 * @param {boolean} following whether the page keeps to the newest frame
 */
export function renderState({ state, message }, following) {
    patch(byId('state'), state === 'running' && !following ? h('span.pill', 'Looking back') : h(`span.pill.is-${state}`, STATES[state]));
    patch(byId('banner'), printable(message ?? ''));
}

/** @param {Frame} frame */
function renderVerdict({ verdict, advice = [] }) {
    const findings = advice.filter(({ footnote }) => !footnote).length;
    byId('headline').dataset.state = verdict?.state;
    patch(byId('verdict'), printable(verdict?.summary ?? ''));
    patch(byId('next'), verdict?.action && `Next: ${printable(verdict.action.split('\n')[0])} `,
        findings > 0 && link('Advice', '', findings > 1 ? `All ${findings} findings` : 'The finding'));
}

/** @param {Frame} frame */
export function renderSummary(frame) {
    renderVerdict(frame);
    patch(byId('tiles'), ...tiles(frame));
    if (!frame.jvm) return;
    const { main, pid, collector, version, max_heap_bytes: limit } = frame.jvm;
    const program = printable(main || 'JVM');
    patch(byId('identity'), h('b', h('bdi', program)), ` · pid ${pid} · JDK ${version} · ${collector} · ${bytes(limit)} heap`);
    const title = `${program} (${pid}) · regionscope`;
    if (document.title !== title) document.title = title;
}
