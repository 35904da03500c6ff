// What is unknown, what is hard to reach, and what a choice holds on to. All in one report, with a frame for each case.
import assert from 'node:assert/strict';
import { before, beforeEach, test } from 'node:test';
import { MIB, START, frame, many, taskThread } from './made.js';
import * as user from './user.js';

const { choose, goTo, panel, press, rowsOf, shows, textOf } = user;
const REGIONS = 4096;
const DEPTH = 9;
const [EMPTY, SCANNED, GROWN, SURVEYED, COLLECTED] = [0, 1, 2, 3, 4];

const longName = (index) => `${'org.example.scheduler.'.repeat(8)}${taskThread(index)}`;
const regions = (known) => many(REGIONS, (index) => ({ kind: 'O', used: MIB, live: known(index) ? MIB : -1 }));
const threads = (samples) => many(500, (index) => ({ tid: 100 + index, name: longName(index), selected: true, ...samples(index) }));
const site = (rate, ...stack) => ({ class: '[B', bytes_per_s: rate * MIB, humongous: rate === 9, stack });
const GROW = ['java.util.Arrays.copyOf:3537', 'java.lang.AbstractStringBuilder.grow:228', 'java.lang.StringBuilder.append:179'];
const LINKS = [[10, 20, 7], [20, 30, 5], [30, 10, 3]];

const scanned = (second, links, more) => frame({
    second,
    regions: regions(() => true),
    links,
    holders: many(DEPTH, (level) => ({
        name: `com.shop.Level${level}.next`, kind: 'field', retained_bytes: (4000 - level) * MIB, retained_objects: 10, native_bytes: 0,
        within: level ? `com.shop.Level${level - 1}.next` : null, path: [], classes: [], regions: [level], growth_bytes_per_s: level ? 0 : 10,
    })),
    holding: { timestamp_ms: START + 1000 * second, quality: 'exact', live_bytes: REGIONS * MIB, unheld_bytes: 0, shared: [], omitted: null },
    classes: [{ name: 'com.shop.Rare', objects: 1, bytes: 16 }],
    region_classes: { 10: [{ name: '[B', bytes: MIB }] },
    collections: [{ kind: 'young', cause: 'G1 Humongous Allocation', count: 3, pause_ms: 9, longest_ms: 4 }, { kind: 'full', cause: 'System.gc()', count: 1, pause_ms: 5, longest_ms: 5 }],
    allocations: [
        site(9, ...GROW, 'com.shop.Json.write:5', 'com.shop.Web.reply:8', 'com.shop.Web.handle:3', 'com.shop.Orders.list:21'),
        site(8, ...GROW, 'com.shop.Json.write:5', 'com.shop.Web.reply:8', 'com.shop.Web.handle:3', 'com.shop.Carts.show:44'),
        site(7, ...GROW, 'com.shop.Log.line:2'),
        site(6, GROW[0], 'java.lang.String.getBytes:1', 'com.shop.Log.line:2'),
        site(5, ...GROW),
    ],
    allocation_sampling: { active: false, timestamp_ms: START, duration_ms: 10_000, samples: 800 },
    threads: threads((index) => ({ samples: 600 - index, regions: { [index]: 10 } })),
    sampling: { window_ms: 60_000, samples: 175_250, ended_samples: 0, heap_samples: 5000, yield: 0.5 },
    ...more,
});

/** Keeps each text that is drawn beyond the edge of its canvas. */
function watchLabels() {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.labels = { drawn: 0, clipped: [] };
    CanvasRenderingContext2D.prototype.fillText = function draw(text, x, y) {
        const box = this.measureText(text);
        const corners = [[x - box.actualBoundingBoxLeft, y - box.actualBoundingBoxAscent], [x + box.actualBoundingBoxRight, y + box.actualBoundingBoxDescent]]
            .map(([left, top]) => this.getTransform().transformPoint({ x: left, y: top }));
        window.labels.drawn++;
        if (text && corners.some((at) => at.x < 0 || at.y < 0 || at.x > this.canvas.width || at.y > this.canvas.height)) window.labels.clipped.push(text);
        fillText.call(this, text, x, y);
    };
}

