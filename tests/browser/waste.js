// What could be saved, in a report.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MIB, shop } from './made.js';
import { panel } from './user.js';

export function waste(rig) {
    test('waste is listed by field, with its cures and what the flag would save', async () => {
        const last = shop(10);
        last.tables.waste = [
            { kind: 'duplicate-strings', field: 'com.shop.Listing.photo', via: 'java.io.File.path', bytes: 50 * MIB, objects: 900, cure: 'Intern <them>.' },
            { kind: 'empty-collections', field: 'com.shop.Listing.notes', via: null, bytes: 10 * MIB, objects: 700, cure: 'Keep null.' },
        ];
        last.tables.waste_survey = {
            number: 1, measuring: false, failure: null, timestamp_ms: last.time, quality: 'estimated', live_bytes: 100 * MIB,
            bytes: 61 * MIB, deduplication_bytes: 30 * MIB, partial: false,
        };
        const page = await rig.open(await rig.report(rig.record(last)), { offline: true });
        const text = (await page.locator(panel('Waste')).innerText()).replace(/\s+/g, ' ');
        assert.match(text, /61 MiB of the 100 MiB live.*UseStringDeduplication alone would save 30 MiB.*Intern <them>\..*Keep null\./);
        assert.match(text, /Listing\.photo.*java\.io\.File\.path.*900.*50 MiB.*Listing\.notes.*empty collections.*700.*10 MiB/);
    });
}
