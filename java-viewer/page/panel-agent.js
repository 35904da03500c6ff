// The agent itself: what is switched off and why, and its options.
import { h } from './dom.js';
import { duration, printable } from './format.js';
import { facts, note } from './widgets.js';

/** @type {Panel} */
export const agentPanel = {
    title: 'Agent',
    render({ agent, features }) {
        const off = Object.entries(features ?? {}).filter(([, { available }]) => !available);
        return [
            agent ? note(`Version ${agent.version}. CPU time so far: ${duration(agent.cpu_ms)}.`) : null,
            h('h3', 'Features that are off'),
            off.length ? facts(off.map(([feature, { reason }]) => [feature, printable(reason ?? '')])) : note('None.'),
            h('h3', 'Options'),
            facts(Object.entries(agent?.options ?? {}).map(([key, value]) => [key, printable(value || '–')])),
        ];
    },
};
