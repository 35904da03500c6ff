// All the page's tests, in one process, so that they share their browsers.
import assert from 'node:assert/strict';
import { after, afterEach, describe } from 'node:test';
import { answers } from './answers.js';
import { cases } from './cases.js';
import { files } from './files.js';
import { leak } from './leak.js';
import { live } from './live.js';
import { memory } from './memory.js';
import { regions } from './regions.js';
import { Rig } from './rig.js';
import { screens } from './screens.js';
import { verdicts } from './verdicts.js';
import { waste } from './waste.js';

const rig = new Rig();
after(() => rig.close());

for (const suite of [verdicts, answers, memory, waste, regions, cases, screens, files, live, leak]) {
    describe(suite.name, () => {
        afterEach(() => assert.deepEqual(rig.problems.splice(0), []));
        after(() => rig.clear());
        suite(rig);
    });
}
