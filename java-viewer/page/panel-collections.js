// The collector's pauses by kind and cause.
import { h } from './dom.js';
import { count, duration } from './format.js';
import { empty, listing, name, note, row } from './widgets.js';

/** @type {Panel} */
export const collectionsPanel = {
    name: 'Collections',
    render({ collections }, choice) {
        if (!collections) return [empty('The causes of collections are not known for this JVM.')];
        if (!collections.length) return [empty('The collector has not paused since the agent started.')];
        const sorted = collections.toSorted((a, b) => (b.pause_ms ?? 0) - (a.pause_ms ?? 0));
        return [
            note('Pauses since the agent started.'),
            listing(['Cause and kind', 'Pauses', 'In all', 'Longest'], sorted, choice, {
                key: ({ kind, cause }) => `${kind} ${cause ?? ''}`,
                rows: (group) => row(h('span', name(group.cause || 'unknown cause'), name(group.kind, '.note')),
                    count(group.count), duration(group.pause_ms), duration(group.longest_ms)),
            }),
        ];
    },
};
