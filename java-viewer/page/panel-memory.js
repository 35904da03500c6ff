// The process's resident memory by part: stacked over time against the container's limit, and as a table.
import { element, h } from './dom.js';
import { bytes, duration, growth } from './format.js';
import { whyNoMemory } from './frame.js';
import { empty, listing, name, note, row, swatch } from './widgets.js';

/** From the bottom of the chart up. @type {Record<string, string>} */
const COLOURS = {
    heap: 'blue', collector: 'sky', metaspace: 'green', code: 'yellow', stacks: 'pink',
    'direct-buffers': 'orange', malloc: 'red', 'mapped-files': 'zero', agent: 'text', other: 'other',
};
/** The chart's top is this much above the limit, or above the highest sum. */
const HEADROOM = 1.05;

/** @param {string} part */
const colourOf = (part) => `var(--${Object.hasOwn(COLOURS, part) ? COLOURS[part] : 'hatch'})`;

/**
 * @param {MemoryHistory | undefined} history
 * @param {Figure} limit
 */
function stackedChart(history, limit) {
    const times = history?.timestamps_ms ?? [];
    if (!history || times.length < 2) return null;
    const span = Math.max(1, times[times.length - 1] - times[0]);
    let sums = times.map(() => 0);
    const layers = Object.entries(history.parts).map(([part, values]) => {
        const below = sums;
        sums = below.map((sum, at) => sum + (values[at] ?? 0));
        return { part, below, above: sums };
    });
    const most = Math.max(...sums);
    const top = HEADROOM * Math.max(1, most, limit ?? 0);
    const y = (/** @type {number} */ value) => (100 - (100 * value) / top).toFixed(2);
    const edge = (/** @type {number[]} */ values) =>
        values.map((value, at) => `${((100 * (times[at] - times[0])) / span).toFixed(2)} ${y(value)}`);
    const areas = layers.map(({ part, below, above }) =>
        element('path', { d: `M${[...edge(above), ...edge(below).reverse()].join('L')}Z`, fill: colourOf(part) }));
    const title = `The last ${duration(span)}: at most ${bytes(most)}${limit ? `, against the container's limit of ${bytes(limit)} (dashed)` : ''}`;
    return h('div.chart', h('div.note', title),
        element('svg.stacked', { viewBox: '0 0 100 100', preserveAspectRatio: 'none', 'aria-hidden': 'true' },
            ...areas, limit ? element('path.limit', { d: `M0 ${y(limit)}H100` }) : null));
}

/** @type {Panel} */
export const memoryPanel = {
    name: 'Memory',
    render(frame, choice) {
        const { memory } = frame;
        if (!memory) return [empty(whyNoMemory(frame))];
        const reason = frame.features?.memory?.reason;
        const sorted = memory.parts.toSorted((a, b) => (b.resident_bytes ?? 0) - (a.resident_bytes ?? 0));
        return [
            reason ? note(`It cannot be split: ${reason}.`) : null,
            choice.search ? null : stackedChart(frame.memory_history, memory.limit_bytes),
            listing(['Part', 'Resident', 'Limit', 'Trend'], sorted, choice, {
                key: (part) => part.name,
                rows: (part) => row(h('span.part', swatch(colourOf(part.name)), name(part.name)), bytes(part.resident_bytes),
                    part.limit_bytes === null ? '' : bytes(part.limit_bytes),
                    part.trend === 'rising' ? growth(part.growth_bytes_per_s) : part.trend),
            }),
        ];
    },
};
