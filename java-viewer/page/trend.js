// A figure's past, from the agent's own history: as a small line in a table, or as a chart.
import { element, h } from './dom.js';
import { bytes, clock, duration } from './format.js';

/** @typedef {{timestamps_ms: number[]} | undefined} Times */

const SQUARE = { viewBox: '0 0 100 100', preserveAspectRatio: 'none', 'aria-hidden': 'true' };
/** A limit is drawn if the curve then still reaches this far up the chart. */
const LEAST_HEIGHT = 0.25;
/** Without a limit there is room above the curve, or a steady one would look full. */
const HEADROOM = 1.25;

/**
 * The figures that are known, with their times; null if they make no line.
 * @param {Times} history
 * @param {Figure[] | undefined} values one for each time of the history
 */
function pointsOf(history, values) {
    if (!history || !Array.isArray(values)) return null;
    const points = values.flatMap((value, at) => (value === null ? [] : [{ time: history.timestamps_ms[at], value }]));
    return points.length < 2 ? null : points;
}

/**
 * A line on a scale from zero, so that noise looks flat.
 * @param {{time: number, value: number}[]} points
 * @param {number} top
 */
function lineOf(points, top) {
    const span = Math.max(1, points[points.length - 1].time - points[0].time);
    return `M${points.map(({ time, value }) => `${((100 * (time - points[0].time)) / span).toFixed(1)} ${(100 - (100 * value) / top).toFixed(1)}`).join('L')}`;
}

/** @param {{value: number}[]} points */
const highest = (points) => Math.max(1, ...points.map(({ value }) => value));

/**
 * @param {Times} history
 * @param {Figure[] | undefined} values
 * @param {boolean} [growing]
 */
export function trend(history, values, growing = false) {
    const points = pointsOf(history, values);
    return points && element(growing ? 'svg.trend.growing' : 'svg.trend', SQUARE, element('path', { d: lineOf(points, highest(points)) }));
}

/**
 * @param {Times} history
 * @param {Figure[] | undefined} values
 * @param {string} title
 * @param {{growing?: boolean, limit?: Figure}} [look]
 */
export function chart(history, values, title, { growing, limit } = {}) {
    const points = pointsOf(history, values);
    if (!points) return null;
    const [first, last, most] = [points[0], points[points.length - 1], highest(points)];
    const limited = limit && limit >= most && most >= LEAST_HEIGHT * limit;
    const top = limited ? limit : HEADROOM * most;
    const line = lineOf(points, top);
    return h('div.chart.curve',
        h('div.scale', h('span', bytes(top)), h('span', '0')),
        h('div.area', element(growing ? 'svg.trend.growing' : 'svg.trend', SQUARE, element('path.under', { d: `${line}V100H0Z` }),
            element('path', { d: line }), limited ? element('path.limit', { d: 'M0 0H100' }) : null)),
        h('div.times', h('span', clock(first.time)),
            h('span', `${title}: from ${bytes(first.value)} to ${bytes(last.value)} in ${duration(last.time - first.time)}`), h('span', clock(last.time))));
}
