// The answer: the verdict, its action, the findings behind it, and the thread that failed.
import { action } from './action.js';
import { byId, h, patch } from './dom.js';
import { findingsOf, findingsPanel } from './findings.js';
import { ago, duration, printable } from './format.js';
import { ownFrames } from './stack.js';
import { link } from './widgets.js';

/** @type {Record<string, string>} */
const STATES = { failed: 'Failed', trouble: 'Trouble', rising: 'Rising', unknown: 'Not known', clear: 'All clear' };
/** A verdict of more characters is set in smaller type. */
const LONG = 240;
const ERROR_FRAMES = 2;

/** @param {Frame} frame */
function failure({ out_of_memory: error }) {
    if (!error) return [];
    const stack = error.stack ?? [];
    return [
        h('p', h('b', 'OutOfMemoryError'), error.message && `: ${printable(error.message)}`,
            error.thread && ', in thread ', error.thread && h('b', h('bdi', printable(error.thread))), ' ',
            stack.length > 0 && link('Error', '', 'Whole stack')),
        h('code.stack', ownFrames(stack).slice(0, ERROR_FRAMES).map((method) => `at ${printable(method)}`).join('\n')),
    ];
}

/** @param {Frame} frame */
export function renderVerdict(frame) {
    const { state = 'unknown', summary = '', action: next, watched_ms: watched } = frame.verdict ?? {};
    const findings = findingsOf(frame).filter(({ footnote }) => !footnote);
    const when = [!frame.present && `as of ${ago(Date.now() - frame.timestamp)}`, watched && `watched for ${duration(watched)}`];
    byId('headline').dataset.state = state;
    patch(byId('standing'), h('span.pill', STATES[state]), h('span.note', when.filter(Boolean).join(' · ')), h('span.grow'),
        ...findings.map(({ question, key, title }) => link(findingsPanel(question), key, findings.length > 1 ? title : 'The finding')));
    patch(byId('verdict'), printable(summary));
    byId('verdict').classList.toggle('long', summary.length > LONG);
    patch(byId('next'), action(next));
    patch(byId('failure'), ...failure(frame));
}
