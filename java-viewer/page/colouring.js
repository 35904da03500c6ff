// The ways to colour the region map. The map itself draws free and uncommitted regions.
import { age, bytes, count, counted, duration } from './format.js';
import { touchesOf, wasteIn, whyNoMarking, whyNoSamples, whyOff } from './frame.js';
import { colour, ramp, shade } from './theme.js';

/** @type {Record<string, string>} */
export const KIND_COLOURS = {
    eden: 'green',
    young: 'green',
    survivor: 'yellow',
    old: 'blue',
    regular: 'blue',
    humongous: 'red',
    archive: 'sky',
};

const CATEGORIES = ['blue', 'orange', 'green', 'pink', 'sky', 'red', 'yellow'];

/**
 * @param {string} note why
 * @returns {Colouring}
 */
const allUnknown = (note) => ({ colour: () => null, legend: [], note });

/**
 * @param {Frame} frame
 * @returns {Colouring}
 */
function byKind({ kinds = [], used = [], heap }) {
    const present = Object.keys(KIND_COLOURS).filter((kind) => kinds.includes(kind));
    const colours = new Map(present.map((kind) => [kind, colour(KIND_COLOURS[kind])]));
    return {
        colour: (region) => colours.get(kinds[region]) ?? null,
        level: (region) => (used[region] ?? 0) / (heap?.region_bytes ?? 1),
        legend: present.map((kind) => ({ label: kind, colour: colours.get(kind) })),
        note: 'Each cell is a region, filled as far as it is used.',
    };
}

/**
 * @param {Frame} frame
 * @param {Figure[] | undefined} amounts
 * @param {string} note
 * @returns {Colouring}
 */
function byBytes(frame, amounts, note) {
    const size = frame.heap?.region_bytes ?? 1;
    const steps = ramp('amount');
    const zero = colour('zero');
    return {
        colour(region) {
            const amount = amounts?.[region];
            if (amount == null) return null;
            return amount ? shade(steps, amount / size) : zero;
        },
        legend: [{ label: '1 B', ramp: steps, end: bytes(size) }, { label: 'zero', colour: zero }],
        note,
    };
}

/** @param {Frame} frame */
const byUsed = (frame) =>
    byBytes(frame, frame.used, `Used bytes, garbage included (${frame.heap?.used_quality ?? 'unavailable'}).`);

/** @param {Frame} frame */
function byLive(frame) {
    if (!frame.scan) return allUnknown(whyNoMarking(frame));
    const when = `${frame.scan.quality}, ${age(frame, frame.scan.timestamp_ms)}`;
    return byBytes(frame, frame.live, `Live bytes (${when}). Unknown once a region's contents move.`);
}

/**
 * @param {Frame} frame
 * @returns {Colouring}
 */
function byHeat(frame) {
    const why = whyNoSamples(frame);
    if (why) return allUnknown(why);
    const touches = touchesOf(frame.threads ?? []);
    const most = Math.max(2, ...[...touches.values()].map(({ samples }) => samples));
    const steps = ramp('heat');
    const zero = colour('zero');
    return {
        colour(region) {
            const samples = touches.get(region)?.samples;
            return samples ? shade(steps, Math.log(samples) / Math.log(most)) : zero;
        },
        legend: [{ label: '1', ramp: steps, end: `${count(most)} samples` }, { label: 'no samples', colour: zero }],
        note: `Samples of the last ${duration(frame.sampling?.window_ms)} (log scale), since each region last moved.`,
    };
}

/**
 * @param {Frame} frame
 * @returns {Colouring}
 */
function byThread(frame) {
    const why = whyNoSamples(frame);
    if (why) return allUnknown(why);
    const touches = touchesOf(frame.threads ?? []);
    const owners = [...new Set([...touches.values()].map(({ threads }) => threads[0].thread))];
    // Colours go by thread id among the busiest, so they stay put when two of them trade places.
    const named = owners.sort((a, b) => b.samples - a.samples).slice(0, CATEGORIES.length).sort((a, b) => a.tid - b.tid);
    const colours = new Map(named.map((thread, index) => [thread, colour(CATEGORIES[index])]));
    const others = owners.length - named.length;
    return {
        colour(region) {
            const owner = touches.get(region)?.threads[0].thread;
            return owner ? (colours.get(owner) ?? colour('other')) : colour('zero');
        },
        level(region) {
            const touch = touches.get(region);
            return touch ? touch.threads[0].samples / touch.samples : 1;
        },
        legend: [
            ...named.map((thread) => ({ label: thread.name, colour: colours.get(thread) })),
            ...(others ? [{ label: counted(others, 'other'), colour: colour('other') }] : []),
            { label: 'no samples', colour: colour('zero') },
        ],
        note: 'The thread with the most samples in each region, filled as far as its share of them.',
    };
}

/**
 * @param {Frame} frame
 * @returns {Colouring}
 */
function byNode(frame) {
    const homes = frame.placement?.region_nodes;
    if (!homes) return allUnknown(whyOff(frame, 'pages') ?? 'The kernel has not been asked where the pages are.');
    const nodes = [...new Set([...(frame.placement?.nodes ?? []), ...homes])].filter((node) => node !== null).sort((a, b) => a - b);
    const colours = new Map(nodes.map((node, index) => [node, colour(CATEGORIES[index] ?? 'other')]));
    return {
        colour: (region) => colours.get(homes[region] ?? -1) ?? null,
        legend: nodes.map((node) => ({ label: `node ${node}`, colour: colours.get(node) })),
        note: "The NUMA node that holds each region's pages, as the kernel gives it.",
    };
}

/**
 * For the finding on humongous waste: the unused ends of regions stand out.
 * @param {Frame} frame
 * @returns {Colouring}
 */
export function byWaste(frame) {
    const kind = byKind(frame);
    const wasted = colour('pink');
    const size = frame.heap?.region_bytes ?? 1;
    return {
        ...kind,
        level: (region) => Math.min(frame.used?.[region] ?? 0, Math.max(0, size - wasteIn(frame, region))) / size,
        rest: (region) => (wasteIn(frame, region) ? wasted : null),
        legend: [{ label: 'wasted', colour: wasted }, ...kind.legend],
    };
}

/** @type {Record<string, (frame: Frame) => Colouring>} */
export const COLOURINGS = { Kind: byKind, Used: byUsed, Live: byLive, Heat: byHeat, Thread: byThread, Node: byNode };
