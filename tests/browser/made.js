// Made-up frames, and recordings of them, written from the description in docs/recordings.md.
import { deflateRawSync, gzipSync } from 'node:zlib';

export const MIB = 2 ** 20;
/** 14 November 2023, 22:13:20 UTC. */
export const START = 1_700_000_000_000;

function big(bytes, value) {
    const all = Buffer.alloc(8);
    all.writeBigInt64BE(BigInt(Math.round(value)));
    return all.subarray(8 - bytes);
}

/** A gzip stream ends with its content's CRC-32 and length. */
const crc = (bytes) => gzipSync(bytes, { level: 0 }).subarray(-8, -4).reverse();

function matrixOf(count, links) {
    const rows = Array.from({ length: count }, () => Array(Math.ceil(count / 6)).fill(32));
    const weights = [];
    for (const [from, to, references] of links.toSorted((a, b) => a[1] - b[1] || a[0] - b[0])) {
        rows[to][Math.floor(from / 6)] += 1 << from % 6;
        for (let rest = references; rest > 0; rest = Math.floor(rest / 32)) weights.push(32 + (rest % 32) + (rest >= 32 ? 32 : 0));
    }
    return { rows: rows.map((row) => `${String.fromCharCode(...row).trimEnd()}\n`).join(''), weights: Buffer.from(weights) };
}

