// What to do about a finding, with a button that copies it.
import { say } from './answer.js';
import { h } from './dom.js';
import { printable } from './format.js';

/** @param {string | null | undefined} text */
export const action = (text) =>
    (text && text !== 'None.' ? h('div.action', h('code', text.split('\n').map(printable).join('\n')), h('button.copy', 'Copy')) : null);

export function startCopying() {
    document.addEventListener('click', async (event) => {
        const code = /** @type {Element} */ (event.target).closest('.copy')?.previousElementSibling;
        if (!code) return;
        try {
            await navigator.clipboard.writeText(code.textContent ?? '');
            say('Copied.');
        } catch {
            getSelection()?.selectAllChildren(code);
            say('The browser does not let the page copy. The text is selected: copy it yourself.', true);
        }
    });
}
