// The JVM's threads, the busiest first. Choosing one lights up the regions that it touches.
import { h } from './dom.js';
import { count, counted } from './format.js';
import { regionsIn, whyNoSampling, whyOff } from './frame.js';
import { choosableRow, empty, name, note, row, share, table } from './widgets.js';

const MOST_ROWS = 200;

/** @param {Frame} frame */
function selectionNote({ selection, threads = [] }) {
    if (!selection) return null;
    const selected = threads.filter((thread) => thread.selected).length;
    if (selected) return note(`${count(selected)} of ${counted(threads.length, 'thread')} selected, by “${selection.pattern}”.`);
    if (selection.pattern === 'none') return note('No thread is selected: that is left to the Java API.');
  const near = selection.near_names?.length ? ` Near names: ${selection.near_names.join(', ')}.` : '';
    return note(`No thread matches “${selection.pattern}”.${near}`);
}

/** @type {Panel} */
export const threadsPanel = {
    title: 'Threads',
    render(frame, chosen) {
        if (!frame.threads) return [empty(whyOff(frame, 'threads') ?? 'The agent has not listed the threads yet.')];
        const off = whyNoSampling(frame);
        const total = frame.threads.reduce((sum, { samples }) => sum + samples, 0);
        const sorted = frame.threads.toSorted((a, b) => b.samples - a.samples || Number(b.selected) - Number(a.selected));
        const rows = sorted.slice(0, MOST_ROWS).map((thread) => {
            if (off || !(thread.selected || thread.samples)) {
                return row(name(thread.name), `${thread.tid}`, '–', '–', h('span.unknown', off ? 'not sampled' : 'not selected'));
            }
            const figures = [`${thread.tid}`, count(regionsIn(thread.regions).length), count(thread.samples)];
            return choosableRow(`${thread.tid}`, chosen, name(thread.name), ...figures, share(thread.samples, total));
        });
        return [
            selectionNote(frame),
            off ? note(off) : null,
            table(['Thread', 'Id', 'Regions', 'Samples', 'Share'], rows),
            sorted.length > MOST_ROWS ? note(`And ${count(sorted.length - MOST_ROWS)} quieter threads.`) : null,
        ];
    },
    regions: ({ threads }, key) => regionsIn(threads?.find(({ tid }) => `${tid}` === key)?.regions),
};
