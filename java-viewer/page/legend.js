// The key and the caption under the picture of the heap.
import { byId, element, h, patch } from './dom.js';
import { age, bytes, printable, words } from './format.js';
import { FLAGS, kindLabel } from './frame.js';
import { MARKS, markPicture } from './marks.js';
import { colour } from './theme.js';
import { swatch } from './widgets.js';

document.head.append(h('style', ...MARKS.map((mark) => `.mark.${mark}{background-image:url(${markPicture(FLAGS[mark], 42, false).toDataURL()})}`)));

/** @param {LegendEntry} entry */
export const legendItem = ({ label, colour: fill = '', ramp, end }) =>
    ramp
        ? h('span', label, swatch(`linear-gradient(90deg,${ramp.join()})`, '.ramp'), end)
        : element('span', { title: printable(label) }, swatch(fill), h('span.label', h('bdi', printable(label))));

/**
 * The key to the map, with the marks that this collector can show.
 * @param {Frame} frame
 * @param {Colouring} colouring
 */
export function mapLegend(frame, colouring) {
    const known = MARKS.filter((mark) => frame.heap?.known_flags.includes(mark) || frame.flags?.some((f) => f & FLAGS[mark]));
    return [
        ...colouring.legend.map(legendItem),
        legendItem({ label: kindLabel(frame.kinds?.includes('empty') ? 'empty' : 'free'), colour: colour('free') }),
        ...(frame.kinds?.includes('uncommitted') ? [h('span', h('i.swatch.hollow'), 'uncommitted')] : []),
        h('span', h('i.swatch.hatched'), 'unknown'),
        ...known.map((mark) => h('span', h(`i.mark.${mark}`), words(mark))),
    ];
}

/**
 * How far the references can be trusted.
 * @param {Frame} frame
 */
export function referencesQuality(frame) {
    const { quality, timestamp_ms: time, reached_bytes: reached, used_bytes: used } = frame.matrix ?? {};
    const survey = reached == null ? '' : `; the survey reached ${bytes(reached)} of ${bytes(used)} used`;
    return `${quality}, ${age(frame, time)}${survey}`;
}

/**
 * @param {Node[]} items
 * @param {string} caption
 */
export function showLegend(items, caption) {
    patch(byId('legend'), ...items);
    patch(byId('caption'), printable(caption));
}
