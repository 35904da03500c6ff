// A tree of sizes as an icicle: each cell lies under the one that it is part of. The chosen cell fills the width.
import { byId, element, h, patch } from './dom.js';
import { percent, printable, unqualified } from './format.js';
import { empty, link } from './widgets.js';

const ROW = 23;
const ROWS_IN_VIEW = 4;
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
export function startIcicle() {
    const tell = (/** @type {Event} */ event) => {
        const cell = /** @type {Element} */ (event.target).closest('#icicle button');
        patch(byId('pointed'), cell?.getAttribute('aria-label') ?? byId('pointed').dataset.rest);
    };
    for (const type of ['pointerover', 'focusin', 'click']) byId('tree').addEventListener(type, tell);
}

/**
 * @param {Tree} tree
 * @param {string | null} chosen
 * @param {number} width in pixels
 */
export function renderIcicle({ tab, title, root, note, format }, chosen, width) {
    const top = root && ((chosen && find(root, chosen)) || root);
    const describe = (/** @type {Branch} */ { name, size, remark }) =>
        printable([`${name}: ${format(size)}`, percent(size / (root?.size || 1)), remark].filter(Boolean).join(' · '));
    /** @type {Node[]} */
    const cells = [];
    let overlap = false;
    let deepest = 0;
    const place = (/** @type {Branch} */ part, /** @type {number} */ left, /** @type {number} */ wide, /** @type {number} */ depth) => {
        if (wide * width < DRAWN) return;
        deepest = Math.max(deepest, depth);
        if (depth >= 0) {
            const style = `left:${(100 * left).toFixed(2)}%;width:${(100 * wide).toFixed(2)}%;top:${depth * ROW}px`;
            const action = { 'data-tab': tab, 'data-key': part.key, 'aria-label': describe(part), style };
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
    if (top) place(top, 0, 1, top === root ? -1 : 0);

    const above = top?.parent?.parent && top.parent;
    patch(byId('crumbs'), h('h2', title), root && h('span.note', `${format(root.size)}, ${note}`), h('span.grow'),
        above && link(tab, above.key, h('bdi', `↑ ${printable(unqualified(above.name))}`)), top !== root && h('span', link(tab, '', 'Zoom out')));
    patch(byId('icicle'), ...(root ? cells : [empty(note)]));
    let rest = root ? `Click a cell to zoom in${deepest >= ROWS_IN_VIEW ? ', or scroll for deeper ones' : ''}.` : '';
    if (overlap) rest += ' Some cells count the same objects, and are narrowed to fit.';
    if (top && top !== root) rest = describe(top);
    const line = byId('pointed');
    line.dataset.rest = rest;
    const pointed = byId('icicle').querySelector('button:hover') ?? byId('icicle').querySelector('button:focus');
    patch(line, pointed?.getAttribute('aria-label') ?? rest);
}
