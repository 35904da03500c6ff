// The map, the matrix and a region's card, on made-up heaps.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MIB, SHOP_REGIONS, frame, many, shopReport } from './made.js';
import { documentOf } from './rig.js';
import * as user from './user.js';

const { choose, clickRegion, coloursOf, shows, textOf } = user;
const full = () => ({ kind: 'O', used: MIB, live: MIB });

export function regions(rig) {
    const open = async (...frames) => rig.open(await rig.report(rig.record(...frames)));

    test('a matrix of joined rows has honest labels, and its strongest pairs can be clicked', async () => {
        // Every third region has references: 90,000 cells, of which the 36 strongest share six sources and six targets.
        const linked = many(300, (index) => 3 * index);
        const weight = (from, to) => (from === to ? 9_000_000 : 1 + ((from * 7 + to) % 90) + (from < 18 && to > 880 ? 5000 + from * 30 + to : 0));
        const recording = rig.record(frame({ regions: many(900, full), links: linked.flatMap((from) => linked.map((to) => [from, to, weight(from, to)])) }));
        const page = await rig.open(await rig.report(recording));
        const cells = (await documentOf('status', recording, '--references')).references;
        const strongest = cells.filter(({ from, to }) => from !== to).sort((a, b) => b.count - a.count).slice(0, 36);
        await choose(page, 'Matrix');
        assert.ok((await page.locator('#stage').boundingBox()).height > 256 + 46, 'each row can have a pixel');
        await user.showAll(page, 'References');
        const rows = (await user.rowsOf(page, 'References')).slice(0, 36).map((row) => row.replaceAll(',', '').match(/\d+/g).map(Number));
        assert.deepEqual(rows, strongest.map(({ from, to, count }) => [from, to, count]));
        assert.match(await textOf(page, '#legend'), /^1\s*\d\d,\d\d\d references/, 'the diagonal does not set the scale');

        await page.locator(`${user.panel('References')} tbody tr`).first().click();
        const [sources, targets] = [strongest[0].from, strongest[0].to].map((region) => [0, 3].map((step) => region - (region % 6) + step));
        const sum = cells.filter(({ from, to }) => sources.includes(from) && targets.includes(to)).reduce((total, { count }) => total + count, 0);
        await shows(page, '#caption', `${sum.toLocaleString('en')} references from regions ${sources.join(', ')} to regions ${targets.join(', ')}.`);
        await user.press(page, 'Escape');
        await page.locator('#stage').click();
        await page.mouse.move(0, 0);
        await user.painted(page);
        assert.match(await textOf(page, '#caption'), /references from regions \d+, \d+ to/, 'a click holds');
    });

    test("a survey's counts are marked as partial, and all of a region's 50 links can be listed", async () => {
        const page = await rig.open(await shopReport(rig));
        await clickRegion(page, SHOP_REGIONS, 0);
        const card = await textOf(page, '#details');
        assert.match(card, /Points to at least 50 regions\s*#50 old\s*≥ 149 refs/);
        assert.match(card, /live 1 MiB \(estimated\)[^]*sampled, 3 s before this frame. Partial/);
        await page.getByRole('button', { name: 'List them' }).click();
        await shows(page, '#panel', '50 links of region 0');
        await user.showAll(page, 'References');
        assert.equal((await user.rowsOf(page, 'References')).length, 50);
    });

    test("a scan's counts are whole until a collection, and partial after it", async () => {
        const links = many(5, (index) => [0, index + 1, 10]);
        const moved = many(6, (index) => (index < 3 ? full() : { kind: 'O', used: MIB }));
        const page = await open(frame({ regions: many(6, full), links }), frame({ second: 1, regions: moved, links: links.slice(0, 2) }));
        await clickRegion(page, 6, 0);
        assert.match(await textOf(page, '#details'), /Points to at least 2 regions[^]*Partial: some regions have moved/);
        await user.press(page, ',');
        await shows(page, '#details', 'Points to 5 regions');
        assert.doesNotMatch(await textOf(page, '#details'), /Partial|≥/);
    });

    test('humongous waste lights the tails, with what they waste; and nodes have their own colours', async () => {
        // Some JVMs count the wasted end of a region as used, and some do not.
        const giant = (live, used = MIB) => ({ kind: 'H', used, live, flags: 4 });
        const page = await open(frame({
            regions: [giant(MIB), giant(MIB), giant(MIB / 4), giant(MIB / 2, MIB / 2), full(), full()],
            heap: { humongous_waste_bytes: 1.25 * MIB },
            humongous: [{ region: 0, class: '[B', bytes: 2.25 * MIB, waste_bytes: 0.75 * MIB }, { region: 3, class: '[B', bytes: MIB / 2, waste_bytes: MIB / 2 }],
            advice: [{ kind: 'humongous-waste', summary: 'Waste.', action: '-XX:G1HeapRegionSize=8m', confidence: 'high', evidence: {}, regions: [0, 3] }],
            placement: { nodes: [0, 2, 8], region_nodes: [0, 2, 8, 2, null, 0], table: [{ region: 1, present: 2, advised: 8 }] },
        }));
        await page.getByRole('button', { name: 'Humongous waste' }).click();
        await shows(page, '#caption', '2 regions lit, which waste 1.25 MiB');
        const wasted = await user.legendColour(page, 'wasted');
        const shares = [];
        for (const region of [0, 1, 2, 3]) {
            const colours = await coloursOf(page, 6, region);
            shares.push(Math.round((4 * colours.filter((colour) => colour === wasted).length) / colours.length) / 4);
        }
        assert.deepEqual(shares, [0, 0, 0.75, 0.5]);
        assert.match((await coloursOf(page, 6, 0)).at(-1), /[0-3].$/);
        await clickRegion(page, 6, 2);
        await shows(page, '#details', '768 KiB is wasted here');

        await user.press(page, 'Escape');
        await choose(page, 'Node');
        const colours = new Set();
        for (const [region, node] of [[0, 0], [1, 2], [2, 8], [3, 2], [5, 0]]) {
            const colour = await user.legendColour(page, `node ${node}`);
            assert.equal((await coloursOf(page, 6, region)).at(-1), colour);
            colours.add(colour);
        }
        assert.equal(colours.size, 3);
        assert.ok((await coloursOf(page, 6, 4)).some((colour) => colour.endsWith('00')), 'an unknown node is hatched');
        await clickRegion(page, 6, 1);
        await shows(page, '#details', 'node 2, advised 8');
    });

    test('a cell is drawn again when it changes', async () => {
        const page = await open(...['O', 'E'].map((kind, second) => frame({ second, regions: many(4096, (index) => ({ ...full(), kind: index === 4000 ? kind : 'S' })) })));
        assert.equal((await coloursOf(page, 4096, 4000)).at(-1), await user.legendColour(page, 'eden'));
        await user.press(page, ',');
        await shows(page, '#legend', 'old');
        assert.equal((await coloursOf(page, 4096, 4000)).at(-1), await user.legendColour(page, 'old'));
        assert.equal((await coloursOf(page, 4096, 3999)).at(-1), await user.legendColour(page, 'survivor'));
    });
}
