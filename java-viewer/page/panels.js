// The open question's tab with its panels, and what the user has chosen in them.
import { byId, element, fillSwitch, h, patch } from './dom.js';
import { findingsOf } from './findings.js';
import { tickOf } from './frame.js';
import { startIcicle, tellPointed } from './icicle.js';
import { QUESTIONS, leadingQuestion } from './questions.js';
import { themeName } from './theme.js';
import { whenChanged } from './when-changed.js';
import { empty } from './widgets.js';

/** The height of a table's heading, in pixels: the first row is sought without scrolling. */
const HEADING = 40;

export class Panels {
    #node = byId('panel');
    #search = /** @type {HTMLInputElement} */ (byId('search'));
    /** @type {Question | null} null until the first frame has come */
    #question = null;
    /** @type {{panel: Panel, key: string} | null} */
    #chosen = null;
    /** The panels that list all their rows, and those whose icicle has all its levels. */
    #whole = { all: new Set(), deep: new Set() };
    /** @type {{name: string, inPlace: boolean} | null} the panel that has yet to be scrolled to */
    #sought = null;
    #width = 0;

    /** @param {() => void} changed */
    constructor(changed) {
        fillSwitch('tabs', QUESTIONS.map(({ title }) => title), (title) => {
            this.#open(title);
            changed();
        });
        byId('tabs').querySelectorAll('label').forEach((label, at) => label.append(h('span.badge'), h('small', QUESTIONS[at].asks)));
        this.#search.addEventListener('input', () => {
            this.#node.scrollTop = 0;
            changed();
        });
        document.addEventListener('click', (event) => {
            this.#click(/** @type {Element} */ (event.target));
            changed();
        });
        new ResizeObserver(([{ contentRect }]) => {
            this.#width = contentRect.width;
            changed();
        }).observe(this.#node);
        startIcicle(this.#node);
    }

    get title() {
        return this.#question?.title;
    }

    /**
     * Opens the tab that has a panel, and scrolls to it.
     * @param {string} name
     * @param {boolean} inPlace whether the page itself stays where it is
     */
    reveal(name, inPlace) {
        this.#open(QUESTIONS.find(({ panels }) => panels.some((panel) => panel.name === name))?.title);
        this.#search.value = '';
        this.#sought = { name, inPlace };
    }

    /** @param {string} [name] only if the choice is in this panel */
    release(name) {
        if (!name || this.#chosen?.panel.name === name) this.#chosen = null;
    }

    /**
     * The regions to light up; null if the choice is not one of regions.
     * @param {Frame} frame
     */
    lit(frame) {
        return this.#chosen?.panel.lit?.(frame, this.#chosen.key) ?? null;
    }

    /**
     * @param {Frame} frame
     * @param {number | null} region the one that is held
     */
    render(frame, region) {
        if (!this.#question) this.#open(leadingQuestion(frame));
        const question = /** @type {Question} */ (this.#question);
        const { advice, threads, selection, hot, classes, holders, allocations, pins, natives, scan, references, features, memory } = frame;
        const tables = [tickOf(frame), advice, threads, selection, hot, classes, holders, allocations,
            pins, natives, scan, references, features, memory, frame.waste_survey];
        const { all, deep } = this.#whole;
        whenChanged('tiles', [question, frame], () => patch(byId('tiles'), ...question.tiles(frame)));
        whenChanged('badges', [advice], () => renderBadges(frame));
        whenChanged('panel', [...tables, question, this.#chosen, this.#search.value, all.size, deep.size, region, this.#width, themeName()],
            () => this.#renderPanels(frame, question, region));
        if (this.#sought) this.#scrollTo(this.#sought);
        this.#sought = null;
    }

    /**
     * @param {Frame} frame
     * @param {Question} question
     * @param {number | null} region
     */
    #renderPanels(frame, { panels }, region) {
        const search = this.#search.value.trim();
        const filled = panels.map((panel) => {
            const chosen = this.#chosen?.panel === panel ? this.#chosen.key : null;
            const choice = { chosen, search, region, width: this.#width, all: this.#whole.all.has(panel), deep: this.#whole.deep.has(panel) };
            return { panel, nodes: panel.render(frame, choice).filter(Boolean) };
        }).filter(({ nodes }) => nodes.length);
        patch(byId('contents'), ...filled.map(({ panel }) => !panel.untitled && element('button.link', { 'data-panel': panel.name }, panel.name)));
        const sections = filled.map(({ panel, nodes }) => element('section', { 'data-name': panel.name }, !panel.untitled && h('h2', panel.name), ...nodes))
            .filter((section) => !search || section.querySelector('tbody tr, article'));
        patch(this.#node, ...(sections.length ? sections : [empty(`Nothing here matches “${search}”.`)]));
        tellPointed();
    }

    /** @param {{name: string, inPlace: boolean}} sought */
    #scrollTo({ name, inPlace }) {
        const section = /** @type {HTMLElement | null} */ (this.#node.querySelector(`[data-name='${name}']`));
        if (!section) return;
        const [row, tree] = ['.chosen', '#tree'].map((selector) => section.querySelector(selector));
        const stuck = tree && getComputedStyle(tree).position === 'sticky' ? tree.clientHeight : 0;
        // An icicle that would scroll away stays under the pointer.
        if (inPlace && tree && !stuck) return;
        const below = (/** @type {Element} */ node) => node.getBoundingClientRect().top - this.#node.getBoundingClientRect().top;
        this.#node.scrollTop += row ? below(row) - stuck - HEADING : below(section);
        if (!inPlace) byId('tables').scrollIntoView({ block: 'nearest' });
    }

    /** @param {string | undefined} title */
    #open(title) {
        if (title === this.title) return;
        this.#question = QUESTIONS.find((question) => question.title === title) ?? this.#question;
        for (const input of byId('tabs').querySelectorAll('input')) input.checked = input.value === title;
        this.#node.scrollTop = 0;
        this.#search.value = '';
        this.#whole = { all: new Set(), deep: new Set() };
        this.release();
    }

    /** @param {Element} target */
    #click(target) {
        const named = target.closest('[data-panel]')?.getAttribute('data-panel');
        if (named) this.reveal(named, target.closest('#panel') !== null);
        const name = named ?? target.closest('[data-name]')?.getAttribute('data-name');
        const panel = this.#question?.panels.find((each) => each.name === name);
        // An action is there to be copied, so a click in it chooses nothing.
        if (!panel || target.closest('code, .copy')) return;
        if (target.closest('[data-all]')) this.#whole.all.add(panel);
        if (target.closest('[data-deep]') && !this.#whole.deep.delete(panel)) this.#whole.deep.add(panel);
        const key = target.closest('[data-key]')?.getAttribute('data-key');
        if (key == null) return;
        const again = !named && this.#chosen?.panel === panel && this.#chosen.key === key;
        this.#chosen = key && !again ? { panel, key } : null;
    }
}

/**
 * Each tab shows how many findings it has.
 * @param {Frame} frame
 */
function renderBadges(frame) {
    const findings = findingsOf(frame).filter(({ footnote }) => !footnote);
    byId('tabs').querySelectorAll('.badge').forEach((badge, at) =>
        patch(badge, `${findings.filter(({ question }) => question === QUESTIONS[at].title).length || ''}`));
}
