// The small pieces that panels are made of.
import { element, h } from './dom.js';
import { UNKNOWN, bytes, count, percent, printable, unqualified } from './format.js';

/** @typedef {import('./dom.js').Child} Child */

/** @param {string} text a formatted figure */
export const figure = (text) => (text === UNKNOWN ? h('span.unknown', text) : text);

/**
 * A name. It is never cut: it wraps, after a dot where it can.
 * @param {string} text
 * @param {string} [classes]
 */
export const name = (text, classes = '') =>
    h(`span.name${classes}`, ...printable(text).split(/(?<=\w\.)(?=[A-Za-z])/).flatMap((piece, at) => (at ? [h('wbr'), piece] : [piece])));

/**
 * A class, field or method, with its package and any remarks in small print below.
 * @param {string} text
 * @param {(string | null | undefined | false)[]} remarks
 */
export function member(text, ...remarks) {
    const short = unqualified(text);
    const below = [text.slice(0, Math.max(0, text.length - short.length - 1)), ...remarks].filter(Boolean).join(' · ');
    return h('span', name(short), below && name(below, '.note'));
}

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
 * Bytes, with their share below.
 * @param {number} part
 * @param {Figure | undefined} whole
 */
export const amount = (part, whole) => h('span', bytes(part), whole ? h('div.note', percent(part / whole)) : null);

/**
 * @param {string[]} headings
 * @param {Node[]} rows
 */
const table = (headings, rows) =>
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
 * @template {HTMLElement | SVGElement} T
 * @param {T} node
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

/**
 * The row under a chosen one, across the table.
 * @param {Child[]} children
 */
export const openedRow = (...children) => h('tr.opened', element('td', { colspan: '9' }, ...children));

/**
 * A button that goes to a panel, and chooses a row there if it has a key.
 * @param {string} panel
 * @param {string} key
 * @param {Child[]} children
 */
export const link = (panel, key, ...children) => element('button.link', { 'data-panel': panel, 'data-key': key }, ...children);

const FIRST_ROWS = 12;

/**
 * Whether a text has all the words of a search.
 * @param {string} text
 * @param {string} search
 */
export const matches = (text, search) => search.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().includes(word));

/**
 * A table of the items that match the search: the first few and the chosen one, until the user asks for all.
 * @template T
 * @param {string[]} headings
 * @param {T[]} items
 * @param {Choice} choice
 * @param {{key(item: T): string, text?(item: T): string, rows(item: T, key: string): Node | Node[]}} item what is
 *     searched is its key and all that its row shows; a list too long to make every row gives that as `text`
 */
export function listing(headings, items, { chosen, search, all }, { key, text, rows }) {
    const cells = (/** @type {T} */ each) => [...[rows(each, key(each))].flat()[0].childNodes].map((cell) => cell.textContent);
    const found = search ? items.filter((each) => matches(text?.(each) ?? [key(each), ...cells(each)].join(' '), search)) : items;
    if (!found.length) return null;
    const shown = all ? found : found.filter((each, at) => at < FIRST_ROWS || key(each) === chosen);
    return h('div', table(headings, shown.flatMap((each) => rows(each, key(each)))),
        shown.length < found.length && element('button', { 'data-all': '' }, `Show all ${count(found.length)}`));
}

/** @param {[string, string][]} entries */
export const facts = (entries) =>
    h('dl.facts', ...entries.flatMap(([key, value]) => [h('dt', key), h('dd', figure(value))]));