/** A key frame. Regions are `{kind, used, live, flags}`, and links `[from, to, count]`. */
export function bytesOf({ time, regions, links = [], tables }) {
    const ascii = (table) => JSON.stringify(table).replace(/[^ -~]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
    const parts = {
        head: Buffer.concat([big(8, 2 * time), big(8, time), big(8, MIB), big(4, 0)]),
        regions: Buffer.concat(regions.flatMap(({ kind, used = 0, live = -1, flags = 0 }) =>
            [Buffer.from(kind), big(1, flags), big(8, used), big(8, live)])),
        ...matrixOf(regions.length, links),
        ...Object.fromEntries(Object.entries(tables).filter(([, table]) => table).map(([name, table]) => [`table.${name}`, ascii(table)])),
    };
    const body = Buffer.concat(Object.entries(parts).flatMap(([name, value]) => {
        const packed = deflateRawSync(value);
        return [big(2, name.length), Buffer.from(name), big(4, value.length), big(4, packed.length), packed];
    }));
    const head = Buffer.concat([big(4, body.length), big(1, 1), crc(body)]);
    return Buffer.concat([head, crc(head), body]);
}

export const recordingOf = (frames) => Buffer.concat([Buffer.from('regionscope\0'), big(4, 1), ...frames.map(bytesOf)]);

export const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A frame of a G1 heap that has been scanned. `tables` replace the usual ones, but `heap` adds to its own. */
export function frame({ second = 0, regions, links, heap, ...tables }) {
    const time = START + 1000 * second;
    const sum = (figure) => regions.reduce((total, region) => total + Math.max(0, region[figure] ?? 0), 0);
    const size = regions.length * MIB;
    return {
        time,
        regions,
        links,
        tables: {
            jvm: { pid: 4711, version: '21.0.5', collector: 'G1', max_heap_bytes: size, main: 'com.shop.Main', state: 'running', out_of_memory: false },
            heap: {
                region_bytes: MIB, joined: 1, used_bytes: sum('used'), used_quality: 'exact', committed_bytes: size, live_bytes: sum('live'),
                live_quality: 'exact', pauses: 12, pause_ms: 80, known_flags: ['humongous'], known_status: ['pause'], ...heap,
            },
            scan: { number: 1, timestamp_ms: time, quality: 'exact', requested: true, objects: 1000, pause_ms: 5, duration_ms: 6, memory_bytes: MIB, workers: [] },
            matrix: { quality: 'exact', timestamp_ms: time },
            ...tables,
        },
    };
}

export const SHOP_REGIONS = 256;
export const SHOP_SECONDS = 20;
export const HOSTILE = '<img src=x onerror=alert(1)>';
export const taskThread = (index) => `Executor task launch worker for task ${index}.0 in stage 7.0 (TID ${41 + index})`;

/** A shop whose carts grow by 4 MiB a second, as surveys see it. */
export function shop(second) {
    const carts = (at) => (40 + 4 * at) * MIB;
    const live = (at) => carts(at) + 50 * MIB;
    const past = (figure) => many(second + 1, figure);
    const holder = (name, kind, size, within, regions, growth) => ({
        name, kind, retained_bytes: size, retained_objects: size / 64, native_bytes: kind === 'static' ? 3 * MIB : 0, loaders: 0, within,
        path: within ? [within] : [], classes: [{ name: '[B', objects: 10, bytes: size / 2 }], regions, growth_bytes_per_s: growth,
    });
    const marked = START + 1000 * (second - 3);
    const old = live(second) / MIB;
    return frame({
        second,
        regions: many(SHOP_REGIONS, (index) => {
            if (index < old) return { kind: 'O', used: MIB, live: MIB };
            return index < 240 ? { kind: '.', live: 0 } : { kind: 'E', used: MIB };
        }),
        links: many(50, (index) => [0, index + 1, 100 + index]),
        heap: {
            live_quality: 'estimated', soft_bytes: 8 * MIB, doubtful_bytes: 2 * MIB, pauses_since: 'jvm-start',
            used_after_collection_bytes: live(second), allocation_bytes_per_s: 40 * MIB,
        },
        scan: { number: second + 1, timestamp_ms: marked, quality: 'estimated', requested: false, objects: 9000, pause_ms: 0, duration_ms: 90, memory_bytes: MIB, workers: [] },
        matrix: { quality: 'sampled', timestamp_ms: marked },
        classes: [{ name: '[B', objects: 9000, bytes: carts(second), loaders: 1 }, { name: 'com.shop.Plugin', objects: 7, bytes: 4096, loaders: 7 }],
        holders: second && [
            holder('com.shop.Shop.CARTS', 'static', carts(second), null, many(carts(second) / MIB, (index) => index), 4 * MIB),
            holder('com.shop.Cart.lines', 'field', carts(second) / 2, 'com.shop.Shop.CARTS', [0, 1, 2], 2 * MIB),
            holder('com.shop.Catalogue.PRODUCTS', 'static', 30 * MIB, null, [old - 1], 0),
            holder(`stacks of ${HOSTILE}`, 'stack', 5 * MIB, null, [], null),
        ],
        holding: second && { number: second, timestamp_ms: marked, quality: 'estimated', live_bytes: live(second), unheld_bytes: 15 * MIB, shared: [], omitted: null },
        history: {
            timestamps_ms: past((at) => START + 1000 * (at - 3)), live_bytes: past(live), classes: { '[B': past(carts) },
            holders: { 'com.shop.Shop.CARTS': past(carts), 'com.shop.Catalogue.PRODUCTS': past(() => 30 * MIB) },
        },
        collections: [
            { kind: 'young', cause: 'G1 Evacuation Pause', count: Math.min(second, 5), pause_ms: 20, longest_ms: 6 },
            { kind: 'full', cause: 'System.gc()', count: second >= 15 ? 1 : 0, pause_ms: 60, longest_ms: 60 },
        ],
        allocations: [
            { class: '[B', bytes_per_s: 30 * MIB, humongous: false, stack: ['com.shop.Cart.add:12', 'com.shop.Web.post:40'] },
            { class: '[I', bytes_per_s: 6 * MIB, humongous: true, stack: ['com.shop.Login.derive:7', 'com.shop.Web.post:33'] },
            { class: '[B', bytes_per_s: 4 * MIB, humongous: false, stack: ['com.shop.Cart.add:12', 'com.shop.Batch.run:9'] },
        ],
        allocation_sampling: { active: false, timestamp_ms: START, duration_ms: 10_000, samples: 800, bytes_per_s: 50 * MIB },
        threads: many(506, (index) => ({ tid: 5000 + index, name: taskThread(index), selected: true, samples: index < 3 ? 136 - index : 0, regions: index < 3 ? { [index]: 100 } : {} })),
        selection: { pattern: '*', matched: 506, near_names: [] },
        sampling: { window_ms: 60_000, samples: 5567, heap_samples: 300, yield: 0.5, ended_samples: 5162, ended_threads: 90 },
        advice: [
            {
                kind: 'growth', severity: 'critical', confidence: 'high', effect: 0.5, regions: null, action: 'Bound or clear com.shop.Shop.CARTS.',
                summary: 'com.shop.Shop.CARTS grows by 4 MiB a second, and will fill the heap in 22 s.',
                evidence: { holder: 'com.shop.Shop.CARTS', bytes_per_s: 4 * MIB, seconds_until_full: 22, timestamp_ms: START },
            },
            { kind: 'nothing-to-gain', severity: 'info', confidence: 'high', effect: 0, regions: null, action: 'None.', summary: 'There is one NUMA node.', evidence: {} },
        ],
    });
}

/** The report of the shop's whole run, written once. */
export const shopReport = (rig) => (rig.shop ??= rig.report(rig.record(...many(SHOP_SECONDS + 1, shop))));