export function cases(rig) {
    let page;
    before(async () => {
        const unsampled = { threads: threads(() => ({ samples: 0, regions: {} })), sampling: { window_ms: 60_000, samples: 0, heap_samples: 0, yield: null } };
        const missed = { hot: { fields: [], classes: [], regions: [] }, sampling: { window_ms: 60_000, samples: 2000, heap_samples: 0, yield: 0 } };
        const moved = frame({ second: COLLECTED, regions: regions((index) => index === 10), links: [[10, 10, 9]] });
        page = await rig.open(await rig.report(rig.record(
            frame({ regions: regions(() => false), scan: null, matrix: { quality: 'unavailable', timestamp_ms: null }, scan_plan: { surveying: true }, ...unsampled }),
            scanned(SCANNED, LINKS),
            scanned(GROWN, [[1, 2, 1], ...LINKS, ...many(198, (index) => [3890 + index, 3891 + index, 1])]),
            scanned(SURVEYED, LINKS.slice(0, 1), { matrix: { quality: 'sampled', timestamp_ms: START } }),
            { ...moved, tables: { ...scanned(COLLECTED, []).tables, threads: threads(() => ({ samples: 4, regions: {} })), ...missed } },
        )), { viewport: { width: 1280, height: 800 } });
    });
    beforeEach(async () => {
        for (const option of ['Map', 'Heap']) await choose(page, option);
        await press(page, 'Escape');
    });

    const caption = () => textOf(page, '#caption');
    async function keys(...names) {
        await page.locator('#stage').focus();
        for (const name of names) await press(page, name);
    }

    test('after a collection and before any figures, references and the regions of threads are unknown, with the reason', async () => {
        for (const [second, references, sampled] of [
            [COLLECTED, /unknown: some regions have moved/, /none since the collector moved/],
            [EMPTY, /unknown. The first survey is under way/, /No thread has been sampled lately/],
        ]) {
            await goTo(page, second);
            await choose(page, 'Threads');
            assert.match(await textOf(page, panel('Threads')), sampled);
            assert.match(await textOf(page, panel('Hot fields')), /No (sample has fallen in the heap|thread has been sampled) lately/);
            assert.match((await rowsOf(page, 'Threads'))[0], / 100 unknown /);
            await choose(page, 'Heap');
            assert.match(await textOf(page, panel('References')), references);
            await choose(page, 'All lines');
            assert.match(await caption(), references);
            await user.clickRegion(page, REGIONS, 20);
            assert.match(await textOf(page, panel('References')), references);
            assert.doesNotMatch(await textOf(page, 'main'), /\b0 links/);
            await press(page, 'Escape');
        }
    });

    test('a cell in which a survey saw nothing is unknown, and one that a scan found empty is zero', async () => {
        await choose(page, 'Matrix');
        await goTo(page, SURVEYED);
        await keys('ArrowRight');
        assert.equal(await caption(), 'References from region 10 to region 10 are unknown: a survey sees only some references.');
        await goTo(page, SCANNED);
        assert.equal(await caption(), '0 references from region 10 to region 10.');
    });

    test('where nothing has moved, no collection is blamed, and a region has its figures', async () => {
        await goTo(page, SCANNED);
        await page.locator(panel('Classes')).getByRole('button', { name: 'Rare' }).click();
        await shows(page, '#caption', 'not among the largest classes');
        await user.clickRegion(page, REGIONS, 10);
        assert.match(await textOf(page, '#details'), /live 1 MiB \(exact\)[^]*byte\[\]\s*1 MiB[^]*#20 old\s*7 refs/);
        assert.doesNotMatch(await textOf(page, 'main'), /moved/);
    });

    test("a holder's rate is the agent's, however small", async () => {
        await goTo(page, SCANNED);
        assert.deepEqual((await rowsOf(page, 'Holders')).slice(0, 2).map((row) => row.split('% ')[1]), ['+35.2 KiB/h', 'steady']);
    });

    test('holders nested nine deep can all be reached in the icicle', async () => {
        await goTo(page, SCANNED);
        await page.getByRole('button', { name: `All ${DEPTH} levels` }).click();
        await page.locator(`#icicle button[aria-label^='com.shop.Level${DEPTH - 1}']`).click();
        await shows(page, '#panel tr.chosen', `Level${DEPTH - 1}.next`);
        await page.getByRole('button', { name: 'Zoom out' }).click();
        await page.getByRole('button', { name: 'Fewer levels' }).click();
        await user.painted(page);
        assert.equal(await page.locator('#icicle button').count(), 4);
    });

    test("allocation sites lead with the application's frame, and no two read alike", async () => {
        await goTo(page, SCANNED);
        await choose(page, 'Collector');
        assert.deepEqual((await rowsOf(page, 'Allocations')).map((row) => row.replace(/^byte\[\] | \d MiB\/s.*/g, '')), [
            'humongous · Json.write:5 ← Web.reply:8 ← … ← Orders.list:21 · in Arrays.copyOf:3537',
            'Json.write:5 ← Web.reply:8 ← … ← Carts.show:44 · in Arrays.copyOf:3537',
            'Log.line:2 · in Arrays.copyOf:3537 ← AbstractStringBuilder.grow:228',
            'Log.line:2 · in Arrays.copyOf:3537 ← String.getBytes:1',
            'Arrays.copyOf:3537 ← AbstractStringBuilder.grow:228',
        ]);
        assert.equal(await page.locator("#icicle button[aria-label^='com.shop.Json.write:5']").evaluate((cell) => cell.offsetTop / cell.offsetHeight), 1);
    });

    test('the search finds any word that a row shows, in every table of the tab', async () => {
        await goTo(page, SCANNED);
        const found = async (words) => {
            await page.locator('#search').fill(words);
            await user.painted(page);
            return page.locator('#panel tbody tr').allInnerTexts();
        };
        assert.equal((await found('within level3.next')).length, 2);
        assert.match((await found('old #30 5')).join('|'), /^#20 → #30[^|]*$/);
        await choose(page, 'Collector');
        assert.match((await found('humongous')).join('|'), /^G1 Humongous Allocation[^|]*\|byte\[\][^|]*$/);
        assert.deepEqual(await found('nowhere'), []);
        assert.equal(await textOf(page, '#panel'), 'Nothing here matches “nowhere”.');
    });

    test('a pair of regions is let go for a region or a cell, and the keys move on from it', async () => {
        await goTo(page, SCANNED);
        const pair = page.locator(panel('References')).getByRole('button', { name: '#20 → #30' });
        await pair.click();
        await shows(page, '#caption', '2 regions lit');
        await user.clickRegion(page, REGIONS, 500);
        assert.doesNotMatch(await caption(), /lit/);
        assert.equal(await user.inkOn(page, '#lines'), 0);

        await press(page, 'Escape');
        await choose(page, 'Matrix');
        await pair.click();
        await shows(page, '#caption', '5 references from region 20 to region 30.');
        const cursor = () => page.locator('#outlines').evaluate((canvas) => canvas.toDataURL());
        const atPair = await cursor();
        await keys('ArrowUp', 'ArrowLeft');
        assert.equal(await caption(), '7 references from region 10 to region 20.');
        assert.notEqual(await cursor(), atPair);
        assert.equal(await page.locator('#panel .chosen').count(), 0);
    });

    test('a cell that is held keeps its pair while frames advance', async () => {
        await goTo(page, SCANNED);
        await choose(page, 'Matrix');
        await keys('ArrowRight', 'ArrowRight');
        await goTo(page, GROWN);
        assert.equal(await caption(), '7 references from region 10 to region 20.');
        await goTo(page, COLLECTED);
        assert.equal(await caption(), 'No reference from region 10 to region 20 is known in this frame.');
    });

    test('with 500 long names the whole legend is in view, and no label of an axis is clipped', async () => {
        await goTo(page, GROWN);
        await page.evaluate(watchLabels);
        await choose(page, 'Thread');
        await page.evaluate(() => scrollTo(0, 0));
        const entries = await page.locator('#legend > span').count();
        assert.match(await textOf(page, '#legend'), /\(TID 41\)[^]*\(TID 47\)\s*493 others/);
        for (let at = 1; at <= entries; at++) assert.ok(await user.inView(page, `#legend > :nth-child(${at})`), `entry ${at}`);
        assert.ok(await user.inView(page, '#stage'));

        await choose(page, 'Matrix');
        for (const width of [1100, 1000, 500, 360]) {
            await page.setViewportSize({ width, height: 800 });
            await user.painted(page);
            await user.painted(page);
        }
        const { drawn, clipped } = await page.evaluate(() => window.labels);
        assert.ok(drawn > 0);
        assert.deepEqual(clipped, []);
    });
}
