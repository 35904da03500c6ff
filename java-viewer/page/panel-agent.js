// The agent itself: its last survey or scan with what each worker did, what is switched off and why, and its options.
import { h } from './dom.js';
import { age, bytes, count, counted, duration, printable, words } from './format.js';
import { whyNoMarking } from './frame.js';
import { facts, listing, name, note, row } from './widgets.js';

/**
 * The figures of nested statistics, each under the path to it.
 * @param {object} statistics
 * @param {string[]} path
 * @returns {[string, string][]}
 */
const flatten = (statistics, path) =>
    Object.entries(statistics).flatMap(([key, value]) => {
        if (value !== null && typeof value === 'object') return flatten(value, [...path, words(key)]);
        if (!path.length && (key === 'worker' || key === 'scan')) return [];
        return key === 'ms' ? [[[...path, 'time'].join(' · '), duration(value)]] : [[[...path, words(key)].join(' · '), count(value)]];
    });

/** @param {Frame} frame */
function marking(frame) {
    const { scan, scan_plan: plan } = frame;
    if (!scan) return [note(whyNoMarking(frame))];
    const how = scan.quality === 'estimated' ? `A survey of ${duration(scan.duration_ms)} with no pause` : `A scan with a pause of ${duration(scan.pause_ms)}`;
    return [
        note(`${how} marked ${counted(scan.objects, 'object')} (${scan.quality}, ${age(frame, scan.timestamp_ms)}), using ${bytes(scan.memory_bytes)}.`),
        ...[plan?.survey_reason, plan?.reason].map((reason) => (reason ? note(`Since then: ${reason}`) : null)),
    ];
}

/**
 * @param {Record<string, unknown>[]} workers
 * @param {Choice} choice
 */
function workerTable(workers, choice) {
    const columns = workers.map((worker) => flatten(worker, []));
    return [h('h3', 'Scan workers'), listing(['Statistic', ...workers.map(({ worker }) => `Worker ${worker}`)], [...columns[0].keys()], choice, {
        key: (index) => columns[0][index][0],
        rows: (index, label) => row(name(label), ...columns.map((column) => column[index][1])),
    })];
}

/** @type {Panel} */
export const agentPanel = {
    name: 'Agent',
    render(frame, choice) {
        const { agent, features, scan, jvm } = frame;
        const off = Object.entries(features ?? {}).filter(([, { available }]) => !available);
        return [
            agent ? note(`Version ${agent.version}. CPU time so far: ${duration(agent.cpu_ms)}.`) : null,
            agent?.memory_bytes ? note(`Memory: ${bytes(agent.memory_bytes)} now, and ${bytes(agent.peak_memory_bytes)} at most.`) : null,
            jvm?.tested === false ? note(`It has not been tested on JDK ${jvm.version}.`) : null,
            ...marking(frame),
            h('h3', 'Features that are off'),
            off.length ? facts(off.map(([feature, { reason }]) => [feature, printable(reason ?? '')])) : note('None.'),
            h('h3', 'Options'),
            facts(Object.entries(agent?.options ?? {}).map(([key, value]) => [key, printable(value || '–')])),
            ...(scan?.workers.length ? workerTable(scan.workers, choice) : []),
        ];
    },
};
