// Where objects are allocated, as a table and as an icicle: by class, then by frame from the innermost outside the JDK.
import { h } from './dom.js';
import { age, className, counted, duration, printable, rate, unqualified } from './format.js';
import { memoised, whyOff } from './frame.js';
import { branch, icicle } from './icicle.js';
import { ownFrames } from './stack.js';
import { choosableRow, empty, listing, member, note, openedRow, share } from './widgets.js';

const NAME = 'Allocations';
const FRAMES_SHOWN = 2;

/** @param {AllocationSite} site */
const stepsOf = (site) => [className(site.class), ...ownFrames(site.stack)];

/**
 * The JDK's frames on top of a site's stack.
 * @param {AllocationSite} site
 */
const insideOf = ({ stack }) => stack.slice(0, stack.length - ownFrames(stack).length);

/**
 * The key of a branch starts the keys of all that is under it.
 * @param {string[]} steps
 */
const keyOf = (steps) => steps.map((step) => `${step}\n`).join('');

/** @param {AllocationSite} site */
const rowKey = (site) => keyOf([...stepsOf(site), ...insideOf(site)]);

/** For each site the frames that its row shows: its first own ones, and those in which it differs from a site that has the same. */
const labelsOf = memoised((/** @type {AllocationSite[]} */ sites) => {
    const parted = sites.map((site) => ({ site, own: ownFrames(site.stack), inside: insideOf(site), start: keyOf(stepsOf(site).slice(0, 1 + FRAMES_SHOWN)) }));
    const differsAt = (/** @type {string[]} */ mine, /** @type {string[]} */ theirs) => mine.findIndex((method, at) => method !== theirs[at]);
    return new Map(parted.map(({ site, own, inside, start }) => {
        const alike = parted.filter((other) => other.start === start);
        const outer = new Set(alike.map((other) => differsAt(own, other.own)));
        const inner = new Set([0, ...alike.filter((other) => keyOf(other.own) === keyOf(own)).map((other) => differsAt(inside, other.inside))]);
        const isShown = (/** @type {number} */ at) => at < FRAMES_SHOWN || outer.has(at);
        const callers = own.flatMap((method, at) => (isShown(at) ? [(isShown(at - 1) ? '' : '… ← ') + unqualified(method)] : []));
        const within = inside.filter((_, at) => inner.has(at)).map(unqualified);
        return [site, [callers.join(' ← '), within.length > 0 && `in ${within.join(' ← ')}`]];
    }));
});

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

/** @type {Panel} */
export const allocationsPanel = {
    name: NAME,
    render(frame, choice) {
        const sites = frame.allocations;
        if (!sites?.length) return [empty(whyNoSites(frame))];
        const { chosen } = choice;
        const under = sites.filter((site) => rowKey(site).startsWith(chosen ?? ''));
        const narrowed = under.length > 0 && under.length < sites.length && !under.some((site) => rowKey(site) === chosen);
        return [
            icicle({ panel: NAME, format: rate, root: Object.assign(rootOf(sites), { size: totalOf(frame) }), note: quality(frame) }, choice),
            narrowed ? note(`${counted(under.length, 'site')} under the chosen cell.`) : null,
            listing(['Class and site', 'Rate', 'Share'], narrowed ? under : sites, choice, {
                key: rowKey,
                rows(site, key) {
                    const subject = member(className(site.class), site.humongous && 'humongous', ...(labelsOf(sites).get(site) ?? []));
                    const main = choosableRow(key, chosen, subject, rate(site.bytes_per_s), share(site.bytes_per_s, totalOf(frame)));
                    return key === chosen ? [main, openedRow(h('code.stack', site.stack.map(printable).join('\n')))] : main;
                },
            }),
        ];
    },
};
