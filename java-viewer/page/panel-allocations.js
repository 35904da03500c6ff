// Where objects are allocated, as a table and as a tree for the icicle: by class, then by frame from the innermost.
import { h } from './dom.js';
import { age, className, counted, duration, printable, rate, unqualified } from './format.js';
import { memoised, whyOff } from './frame.js';
import { branch } from './icicle.js';
import { choosableRow, empty, listing, member, note, openedRow, share } from './widgets.js';

const TAB = 'Allocations';

/** @param {AllocationSite} site */
const stepsOf = (site) => [className(site.class), ...site.stack];

/**
 * The key of a branch starts the keys of all that is under it.
 * @param {string[]} steps
 */
const keyOf = (steps) => steps.map((step) => `${step}\n`).join('');

/** @param {Frame} frame */
function whyNoSites(frame) {
    if (frame.allocation_sampling?.active) return 'Sampling allocations…';
    if (frame.allocations) return 'No allocation was sampled.';
    return whyOff(frame, 'allocations') ?? 'Allocations are sampled only on request: regionscope allocations PID, or the agent option allocations=on.';
}

/** @param {Frame} frame */
function quality(frame) {
    const { active, timestamp_ms: time, duration_ms: span } = frame.allocation_sampling ?? {};
    return `sampled over ${duration(span)}, ${active ? 'and going on' : age(frame, time)}`;
}

/**
 * The rate of all sites, those that are too small to be listed too.
 * @param {Frame} frame
 */
const totalOf = ({ allocations = [], allocation_sampling: sampling }) =>
    Math.max(sampling?.bytes_per_s ?? 0, allocations.reduce((sum, site) => sum + site.bytes_per_s, 0));

const rootOf = memoised((/** @type {AllocationSite[]} */ sites) => {
    const root = branch(null, '', 'all', 0);
    for (const site of sites) {
        let part = root;
        for (const step of stepsOf(site)) {
            const parent = part;
            part = parent.children.find(({ name }) => name === step) ?? branch(parent, parent.key + keyOf([step]), step, 0);
            part.size += site.bytes_per_s;
            if (site.humongous) Object.assign(part, { look: 'humongous', remark: 'with humongous objects' });
            parent.children.sort((a, b) => b.size - a.size);
        }
    }
    return root;
});

/**
 * @param {Frame} frame
 * @returns {Tree}
 */
export function allocationsTree(frame) {
    const root = frame.allocations?.length ? rootOf(frame.allocations) : null;
    if (root) root.size = totalOf(frame);
    return { tab: TAB, title: 'Who allocates', format: rate, root, note: root ? quality(frame) : whyNoSites(frame) };
}

/** @type {Panel} */
export const allocationsPanel = {
    title: TAB,
    searchable: true,
    render(frame, choice) {
        const sites = frame.allocations;
        if (!sites?.length) return [empty(whyNoSites(frame))];
        const { chosen } = choice;
        const under = sites.filter((site) => keyOf(stepsOf(site)).startsWith(chosen ?? ''));
        const narrowed = under.length > 0 && under.length < sites.length && !under.some((site) => keyOf(stepsOf(site)) === chosen);
        return [
            note(`${narrowed ? `${counted(under.length, 'site')} under the chosen cell` : 'By class and stack'} (${quality(frame)}).`),
            listing(['Class and site', 'Rate', 'Share'], narrowed ? under : sites, choice, {
                key: (site) => keyOf(stepsOf(site)),
                rows(site, key) {
                    const subject = member(className(site.class), site.humongous && 'humongous', site.stack.slice(0, 2).map(unqualified).join(' ← '));
                    const main = choosableRow(key, chosen, subject, rate(site.bytes_per_s), share(site.bytes_per_s, totalOf(frame)));
                    return key === chosen ? [main, openedRow(h('code.stack', site.stack.map(printable).join('\n')))] : main;
                },
            }),
        ];
    },
};
