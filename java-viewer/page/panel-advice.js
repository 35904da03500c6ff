// The agent's findings on one question. Choosing one shows its action and its evidence, and lights up its regions.
import { action } from './action.js';
import { h } from './dom.js';
import { findingsOf, findingsPanel } from './findings.js';
import { printable } from './format.js';
import { wasteIn, whyUnplaced } from './frame.js';
import { choiceButton, choosable, facts, matches, note } from './widgets.js';

/**
 * @param {Finding & {title: string}} finding
 * @param {boolean} open
 * @param {boolean} leading whether the verdict says it already
 */
function card({ title, summary, action: next, severity, confidence, facts: evidence }, open, leading) {
    return h(
        'article.finding',
        h('div.heading', choiceButton(open, title), severity && h('span.pill.severe', severity),
            h('span.pill', `${confidence} confidence`), !open && h('span.grow'), !open && h('span.note', 'More')),
        (open || !leading) && h('p', printable(summary)),
        open && action(next),
        open && evidence.length > 0 && h('div', h('h3', 'Evidence'),
            facts(evidence.map(({ label, lines }) => [printable(label), lines.map(printable).join('\n')]))),
    );
}

/**
 * The regions in which humongous objects end. A finding lists only the first of its objects, and by their starts.
 * @param {Frame} frame
 * @returns {Lit | null}
 */
function tails(frame) {
    const regions = [...(frame.kinds ?? []).keys()].filter((region) => wasteIn(frame, region));
    return regions.length ? { regions, waste: regions.reduce((sum, region) => sum + wasteIn(frame, region), 0) } : null;
}

/**
 * @param {string} question
 * @returns {Panel}
 */
export const advicePanel = (question) => ({
    name: findingsPanel(question),
    untitled: true,
    render(frame, { chosen, search }) {
        const all = findingsOf(frame);
        const leading = all.find(({ kind }) => kind === frame.verdict?.kind);
        return all.filter((each) => each.question === question && matches(`${each.title} ${each.severity} ${each.summary} ${each.action}`, search))
            .map((finding) => {
                if (finding.footnote && question === 'Threads') return note(`On placement: ${finding.summary}`);
                return choosable(card(finding, finding.key === chosen, finding === leading && !search), finding.key, chosen);
            });
    },
    lit(frame, key) {
        const finding = findingsOf(frame).find((each) => each.key === key);
        if (!finding) return { regions: [], none: 'This frame does not have that finding.' };
        // A finding lists only the first of its regions, and a holder all.
        const holder = frame.holders?.find(({ name }) => name === finding.evidence.holder);
        return (finding.kind === 'humongous-waste' && tails(frame))
            || { regions: holder?.regions ?? finding.regions ?? [], none: holder ? whyUnplaced(frame) : 'This finding names no region.' };
    },
});
