// What the page can ask of the agent, and the agent's answers.
import { dismiss, say } from './answer.js';
import { byId, patch } from './dom.js';
import { command } from './feed.js';
import { duration } from './format.js';
import { whyOff } from './frame.js';
import { whyNoMatch } from './panel-threads.js';

/** The agent refuses to pause for longer than this, or than twice what is expected. */
const LEAST_LIMIT_MS = 1000;
/** A scan with holders takes about as long as this many plain ones. */
const HOLDERS_COST = 4;
const ALLOCATIONS_MS = 10_000;

export class Controls {
    #pattern = /** @type {HTMLInputElement} */ (byId('pattern'));
    /** The agent's pattern when the box was last filled. While the box differs from it, the user is typing. */
    #filled = '';
    #expectedMs = 0;
    /** @type {Action | null} */
    #busy = null;
    #done;
    #changed;

    /**
     * @param {() => void} done called when the agent has acted
     * @param {() => void} changed
     */
    constructor(done, changed) {
        this.#changed = changed;
        this.#done = done;
        byId('scan').addEventListener('click', () => this.#ask('scan', `${this.#limit(1)}`, () => say('The scan is done.')));
        byId('count').addEventListener('click', () =>
            this.#ask('holders', `${this.#limit(HOLDERS_COST)}`, () => say('The holders are counted.')));
        byId('sample').addEventListener('click', () => this.#ask('allocations', `${ALLOCATIONS_MS}`, dismiss));
        byId('faster').addEventListener('click', () => this.#ask('accesses', '', () => say('Sampling at the full rate.')));
        byId('filter').addEventListener('submit', (event) => {
            event.preventDefault();
            const typed = this.#pattern.value;
            this.#ask('threads', typed.trim(), (answer) => {
                const warning = whyNoMatch(JSON.parse(answer));
                say(warning ?? 'The choice of threads is changed.', warning !== null);
                this.#filled = typed;
            });
        });
        this.#pattern.addEventListener('input', dismiss);
    }

    /**
     * @param {Frame} frame
     * @param {SourceState} source
     * @param {string | undefined} tab the one that is open
     */
    render(frame, { controllable, predicted_pause_ms: expected }, tab) {
        this.#expectedMs = expected ?? 0;
        const off = whyOff(frame, 'scan');
        const pause = expected == null ? 'pause unknown' : `pauses about ${duration(Number(expected.toPrecision(2)))}`;
        const sampling = frame.allocation_sampling?.active ?? false;
        show('scan', controllable, off !== null, this.#busy === 'scan' ? 'Scanning…' : `Scan now · ${off ? 'unavailable' : pause}`);
        show('count', controllable && tab === 'Heap' && !off, false,
            this.#busy === 'holders' ? 'Counting…' : `Count exactly · pauses up to ${duration(this.#limit(HOLDERS_COST))}`);
        show('sample', controllable && tab === 'Collector' && !whyOff(frame, 'allocations'), sampling,
            sampling ? 'Sampling…' : `Sample allocations for ${duration(ALLOCATIONS_MS)}`);
        show('faster', controllable && tab === 'Threads' && frame.sampling?.automatic === true, false,
            `Sample faster for ${duration(frame.sampling?.window_ms)}`);
        byId('filter').hidden = !controllable || tab !== 'Threads';
        const pattern = frame.selection?.pattern ?? '';
        if (this.#pattern.value === this.#filled && pattern !== this.#filled) this.#pattern.value = this.#filled = pattern;
    }

    /** @param {number} scans how many plain scans the request costs */
    #limit(scans) {
        return Number(Math.max(LEAST_LIMIT_MS, 2 * scans * this.#expectedMs).toPrecision(2));
    }

    /**
     * @param {Action} action
     * @param {string} body
     * @param {(answer: string) => void} succeeded
     */
    async #ask(action, body, succeeded) {
        if (this.#busy === action) return;
        this.#busy = action;
        dismiss();
        this.#changed();
        try {
            succeeded(await command(action, body));
            this.#done();
        } catch (error) {
            say(/** @type {Error} */ (error).message, true);
        }
        this.#busy = null;
        this.#changed();
    }
}

/**
 * @param {string} id
 * @param {boolean} shown
 * @param {boolean} disabled
 * @param {string} label
 */
function show(id, shown, disabled, label) {
    const button = byId(id);
    button.toggleAttribute('hidden', !shown);
    button.toggleAttribute('disabled', disabled);
    patch(button, label);
}
