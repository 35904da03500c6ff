// The card that tells about one region, or about the whole heap while none is chosen.
import { KIND_COLOURS } from './colouring.js';
import { byId, h, patch } from './dom.js';
import { UNKNOWN, bytes, className, count, counted, percent, printable, unqualified, words } from './format.js';
import { FLAGS, edgesOf, touchesOf, whyNoSamples } from './frame.js';
import { MARKS } from './marks.js';
import { colour } from './theme.js';
import { figure, name, row, share, swatch, table } from './widgets.js';

const LINES = 3;

/**
 * @param {Node} label
 * @param {string} value
 */
const pair = (label, value) => h('div.pair', label, h('span', value));

/**
 * @param {Node} heading
 * @param {Node[] | null} lines null for unknown
 */
const quarter = (heading, lines) =>
    h('div', heading, ...(lines?.length ? lines.slice(0, LINES) : [h('div.note', figure(lines ? 'none' : UNKNOWN))]));

/**
 * @param {Frame} frame
 * @param {number} region
 */
function classes(frame, region) {
    const found = frame.region_classes?.[region] ?? (frame.live?.[region] === 0 ? [] : null);
    const lines = found?.map((each) => pair(name(unqualified(className(each.name)), className(each.name)), bytes(each.bytes)));
    return quarter(h('h3', 'Largest classes'), lines ?? null);
}

/**
 * @param {Frame} frame
 * @param {number} region
 */
function threads(frame, region) {
    const touch = touchesOf(frame.threads ?? []).get(region);
    const lines = touch?.threads.slice(0, LINES).map(({ thread, samples }) => pair(name(thread.name), percent(samples / touch.samples)));
    const heading = touch ? `${counted(touch.samples, 'sample')} from ${counted(touch.threads.length, 'thread')}` : 'Samples';
    return quarter(h('h3', heading), whyNoSamples(frame) ? null : (lines ?? []));
}

/**
 * @param {Frame} frame
 * @param {number} region
 * @param {boolean} outgoing
 */
function links({ references, kinds = [], used = [], live }, region, outgoing) {
    const title = outgoing ? 'Points to' : 'Pointed to from';
    const near = outgoing ? 'from' : 'to';
    const far = outgoing ? 'to' : 'from';
    const degree = (outgoing ? references?.targets : references?.sources)?.[region];
    const key = swatch(colour(outgoing ? 'outgoing' : 'incoming'), '.stroke');
    const heading = h('h3.heading', key, degree ? `${title} ${counted(degree, 'region')}` : title);
    // Only a scan can vouch that there is no reference, and only between regions that have not moved since.
  if (!references || (!degree && live?.[region] == null)) return quarter(heading, null);
  if (!degree && used.some((amount, other) => amount && live?.[other] == null)) {
    return quarter(heading, [h('div.note', 'none among the regions that have not moved')]);
  }
    const strongest = edgesOf(references).filter((edge) => edge[near] === region).slice(0, LINES);
    return quarter(heading, strongest.map((edge) =>
        pair(h('span', `#${edge[far]} `, h('span.note', kinds[edge[far]])), counted(edge.count, 'ref'))));
}

/**
 * @param {Frame} frame
 * @param {number} region
 */
function regionDetails(frame, region) {
    const kind = frame.kinds?.[region] ?? UNKNOWN;
    const flags = MARKS.filter((mark) => mark !== kind && (frame.flags?.[region] ?? 0) & FLAGS[mark]);
    const node = frame.placement?.region_nodes?.[region];
    const advised = frame.placement?.table?.find((entry) => entry.region === region)?.advised;
    const giant = frame.humongous?.find((entry) => entry.region === region);
    return [
        h('div.heading', swatch(colour(KIND_COLOURS[kind] ?? 'free')), h('h2', `Region ${region}`),
            ...[kind, ...flags].map((label) => h('span.pill', words(label)))),
        h('p', h('b', figure(bytes(frame.used?.[region]))), ` used of ${bytes(frame.heap?.region_bytes)} · live `,
            h('b', figure(bytes(frame.live?.[region]))), ' · node ', h('b', figure(count(node))),
            advised != null && advised !== node && `, advised ${advised}`),
        giant && h('p', `One ${printable(className(giant.class))} of ${bytes(giant.bytes)} starts here and wastes ${bytes(giant.waste_bytes)}.`),
        h('div.quarters', classes(frame, region), threads(frame, region), links(frame, region, true), links(frame, region, false)),
    ];
}

/** @param {Frame} frame */
function heapDetails({ kinds = [], used = [] }) {
    const rows = [...Object.keys(KIND_COLOURS), 'unknown', 'free', 'uncommitted'].flatMap((kind) => {
        const amounts = used.filter((_, region) => kinds[region] === kind);
        if (!amounts.length) return [];
        const total = amounts.includes(null) ? null : amounts.reduce((/** @type {number} */ sum, amount) => sum + (amount ?? 0), 0);
        const key = kind === 'uncommitted' ? h('i.swatch.hollow') : swatch(colour(KIND_COLOURS[kind] ?? 'free'));
        return [row(h('span.heading', key, kind), bytes(total), count(amounts.length), share(amounts.length, kinds.length))];
    });
    return [
        h('div.heading', h('h2', 'Whole heap'), h('span.note', 'Point at a region for its details; click to hold it.')),
        table(['Kind', 'Used', 'Regions', 'Share of regions'], rows),
    ];
}

/**
 * @param {Frame} frame
 * @param {number | null} region
 */
export function renderDetails(frame, region) {
    patch(byId('details'), ...(region === null ? heapDetails(frame) : regionDetails(frame, region)));
}
