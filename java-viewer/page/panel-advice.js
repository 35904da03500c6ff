// The agent's findings. Choosing one shows its evidence and lights up its regions.
import { h } from './dom.js';
import { UNKNOWN, bytes, className, counted, duration, percent, printable, words } from './format.js';
import { choiceButton, choosable, empty, facts } from './widgets.js';

/**
 * A finding keeps its key while its figures change and while findings of other kinds come and go.
 * @param {Finding[]} findings
 */
const keysOf = (findings) =>
    findings.map(({ kind }, index) => `${kind} ${findings.slice(0, index).filter((other) => other.kind === kind).length}`);

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {string}
 */
function evidenceText(key, value) {
    if (value === null) return UNKNOWN;
    if (Array.isArray(value)) {
        const items = value.map((item) => evidenceText(key, item)).join(typeof value[0] === 'object' ? '\n' : ', ');
    // Without brackets, the list of node 0 alone would read as a count.
    return typeof value[0] === 'number' ? `[${items}]` : items || 'none';
    }
    if (typeof value === 'object') {
        return Object.entries(value).map(([inner, item]) => `${label(inner)} ${evidenceText(inner, item)}`).join(', ');
    }
    if (typeof value !== 'number') return printable(key.endsWith('class') ? className(String(value)) : String(value));
  if (key.includes('share')) return percent(value);
    if (key.endsWith('bytes')) return bytes(value);
    return key.endsWith('_ms') ? duration(value) : String(Number(value.toFixed(3)));
}

/** @param {string} key its unit goes with the value */
const label = (key) => printable(words(key.replace(/_(bytes|ms)$/, '')));

/**
 * @param {Finding} finding
 * @param {boolean} open
 */
function card({ kind, summary, action, confidence, evidence, regions }, open) {
    const title = kind[0].toUpperCase() + words(kind).slice(1).replace('numa', 'NUMA');
    const entries = open ? Object.entries(evidence) : [];
    return h(
        'article.finding',
        h('div.heading', choiceButton(open, title), h('span.pill', `${confidence} confidence`),
            regions?.length ? h('span.pill', counted(regions.length, 'region')) : null),
        h('p', printable(summary)),
        action && action !== 'None.' && h('code', action.split('\n').map(printable).join('\n')),
        entries.length > 0 && h('div', h('h3', 'Evidence'), facts(entries.map(([key, value]) => [label(key), evidenceText(key, value)]))),
    );
}

/** @type {Panel} */
export const advicePanel = {
    title: 'Advice',
    render({ advice }, chosen) {
        if (!advice?.length) return [empty('The agent has no findings yet.')];
        return keysOf(advice).map((key, index) => choosable(card(advice[index], key === chosen), key, chosen));
    },
    regions: ({ advice = [] }, key) => advice[keysOf(advice).indexOf(key)]?.regions ?? [],
};
