// The short message that answers a button, and goes away by itself.
import { byId, patch } from './dom.js';
import { printable } from './format.js';

const [ANSWER_MS, FAILURE_MS] = [5000, 15_000];

let timer = 0;

export const dismiss = () => patch(byId('answer'));

/**
 * @param {string} text
 * @param {boolean} [failed]
 */
export function say(text, failed = false) {
    patch(byId('answer'), printable(text));
    byId('answer').classList.toggle('failed', failed);
    clearTimeout(timer);
    timer = setTimeout(dismiss, failed ? FAILURE_MS : ANSWER_MS);
}
