// What the page leads with: the verdict, the holders, the collections and the allocation sites. All in a report.
import assert from 'node:assert/strict';
import { before, beforeEach, test } from 'node:test';
import { HOSTILE, MIB, SHOP_REGIONS, START, shop, shopReport, taskThread } from './made.js';
import { documentOf, viewer } from './rig.js';
import * as user from './user.js';

const { choose, press, shows, textOf } = user;

export function answers(rig) {
    let page;
    before(async () => (page = await rig.open(await shopReport(rig), { offline: true })));
    beforeEach(async () => {
        await choose(page, 'Heap');
        await press(page, 'Escape');
    });

    const cell = (name) => page.locator(`#icicle button[aria-label^='${name}:']`).first();
    const shareOf = async (name) => Math.round((100 * (await cell(name).boundingBox()).width) / (await page.locator('#icicle').boundingBox()).width);
    const rows = (name) => user.rowsOf(page, name);

    test("it opens with the terminal's verdict, then the largest holders and their trend", async () => {
        const verdict = await textOf(page, '#verdict');
        assert.match(verdict, /Shop\.CARTS/);
        const words = (text) => text.replace(/\s+/g, ' ');
        assert.ok(words(await viewer('status', rig.record(shop(20)))).includes(verdict), verdict);
        assert.equal(await page.locator('#headline[data-state=trouble]').count(), 1);
        const [carts, , products, stacks] = await rows('Holders');
        assert.match(carts, /^Shop.CARTS com.shop 120 MiB 71% \+4 MiB\/s/);
        assert.match(products, /^Catalogue.PRODUCTS com.shop 30 MiB 18% steady/);
        assert.equal(await page.locator(`${user.panel('Holders')} .trend.growing`).count(), 1, 'only the holder that is blamed is red');
        assert.ok(stacks.includes(HOSTILE) && stacks.endsWith('unknown'), stacks);
        assert.doesNotMatch(await textOf(page, 'body'), /NUMA|Nothing to gain/);
    });

    test('advice on placement that asks for nothing is a footnote', async () => {
        await choose(page, 'Threads');
        await shows(page, '#panel .note', 'There is one NUMA node.');
        assert.equal(await page.locator('.finding').count(), 0);
        assert.deepEqual(await page.locator('#tabs .badge').allTextContents(), ['1', '', '', '']);
    });

    test('"The finding" opens that finding, with its evidence and its regions', async () => {
        await choose(page, 'Threads');
        await page.getByRole('button', { name: 'The finding' }).click();
        await shows(page, '.finding.chosen', /rate\s*4 MiB\/s\s*time until full\s*22 s\s*time\s*2023-11-14T22:13:20Z/);
        await shows(page, '#caption', '120 regions lit');
    });

    test('figures say how good and how old they are, and since when they count', async () => {
        const tiles = await textOf(page, '#tiles');
        assert.match(tiles, /Live\s*170 MiB\s*estimated, 3 s before this frame · 8 MiB only softly held · 2 MiB doubtful/);
        assert.match(await textOf(page, '#crumbs'), /170 MiB, estimated, 3 s before this frame/);
        await choose(page, 'Collector');
        assert.match(await textOf(page, '#tiles'), /Allocating\s*40 MiB\/s\s*over the last minute[^]*80 ms since the JVM started/);
    });

    test('the icicle is in proportion, nests, and zooms in and out', async () => {
        assert.deepEqual([await shareOf('com.shop.Shop.CARTS'), await shareOf('com.shop.Cart.lines'), await shareOf('no single holder')], [71, 35, 9]);
        assert.ok((await cell('com.shop.Cart.lines').boundingBox()).y > (await cell('com.shop.Shop.CARTS').boundingBox()).y);
        await cell('com.shop.Shop.CARTS').click();
        await user.painted(page);
        assert.deepEqual([await shareOf('com.shop.Shop.CARTS'), await shareOf('com.shop.Cart.lines')], [100, 50]);
        assert.equal(await cell('com.shop.Catalogue.PRODUCTS').count(), 0);
        await page.getByRole('button', { name: 'Zoom out' }).click();
        await cell('com.shop.Catalogue.PRODUCTS').waitFor();
    });

    test("choosing a holder shows its history and lights its regions, and a region's card leads back to it", async () => {
        await cell('com.shop.Shop.CARTS').click();
        await shows(page, '.opened', 'Retained: from 40 MiB to 120 MiB in 20 s');
        await shows(page, '.opened', '3 MiB outside the heap');
        await shows(page, '#caption', '120 regions lit');
        assert.match((await user.coloursOf(page, SHOP_REGIONS, 119)).at(-1), /ff$/);
        assert.match((await user.coloursOf(page, SHOP_REGIONS, 120)).at(-1), /[0-3].$/);
        await user.clickRegion(page, SHOP_REGIONS, 2);
        await shows(page, '#details', 'Shop.CARTS, Cart.lines');
        await page.locator('#details').getByRole('button', { name: 'Cart.lines' }).click();
        await shows(page, '#caption', '3 regions lit');
        await shows(page, '.opened', /com.shop.Shop.CARTS\s*→ com.shop.Cart.lines/);
    });

    test('a holder that is not quite within another is drawn under it, and a pair that shares the most comes first', async () => {
        const last = shop(20);
        last.tables.holders[1].within = null;
        last.tables.holders[2].path = ['com.shop.Cart.other'];
        last.tables.holding.shared = [{ names: ['a.B.left', 'a.B.right'], bytes: 130 * MIB }];
        const other = await rig.open(await rig.report(rig.record(last)));
        const tops = [];
        for (const name of ['Shop.CARTS', 'Cart.lines', 'Catalogue.PRODUCTS']) {
            tops.push(await other.locator(`#icicle button[aria-label^='com.shop.${name}:']`).evaluate((button) => button.offsetTop > 0));
        }
        assert.deepEqual(tops, [false, true, false]);
        assert.equal(await other.locator('#icicle .through').count(), 1);
        assert.match(await textOf(other, user.panel('Holders')), /^a.B.left and a.B.right together retain 130 MiB/);
    });

    test('allocation sites use the same icicle', async () => {
        await choose(page, 'Collector');
        assert.match(await textOf(page, '#crumbs'), /50 MiB\/s, sampled over 10 s/);
        assert.deepEqual([await shareOf('byte[]'), await shareOf('com.shop.Cart.add:12'), await shareOf('com.shop.Batch.run:9')], [68, 68, 8]);
        assert.match((await rows('Allocations'))[1], /int\[\]\s*humongous · Login.derive:7/);
        await cell('com.shop.Cart.add:12').click();
        await shows(page, '#panel', '2 sites under the chosen cell');
        assert.equal((await rows('Allocations')).length, 2);
    });

    test('the timeline marks each collection in the colour of its cause', async () => {
        const ticksOf = (label) => page.locator('#plot-legend > span', { hasText: label }).locator('.swatch').evaluate((swatch) => {
            const wanted = getComputedStyle(swatch).backgroundColor.match(/\d+/g).join();
            const canvas = document.querySelector('#plot canvas');
            const { data } = canvas.getContext('2d').getImageData(0, 2, canvas.width, 1);
            const over = document.querySelector('#plot .u-over');
            const has = (x) => data.slice(4 * x, 4 * x + 3).join() === wanted;
            return [...Array(canvas.width).keys()].filter((x) => has(x) && !has(x - 1)).map((x) => Math.round((20 * (x - over.offsetLeft)) / over.offsetWidth));
        });
        assert.deepEqual(await ticksOf('full: System.gc()'), [15]);
        assert.deepEqual(await ticksOf('young: G1 Evacuation Pause'), [1, 2, 3, 4, 5]);
        await choose(page, 'Collector');
        assert.match((await rows('Collections'))[0], /System.gc\(\)\s*full\s*1\s*60 ms\s*60 ms/);
    });

    test("a thread's share counts the threads that have ended", async () => {
        await choose(page, 'Threads');
        const [ended, busiest] = await rows('Threads');
        assert.match(ended, /90 threads that ended[^]*5,162\s*93%/);
        assert.match(busiest, /136\s*2%/);
    });

    test('any of 506 threads can be found, and all can be listed', async () => {
        await choose(page, 'Threads');
        await page.locator('#search').pressSequentially('launch TASK 505.');
        await shows(page, '#panel td', taskThread(505));
        await user.painted(page);
        assert.equal((await rows('Threads')).length, 1);
        await page.locator('#search').fill('');
        await page.getByRole('button', { name: 'Show all 507' }).click();
        await shows(page, '#panel tr:nth-child(507)', taskThread(505));
    });

    test('every view is free of nonsense, and hostile names stay text', async () => {
        await user.tour(page);
        assert.equal(await page.locator('img').count(), 0);
    });

    test('after an OutOfMemoryError the page opens on that, and on why surveys have stopped', async () => {
        const last = shop(20);
        Object.assign(last.tables, {
            out_of_memory: { timestamp_ms: START, thread: 'http-7', stack: ['com.shop.Cart.add:12'] },
            scan_plan: { reason: null, survey_reason: 'the collector keeps overtaking the survey', surveying: false },
        });
        const failed = await rig.open(await rig.report(rig.record(last)));
        assert.match(await textOf(failed, '#verdict'), /^Out of memory.*Shop.CARTS/);
        assert.match(await textOf(failed, '#failure'), /http-7[^]*at com.shop.Cart.add:12/);
        assert.match(await textOf(failed, '#tiles'), /the collector keeps overtaking the survey/);
        // One frame has no timeline, but the agent's own history.
        assert.ok(await failed.locator('#plot').isHidden());
        assert.match(await textOf(failed, '#subject'), /Retained: from 40 MiB to 120 MiB in 20 s/);
    });

    test('a recording and a counter file of the first release open whole', async () => {
        for (const file of ['tests/jvm/data/version-1.rec', 'tests/jvm/samples/version1.counters']) {
            const old = await rig.open(await rig.report(file));
            const { heap } = await documentOf('status', file);
            assert.notEqual(await textOf(old, '#verdict'), '');
            assert.match(await textOf(old, '#panel'), /holders are not known|Not measured/);
            await user.tour(old);
            await choose(old, 'Collector');
            if (heap?.pauses != null) assert.match(await textOf(old, '#tiles'), /since the agent started/);
            assert.ok((await user.inkOn(old, '#cells')) > 0);
        }
    });
}
