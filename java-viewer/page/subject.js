// What the verdict is about, with its curve: the part of the process or the holder that it names, or else the live heap.
import { byId, h, patch } from './dom.js';
import { age, bytes, className, count, growth, printable, unqualified } from './format.js';
import { whyNoMarking } from './frame.js';
import { leadingQuestion } from './questions.js';
import { chart } from './trend.js';
import { figure, link, name, note } from './widgets.js';

/** The part that a kind of finding, or of OutOfMemoryError, is about. @type {Map<unknown, string>} */
const PARTS = new Map([
    ['direct-memory', 'direct-buffers'], ['direct', 'direct-buffers'], ['metaspace', 'metaspace'], ['thread-leak', 'stacks'], ['threads', 'stacks'],
]);

/**
 * @typedef {object} Subject
 * @property {Node} title
 * @property {Figure | undefined} size
 * @property {(string | null | undefined | false | 0)[]} remarks
 * @property {Node | null} curve
 */

/** @param {string} holder */
const holderLink = (holder) => link('Holders', holder, name(holder));

/**
 * @param {Frame} frame
 * @param {NonNullable<Parts['memory']>} memory
 * @returns {Subject}
 */
function ofProcess(frame, memory) {
    const { verdict, memory_history: history, out_of_memory: error } = frame;
    const named = verdict?.evidence?.part ?? PARTS.get(verdict?.kind) ?? PARTS.get(error?.kind);
    const part = memory.parts.find((each) => each.name === named);
    const limit = part ? part.limit_bytes : memory.limit_bytes;
    const past = part ? history?.parts[part.name]
        : history?.timestamps_ms.map((_, at) => Object.values(history.parts).reduce((sum, values) => sum + (values[at] ?? 0), 0));
    return {
        title: link('Memory', '', part?.name ?? 'The process'),
        size: (part ?? memory).resident_bytes,
        remarks: [age(frame, memory.timestamp_ms), part?.trend === 'rising' && growth(part.growth_bytes_per_s), part?.limit_bytes && `limit ${bytes(limit)}`,
            memory.limit_bytes && `the container uses ${bytes(memory.container_used_bytes)} of ${bytes(memory.limit_bytes)}`],
        curve: chart(history, past, 'Resident', { limit, growing: part?.trend === 'rising' }),
    };
}

/**
 * @param {Frame} frame
 * @param {Holder} holder
 * @returns {Subject}
 */
function ofHolder(frame, holder) {
    const { history, holding } = frame;
    const [site] = holder.sites ?? [];
    return {
        title: holderLink(holder.name),
        size: holder.retained_bytes,
        remarks: [
            `${holding?.quality}, ${age(frame, holding?.timestamp_ms)}`, holder.growth_bytes_per_s && growth(holder.growth_bytes_per_s),
            holder.entries && `${count(holder.entries)} entries`,
            site?.stack[0] && `${unqualified(className(site.class))} from ${unqualified(site.stack[0])}`,
        ],
        curve: chart(history, history?.holders?.[holder.name], 'Retained', { growing: (holder.growth_bytes_per_s ?? 0) > 0 }),
    };
}

/**
 * @param {Frame} frame
 * @returns {Subject}
 */
function ofHeap(frame) {
    const { heap, history, jvm, scan } = frame;
    return {
        title: h('span', 'Live heap'),
        size: scan && heap?.live_bytes,
        remarks: [scan ? `${scan.quality}, ${age(frame, scan.timestamp_ms)}` : whyNoMarking(frame), jvm?.max_heap_bytes && `limit ${bytes(jvm.max_heap_bytes)}`],
        curve: chart(history, history?.live_bytes, 'Live bytes', { limit: jvm?.max_heap_bytes }),
    };
}

/** @param {Frame} frame */
export function renderSubject(frame) {
    const { verdict, holders, memory } = frame;
    const outside = leadingQuestion(frame) === 'Process' && memory;
    const holder = outside ? undefined : holders?.find((each) => each.name === verdict?.holder);
    const { title, size, remarks, curve } = (outside && ofProcess(frame, outside)) || (holder ? ofHolder(frame, holder) : ofHeap(frame));
    const others = [...new Set([verdict?.holder, ...(verdict?.evidence?.holders ?? [])])].flatMap((each) => (each && each !== holder?.name ? [each] : []));
    patch(byId('subject'), h('div.heading', h('h2', title), h('span.figure', figure(bytes(size)))), note(remarks.filter(Boolean).join(' · ')),
        others.length > 0 && h('div.heading.holders', h('span.note', holder ? 'Together with' : 'To change'),
            ...others.map((each) => (holders?.some((listed) => listed.name === each) ? holderLink(each) : h('span', printable(each))))),
        curve ?? h('p.empty', 'A curve needs two measurements.'));
}
