// The first screen in each state of the verdict, and what it says of a frame's age and of its JVM. All in one report.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { before, test } from 'node:test';
import { MIB, START, many, shop } from './made.js';
import * as user from './user.js';

const { goTo, inView, shows, textOf } = user;
const CARTS = 'com.shop.Shop.CARTS';
/** The agent's limit on a summary and on an action. */
const longest = (text) => `${text} `.repeat(40).slice(0, 767).trim();

const ERROR = {
    kind: 'heap', message: 'Java heap space', timestamp_ms: START, thread: 'http-nio-8080-exec-7', omitted_frames: 3,
    stack: ['java.util.Arrays.copyOf:3537', 'java.lang.StringBuilder.append:179', 'com.shop.Cart.add:12', 'com.shop.Web.post:40', 'java.lang.Thread.run:840'],
};
const FAILED = { state: 'failed', summary: 'Out of memory.', action: `Bound ${CARTS}.`, holder: CARTS };

/** From the second second on, each with what its first screen must name. */
const STATES = [
    [{ state: 'unknown', summary: 'The figures cover only 2 s.' }, /^Live heap\s*98 MiB[^]*Live bytes: from 90 MiB to 98 MiB/],
    [{ state: 'clear', summary: 'No trouble found in 3 s.', watched_ms: 3000 }, /^Live heap\s*102 MiB[^]*limit 256 MiB/],
    [{ state: 'rising', summary: `${CARTS} rises.`, action: 'Watch it.', kind: 'growth', holder: CARTS }, /^com.shop.Shop.CARTS\s*56 MiB[^]*from 40 MiB to 56 MiB/],
    [
        { state: 'trouble', summary: 'Memory from malloc grows.', action: 'Call end() on each Deflater.', kind: 'native-growth', evidence: { part: 'malloc' } },
        /^malloc\s*100 MiB[^]*\+10 MiB\/s[^]*Resident: from 50 MiB to 100 MiB/,
    ],
    [
        { state: 'trouble', summary: 'Two fields grow.', action: 'Bound both.', kind: 'growth', holder: CARTS, evidence: { holders: [CARTS, 'com.shop.Cart.lines'] } },
        /^com.shop.Shop.CARTS[^]*Together with\s*com.shop.Cart.lines/,
    ],
    [{ ...FAILED, summary: longest(`Out of memory in ${CARTS}.`), action: longest(`Bound ${CARTS}.`) }, /^com.shop.Shop.CARTS\s*68 MiB/],
];
const [FIRST, LAST_RUNNING] = [2, STATES.length + 1];
const [KILLED, SAVED, EXITED] = [1, 2, 3].map((step) => LAST_RUNNING + step);

function frameOf(second, verdict, jvm, more) {
    const made = shop(second);
    const malloc = (at) => (50 + 10 * at) * MIB;
    Object.assign(made.tables.jvm, jvm);
    Object.assign(made.tables, {
        verdict,
        out_of_memory: verdict.state === 'failed' && ERROR,
        collector: { lost: { span_ms: 1000 * second, share: 0.02, longest_ms: 6 } },
        memory: {
            timestamp_ms: made.time, resident_bytes: malloc(second), limit_bytes: null, threads: 30,
            parts: [{ name: 'malloc', resident_bytes: malloc(second), limit_bytes: null, growth_bytes_per_s: 10 * MIB, trend: 'rising' }],
        },
        memory_history: { timestamps_ms: many(second + 1, (at) => START + 1000 * at), parts: { malloc: many(second + 1, malloc) } },
    }, more);
    return made;
}

/** A JVM with `file=` that is gone. The agent turns that feature off once it has saved the error. */
const gone = (second, available) => frameOf(second, FAILED, { observed_state: 'ended' }, {
    agent: { version: '0.2.0', cpu_ms: 1, options: { file: 'app.counters' } },
    features: { file: { available, reason: available ? null : 'it holds the state at the first OutOfMemoryError' } },
});

