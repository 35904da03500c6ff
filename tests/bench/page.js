// The web page's rows of the viewer bench.
//   draw            the time to draw a frame of 4,096 regions, and all the CPU time of the page's thread for each
//   memory MINUTES  the memory of serve, and of its page, over that time
import { readFileSync, readdirSync } from 'node:fs';
import { setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Rig, documentOf, until, viewer } from '../browser/rig.js';
import { COLOURINGS, choose } from '../browser/user.js';

const FRAME_BUDGET_MS = 16;
const FRAMES = 30;
const READINGS = 10;
const FLAT = 1.1;

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
const verdict = (met) => (met ? 'met' : 'MISSED');

/** Times the next renders that draw the map: script, style, layout and paint, to the task that follows them. */
function timeFrames(wanted) {
    const request = requestAnimationFrame;
    const times = [];
    const shown = () => document.getElementById('clock').dateTime;
    return new Promise((done) => {
        window.requestAnimationFrame = (render) => request((now) => {
            const [start, before] = [performance.now(), shown()];
            render(now);
            if (shown() === before) return;
            // Reading a pixel makes the canvas carry out what it has only recorded.
            document.getElementById('cells').getContext('2d').getImageData(0, 0, 1, 1);
            scheduler.postTask(() => {
                if (times.push(performance.now() - start) < wanted) return;
                window.requestAnimationFrame = request;
                done(times);
            }, { priority: 'user-blocking' });
        });
    });
}

async function draw(rig) {
    const flags = ['-XX:+UseShenandoahGC', '-XX:+UnlockExperimentalVMOptions', '-XX:ShenandoahRegionSize=256k', '-Xms1g', '-Xmx1g'];
    const jvm = await rig.subject({ flags, agent: 'scan=off' }, 400, 400);
    await viewer('holders', jvm.pid, '--now', '--max-pause', '60s');
    // The browser is usually on another machine, so it need not fight the JVM for a CPU.
    for (const thread of readdirSync(`/proc/${jvm.pid}/task`)) setPriority(Number(thread), 19);
    const { regions } = await documentOf('status', jvm.pid);
    const page = await rig.open((await rig.serve(jvm.pid)).url);
    console.log(`${regions.length} regions, ${regions.filter(({ used_bytes: used }) => used).length} in use`);
    const tools = await page.context().newCDPSession(page);
    await tools.send('Performance.enable', { timeDomain: 'threadTicks' });
    const cpuMs = async () => 1000 * (await tools.send('Performance.getMetrics')).metrics.find((metric) => metric.name === 'TaskDuration').value;
    for (const colouring of COLOURINGS) {
        await choose(page, colouring);
        const [cpuBefore, start] = [await cpuMs(), performance.now()];
        const times = await page.evaluate(timeFrames, FRAMES);
        const rate = (1000 * FRAMES) / (performance.now() - start);
        const cpu = ((await cpuMs()) - cpuBefore) / FRAMES;
        const [median, high] = [0.5, 0.9].map((share) => quantile(times, share));
        console.log(`frame by ${colouring.padEnd(6)}  median ${median.toFixed(1)} ms, 90th percentile ${high.toFixed(1)} ms`
            + `, CPU ${cpu.toFixed(1)} ms, ${rate.toFixed(1)} frames a second  target ${FRAME_BUDGET_MS} ms: ${verdict(median <= FRAME_BUDGET_MS)}`);
    }
}

async function memory(rig, minutes = 20) {
    const jvm = await rig.subject({ flags: ['-XX:+UseG1GC', '-Xmx2g', '-XX:G1HeapRegionSize=1m', '-Xmn64m'] });
    const server = await rig.serve(jvm.pid);
    const page = await rig.open(server.url);
    const tools = await page.context().newCDPSession(page);
    const readings = [];
    console.log('minutes  serve resident MiB  page heap MiB');
    for (let reading = 1; reading <= READINGS; reading++) {
        await sleep((minutes * 60_000) / READINGS);
        await until('a live page', async () => (await page.locator('#state').innerText()) === 'Live');
        await tools.send('HeapProfiler.collectGarbage');
        const heap = (await tools.send('Runtime.getHeapUsage')).usedSize / 2 ** 20;
        const resident = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1] / 1024;
        readings.push({ serve: resident, page: heap });
        console.log([(reading * minutes) / READINGS, resident, heap].map((figure, i) => figure.toFixed(1).padStart([7, 20, 15][i])).join(''));
    }
    for (const name of ['serve', 'page']) {
        const growth = readings.at(-1)[name] / readings[READINGS / 2 - 1][name];
        console.log(`memory of ${name}, end to half-way: ${growth.toFixed(2)} times  target ${FLAT}: ${verdict(growth <= FLAT)}`);
    }
}

const [name, ...args] = process.argv.slice(2);
const rig = new Rig();
try {
    await { draw, memory }[name](rig, ...args);
    if (rig.problems.length) throw new Error(rig.problems.join('\n'));
} finally {
    await rig.close();
}
