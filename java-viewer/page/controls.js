// The two things that the page can ask of the agent: a scan, and another choice of threads.
import { byId, patch } from './dom.js';
import { command } from './feed.js';
import { duration, printable } from './format.js';
import { whyOff } from './frame.js';
import { whenChanged } from './when-changed.js';

/** The agent refuses a scan that would pause for longer than this, or than twice what the button says. */
const LEAST_LIMIT_MS = 1000;
const ANSWER_MS = 5000;

export class Controls {
    #button = byId('scan');
    #pattern = /** @type {HTMLInputElement} */ (byId('pattern'));
    #expectedMs = 0;
    #scanning = false;
    #timer = 0;

    /** @param {() => void} done called when the agent has acted */
    constructor(done) {
        this.#button.addEventListener('click', async () => {
            if (this.#scanning) return;
            this.#scanning = true;
            const limit = Math.ceil(Math.max(LEAST_LIMIT_MS, 2 * this.#expectedMs));
            if (await this.#ask('scan', `${limit}`, 'The scan is done.')) done();
            this.#scanning = false;
        });
        byId('filter').addEventListener('submit', async (event) => {
            event.preventDefault();
            if (await this.#ask('threads', this.#pattern.value.trim(), 'The choice of threads is changed.')) done();
        });
    }

    /**
     * @param {Frame} frame
     * @param {SourceState} source
     */
    render(frame, { controllable, predicted_pause_ms: expected }) {
        this.#button.hidden = byId('filter').hidden = !controllable;
        const off = whyOff(frame, 'scan');
        this.#expectedMs = expected ?? 0;
        const pause = expected == null ? 'pause unknown' : `pauses about ${duration(Number(expected.toPrecision(2)))}`;
        patch(this.#button, this.#scanning ? 'Scanning…' : `Scan now · ${off ? 'unavailable' : pause}`);
        this.#button.toggleAttribute('disabled', off !== null);
        this.#button.title = off ?? 'Stops the application to find live bytes, classes and references';
        const pattern = frame.selection?.pattern ?? '';
        whenChanged('pattern', [pattern], () => {
            if (document.activeElement !== this.#pattern) this.#pattern.value = pattern;
        });
    }

    /**
     * @param {'scan' | 'threads'} action
     * @param {string} body
     * @param {string} success what to say if the agent adds nothing
     */
    async #ask(action, body, success) {
        const answer = byId('answer');
        clearTimeout(this.#timer);
        try {
            patch(answer, printable((await command(action, body)).trim() || success));
            answer.classList.remove('failed');
            this.#timer = setTimeout(() => patch(answer), ANSWER_MS);
            return true;
        } catch (error) {
            patch(answer, printable(/** @type {Error} */ (error).message));
            answer.classList.add('failed');
            return false;
        }
    }
}
