// The heap's regions by kind. Choosing a kind lights them up.
import { KIND_COLOURS } from './colouring.js';
import { h } from './dom.js';
import { bytes, count, counted } from './format.js';
import { kindLabel, whyNoRegions } from './frame.js';
import { colour } from './theme.js';
import { choosableRow, empty, listing, note, share, swatch } from './widgets.js';

/**
 * @param {Frame} frame
 * @param {string} kind
 */
const regionsOf = ({ kinds = [] }, kind) => [...kinds.keys()].filter((region) => kinds[region] === kind);

/** @type {Panel} */
export const regionsPanel = {
    name: 'Regions',
    render(frame, choice) {
        const { kinds = [], used = [], heap, jvm } = frame;
        if (!kinds.length) return [empty(whyNoRegions(frame))];
        const present = [...Object.keys(KIND_COLOURS), 'unknown', 'free', 'empty', 'uncommitted'].filter((kind) => kinds.includes(kind));
        const joined = heap && heap.joined > 1 ? `, each joining ${heap.joined} of the collector's` : '';
        return [
            note(`${counted(kinds.length, 'region')} of ${bytes(heap?.region_bytes)}${joined}.`),
            listing(['Kind', 'Used', 'Regions', 'Share'], present, choice, {
                key: (kind) => kind,
                rows(kind) {
                    const amounts = regionsOf(frame, kind).map((region) => used[region]);
                    const total = amounts.includes(null) ? null : amounts.reduce((/** @type {number} */ sum, amount) => sum + (amount ?? 0), 0);
                    const key = kind === 'uncommitted' ? h('i.swatch.hollow') : swatch(colour(KIND_COLOURS[kind] ?? 'free'));
                    return choosableRow(kind, choice.chosen, h('span.part', key, kindLabel(kind)),
                        bytes(total), count(amounts.length), share(amounts.length, kinds.length));
                },
            }),
            kinds.includes('empty') ? note(`Which regions are committed is unknown: ${jvm?.collector ?? 'the collector'} does not show it.`) : null,
        ];
    },
    lit: (frame, kind) => ({ regions: regionsOf(frame, kind), none: 'No region is of this kind now.' }),
};
