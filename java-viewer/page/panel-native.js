// JNI critical sections and wrapped native calls.
import { count, duration } from './format.js';
import { regionsIn, whyOff } from './frame.js';
import { choosableRow, empty, listing, member } from './widgets.js';

/** @param {Pin} pin */
const pinKey = ({ thread, method }) => `${thread} ${method ?? ''}`;

/** @type {Panel} */
export const pinsPanel = {
    name: 'Pins',
    render(frame, choice) {
        if (!frame.pins) return [empty(whyOff(frame, 'pins') ?? 'Not followed. The agent option pins= turns that on.')];
        if (!frame.pins.length) return [empty(whyOff(frame, 'pins') ?? 'No JNI critical section has been seen.')];
        return [listing(['Method and thread', 'Times', 'Held', 'Longest'], frame.pins, choice, {
            key: pinKey,
            rows: (pin, key) => choosableRow(key, choice.chosen, member(pin.method || 'unknown method', pin.thread, pin.holding && 'holding now'),
                count(pin.count), duration(pin.held_ms), duration(pin.longest_ms)),
        })];
    },
    lit: ({ pins }, key) => ({ regions: pins?.find((pin) => pinKey(pin) === key)?.regions ?? [], none: 'It has pinned no region lately.' }),
};

/** @type {Panel} */
export const nativePanel = {
    name: 'Native calls',
    render(frame, choice) {
        if (!frame.natives?.length) return [empty(whyOff(frame, 'natives') ?? 'None seen. The agent option natives= names the methods to time.')];
        return [listing(['Method', 'Calls', 'Time'], frame.natives, choice, {
            key: ({ method }) => method,
            rows: ({ calls, total_ms: total }, key) => choosableRow(key, choice.chosen, member(key), count(calls), duration(total)),
        })];
    },
    lit: ({ natives }, key) => ({
        regions: regionsIn(natives?.find(({ method }) => method === key)?.regions),
        none: 'None of its arguments is known to lie in a region that has not moved since.',
    }),
};