export function verdicts(rig) {
    let url, page;
    before(async () => {
        url = await rig.report(rig.record(...STATES.map(([verdict], at) => frameOf(FIRST + at, verdict)),
            gone(KILLED, false), gone(SAVED, true), frameOf(EXITED, FAILED, { state: 'exited' })));
        page = await rig.open(url, { viewport: { width: 1280, height: 800 }, permissions: ['clipboard-read', 'clipboard-write'] });
    });

    test('an error that the JVM survived is followed by a normal exit, and a file saved at the error claims no death', async () => {
        for (const [second, state, summary] of [[EXITED, 'JVM exited', /^When last seen: Out/], [SAVED, 'Saved at the error', /^When last seen: Out/], [KILLED, 'JVM died', /abruptly/]]) {
            await goTo(page, second);
            assert.equal(await page.locator('#state .pill').last().innerText(), state);
            assert.match(await textOf(page, '#verdict'), summary);
            assert.equal(/died/.test(await textOf(page, 'body')), second === KILLED);
            assert.match(await textOf(page, '#failure'), /OutOfMemoryError: Java heap space/);
        }
    });

    test('each frame has its own state and age', async () => {
        await goTo(page, EXITED);
        assert.deepEqual([await page.locator('#state .pill').allInnerTexts(), await textOf(page, '#banner')], [['Recording', 'JVM exited'], 'The JVM has exited.']);
        await goTo(page, LAST_RUNNING);
        assert.deepEqual([await page.locator('#state .pill').allInnerTexts(), await textOf(page, '#banner')], [['Recording', 'Looking back'], '']);
        const days = Number(/as of ([\d,]+) days ago/.exec(await textOf(page, '#standing'))[1].replace(',', ''));
        assert.ok(Math.abs(days - (Date.now() - START) / 86_400_000) < 1, `${days}`);
        assert.doesNotMatch(await user.tour(page), /just now|\d s ago/);
    });

    test('at 1280 by 800 the whole verdict, its action, what it names and the curve are on the first screen', async () => {
        for (const [at, [{ state, summary, action }, subject]] of [...STATES.entries()].reverse()) {
            await goTo(page, FIRST + at);
            await page.evaluate(() => scrollTo(0, 0));
            assert.equal(await page.locator('#headline').getAttribute('data-state'), state);
            assert.equal(await textOf(page, '#verdict'), summary);
            assert.deepEqual(await page.locator('#next code').allInnerTexts(), action ? [action] : []);
            assert.match(await textOf(page, '#subject'), subject);
            const parts = ['#headline', '#verdict', '#subject .trend', '#tabs', '#view', action && '#next .copy', state === 'failed' ? '#failure' : '#stage'];
            for (const part of parts.filter(Boolean)) assert.ok(await inView(page, part), `${part} when ${state}`);
            assert.ok(await page.locator('#headline').evaluate((node) => node.scrollHeight <= node.clientHeight), state);
        }
    });

    test("Allocating has its time window, which is shorter after the agent's start", async () => {
        await goTo(page, FIRST + 1);
        await user.choose(page, 'Collector');
        assert.match(await textOf(page, '#tiles'), /Time lost\s*2%[^]*Allocating\s*40 MiB\/s\s*over the last 3 s/);
    });

    test('Copy copies the action, and selects it where the browser refuses', async () => {
        await goTo(page, FIRST + 3);
        await page.locator('#next .copy').click();
        await shows(page, '#answer', 'Copied.');
        assert.equal(await page.evaluate(() => navigator.clipboard.readText()), 'Call end() on each Deflater.');
        await page.evaluate(() => (navigator.clipboard.writeText = () => Promise.reject(new Error('refused'))));
        await page.locator('#next .copy').click();
        await shows(page, '#answer.failed', 'The text is selected');
        assert.equal(await page.evaluate(() => getSelection().toString()), 'Call end() on each Deflater.');
    });

    test("the failing thread comes with the application's frames, and leads to its whole stack", async () => {
        await goTo(page, LAST_RUNNING);
        assert.match(await textOf(page, '#failure'), /http-nio-8080-exec-7[^]*\nat com.shop.Cart.add:12\nat com.shop.Web.post:40$/);
        await page.getByRole('button', { name: 'Whole stack' }).click();
        await shows(page, user.panel('Error'), /Arrays.copyOf:3537[^]*Thread.run:840\s*And 3 outer frames/);
    });

    test('a report that was cut short says so, wherever the cut is', async () => {
        assert.equal(await page.locator('#broken').count(), 0);
        const whole = readFileSync(new URL(url));
        const cut = new URL('cut.html', url);
        const other = await page.context().browser().newPage();
        for (const length of [1024, whole.length >> 1, whole.indexOf('id="archive"') + 500, whole.lastIndexOf('main.js')]) {
            writeFileSync(cut, whole.subarray(0, length));
            await other.goto(cut.href);
            await other.evaluate(() => document.getAnimations().forEach((animation) => animation.finish()));
            assert.match(await textOf(other, 'body'), /^This page was cut short[^\n]*$/, `at ${length}`);
        }
        await other.close();
    });
}
