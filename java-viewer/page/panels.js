// The tabs of tables, and the row or finding that is chosen in them.
import { byId, fillSwitch, patch } from './dom.js';
import { advicePanel } from './panel-advice.js';
import { agentPanel } from './panel-agent.js';
import { classesPanel } from './panel-classes.js';
import { hotPanel } from './panel-hot.js';
import { nativePanel } from './panel-native.js';
import { threadsPanel } from './panel-threads.js';
import { workersPanel } from './panel-workers.js';
import { whenChanged } from './when-changed.js';

const PANELS = [advicePanel, threadsPanel, hotPanel, classesPanel, nativePanel, workersPanel, agentPanel];

export class Panels {
    #node = byId('panel');
    #panel = PANELS[0];
    /** @type {string | null} */
    #chosen = null;

    /** @param {() => void} changed */
    constructor(changed) {
        fillSwitch('tabs', PANELS.map(({ title }) => title), (title) => {
            this.#panel = PANELS.find((panel) => panel.title === title) ?? this.#panel;
            this.#node.scrollTop = 0;
            this.release();
            changed();
        });
        this.#node.addEventListener('click', (event) => {
            const target = /** @type {Element} */ (event.target);
            const key = target.closest('[data-key]')?.getAttribute('data-key');
            // An action is there to be copied, so a click in it only selects text.
            if (key == null || target.closest('code')) return;
            this.#chosen = key === this.#chosen ? null : key;
            changed();
        });
    }

    release() {
        this.#chosen = null;
    }

    /**
     * The regions to light up.
     * @param {Frame} frame
     */
    lit(frame) {
        return this.#chosen === null ? [] : (this.#panel.regions?.(frame, this.#chosen) ?? []);
    }

    /** @param {Frame} frame */
    render(frame) {
        const { advice, threads, selection, hot, classes, pins, natives, scan, features } = frame;
        const tables = [advice, threads, selection, hot, classes, pins, natives, scan, features];
        // The tables change about once a second, as do the ages in them: far less often than the frame.
        whenChanged('panel', [this.#panel, this.#chosen, Math.floor(frame.time / 1000), ...tables], () =>
            patch(this.#node, ...this.#panel.render(frame, this.#chosen)));
    }
}
