// Builds and updates elements. A string only ever becomes a text node, never markup.

/** @typedef {Node | string | null | undefined | false} Child */

const SHAPES = ['svg', 'path'];

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {Child[]} children
 * @returns {(Node | string)[]}
 */
const present = (children) => children.flatMap((child) => (child ? [child] : []));

/**
 * @param {string} selector a tag with optional classes, as in "span.note"
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function element(selector, attributes, ...children) {
    const [tag, ...classes] = selector.split('.');
    const node = SHAPES.includes(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
    if (classes.length) node.setAttribute('class', classes.join(' '));
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...present(children));
    return node;
}

/**
 * An element without attributes.
 * @param {string} selector
 * @param {Child[]} children
 */
export const h = (selector, ...children) => element(selector, {}, ...children);

/**
 * Gives a parent these children, keeping the nodes that it has where it can. So focus, scrolling, selected text
 * and a click that is under way all survive ten updates a second.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
    const wanted = present(children).map((child) => (typeof child === 'string' ? new Text(child) : child));
    wanted.forEach((node, index) => {
        const old = parent.childNodes[index];
        if (!old) parent.append(node);
        else if (old.nodeName !== node.nodeName) old.replaceWith(node);
        else if (!old.isEqualNode(node)) update(old, node);
    });
    while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * @param {Node} old
 * @param {Node} node
 */
function update(old, node) {
    if (!(old instanceof Element && node instanceof Element)) {
        old.nodeValue = node.nodeValue;
        return;
    }
    for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    patch(old, ...node.childNodes);
}

/**
 * Fills a fieldset with radio buttons, the first of them on.
 * @param {string} id
 * @param {string[]} options
 * @param {(option: string) => void} choose
 */
export function fillSwitch(id, options, choose) {
    options.forEach((option, index) => {
        const input = element('input', { type: 'radio', name: id, value: option, autocomplete: 'off', ...(index ? {} : { checked: '' }) });
        input.addEventListener('change', () => choose(option));
        byId(id).append(h('label', input, option));
    });
}

/**
 * Runs an update, and then gives the focus back: to the same row if that has moved, or else to the box that it was in.
 * @param {() => void} change
 */
export function keepingFocus(change) {
    const focused = document.activeElement;
    const box = focused?.parentElement?.closest('[tabindex]');
    const keyOf = (/** @type {Element | null} */ node) => node?.closest('[data-key]')?.getAttribute('data-key');
    const key = keyOf(focused);
    change();
    if (!(box instanceof HTMLElement) || (focused?.isConnected && keyOf(focused) === key)) return;
    const same = key == null ? null : [...box.querySelectorAll('button')].find((button) => keyOf(button) === key);
    (same ?? box).focus({ preventScroll: true });
}
