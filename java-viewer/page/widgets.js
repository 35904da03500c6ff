// The small pieces that panels are made of.
import { element, h } from './dom.js';
import { UNKNOWN, percent, printable } from './format.js';

/** @typedef {import('./dom.js').Child} Child */

/** @param {string} text a formatted figure */
export const figure = (text) => (text === UNKNOWN ? h('span.unknown', text) : text);

/**
 * A name that is cut to fit, with the whole of it as a tooltip.
 * @param {string} text
 * @param {string} [whole]
 */
export const name = (text, whole = text) => element('span.name', { title: printable(whole) }, printable(text));

/** @param {string} text */
export const note = (text) => h('p.note', printable(text));

/** @param {string} text */
export const empty = (text) => h('p.empty', printable(text));

/**
 * @param {string} background
 * @param {string} [classes]
 */
export const swatch = (background, classes = '') =>
    element(`i.swatch${classes}`, { style: `background:${background}` });

/**
 * A percentage with a bar.
 * @param {number} part
 * @param {Figure | undefined} whole
 */
export function share(part, whole) {
    if (!whole) return '–';
    const bar = element('i', { style: `width:${Math.min(100, (100 * part) / whole).toFixed(0)}%` });
    return h('span', percent(part / whole), h('span.share', bar));
}

/**
 * @param {string[]} headings
 * @param {Node[]} rows
 */
export const table = (headings, rows) =>
    h('table', h('thead', h('tr', ...headings.map((heading) => h('th', heading)))), h('tbody', ...rows));

/** @param {Child[]} cells */
export const row = (...cells) =>
    h('tr', ...cells.map((cell) => h('td', typeof cell === 'string' ? figure(cell) : cell)));

/**
 * The button by which the keyboard chooses a row or a finding.
 * @param {boolean} chosen
 * @param {Child[]} children
 */
export const choiceButton = (chosen, ...children) =>
    element('button.choice', { 'aria-pressed': String(chosen) }, ...children);

/**
 * Makes an element one whose regions light up when it is clicked.
 * @param {HTMLElement} node
 * @param {string} key
 * @param {string | null} chosen
 */
export function choosable(node, key, chosen) {
    node.dataset.key = key;
    node.classList.toggle('chosen', key === chosen);
    return node;
}

/**
 * @param {string} key
 * @param {string | null} chosen
 * @param {Child} first
 * @param {Child[]} cells
 */
export const choosableRow = (key, chosen, first, ...cells) =>
    choosable(row(choiceButton(key === chosen, first), ...cells), key, chosen);

/** @param {[string, string][]} entries */
export const facts = (entries) =>
    h('dl.facts', ...entries.flatMap(([key, value]) => [h('dt', key), h('dd', figure(value))]));
