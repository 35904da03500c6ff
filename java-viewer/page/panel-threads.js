// The JVM's threads, the busiest first. Choosing one lights up the regions that it touches.
import { h } from './dom.js';
import { UNKNOWN, count, counted } from './format.js';
import { regionsIn, whyNoSamples, whyNoSampling, whyOff } from './frame.js';
import { choosableRow, empty, listing, name, note, row, share } from './widgets.js';

const UNPLACED = 'Regions are unknown for a thread with no sample in the heap, or none since the collector moved what it touched.';

/**
 * The warning for a pattern that selects no thread; null if it selects some, or is meant to select none.
 * @param {Parts['selection']} selection
 */
export function whyNoMatch(selection) {
    if (!selection || selection.matched || selection.pattern === 'none') return null;
    const near = selection.near_names?.length ? ` Near names: ${selection.near_names.join(', ')}.` : '';
    return `No thread matches “${selection.pattern}”.${near}`;
}

/** @param {Frame} frame */
function selectionNote({ selection, threads = [] }) {
    if (!selection) return null;
    const selected = threads.filter((thread) => thread.selected).length;
    if (selected) return note(`${count(selected)} of ${counted(threads.length, 'thread')} selected, by “${selection.pattern}”.`);
    return note(whyNoMatch(selection) ?? 'No thread is selected: that is left to the Java API.');
}

/** @type {Panel} */
export const threadsPanel = {
    name: 'Threads',
    render(frame, choice) {
        const { threads, sampling } = frame;
        if (!threads) return [empty(whyOff(frame, 'threads') ?? 'The agent has not listed the threads yet.')];
        const off = whyNoSampling(frame);
        const why = whyNoSamples(frame);
        const running = threads.reduce((sum, { samples }) => sum + samples, 0);
        const ended = sampling?.ended_samples ?? Math.max(0, (sampling?.samples ?? 0) - running);
        const gone = `${sampling?.ended_threads ? counted(sampling.ended_threads, 'thread') : 'Threads'} that ended`;
        /** @type {JavaThread[]} */
        const all = ended ? [...threads, { tid: 0, name: gone, selected: true, samples: ended, regions: null }] : threads;
        const sorted = all.toSorted((a, b) => b.samples - a.samples || Number(b.selected) - Number(a.selected));
        return [
            selectionNote(frame),
            why ? note(why) : null,
            !why && threads.some(({ selected, regions }) => selected && !regionsIn(regions).length) ? note(UNPLACED) : null,
            listing(['Thread', 'Id', 'Regions', 'Samples', 'Share'], sorted, choice, {
                key: ({ tid }) => `${tid}`,
                rows(thread, key) {
                    const figures = [count(thread.samples), share(thread.samples, running + ended)];
                    if (!thread.tid) return row(h('i', gone), '–', '–', ...figures);
                    if (off || !(thread.selected || thread.samples)) {
                        return row(name(thread.name), key, '–', '–', h('span.unknown', 'not sampled'));
                    }
                    const regions = regionsIn(thread.regions).length;
                    return choosableRow(key, choice.chosen, name(thread.name), key, regions ? count(regions) : UNKNOWN, ...figures);
                },
            }),
        ];
    },
    lit: ({ threads }, key) => ({ regions: regionsIn(threads?.find(({ tid }) => `${tid}` === key)?.regions), none: UNPLACED }),
};
