// The page on small screens, by keyboard, in another time zone and in Firefox.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SHOP_REGIONS, SHOP_SECONDS, START, shop, shopReport, taskThread } from './made.js';
import * as user from './user.js';

const { choose, press, shows, textOf } = user;

/** What is cut off sideways, or in a tile or the verdict at all. */
const cutOff = (page) => page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll('#identity, #headline, #subject, #key, #tiles > div, #panel, .name, .tabs, #details, #crumbs')]
        .filter((node) => node.scrollWidth > node.clientWidth + 1 || (node.matches('#headline, #subject, #key, #tiles > div') && node.scrollHeight > node.clientHeight + 1))
        .map((node) => node.id || node.innerText.slice(0, 60)));

export function screens(rig) {
    for (const [width, height] of [[360, 740], [1024, 640]]) {
        test(`at ${width} by ${height} all is legible, names are whole, and a region's card is in view`, async () => {
            const page = await rig.open(await shopReport(rig), { viewport: { width, height }, hasTouch: true });
            assert.ok(await user.inView(page, '#subject .link'), 'the holder that is blamed is on the first screen');
            await choose(page, 'Thread');
            for (const tab of user.TABS) {
                await choose(page, tab);
                assert.deepEqual(await cutOff(page), [], tab);
            }
            await shows(page, '#legend', taskThread(2));
            const [stage, key] = [await page.locator('#stage').boundingBox(), await page.locator('#key').boundingBox()];
            assert.ok(stage.height >= 150 && key.y >= stage.y + stage.height, 'the legend is below the map');

            await page.locator("#icicle button[aria-label^='com.shop.Catalogue']").first().tap();
            await shows(page, '#pointed', 'com.shop.Catalogue.PRODUCTS: 30 MiB');
            await page.locator('#stage').tap({ position: await user.placeOf(page, SHOP_REGIONS, 1) });
            await shows(page, '#details', taskThread(1));
            assert.deepEqual([await user.inView(page, '#details'), await user.inView(page, '#stage')], [true, true]);
            assert.deepEqual(await cutOff(page), []);
            await page.getByRole('button', { name: 'Close' }).tap();
            await page.locator('#details').waitFor({ state: 'hidden' });
        });
    }

    test('a finger on the chart scrolls the page, and goes through time only with a tap or sideways', async () => {
        const page = await rig.open(await shopReport(rig), { viewport: { width: 360, height: 740 }, hasTouch: true });
        const tools = await page.context().newCDPSession(page);
        const swipe = async (right, down) => {
            await page.locator('#plot').scrollIntoViewIfNeeded();
            const [{ x, y }, before] = [await page.locator('#plot').boundingBox(), await page.evaluate(() => scrollY)];
            for (let step = 0; step <= 10; step++) {
                const touchPoints = [{ x: x + 150 + (right * step) / 10, y: y + 20 + (down * step) / 10 }];
                await tools.send('Input.dispatchTouchEvent', { type: step ? 'touchMove' : 'touchStart', touchPoints });
            }
            await tools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
            return before;
        };
        await page.getByRole('button', { name: 'Map', exact: true }).tap();
        assert.ok(await user.inView(page, '#stage'));
        await page.locator('#plot').tap({ position: { x: 100, y: 50 } });
        const tapped = await user.timeBecomes(page, 'an early frame', (time) => time < START + 5000);
        await swipe(120, 4);
        await user.timeBecomes(page, 'a later one', (time) => time > tapped + 10_000);
        await press(page, 'l');
        const end = await user.timeBecomes(page, 'the end', (time) => time === START + 1000 * SHOP_SECONDS);

        const before = await swipe(4, 100);
        await page.waitForFunction((top) => scrollY < top, before);
        await user.painted(page);
        assert.equal(await user.shownTime(page), end);
    });

    test('the keys work on the map and the slider, and the focus is never dropped', async () => {
        const page = await rig.open(await shopReport(rig));
        const after = async (key) => {
            await press(page, key);
            return Number((await textOf(page, '#details h2')).split(' ')[1]);
        };
        await page.locator('#stage').focus();
        assert.deepEqual([await after('End'), await after('Home')], [SHOP_REGIONS - 1, 0]);
        const columns = await after('ArrowDown');
        assert.deepEqual([await after('Home'), await after('PageDown'), await after('PageUp')], [0, Math.min(SHOP_REGIONS - 1, 5 * columns), 0]);

        await page.locator('#scrub').focus();
        for (const [key, second] of [['Home', 0], ['ArrowUp', 1], ['ArrowUp', 2], ['ArrowDown', 1], ['PageUp', 3], ['End', SHOP_SECONDS]]) {
            await press(page, key);
            await user.timeBecomes(page, `second ${second} after ${key}`, (time) => time === START + 1000 * second);
        }

        await page.locator("#icicle button[aria-label^='com.shop.Cart.lines']").first().focus();
        assert.match(await textOf(page, '#pointed'), /^com.shop.Cart.lines: 60 MiB/);
        // Playing starts at the first frame, which has no holders.
        await page.locator(`${user.panel('Holders')} tbody button`).first().focus();
        await press(page, 'p');
        await user.timeBecomes(page, 'the replay', (time) => time < START + 1000 * SHOP_SECONDS);
        assert.ok(await page.evaluate(() => document.getElementById('panel').contains(document.activeElement)));
    });

    test('a report read in another time zone gives the date and the zone', async () => {
        const page = await rig.open(await shopReport(rig), { timezoneId: 'Asia/Tokyo' });
        assert.match(await textOf(page, '#clock'), /^15 Nov 2023.* 0?7:13:40.0 (GMT|UTC)\+9$/);
    });

    test('Firefox shows every view, served and as a report', async () => {
        const page = await rig.open(await shopReport(rig), { browser: 'firefox' });
        await user.tour(page);
        assert.deepEqual(await cutOff(page), []);
        assert.equal((await user.coloursOf(page, SHOP_REGIONS, 5)).at(-1), await user.legendColour(page, 'old'));
        assert.ok((await user.inkOn(page, '#plot canvas')) > 0);
        await page.locator("#icicle button[aria-label^='com.shop.Cart.lines']").first().click();
        await shows(page, '#caption', '3 regions lit');
        await user.clickRegion(page, SHOP_REGIONS, 2);
        await shows(page, '#details', 'Shop.CARTS, Cart.lines');

        const served = await rig.open((await rig.serve(rig.record(shop(1), shop(2)))).url, { browser: 'firefox' });
        await shows(served, '#panel', 'Shop.CARTS');
    });
}
