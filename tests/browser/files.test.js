// The page on a recording and a counter file, and as a report. The JVM has ended by then.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Rig, documentOf, end, viewer } from './rig.js';
import * as user from './user.js';

const rig = new Rig();
const [counters, recording, report] = ['counters', 'recording', 'report.html'].map((name) => join(rig.folder, name));
let last;

before(async () => {
    const jvm = await rig.subject({ jdk: 21, flags: ['-XX:+UseZGC', '-XX:+ZGenerational', '-Xmx512m'], agent: `file=${counters}` });
    await viewer('scan', jvm.pid, '--max-pause', '60s');
    await viewer('record', jvm.pid, '-o', recording, '--duration', '2s');
    await end(jvm);
    last = await documentOf('status', recording);
});
afterEach(() => assert.deepEqual(rig.problems.splice(0), []));
after(() => rig.close());

async function showsTheRecording(page) {
    await user.shows(page, '#state', 'Recording');
    await user.shows(page, '#identity', 'ZGC');
    assert.equal(await user.shownTime(page), last.timestamp_ms);
    assert.ok(await page.locator('#scan').isHidden());
    await page.locator('#scrub').fill('0');
    await user.timeBecomes(page, 'the start', (time) => time < last.timestamp_ms);
    await page.getByRole('button', { name: 'End' }).click();
    await user.timeBecomes(page, 'the end', (time) => time === last.timestamp_ms);
}

test('a report shows every view, offline and with no request', async () => {
    assert.equal((await viewer('report', recording, '-o', report)).trim(), report);
    assert.equal(statSync(report).mode & 0o077, 0);
    const page = await rig.open(pathToFileURL(report).href, { offline: true });
    await showsTheRecording(page);
    const text = await user.tour(page);
    assert.doesNotMatch(text, user.NONSENSE);
    for (const expected of ['</script><script>alert(2)</script>', '<img src=x onerror=alert(1)>', 'PageSubject$Link']) {
        assert.ok(text.includes(expected), expected);
    }
    assert.ok((await user.inkOn(page, '#cells')) > 0);
});

test('serve shows a recording', async () => {
    await showsTheRecording(await rig.open((await rig.serve(recording)).url));
});

test('serve shows the counter file that a JVM left', async () => {
    const page = await rig.open((await rig.serve(counters)).url);
    await user.shows(page, '#state', 'JVM exited');
    await user.choose(page, 'Classes');
    await user.shows(page, '#panel', 'PageSubject$Link');
});

test('on a collector whose regions cannot be read, the page says why', async () => {
    const jvm = await rig.subject({ flags: ['-XX:+UnlockExperimentalVMOptions', '-XX:+UseEpsilonGC', '-Xlog:disable', '-Xmx1g'] }, 1, 0);
    const { features } = await documentOf('status', jvm.pid);
    await viewer('report', jvm.pid, '-o', report, '--force');
    await end(jvm);
    const page = await rig.open(pathToFileURL(report).href);
    await user.shows(page, '#no-picture', features.regions.reason);
    assert.doesNotMatch(await user.tour(page), user.NONSENSE);
});

test('the page keeps up with a JVM whose features are off', async () => {
    const jvm = await rig.subject({ agent: 'scan=off,sample=off,pins=off' });
    const page = await rig.open((await rig.serve(jvm.pid)).url);
    const now = Date.now();
    await user.timeBecomes(page, 'a newer frame', (time) => time > now);
});
