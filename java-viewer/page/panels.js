// The tabs of tables and the icicle that goes with them, and what the user has chosen in either.
import { byId, fillSwitch, patch } from './dom.js';
import { renderIcicle, startIcicle } from './icicle.js';
import { advicePanel } from './panel-advice.js';
import { agentPanel } from './panel-agent.js';
import { allocationsPanel, allocationsTree } from './panel-allocations.js';
import { classesPanel } from './panel-classes.js';
import { collectionsPanel } from './panel-collections.js';
import { holdersPanel, holdersTree } from './panel-holders.js';
import { hotPanel } from './panel-hot.js';
import { memoryPanel } from './panel-memory.js';
import { nativePanel } from './panel-native.js';
import { referencesPanel } from './panel-references.js';
import { threadsPanel } from './panel-threads.js';
import { wastePanel } from './panel-waste.js';
import { whenChanged } from './when-changed.js';

const PANELS = [
    holdersPanel, advicePanel, memoryPanel, wastePanel, classesPanel, collectionsPanel, allocationsPanel,
    threadsPanel, hotPanel, referencesPanel, nativePanel, agentPanel,
];

/** The height of a table's heading, in pixels: the first row is sought without scrolling. */
const HEADING = 40;

export class Panels {
    #node = byId('panel');
    #search = /** @type {HTMLInputElement} */ (byId('search'));
    #panel = PANELS[0];
    /** @type {string | null} */
    #chosen = null;
    #all = false;
    /** Whether the chosen row has yet to be scrolled to. */
    #sought = false;
    #width = 0;

    /** @param {() => void} changed */
    constructor(changed) {
        fillSwitch('tabs', PANELS.map(({ title }) => title), (title) => {
            this.open(title);
            changed();
        });
        this.#search.addEventListener('input', changed);
        document.addEventListener('click', (event) => {
            this.#click(/** @type {Element} */ (event.target));
            changed();
        });
        new ResizeObserver(([{ contentRect }]) => {
            this.#width = contentRect.width;
            changed();
        }).observe(byId('icicle'));
        startIcicle();
    }

    get title() {
        return this.#panel.title;
    }

    /** @param {string} title */
    open(title) {
        if (title === this.title) return;
        this.#panel = PANELS.find((panel) => panel.title === title) ?? this.#panel;
        for (const input of byId('tabs').querySelectorAll('input')) input.checked = input.value === title;
        this.#node.scrollTop = 0;
        this.#search.value = '';
        this.#all = false;
        this.release();
    }

    release() {
        this.#chosen = null;
    }

    /**
     * The regions to light up; null if the choice is not one of regions.
     * @param {Frame} frame
     */
    lit(frame) {
        return (this.#chosen !== null && this.#panel.lit?.(frame, this.#chosen)) || null;
    }

    /**
     * @param {Frame} frame
     * @param {number | null} region the one that is held
     */
    render(frame, region) {
        const { advice, threads, selection, hot, classes, holders, allocations, pins, natives, scan, references, features } = frame;
        // The tables change about once a second, as do the ages in them: far less often than the frame.
        const common = [this.#panel, this.#chosen, Math.floor(frame.time / 1000), scan, holders, allocations];
        const choice = { chosen: this.#chosen, search: this.#search.value, all: this.#all, region };
        whenChanged('panel', [...common, ...Object.values(choice), advice, threads, selection, hot, classes, pins, natives, references, features, frame.memory, frame.waste_survey], () => {
            this.#search.hidden = !this.#panel.searchable;
            patch(this.#node, ...this.#panel.render(frame, choice));
        });
        whenChanged('icicle', [...common, this.#width], () => {
            const tree = this.#panel === allocationsPanel ? allocationsTree(frame) : holdersTree(frame);
            renderIcicle(tree, tree.tab === this.title ? this.#chosen : null, this.#width);
        });
        if (this.#sought) this.#node.scrollTop = (/** @type {HTMLElement | null} */ (this.#node.querySelector('.chosen'))?.offsetTop ?? 0) - HEADING;
        this.#sought = false;
    }

    /** @param {Element} target */
    #click(target) {
        this.#all ||= target.closest('[data-all]') !== null;
        const choosable = target.closest('[data-key]');
        // An action is there to be copied, so a click in it only selects text.
        if (!(choosable instanceof HTMLElement) || target.closest('code')) return;
        const { tab, key } = choosable.dataset;
        if (tab) {
            this.open(tab);
            this.#search.value = '';
            this.#sought = true;
            byId('icicle').scrollTop = 0;
        }
        this.#chosen = (!tab && key === this.#chosen) || !key ? null : key;
    }
}
