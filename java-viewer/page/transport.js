// The buttons, slider and keys that move through time.
import { byId, patch } from './dom.js';
import { moment } from './format.js';

/** @typedef {import('./player.js').Player} Player */

const slider = /** @type {HTMLInputElement} */ (byId('scrub'));

/** @param {Player} player */
const span = ({ points }) => [points[0]?.[0] ?? 0, points.at(-1)?.[0] ?? 0];

/** @param {Player} player */
export function startTransport(player) {
    /** @type {[button: string, key: string, action: () => void][]} */
    const actions = [
        ['back', ',', () => player.step(-1)],
        ['forward', '.', () => player.step(1)],
        ['play', 'p', () => player.toggle()],
        ['newest', 'l', () => player.follow()],
    ];
    for (const [button, , action] of actions) byId(button).addEventListener('click', action);
    document.addEventListener('keydown', (event) => {
        if (/** @type {Element} */ (event.target).matches('#pattern, #search') || event.ctrlKey || event.metaKey || event.altKey) return;
        actions.find(([, key]) => key === event.key)?.[2]();
    });
    slider.addEventListener('input', () => {
        const [first, last] = span(player);
        player.seek(first + ((last - first) * slider.valueAsNumber) / Number(slider.max));
    });
    // One notch of the slider may hold no other frame, so its arrow keys step instead.
    slider.addEventListener('keydown', (event) => {
        if (!event.key.startsWith('Arrow') || event.altKey) return;
        event.preventDefault();
        player.step(event.key === 'ArrowLeft' || event.key === 'ArrowDown' ? -1 : 1);
    });
}

/**
 * @param {Player} player
 * @param {Frame} frame
 */
export function renderTransport(player, frame) {
    const [first, last] = span(player);
    const time = moment(frame.time);
    patch(byId('play'), player.playing ? 'Pause' : 'Play');
    patch(byId('newest'), player.finished ? 'End' : 'Live');
    patch(byId('clock'), time);
    byId('clock').setAttribute('datetime', new Date(frame.time).toISOString());
    slider.setAttribute('aria-valuetext', time);
    if (!slider.matches(':active')) slider.valueAsNumber = Number(slider.max) * (last > first ? (frame.time - first) / (last - first) : 1);
}
