// The fields that retain the most memory, as a table with each one's past and as a tree for the icicle.
import { element, h } from './dom.js';
import { age, bytes, className, count, growth, printable, unqualified } from './format.js';
import { whyNoMarking, whyUnplaced } from './frame.js';
import { branch, icicle } from './icicle.js';
import { chart, trend } from './trend.js';
import { amount, choosableRow, empty, facts, listing, member, note, openedRow } from './widgets.js';

const NAME = 'Holders';

/** @type {Record<string, string>} */
const KINDS = {
    static: 'static field', field: 'field', stack: 'thread stacks', threads: 'running threads', jni: 'JNI references',
    soft: 'freed when memory is short', finalizer: 'waiting for finalizers',
};

/** @param {Frame} frame */
const whyNoHolders = (frame) =>
    (frame.scan ? 'The holders are not known: only a survey, or regionscope holders --now, finds them.' : whyNoMarking(frame));

/**
 * Whether it grows, and the agent blames it for that.
 * @param {Frame} frame
 * @param {Holder} holder
 */
const isGrowing = ({ verdict, advice = [] }, { name, growth_bytes_per_s: rate }) =>
    (rate ?? 0) > 0 && (verdict?.holder === name || [verdict, ...advice].some((each) => each?.evidence?.holder === name || each?.evidence?.holders?.includes(name)));

/** @param {Figure} change */
const changeText = (change) => (change === 0 ? 'steady' : growth(change));

/**
 * @param {Frame} frame
 * @param {Holder[]} holders
 * @param {NonNullable<Parts['holding']>} holding
 * @returns {Tree}
 */
function treeOf(frame, holders, holding) {
    const root = branch(null, '', 'live', holding.live_bytes);
    /** @type {Map<string | null | undefined, Branch>} */
    const made = new Map();
    for (const [at, holder] of holders.entries()) {
        const change = holder.growth_bytes_per_s;
        const weak = holder.kind === 'soft' || holder.kind === 'finalizer';
        const above = frame.nesting?.above[at];
        const through = !holder.within && above;
        const part = branch(made.get(above) ?? root, holder.name, holder.name, holder.retained_bytes);
        part.look = [isGrowing(frame, holder) ? 'growing' : weak && 'weak', through && 'through'].filter(Boolean).join('.');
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
    return { panel: NAME, format: bytes, root, note: `${holding.quality}, ${age(frame, holding.timestamp_ms)}` };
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
    return openedRow(chart(frame.history, frame.history?.holders?.[holder.name], 'Retained', { growing }),
        facts(entries.flatMap(([label, text]) => (text ? [[label, text]] : []))));
}

/** @type {Panel} */
export const holdersPanel = {
    name: NAME,
    render(frame, choice) {
        const { holders, holding } = frame;
        if (!holders || !holding) return [empty(whyNoHolders(frame))];
        const shared = (/** @type {boolean} */ leading) => holding.shared
            .filter((_, at) => at < (frame.nesting?.leading ?? 0) === leading)
            .map((pair) => h(leading ? 'p.finding' : 'p.note', printable(`${pair.names.join(' and ')} together retain ${bytes(pair.bytes)} that none does alone.`)));
        const folded = choice.all || choice.search ? [] : (frame.nesting?.folded ?? []).filter((name) => name !== choice.chosen);
        const listed = holders.filter(({ name }) => !folded.includes(name));
        return [
            ...shared(true),
            icicle(treeOf(frame, holders, holding), choice),
            listing([choice.search ? `Holder (${holding.quality}, ${age(frame, holding.timestamp_ms)})` : 'Holder', 'Retains', 'Trend'], listed, choice, {
                key: ({ name }) => name,
                rows(holder, key) {
                    const growing = isGrowing(frame, holder);
                    const main = choosableRow(key, choice.chosen, member(key, holder.within && `within ${unqualified(holder.within)}`),
                        amount(holder.retained_bytes, holding.live_bytes),
                        h('span', trend(frame.history, frame.history?.holders?.[key], growing), h('div.note', changeText(holder.growth_bytes_per_s))));
                    return key === choice.chosen ? [main, opened(frame, holder, growing)] : main;
                },
            }),
            folded.length ? element('button', { 'data-all': '' }, `Show the insides of libraries (${count(folded.length)})`) : null,
            note(`A field retains what would be freed without it. The figures nest, so they do not add up. No single holder retains ${bytes(holding.unheld_bytes)}.`),
            ...shared(false),
            holding.omitted ? note(`Left out: ${holding.omitted}`) : null,
        ];
    },
    lit(frame, key) {
        const holder = frame.holders?.find(({ name }) => name === key);
        return { regions: holder?.regions ?? [], none: holder ? whyUnplaced(frame) : 'This frame does not list that holder.' };
    },
};
