// JNI critical sections and wrapped native calls.
import { h } from './dom.js';
import { count, duration } from './format.js';
import { regionsIn, whyOff } from './frame.js';
import { choosableRow, member, note, table } from './widgets.js';

/** @param {Pin} pin */
const pinKey = ({ thread, method }) => `pin ${thread} ${method}`;

/**
 * @param {Frame} frame
 * @param {string | null} chosen
 */
function pins(frame, chosen) {
    if (!frame.pins) return note(whyOff(frame, 'pins') ?? 'Not followed. The agent option pins= turns that on.');
    if (!frame.pins.length) return note(whyOff(frame, 'pins') ?? 'No JNI critical section has been seen.');
    return table(['Method and thread', 'Times', 'Held', 'Longest'], frame.pins.map((pin) => {
        const subject = member(pin.method || 'unknown method', pin.thread, pin.holding && 'holding now');
        return choosableRow(pinKey(pin), chosen, subject, count(pin.count), duration(pin.held_ms), duration(pin.longest_ms));
    }));
}

/**
 * @param {Frame} frame
 * @param {string | null} chosen
 */
function calls(frame, chosen) {
    if (!frame.natives?.length) return note(whyOff(frame, 'natives') ?? 'None seen. The agent option natives= names the methods to time.');
    return table(['Method', 'Calls', 'Time'], frame.natives.map(({ method, calls: times, total_ms: total }) =>
        choosableRow(method, chosen, member(method), count(times), duration(total))));
}

/** @type {Panel} */
export const nativePanel = {
    title: 'Native',
    render: (frame, { chosen }) => [h('h3', 'Pins'), pins(frame, chosen), h('h3', 'Native calls'), calls(frame, chosen)],
    lit: (frame, key) => ({
        regions: frame.pins?.find((pin) => pinKey(pin) === key)?.regions ??
            regionsIn(frame.natives?.find(({ method }) => method === key)?.regions),
    }),
};
