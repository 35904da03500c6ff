// What a user does to the page, and sees on it.
import assert from 'node:assert/strict';
import { START } from './made.js';
import { until } from './rig.js';

export const painted = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

/** Picks a colouring, a view or a tab. */
export async function choose(page, option) {
    await page.locator(`input[type=radio][value='${option}']`).check();
    await painted(page);
}

export async function press(page, key) {
    await page.keyboard.press(key);
    await painted(page);
}

/** Waits until an element has a text. */
export const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();

export const shownTime = async (page) => Date.parse(await page.locator('#clock').getAttribute('datetime'));

export const timeBecomes = (page, what, passes) =>
    until(what, async () => {
        const time = await shownTime(page);
        return passes(time) && time;
    });

/** The middle of a region's cell, from the stage's corner. */
export const placeOf = (page, regions, region) =>
    page.evaluate(async ([count, index]) => {
        const { Grid } = await import('page/grid.js');
        const { width, height } = document.getElementById('cells');
        const grid = new Grid(count, width, height, 1);
        return { x: grid.x(index) + Math.floor(grid.size / 2), y: grid.y(index) + Math.floor(grid.size / 2), size: grid.size };
    }, [regions, region]);

export async function clickRegion(page, regions, region) {
    await page.locator('#stage').click({ position: await placeOf(page, regions, region) });
    await page.mouse.move(0, 0);
    await painted(page);
}

/** The selector of one of a tab's panels. */
export const panel = (name) => `#panel [data-name='${name}']`;

/** The rows of a panel's tables, with single spaces. */
export const rowsOf = async (page, name) =>
    (await page.locator(`${panel(name)} tbody tr`).allInnerTexts()).map((text) => text.trim().replace(/\s+/g, ' '));

export async function showAll(page, name) {
    await page.locator(panel(name)).getByRole('button', { name: /^Show all/ }).click();
    await painted(page);
}

/** Goes to the frame of a made-up recording that has this second. */
export async function goTo(page, second) {
    for (let time = await shownTime(page); time !== START + 1000 * second;) {
        const before = time;
        await page.locator(time > START + 1000 * second ? '#back' : '#forward').dispatchEvent('click');
        time = await timeBecomes(page, 'the next frame', (now) => now !== before);
    }
}

/** Whether an element lies whole in the window, and nothing covers its middle. */
export const inView = (page, selector) =>
    page.locator(selector).first().evaluate((node) => {
        const { left, top, right, bottom, width, height } = node.getBoundingClientRect();
        return height > 0 && top >= -1 && left >= 0 && bottom <= innerHeight + 1 && right <= innerWidth
            && node.contains(document.elementFromPoint(left + width / 2, top + height / 2));
    });

export const textOf = (page, selector) => page.locator(selector).innerText();

/** The colours, like "#0072b2ff", down a region's cell at its right edge, where no mark reaches. */
export async function coloursOf(page, regions, region) {
    return page.evaluate(({ x, y, size }) => {
        const half = Math.floor(size / 2);
        const { data } = document.getElementById('cells').getContext('2d').getImageData(x - half + size - 1, y - half, 1, size);
        const view = new DataView(data.buffer);
        return Array.from({ length: size }, (_, row) => `#${view.getUint32(4 * row).toString(16).padStart(8, '0')}`);
    }, await placeOf(page, regions, region));
}

/** How many pixels of a canvas are drawn on. */
export const inkOn = (page, id) =>
    page.locator(id).evaluate((canvas) => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return new Uint32Array(data.buffer).filter(Boolean).length;
    });

/** The colour that the legend gives for a label. */
export const legendColour = (page, label) =>
    page.locator('#legend > span').filter({ has: page.getByText(label, { exact: true }) }).locator('.swatch').evaluate((swatch) => {
        const channels = getComputedStyle(swatch).backgroundColor.match(/\d+/g);
        return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('')}ff`;
    });

export const COLOURINGS = ['Used', 'Live', 'Heat', 'Thread', 'Node', 'Kind'];
export const VIEWS = ['All lines', 'Matrix', 'Map'];
export const TABS = ['Process', 'Collector', 'Threads', 'Heap'];

/** What a figure that is missing or of the wrong type turns into, with the rest of its line. */
const NONSENSE = /.*(undefined|NaN|Infinity|\[object |\bnull\b).*/;

/** Goes through every view, and returns all the text that came up, which must make sense. */
export async function tour(page) {
    const text = await page.evaluate(async (options) => {
        const texts = [];
        for (const option of options) {
            document.querySelector(`input[type=radio][value='${option}']`).click();
            await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
            texts.push(document.body.innerText);
        }
        return texts.join('\n');
    }, [...COLOURINGS, ...VIEWS, ...TABS]);
    assert.equal(NONSENSE.exec(text)?.[0], undefined);
    return text;
}
