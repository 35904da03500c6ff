// The agent's findings. Choosing one shows its evidence and lights up its regions.
import { h } from './dom.js';
import { UNKNOWN, bytes, className, duration, percent, printable, rate, words } from './format.js';
import { wasteIn } from './frame.js';
import { choiceButton, choosable, empty, facts, note } from './widgets.js';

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
    if (key.endsWith('bytes_per_s')) return rate(value);
    if (key.startsWith('seconds_')) return duration(1000 * value);
    if (key.includes('share')) return percent(value);
    if (key.endsWith('bytes')) return bytes(value);
    return key.endsWith('_ms') ? duration(value) : String(Number(value.toFixed(3)));
}

/** @param {string} key its unit goes with the value */
const label = (key) => printable(words(key.replace(/^seconds_|_(bytes|ms|per_s)$/g, '')));

/**
 * @param {Finding} finding
 * @param {boolean} open
 */
function card({ kind, summary, action, severity, confidence, evidence }, open) {
    const title = kind[0].toUpperCase() + words(kind).slice(1).replace('numa', 'NUMA');
    const entries = open ? Object.entries(evidence) : [];
    return h(
        'article.finding',
        h('div.heading', choiceButton(open, title), severity && h('span.pill.severe', severity),
            h('span.pill', `${confidence} confidence`)),
        h('p', printable(summary)),
        action && action !== 'None.' && h('code', action.split('\n').map(printable).join('\n')),
        entries.length > 0 && h('div', h('h3', 'Evidence'), facts(entries.map(([key, value]) => [label(key), evidenceText(key, value)]))),
    );
}

/**
 * Whether a finding asks for something. The others only say why there is no advice on placement.
 * @param {Finding} finding
 */
export const matters = ({ kind, severity }) => severity !== 'info' && kind !== 'nothing-to-gain' && kind !== 'not-enough-data';

/**
 * The regions in which the finding's humongous objects end; those of all such objects, if it names none.
 * @param {Frame} frame
 * @param {Finding} finding
 * @returns {Lit}
 */
function tails(frame, { regions }) {
    const size = frame.heap?.region_bytes ?? 1;
    const lengths = new Map(frame.humongous?.map((giant) => [giant.region, Math.ceil(giant.bytes / size)]));
    const ends = regions?.length ? regions.map((start) => start + (lengths.get(start) ?? 1) - 1) : [...(frame.kinds ?? []).keys()];
    const wasteful = ends.filter((region) => wasteIn(frame, region));
    const waste = wasteful.reduce((sum, region) => sum + wasteIn(frame, region), 0);
    return waste ? { regions: wasteful, waste } : { regions: regions ?? [] };
}

/** @type {Panel} */
export const advicePanel = {
    title: 'Advice',
    render({ advice = [] }, { chosen }) {
        const keys = keysOf(advice);
        const cards = advice.flatMap((finding, at) => (matters(finding) ? [choosable(card(finding, keys[at] === chosen), keys[at], chosen)] : []));
        return [
            ...(cards.length ? cards : [empty('The agent has found nothing to mend.')]),
            ...advice.filter((finding) => !matters(finding)).map(({ summary }) => note(`On placement: ${summary}`)),
        ];
    },
    lit(frame, key) {
        const finding = frame.advice?.[keysOf(frame.advice).indexOf(key)];
        if (finding?.kind === 'humongous-waste') return tails(frame, finding);
        // A finding lists only the first of its regions, and a holder all.
        const holder = frame.holders?.find(({ name }) => name === finding?.evidence.holder);
        return { regions: holder?.regions ?? finding?.regions ?? [] };
    },
};
