// The fields that retain the most memory, as a table with each one's past and as a tree for the icicle.
import { element, h } from './dom.js';
import { age, bytes, className, count, growth, printable, unqualified } from './format.js';
import { whyNoMarking } from './frame.js';
import { branch } from './icicle.js';
import { chart, trend } from './trend.js';
import { amount, choosableRow, empty, facts, listing, member, note, openedRow } from './widgets.js';

const TAB = 'Holders';
/** A change over the whole history of less than this share of live bytes is within a survey's error. */
const NOISE = 0.02;

/** @type {Record<string, string>} */
const KINDS = {
    static: 'static field', field: 'field', stack: 'thread stacks', threads: 'running threads', jni: 'JNI references',
    soft: 'freed when memory is short', finalizer: 'waiting for finalizers',
};

/** @param {Frame} frame */
const whyNoHolders = (frame) =>
    (frame.scan ? 'The holders are not known: only a survey, or regionscope holders --now, finds them.' : whyNoMarking(frame));

/**
 * A holder's rate of change: 0 if that is only noise, and null if it is unknown.
 * @param {Frame} frame
 * @param {Holder} holder
 */
function changeOf({ history, holding, advice }, { name, growth_bytes_per_s: rate }) {
    const times = history?.timestamps_ms ?? [];
    if (rate == null || advice?.some(({ kind, evidence }) => kind === 'growth' && evidence.holder === name)) return rate;
    if (times.length < 2) return null;
    return (Math.abs(rate) * (times[times.length - 1] - times[0])) / 1000 < NOISE * (holding?.live_bytes ?? 0) ? 0 : rate;
}

/** @param {Figure} change */
const changeText = (change) => (change === 0 ? 'steady' : growth(change));

/**
 * @param {Frame} frame
 * @returns {Tree}
 */
export function holdersTree(frame) {
    const { holders, holding, nesting } = frame;
    const tree = { tab: TAB, title: 'Who holds the memory', format: bytes };
    if (!holders || !holding) return { ...tree, root: null, note: whyNoHolders(frame) };
    const root = branch(null, '', 'live', holding.live_bytes);
    /** @type {Map<string | null | undefined, Branch>} */
    const made = new Map();
    for (const [at, holder] of holders.entries()) {
        const change = changeOf(frame, holder);
        const weak = holder.kind === 'soft' || holder.kind === 'finalizer';
        const above = nesting?.above[at];
        const through = !holder.within && above;
        const part = branch(made.get(above) ?? root, holder.name, holder.name, holder.retained_bytes);
        part.look = [(change ?? 0) > 0 ? 'growing' : weak && 'weak', through && 'through'].filter(Boolean).join('.');
        part.remark = [KINDS[holder.kind], change !== null && changeText(change), through && 'the holder above may not retain all of it']
            .filter(Boolean).join(' · ');
        made.set(holder.name, part);
    }
    for (const { name, classes } of holders) {
        const part = /** @type {Branch} */ (made.get(name));
        for (const each of part.children.length ? [] : classes) {
            Object.assign(branch(part, name, className(each.name), each.bytes), { look: 'contents', remark: `objects that ${name} retains` });
        }
    }
    if (holding.unheld_bytes) Object.assign(branch(root, '', 'no single holder', holding.unheld_bytes), { look: 'contents' });
    return { ...tree, root, note: `${holding.quality}, ${age(frame, holding.timestamp_ms)}` };
}

/**
 * @param {Frame} frame
 * @param {Holder} holder
 * @param {boolean} growing
 */
function opened(frame, holder, growing) {
    const lines = (/** @type {string[]} */ texts) => texts.map(printable).join('\n');
    /** @type {[string, string | false | 0 | null | undefined][]} */
    const entries = [
        ['kind', KINDS[holder.kind] ?? holder.kind],
        ['objects', count(holder.retained_objects)],
        ['instances', (holder.instances ?? 0) > 1 && count(holder.instances ?? 0)],
        ['largest instance', (holder.instances ?? 0) > 1 && holder.largest_instance_bytes && bytes(holder.largest_instance_bytes)],
        ['entries', holder.entries && count(holder.entries)],
        ['in threads', holder.pool && printable(holder.pool)],
        ['mostly by', holder.through && printable(holder.through)],
        ['allocated at', lines((holder.sites ?? []).map((site) => `${site.stack[0] ?? ''} (${className(site.class)})`))],
        ['mapped files', holder.mapped_bytes && bytes(holder.mapped_bytes)],
        ['Deflaters', holder.deflaters && count(holder.deflaters)],
        ['Inflaters', holder.inflaters && count(holder.inflaters)],
        ['direct buffers', holder.native_bytes && `${bytes(holder.native_bytes)} outside the heap`],
        ['class loaders', holder.loaders && count(holder.loaders)],
        ['path from a root', holder.path.length && lines([...holder.path, holder.name].map((step, at) => (at ? `→ ${step}` : step)))],
        ['largest classes', lines(holder.classes.map((each) => `${bytes(each.bytes)} ${className(each.name)}`))],
    ];
    return openedRow(chart(frame, frame.history?.holders?.[holder.name], 'Retained', growing),
        facts(entries.flatMap(([label, text]) => (text ? [[label, text]] : []))));
}

/** @param {Frame} frame */
function failure({ out_of_memory: error }) {
    if (!error?.thread) return null;
    return h('article.finding', h('b', 'OutOfMemoryError in thread ', h('bdi', printable(error.thread))),
        error.stack?.length ? h('code', error.stack.slice(0, 5).map(printable).join('\n')) : null);
}

/** @type {Panel} */
export const holdersPanel = {
    title: TAB,
    searchable: true,
    render(frame, choice) {
        const { holders, holding } = frame;
        if (!holders || !holding) return [empty(whyNoHolders(frame)), failure(frame)];
        const shared = (/** @type {boolean} */ leading) => holding.shared
            .filter((_, at) => at < (frame.nesting?.leading ?? 0) === leading)
            .map((pair) => h(leading ? 'p.finding' : 'p.note', printable(`${pair.names.join(' and ')} together retain ${bytes(pair.bytes)} that none does alone.`)));
        const folded = choice.all || choice.search ? [] : (frame.nesting?.folded ?? []).filter((name) => name !== choice.chosen);
        const listed = holders.filter(({ name }) => !folded.includes(name));
        return [
            ...shared(true),
            listing([`Holder (${holding.quality}, ${age(frame, holding.timestamp_ms)})`, 'Retains', 'Trend'], listed, choice, {
                key: ({ name }) => name,
                rows(holder, key) {
                    const change = changeOf(frame, holder);
                    const growing = (change ?? 0) > 0;
                    const main = choosableRow(key, choice.chosen, member(key, holder.within && `within ${unqualified(holder.within)}`),
                        amount(holder.retained_bytes, holding.live_bytes),
                        h('span', trend(frame, frame.history?.holders?.[key], growing), h('div.note', changeText(change))));
                    return key === choice.chosen ? [main, opened(frame, holder, growing)] : main;
                },
            }),
            folded.length ? element('button', { 'data-all': '' }, `Show the insides of libraries (${count(folded.length)})`) : null,
            note(`A field retains what would be freed without it. The figures nest, so they do not add up. No single holder retains ${bytes(holding.unheld_bytes)}.`),
            ...shared(false),
            holding.omitted ? note(`Left out: ${holding.omitted}`) : null,
            failure(frame),
        ];
    },
    lit: ({ holders }, key) => ({ regions: holders?.find(({ name }) => name === key)?.regions ?? [] }),
};
