// The process's memory by part, in a report.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MIB, START, many, shop } from './made.js';
import { choose, rowsOf } from './user.js';

export function memory(rig) {
    test("the parts are stacked against the container's limit", async () => {
        const past = { heap: () => 200 * MIB, malloc: (at) => (50 + 10 * at) * MIB, metaspace: () => null };
        const last = shop(10);
        last.tables.memory = {
            timestamp_ms: last.time, resident_bytes: 350 * MIB, limit_bytes: 700 * MIB, container_used_bytes: 360 * MIB, threads: 30,
            parts: Object.entries(past).map(([name, figure]) => ({
                name, resident_bytes: figure(10), limit_bytes: name === 'heap' ? 256 * MIB : null,
                growth_bytes_per_s: name === 'malloc' ? 10 * MIB : 0, trend: name === 'malloc' ? 'rising' : 'steady',
            })),
        };
        last.tables.memory_history = {
            timestamps_ms: many(11, (at) => START + 1000 * at),
            parts: Object.fromEntries(Object.entries(past).map(([name, figure]) => [name, many(11, figure)])),
        };
        const page = await rig.open(await rig.report(rig.record(last)), { offline: true });
        await choose(page, 'Process');
        const [heap, malloc, , limit] = await page.locator('#panel .stacked path').evaluateAll((paths) =>
            paths.map((path) => 100 - path.getBBox().y));
        assert.deepEqual([heap, malloc].map((top) => Math.round((700 * top) / limit)), [200, 350]);
        assert.deepEqual(await rowsOf(page, 'Memory'), ['heap 200 MiB 256 MiB steady', 'malloc 150 MiB +10 MiB/s', 'metaspace unknown steady']);
    });
}
