// Look-ups in a frame. What is costly is worked out once for each part, however many frames share it.

/** The bits of a region's flags. */
export const FLAGS = { 'collection-set': 2, humongous: 4, 'recently-allocated': 8, pinned: 16 };

/**
 * @template {object} K
 * @template V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function memoised(compute) {
    /** @type {WeakMap<K, V>} */
    const known = new WeakMap();
    return (key) => {
        if (!known.has(key)) known.set(key, compute(key));
        return /** @type {V} */ (known.get(key));
    };
}

/** For each sampled region its samples and the threads that have them, the busiest first. */
export const touchesOf = memoised((/** @type {JavaThread[]} */ threads) => {
    /** @type {Map<number, {samples: number, threads: {thread: JavaThread, samples: number}[]}>} */
    const touches = new Map();
    for (const thread of threads) {
        for (const [region, samples] of Object.entries(thread.regions ?? {})) {
            const touch = touches.get(Number(region)) ?? { samples: 0, threads: [] };
            touch.samples += samples;
            touch.threads.push({ thread, samples });
            touches.set(Number(region), touch);
        }
    }
    for (const touch of touches.values()) touch.threads.sort((a, b) => b.samples - a.samples);
    return touches;
});

/**
 * Changes when what shows a frame's tables is due to be drawn again. A running JVM's change about once a second,
 * as does the age of its last survey: far less often than the frame.
 * @param {Frame} frame
 */
export const tickOf = (frame) => (frame.present ? Math.floor((frame.timestamp - (frame.scan?.timestamp_ms ?? 0)) / 1000) : frame);

/** @typedef {{from: number, to: number, count: number}} Edge */

/** The references between different regions, the strongest first. */
export const edgesOf = memoised((/** @type {number[]} */ triples) => {
    /** @type {Edge[]} */
    const list = [];
    for (let i = 0; i < triples.length; i += 3) {
        if (triples[i] !== triples[i + 1]) list.push({ from: triples[i], to: triples[i + 1], count: triples[i + 2] });
    }
    return list.sort((a, b) => b.count - a.count);
});

/**
 * Whether a region in use is no longer as the last survey or scan found it.
 * @param {Frame} frame
 */
const anyMoved = ({ used = [], live }) => used.some((amount, region) => amount && live?.[region] == null);

/**
 * Why the matrix may lack references that are there; null if it is whole.
 * @param {Frame} frame
 */
export function whyPartial(frame) {
    if (frame.matrix?.quality === 'sampled') return 'a survey sees only some references';
    return anyMoved(frame) ? 'some regions have moved or filled since the scan' : null;
}

/**
 * Why objects that a survey or scan found are in no region.
 * @param {Frame} frame
 */
export const whyUnplaced = (frame) =>
    (anyMoved(frame) ? 'Its regions are unknown: a collection may have moved its objects.' : 'The agent lists no region for it.');

/**
 * An "empty" region is one of a collector that does not show what it has committed.
 * @param {string} kind
 */
export const kindLabel = (kind) => (kind === 'empty' ? 'free or uncommitted' : kind);

/** By region, the waste behind the humongous objects that a survey or scan found to end there. */
const endsOf = memoised((/** @type {Frame} */ { humongous = [], heap }) => {
    /** @type {Map<number, number>} */
    const ends = new Map();
    for (const { region, bytes, waste_bytes: waste } of humongous) {
        const end = region + Math.ceil(bytes / (heap?.region_bytes ?? bytes)) - 1;
        ends.set(end, (ends.get(end) ?? 0) + waste);
    }
    return ends;
});

/**
 * The bytes that a region wastes behind the end of a humongous object. Most JVMs count those as used.
 * @param {Frame} frame
 * @param {number} region
 */
export function wasteIn(frame, region) {
    const { kinds, used, heap } = frame;
    const measured = endsOf(frame).get(region);
    if (measured !== undefined) return measured;
    const whole = kinds?.[region] === 'humongous' && heap?.humongous_waste_bytes && heap.joined === 1;
    return whole ? heap.region_bytes - (used?.[region] ?? heap.region_bytes) : 0;
}

/**
 * Why a feature is off, as a sentence; null while it works.
 * @param {Frame} frame
 * @param {string} feature
 */
export function whyOff(frame, feature) {
    const state = frame.features?.[feature];
    return state && !state.available ? `Unavailable: ${state.reason}` : null;
}

/**
 * Why no thread is sampled; null while they are.
 * @param {Frame} frame
 */
export const whyNoSampling = (frame) => whyOff(frame, 'sampling') ?? (frame.sampling ? null : 'Sampling is off.');

/**
 * Why the regions' samples are unknown; null if they are known.
 * @param {Frame} frame
 */
export const whyNoSamples = (frame) =>
    whyNoSampling(frame) ?? (frame.threads && frame.sampling?.samples ? null : 'No thread has been sampled lately.');

/**
 * Why neither a survey nor a scan has given live bytes.
 * @param {Frame} frame
 */
export function whyNoMarking(frame) {
    const plan = frame.scan_plan;
    const reason = plan?.survey_reason ?? plan?.reason;
    if (plan?.surveying) return 'The first survey is under way.';
    if (frame.features?.survey?.available === false && whyOff(frame, 'scan')) return `${whyOff(frame, 'scan')}`;
    if (reason) return `Not measured yet: ${reason}`;
    return whyOff(frame, 'regions') ?? (frame.agent?.options.scan === 'off' ? 'Not measured: the agent has scan=off.' : 'Not measured yet.');
}

/**
 * Why there are no references to show.
 * @param {Frame} frame
 */
export function whyNoReferences(frame) {
    if (!frame.matrix?.timestamp_ms) return `References are unknown. ${whyNoMarking(frame)}`;
    const partial = whyPartial(frame);
    return partial ? `References are unknown: ${partial}.` : 'The scan found no reference from one region to another.';
}

/** @param {Frame} frame */
export const whyNoRegions = (frame) => whyOff(frame, 'regions') ?? 'The agent has not read the regions yet.';

/** @param {Frame} frame */
export function whyNoMemory({ features }) {
    const reason = features?.memory?.reason;
    return `The memory outside the heap is not known${reason ? `: ${reason}` : ''}.`;
}

/** @param {RegionCounts | null | undefined} counts */
export const regionsIn = (counts) => Object.keys(counts ?? {}).map(Number);
