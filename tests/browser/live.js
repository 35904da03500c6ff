// The page against a running JVM. The tests follow one another, as one visit.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { documentOf, end, until, viewer } from './rig.js';
import * as user from './user.js';

const { choose, press, shows } = user;
const REGIONS = 256;
const MARKUP = '<img src=x onerror=alert(1)>';

export function live(rig) {
    let jvm, server, page;

    before(async () => {
        // Eden is too large to fill during the visit, and old regions stay where they are.
        jvm = await rig.subject({ agent: 'scan=off,sample=250', flags: ['-XX:+UseG1GC', '-Xms256m', '-Xmx256m', '-Xmn128m'] });
        server = await rig.serve(jvm.pid);
        page = await rig.open(server.url, { colorScheme: 'light' });
    });

    const status = (...words) => documentOf('status', jvm.pid, ...words);
    const fullest = ({ regions }, kind) =>
        regions.filter((region) => region.kind === kind).sort((a, b) => b.used_bytes - a.used_bytes)[0].index;
    const coloursOf = (region) => user.coloursOf(page, REGIONS, region);

    test('it names the JVM, and keeps up with it', async () => {
        await shows(page, '#identity', new RegExp(`PageSubject · pid ${jvm.pid} · JDK 17.* · G1 · 256 MiB heap`));
        await shows(page, '#state', 'Live');
        const now = Date.now();
        await user.timeBecomes(page, 'a newer frame', (time) => time > now);
    });

    test('a cell has the colour that the legend gives for its kind', async () => {
        const now = await status();
        for (const kind of ['old', 'humongous']) {
            await until(kind, async () => (await coloursOf(fullest(now, kind))).at(-1) === (await user.legendColour(page, kind)));
        }
        assert.notEqual(await user.legendColour(page, 'old'), await user.legendColour(page, 'humongous'));
    });

    test('before a scan, live bytes are unknown and hatched, not zero', async () => {
        assert.match(await page.locator('#tiles').innerText(), /Live\s*unknown/);
        await choose(page, 'Live');
        const old = fullest(await status(), 'old');
        await until('a hatched cell', async () => {
            const clear = (await coloursOf(old)).map((colour) => colour.endsWith('00'));
            return clear.includes(true) && clear.includes(false);
        });
        await user.tour(page);
    });

    test('the scan button states its pause, and brings live bytes, classes and workers', async () => {
        await shows(page, '#scan', /pauses about [\d.]+ m?s/);
        const place = await page.locator('#stage').boundingBox();
        await page.locator('#scan').click();
        await shows(page, '#answer', 'The scan is done.');
        await shows(page, '#tiles > :first-child', /exact, /);
        assert.deepEqual(await page.locator('#stage').boundingBox(), place, 'the answer moves nothing');
        const scanned = await status();
        assert.equal(scanned.scan.requested, true);
        await choose(page, 'Live');
        const colours = await coloursOf(fullest(scanned, 'old'));
        assert.deepEqual([...new Set(colours.map((colour) => colour.slice(7)))], ['ff']);
        await shows(page, '#panel tr', /PageSubject\$Link\s*65,536/);
        await choose(page, 'Process');
        await shows(page, '#panel tr', new RegExp(`^objects${scanned.scan.workers[0].objects.toLocaleString('en')}`));
        await choose(page, 'Heap');
        await choose(page, 'Kind');
    });

    test("a region's details and lines agree with the matrix", async () => {
        const scanned = await status('--references');
        const region = fullest(scanned, 'old');
        const old = ({ to }) => scanned.regions[to].kind === 'old';
        const [strongest] = scanned.references.filter((cell) => cell.from === region && cell.to !== region && old(cell))
            .sort((a, b) => b.count - a.count);
        assert.equal(await user.inkOn(page, '#lines'), 0);
        await user.clickRegion(page, REGIONS, region);
        await shows(page, '#details h2', `Region ${region}`);
        await shows(page, '#details', 'PageSubject$Link');
        const outgoing = await page.locator('#details .quarters > div', { hasText: 'Points to' }).textContent();
        assert.ok(outgoing.includes(`${strongest.to} old${strongest.count.toLocaleString('en')} refs`), outgoing);
        const own = await user.inkOn(page, '#lines');
        assert.ok(own > 0);

        await press(page, 'Escape');
        await choose(page, 'All lines');
        await until('all the lines', async () => (await user.inkOn(page, '#lines')) > own);
    });

    test('the heat map gives the count of a cell, by keyboard too', async () => {
        await choose(page, 'Matrix');
        await page.locator('#stage').focus();
        for (const key of ['ArrowRight', 'ArrowDown', 'ArrowDown', 'ArrowRight']) await press(page, key);
        const [, count = '0', from, to] = (await page.locator('#caption').innerText()).match(/(?:([\d,]+) references?|References) from region (\d+) to region (\d+)/);
        const cell = (await status('--references')).references.find((each) => each.from === Number(from) && each.to === Number(to));
        assert.ok(Number(from) > Number(to));
        assert.equal(count, (cell?.count ?? 0).toLocaleString('en'));
        await press(page, 'Escape');
        await choose(page, 'Map');
    });

    test('the arrow keys walk the map', async () => {
        await page.locator('#stage').focus();
        for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowLeft']) await press(page, key);
        assert.equal(await page.locator('#details h2').innerText(), 'Region 1');
        await press(page, 'Escape');
        assert.ok(await page.locator('#details').isHidden());
    });

    test('choosing a finding lights up its regions', async () => {
        const now = await status();
        const { regions } = now.advice.find(({ kind }) => kind === 'humongous-waste');
        await choose(page, 'Heap');
        await page.locator('#panel').getByRole('button', { name: 'Humongous waste' }).press('Enter');
        await shows(page, '#caption', `${regions.length} regions lit, which waste`);
        await shows(page, '.finding.chosen dd', 'byte[]');
        assert.match((await coloursOf(regions[0])).at(-1), /ff$/);
        assert.match((await coloursOf(fullest(now, 'old'))).at(-1), /[0-3].$/);
        await press(page, 'Escape');
    });

    test('hostile thread names stay text, in every view', async () => {
        await choose(page, 'Thread');
        await shows(page, '#legend', /<img|<\/script|\\u001b|one,two/);
        await choose(page, 'Threads');
        for (const name of [MARKUP, '\\u001b[31mred\\u001b]0;title\\u0007', '</script><script>alert(2)</script>']) {
            await shows(page, '#panel td', name);
        }
        await shows(page, '#panel td', 'PageSubject$Link.next');
        const text = await user.tour(page);
        assert.ok(!text.includes('\u001b'));
        assert.equal(await page.locator('img[src=x], script:not([nonce])').count(), 0);
    });

    async function select(pattern) {
        await page.locator('#pattern').fill(pattern);
        await page.locator('#pattern').press('Enter');
        await page.locator('#answer').waitFor();
    }

    test('the filter box selects threads, and sets no other option', async () => {
        await choose(page, 'Threads');
        await select('<img*+one,two=three');
        await shows(page, '#panel', /2 of \d+ threads selected/);
        const selected = (await status()).threads.filter((thread) => thread.selected).map(({ name }) => name);
        assert.deepEqual(selected.sort(), [MARKUP, 'one,two=three']);
        await select('mian,stop');
        await shows(page, '#panel', 'No thread matches');
        assert.equal((await status()).jvm.state, 'running');
    });

    test('a pattern that matches nothing gets a warning with near names, which goes with its cause', async () => {
        await select('mian');
        await shows(page, '#answer.failed', /No thread matches “mian”. Near names: .*main/);
        await page.locator('#pattern').fill('mai');
        assert.ok(await page.locator('#answer').isHidden());
    });

    test('the thread box follows the agent while it has the focus, but keeps what is being typed', async () => {
        await select('main');
        await shows(page, '#answer', 'The choice of threads is changed.');
        await viewer('attach', jvm.pid, 'threads=one*');
        await until('the new pattern', async () => (await page.locator('#pattern').inputValue()) === 'one*');
        await page.keyboard.type('pl');
        await viewer('attach', jvm.pid, 'threads=*');
        await shows(page, '#panel', 'by “*”');
        assert.equal(await page.locator('#pattern').inputValue(), 'one*pl');
    });

    test('pause, step, scrub and play move through time', async () => {
        await choose(page, 'Heap');
        await page.getByRole('button', { name: 'Pause', exact: true }).click();
        await shows(page, '#play', 'Play');
        await shows(page, '#state', 'Looking back');
        await page.waitForResponse((response) => response.url().includes('at='));
        await page.waitForResponse((response) => response.url().includes('at='));
        const paused = await user.shownTime(page);
        await until('later frames', async () => Number(await page.locator('#scrub').inputValue()) < 995);
        assert.equal(await user.shownTime(page), paused);

        await press(page, ',');
        await user.timeBecomes(page, 'the frame before', (time) => time < paused);
        await press(page, '.');
        await user.timeBecomes(page, 'the same frame again', (time) => time === paused);
        await page.locator('#scrub').fill('0');
        await shows(page, '#tiles', /Liveunknown/);
        const first = await user.shownTime(page);
        await page.locator('#plot').click();
        const middle = await user.timeBecomes(page, 'the middle', (time) => time > first);
        await page.getByRole('button', { name: 'Play' }).click();
        await user.timeBecomes(page, 'the replay', (time) => time > middle);
        const now = Date.now();
        await page.getByRole('button', { name: 'Live', exact: true }).click();
        await user.timeBecomes(page, 'the present', (time) => time > now);
    });

    test('the theme follows the system, and then the button, after a reload too', async () => {
        const light = await user.legendColour(page, 'free');
        await page.emulateMedia({ colorScheme: 'dark' });
        await until('the dark theme', async () => (await user.legendColour(page, 'free')) < light);
        await page.getByRole('button', { name: 'Light theme' }).click();
        await until('the light theme', async () => (await user.legendColour(page, 'free')) === light);
        await page.reload();
        await until('the light theme again', async () => (await user.legendColour(page, 'free')) === light);
    });

    test('when the JVM is killed the page says so and keeps its history, after a reload too', async () => {
        await end(jvm, 'SIGKILL');
        await shows(page, '#banner', 'The JVM ended without closing');
        await page.reload();
        await shows(page, '#state', 'JVM died');
        assert.ok(await page.locator('#scan').isHidden());
        await shows(page, '#tiles > :first-child', /exact, /);
        await page.locator('#scrub').fill('0');
        await shows(page, '#tiles', /Liveunknown/);
        assert.deepEqual([await user.textOf(page, '#state'), await user.textOf(page, '#banner')], ['Looking back', '']);
        await press(page, 'l');
        await shows(page, '#state', 'JVM died');
    });

    test('when the viewer ends the page says so and keeps its frame', async () => {
        await end(server);
        await shows(page, '#state', 'Disconnected');
        assert.match(await user.textOf(page, '#banner'), /killed\. regionscope serve does not answer\. This is the last frame that came\.$/);
        assert.ok((await user.inkOn(page, '#cells')) > 0);
    });
}
