// The card that tells about one region.
import { KIND_COLOURS } from './colouring.js';
import { byId, h, patch } from './dom.js';
import { UNKNOWN, bytes, className, count, counted, percent, printable, unqualified, words } from './format.js';
import { FLAGS, edgesOf, kindLabel, touchesOf, wasteIn, whyNoSamples, whyPartial } from './frame.js';
import { referencesQuality } from './legend.js';
import { MARKS } from './marks.js';
import { colour } from './theme.js';
import { whenChanged } from './when-changed.js';
import { figure, link, name, note, swatch } from './widgets.js';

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
function holders(frame, region) {
    const here = frame.holders?.filter(({ regions }) => regions.includes(region));
    const names = here?.slice(0, LINES).flatMap((holder, at) => [at > 0 && ', ', link('Holders', holder.name, name(unqualified(holder.name)))]);
    const rest = (here?.length ?? 0) > LINES && ` and ${count((here?.length ?? 0) - LINES)} more`;
    const current = (frame.holding?.timestamp_ms ?? 0) >= (frame.scan?.timestamp_ms ?? 0);
    const none = here && current && frame.live?.[region] != null ? 'none that is listed' : UNKNOWN;
    return h('div', h('h3', 'Holders with objects here'), names?.length ? h('div', ...names, rest) : h('div.note', figure(none)));
}

/**
 * @param {Frame} frame
 * @param {number} region
 */
function classes(frame, region) {
    const found = frame.region_classes?.[region] ?? (frame.live?.[region] === 0 ? [] : null);
    const lines = found?.map((each) => pair(name(unqualified(className(each.name))), bytes(each.bytes)));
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
function links(frame, region, outgoing) {
    const { references, kinds = [], live } = frame;
    const title = outgoing ? 'Points to' : 'Pointed to from';
    const near = outgoing ? 'from' : 'to';
    const far = outgoing ? 'to' : 'from';
    const degree = (outgoing ? references?.targets : references?.sources)?.[region];
    const partial = whyPartial(frame) !== null;
    const key = swatch(colour(outgoing ? 'outgoing' : 'incoming'), '.stroke');
    const heading = h('h3', key, degree ? ` ${title} ${partial ? 'at least ' : ''}${counted(degree, 'region')}` : ` ${title}`);
    if (!references || (!degree && live?.[region] == null)) return quarter(heading, null);
    if (!degree && partial) return quarter(heading, [h('div.note', 'none seen')]);
    const least = frame.matrix?.quality === 'sampled' ? '≥ ' : '';
    const strongest = edgesOf(references.edges).filter((edge) => edge[near] === region).slice(0, LINES);
    const box = quarter(heading, strongest.map((edge) =>
        pair(h('span', `#${edge[far]} `, h('span.note', kinds[edge[far]])), least + counted(edge.count, 'ref'))));
    if ((degree ?? 0) > LINES) box.append(link('References', '', 'List them'));
    return box;
}

/**
 * @param {Frame} frame
 * @param {number} region
 * @param {boolean} held
 */
function regionDetails(frame, region, held) {
    const kind = frame.kinds?.[region] ?? UNKNOWN;
    const flags = MARKS.filter((mark) => mark !== kind && (frame.flags?.[region] ?? 0) & FLAGS[mark]);
    const node = frame.placement?.region_nodes?.[region];
    const advised = frame.placement?.table?.find((entry) => entry.region === region)?.advised;
    const giant = frame.humongous?.find((entry) => entry.region === region);
    const waste = wasteIn(frame, region);
    const partial = frame.references && whyPartial(frame);
    const known = frame.live?.[region] != null && frame.scan;
    return [
        h('div.heading', swatch(colour(KIND_COLOURS[kind] ?? 'free')), h('h2', `Region ${region}`),
            ...[kindLabel(kind), ...flags].map((label) => h('span.pill', words(label))),
            h('span.grow'), held && h('button.link.close', 'Close')),
        h('p', h('b', figure(bytes(frame.used?.[region]))), ` used of ${bytes(frame.heap?.region_bytes)} · live `,
            h('b', figure(bytes(frame.live?.[region]))), known && ` (${known.quality})`, ' · node ', h('b', figure(count(node))),
            advised != null && advised !== node && `, advised ${advised}`),
        giant && h('p', `One ${printable(className(giant.class))} of ${bytes(giant.bytes)} starts here.`),
        waste > 0 && h('p', h('b', bytes(waste)), ' is wasted here, behind the end of a humongous object.'),
        h('div.quarters', holders(frame, region), classes(frame, region), threads(frame, region), links(frame, region, true), links(frame, region, false)),
        frame.references && note(`References: ${referencesQuality(frame)}.${partial ? ` Partial: ${partial}.` : ''}`),
    ];
}

/** @param {() => void} close */
export function startDetails(close) {
    const card = byId('details');
    card.addEventListener('click', (event) => {
        const target = /** @type {Element} */ (event.target);
        if (target.closest('.close')) close();
        // The card may lie over the table that a link in it opens, so it folds to its heading until the next click.
        card.classList.toggle('folded', target.closest('[data-panel]') !== null);
    });
}

/**
 * @param {Frame} frame
 * @param {number | null} region
 * @param {boolean} held whether a click or a key has chosen a region
 */
export function renderDetails(frame, region, held) {
    const card = byId('details');
    card.hidden = region === null;
    patch(card, ...(region === null ? [] : regionDetails(frame, region, held)));
    whenChanged('card', [region, held], () => {
        card.classList.remove('folded');
        // In a narrow window the card lies under the map, and the two together are lower than the window.
        if (held && getComputedStyle(card).position !== 'fixed') for (const node of [card, byId('stage')]) node.scrollIntoView({ block: 'nearest' });
    });
}
