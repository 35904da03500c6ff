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

/** @typedef {{from: number, to: number, count: number}} Edge */

/** The references between different regions, the strongest first. */
export const edgesOf = memoised((/** @type {References} */ { edges }) => {
    /** @type {Edge[]} */
    const list = [];
    for (let i = 0; i < edges.length; i += 3) {
        if (edges[i] !== edges[i + 1]) list.push({ from: edges[i], to: edges[i + 1], count: edges[i + 2] });
    }
    return list.sort((a, b) => b.count - a.count);
});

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
 * Why there is no scan to show.
 * @param {Frame} frame
 */
export function whyNoScan(frame) {
    const reason = frame.scan_plan?.reason;
    return whyOff(frame, 'scan') ?? (reason ? `No scan yet. Last try: ${reason}` : 'No scan yet.');
}

/** @param {RegionCounts | null | undefined} counts */
export const regionsIn = (counts) => Object.keys(counts ?? {}).map(Number);
