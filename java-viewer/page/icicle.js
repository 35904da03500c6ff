// A tree of sizes as an icicle: each cell lies under the one that it is part of. The chosen cell fills the width.
import { element, h, patch } from './dom.js';
import { percent, printable, unqualified } from './format.js';
import { link } from './widgets.js';

const ROW = 23;
const FIRST_LEVELS = 4;
/** In pixels: the narrowest cell that is drawn, that has a name, and that has its size too. */
const [DRAWN, NAMED, SIZED] = [3, 36, 230];

/**
 * @param {Branch | null} parent which gains it as its last child
 * @param {string} key
 * @param {string} name
 * @param {number} size
 * @returns {Branch}
 */
export function branch(parent, key, name, size) {
    const made = { key, name, size, children: [], parent };
    parent?.children.push(made);
    return made;
}

/**
 * @param {Branch} from
 * @param {string} key
 * @returns {Branch | undefined}
 */
const find = (from, key) => (from.key === key ? from : from.children.map((child) => find(child, key)).find(Boolean));

/** The names of cells are cut to fit, so the line below gives the whole of the one under the pointer or the focus. */
export function tellPointed() {
    const line = document.getElementById('pointed');
    const cell = document.querySelector('#icicle button:hover') ?? document.querySelector('#icicle button:focus');
    if (line) patch(line, cell?.getAttribute('aria-label') ?? line.dataset.rest);
}

/** @param {HTMLElement} box where icicles will be */
export function startIcicle(box) {
    for (const type of ['pointerover', 'focusin']) box.addEventListener(type, tellPointed);
}

/**
 * @param {Branch} part
 * @returns {number} how many levels lie under it
 */
const levelsUnder = ({ children }) => Math.max(0, ...children.map((child) => 1 + levelsUnder(child)));

/**
 * Its height does not change with the zoom, so the rows below stay under the pointer.
 * @param {Tree} tree
 * @param {Choice} choice
 */
export function icicle({ panel, root, note, format }, { chosen, search, deep, width }) {
    if (search) return null;
    const top = (chosen && find(root, chosen)) || root;
    const levels = levelsUnder(root);
    const rows = deep ? levels : Math.min(levels, FIRST_LEVELS);
    const describe = (/** @type {Branch} */ { name, size, remark }) =>
        printable([`${name}: ${format(size)}`, percent(size / (root.size || 1)), remark].filter(Boolean).join(' · '));
    /** @type {Node[]} */
    const cells = [];
    let overlap = false;
    const place = (/** @type {Branch} */ part, /** @type {number} */ left, /** @type {number} */ wide, /** @type {number} */ depth) => {
        if (wide * width < DRAWN || depth >= rows) return;
        if (depth >= 0) {
            const style = `left:${(100 * left).toFixed(2)}%;width:${(100 * wide).toFixed(2)}%;top:${depth * ROW}px`;
            const action = { 'data-panel': panel, 'data-key': part.key, 'aria-label': describe(part), style };
            cells.push(element(part.look ? `button.${part.look}` : 'button', action,
                wide * width >= NAMED && h('span', h('bdi', printable(unqualified(part.name)))),
                wide * width >= SIZED && h('b', format(part.size))));
        }
        const whole = Math.max(1, part.size, part.children.reduce((sum, { size }) => sum + size, 0));
        overlap ||= whole > 1.05 * part.size;
        let at = left;
        for (const child of part.children) {
            place(child, at, (wide * child.size) / whole, depth + 1);
            at += (wide * child.size) / whole;
        }
    };
    place(top, 0, 1, top === root ? -1 : 0);

    const above = top.parent?.parent && top.parent;
    const rest = top === root ? `Click a cell to zoom in.${overlap ? ' Some cells count the same objects, and are narrowed to fit.' : ''}` : describe(top);
    return element(rows > FIRST_LEVELS ? 'div.deep' : 'div', { id: 'tree' },
        element('div', { id: 'crumbs' }, h('h2', panel), h('span.note', `${format(root.size)}, ${note}`), h('span.grow'),
            above && link(panel, above.key, h('bdi', `↑ ${printable(unqualified(above.name))}`)), top !== root && h('span', link(panel, '', 'Zoom out')),
            levels > FIRST_LEVELS && h('span', element('button.link', { 'data-deep': '' }, deep ? 'Fewer levels' : `All ${levels} levels`))),
        element('div', { id: 'icicle', style: `height:${rows * ROW}px` }, ...cells),
        element('p.note', { id: 'pointed', 'data-rest': rest }, rest));
}
