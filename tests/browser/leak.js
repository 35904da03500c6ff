// The page on a JVM that leaks, from the agent's surveys to the line that allocates.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { documentOf, until } from './rig.js';
import * as user from './user.js';

const { choose, shows } = user;

export function leak(rig) {
    let jvm, page;
    before(async () => {
        jvm = await rig.subject({ program: 'PageLeak', flags: ['-XX:+UseG1GC', '-Xmx512m', '-Xmn16m'], agent: 'scan=1s' }, 2048);
        page = await rig.open((await rig.serve(jvm.pid)).url);
    });

    test('with no pause, the field that leaks is shown with its rate and its history', async () => {
        const row = page.locator('#panel tr', { hasText: /^PageLeak.CARTS.*\+[\d.,]+ [KM]iB\// });
        await row.locator('.trend').waitFor();
        await shows(page, '#crumbs', 'estimated');
        await row.click();
        await shows(page, '.opened', /Retained: from .* byte\[\]/s);
        await shows(page, '#plot-legend', 'young: G1 Evacuation Pause');
        assert.equal((await documentOf('status', jvm.pid)).scan_plan.scans, 0);
    });

    test('the buttons count the holders exactly, and find the site that allocates', async () => {
        // On a starved machine the agent may refuse, as the pause would be longer than the button says.
        await until('the exact holders', async () => {
            await page.locator('#count').click();
            return (await page.locator('#answer:not(:empty)').innerText()) === 'The holders are counted.';
        });
        assert.ok((await documentOf('status', jvm.pid)).scan_plan.scans > 0);
        await choose(page, 'Collector');
        await page.locator('#sample').click();
        await shows(page, '#panel tr', /byte\[\].*PageLeak/);
        await shows(page, '#icicle', /PageLeak.*:\d+/);
    });

    test('the agent takes the request for more samples', async () => {
        await choose(page, 'Threads');
        await page.locator('#faster').click();
        await shows(page, '#answer', 'Sampling at the full rate.');
    });
}
