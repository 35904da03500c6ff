// The hottest fields, classes and regions, with the threads and methods that touch them.
import { className, count, percent, unqualified } from './format.js';
import { whyNoSamples, whyOff } from './frame.js';
import { choosableRow, empty, listing, member, note, row, share } from './widgets.js';

const MOST_NAMES = 2;

/** @param {HotSpot} spot */
function title(spot) {
    if (spot.class == null) return `region ${spot.region}`;
    const { field } = spot;
    if (field === '[]') return `${className(spot.class)} elements`;
    return className(spot.class) + (field ? `${field.startsWith('(') ? ' ' : '.'}${field}` : '');
}

/** @param {HotSpot} spot */
function subject(spot) {
    const who = (spot.threads.length > 1 && spot.pools.length ? spot.pools : spot.threads).map((each) => each.name);
    const where = spot.methods.map((method) => unqualified(method.name));
    const first = (/** @type {string[]} */ names) => names.slice(0, MOST_NAMES).join(', ') + (names.length > MOST_NAMES ? ' and others' : '');
    return member(title(spot), where.length > 0 && `in, or inlined into, ${first(where)}`, first(who));
}

/** @type {Panel} */
export const hotPanel = {
    name: 'Hot fields',
    render(frame, choice) {
        const why = whyNoSamples(frame);
        if (why || !frame.hot || !frame.sampling?.heap_samples) return [empty(why ?? 'No sample has fallen in the heap lately.')];
        const list = (/** @type {string} */ heading, /** @type {HotSpot[]} */ spots) =>
            listing([heading, 'Samples', 'Writes', 'Of heap samples'], spots, choice, {
                key: (spot) => `${spot.region ?? title(spot)}`,
                rows(spot, key) {
                    const cells = [count(spot.samples), percent(spot.writes / spot.samples), share(spot.samples, frame.sampling?.heap_samples)];
                    return spot.region == null ? row(subject(spot), ...cells) : choosableRow(key, choice.chosen, subject(spot), ...cells);
                },
            });
        const off = whyOff(frame, 'fields');
        return [
            note('Samples weigh the time spent on an access, not the number of accesses.'),
            off ? note(off) : null,
            list('Field', frame.hot.fields),
            list('Class', frame.hot.classes),
            list('Region', frame.hot.regions),
        ];
    },
    lit: (_, key) => ({ regions: [Number(key)] }),
};
