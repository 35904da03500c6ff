// The agent's findings. Choosing one shows its evidence and lights up its regions.
import { h } from './dom.js';
import { printable, words } from './format.js';
import { wasteIn } from './frame.js';
import { choiceButton, choosable, empty, facts, note } from './widgets.js';

/**
 * A finding keeps its key while its figures change and while findings of other kinds come and go.
 * @param {Finding[]} findings
 */
const keysOf = (findings) =>
    findings.map(({ kind }, index) => `${kind} ${findings.slice(0, index).filter((other) => other.kind === kind).length}`);

/**
 * @param {Finding} finding
 * @param {boolean} open
 */
function card({ kind, summary, action, severity, confidence, facts: evidence }, open) {
    const title = kind[0].toUpperCase() + words(kind).slice(1).replace('numa', 'NUMA');
    return h(
        'article.finding',
        h('div.heading', choiceButton(open, title), severity && h('span.pill.severe', severity),
            h('span.pill', `${confidence} confidence`)),
        h('p', printable(summary)),
        action && action !== 'None.' && h('code', action.split('\n').map(printable).join('\n')),
        open && evidence.length > 0 && h('div', h('h3', 'Evidence'),
            facts(evidence.map(({ label, lines }) => [printable(label), lines.map(printable).join('\n')]))),
    );
}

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
        const cards = advice.flatMap((finding, at) => (finding.footnote ? [] : [choosable(card(finding, keys[at] === chosen), keys[at], chosen)]));
        return [
            ...(cards.length ? cards : [empty('The agent has found nothing to mend.')]),
            ...advice.filter(({ footnote }) => footnote).map(({ summary }) => note(`On placement: ${summary}`)),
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
