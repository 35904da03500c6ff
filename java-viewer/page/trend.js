// A figure's past, from the agent's own history: as a small line in a table, or as a chart.
import { element, h } from './dom.js';
import { bytes, duration } from './format.js';

/** @param {Figure[] | undefined} values */
const known = (values) => (Array.isArray(values) ? values.filter((value) => value !== null) : []);

/**
 * A line on a scale from zero, so that noise looks flat. It joins the figures that are known.
 * @param {Frame} frame
 * @param {Figure[] | undefined} values one for each time of the frame's history
 * @param {boolean} [growing]
 */
export function trend({ history }, values, growing = false) {
    if (!history || !values || known(values).length < 2) return null;
    const times = history.timestamps_ms;
    const span = Math.max(1, times[times.length - 1] - times[0]);
    const most = Math.max(1, ...known(values));
    const line = values.flatMap((value, at) =>
        (value === null ? [] : [`${((100 * (times[at] - times[0])) / span).toFixed(1)} ${(100 - (100 * value) / most).toFixed(1)}`]));
    const frame = { viewBox: '0 0 100 100', preserveAspectRatio: 'none', 'aria-hidden': 'true' };
    return element(growing ? 'svg.trend.growing' : 'svg.trend', frame, element('path', { d: `M${line.join('L')}` }));
}

/**
 * @param {Frame} frame
 * @param {Figure[] | undefined} values
 * @param {string} title
 * @param {boolean} [growing]
 */
export function chart(frame, values, title, growing) {
    const line = trend(frame, values, growing);
    if (!line || !values || !frame.history) return null;
    const times = frame.history.timestamps_ms;
    const figures = known(values);
    const span = times[values.findLastIndex((value) => value !== null)] - times[values.findIndex((value) => value !== null)];
    return h('div.chart',
        h('div.note', `${title}: from ${bytes(figures[0])} to ${bytes(figures.at(-1))} in ${duration(span)}, at most ${bytes(Math.max(...figures))}`),
        line);
}
