// The page on recordings and counter files, and how a report is written.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { appendFileSync, chmodSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { START, bytesOf, shop } from './made.js';
import { documentOf, end, until, viewer } from './rig.js';
import * as user from './user.js';

const { shows, textOf } = user;

export function files(rig) {
    const [counters, recording, report] = ['counters', 'recording', 'report.html'].map((name) => join(rig.folder, name));
    let last;

    async function showsTheRecording(page) {
        await shows(page, '#state', 'Recording');
        await shows(page, '#identity', 'ZGC');
        assert.equal(await user.shownTime(page), last.timestamp_ms);
        assert.ok(await page.locator('#scan').isHidden());
        await page.locator('#scrub').fill('0');
        await user.timeBecomes(page, 'the start', (time) => time < last.timestamp_ms);
        await page.getByRole('button', { name: 'End' }).click();
        await user.timeBecomes(page, 'the end', (time) => time === last.timestamp_ms);
    }

    test('a report of ZGC shows every view, offline and with no request, and is for its owner alone', async () => {
        const flags = ['-XX:+UseZGC', '-XX:+ZGenerational', '-Xmx512m'];
        const jvm = await rig.subject({ jdk: 21, flags, agent: `file=${counters}` }, 4, 4);
        await viewer('scan', jvm.pid, '--max-pause', '60s');
        const recorder = rig.start('record', jvm.pid, '-o', recording);
        const first = await until('a frame', () => documentOf('status', recording));
        await until('another', async () => (await documentOf('status', recording)).timestamp_ms > first.timestamp_ms + 500);
        await end(recorder);
        await end(jvm);
        last = await documentOf('status', recording);

        writeFileSync(report, 'old');
        chmodSync(report, 0o644);
        assert.equal((await viewer('report', recording, '-o', report, '--force')).trim(), report);
        assert.equal(statSync(report).mode & 0o777, 0o600);
        const page = await rig.open(pathToFileURL(report).href, { offline: true });
        await showsTheRecording(page);
        const text = await user.tour(page);
        for (const expected of ['</script><script>alert(2)</script>', '<img src=x onerror=alert(1)>', 'PageSubject$Link']) {
            assert.ok(text.includes(expected), expected);
        }
        assert.ok((await user.inkOn(page, '#cells')) > 0);
        assert.match(await textOf(page, user.panel('Regions')), /free or uncommitted[^]*is unknown: .*ZGC does not show it/);
    });

    test('serve shows a recording', async () => {
        await showsTheRecording(await rig.open((await rig.serve(recording)).url));
    });

    test('serve shows the counter file that a JVM left, and then those of an idle and of a killed one', async () => {
        await rig.clear();
        const page = await rig.open((await rig.serve(counters)).url);
        await shows(page, '#state', 'JVM exited');
        assert.match(await textOf(page, '#standing'), /as of [\d.]+ (s|min) ago/);
        assert.doesNotMatch(await textOf(page, 'main'), /just now/);
        await shows(page, user.panel('Classes'), 'PageSubject$Link');

        const jvm = await rig.subject({ program: 'PageLeak', agent: `file=${counters},scan=off,sample=off` }, 0);
        await shows(page, '#identity', `pid ${jvm.pid}`);
        await shows(page, '#state', 'Idle');
        assert.match(await textOf(page, '#banner'), /^The JVM runs/);
        await end(jvm, 'SIGKILL');
        await shows(page, '#state', 'JVM died');
        assert.match(await textOf(page, '#banner'), /ended without closing/);
    });

    test('a served recording that grows advances, and damaged frames are left out with a warning', async () => {
        await rig.clear();
        const growing = rig.record(shop(1), shop(2));
        const page = await rig.open((await rig.serve(growing)).url);
        appendFileSync(growing, bytesOf(shop(3)));
        await user.timeBecomes(page, 'the new frame', (time) => time === START + 3000);
        assert.equal(await textOf(page, '#banner'), '');

        const damaged = bytesOf(shop(4));
        damaged[100] ^= 1;
        appendFileSync(growing, Buffer.concat([damaged, bytesOf(shop(5))]));
        for (const each of [page, await rig.open(await rig.report(growing))]) {
            await user.timeBecomes(each, 'the frame after', (time) => time === START + 5000);
            await shows(each, '#banner', /damaged/);
        }
    });

    test('report -o - writes to standard output', async () => {
        writeFileSync(report, await viewer('report', rig.record(shop(1)), '-o', '-'));
        assert.ok(!existsSync('-'));
        await shows(await rig.open(pathToFileURL(report).href), '#panel', 'Shop.CARTS');
    });

    test('Ctrl-C ends a report with what was watched; and on Epsilon the page says why nothing is known', async () => {
        const flags = ['-XX:+UnlockExperimentalVMOptions', '-XX:+UseEpsilonGC', '-Xlog:disable', '-Xmx1g'];
        const jvm = await rig.subject({ program: 'PageLeak', flags }, 0);
        const { features } = await documentOf('status', jvm.pid);
        const watching = rig.start('report', jvm.pid, '-o', report, '--force', '--duration', '1h');
        await until('the watch', () => watching.complaints.includes('Ctrl-C'));
        watching.kill('SIGINT');
        assert.deepEqual(await once(watching, 'exit'), [0, null]);
        assert.ok(readFileSync(report, 'utf8').endsWith('</html>\n'));

        const page = await rig.open(pathToFileURL(report).href);
        await shows(page, '#identity', `pid ${jvm.pid}`);
        await shows(page, '#no-picture', features.regions.reason);
        await shows(page, '#tiles > :first-child', features.scan.reason);
        const text = await user.tour(page);
        assert.doesNotMatch(text, /needs a scan|No scan yet/);
    });

    test('the page keeps up with a JVM whose features are off', async () => {
        await rig.clear();
        const jvm = await rig.subject({ program: 'PageLeak', agent: 'scan=off,sample=off,pins=off' }, 0);
        const page = await rig.open((await rig.serve(jvm.pid)).url);
        const now = Date.now();
        await user.timeBecomes(page, 'a newer frame', (time) => time > now);
    });
}
