// What each worker of the last scan did: a column for a worker, a row for a statistic.
import { age, bytes, count, counted, duration, words } from './format.js';
import { whyNoScan } from './frame.js';
import { empty, name, note, row, table } from './widgets.js';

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

/** @type {Panel} */
export const workersPanel = {
    title: 'Scan workers',
    render(frame) {
        const { scan, scan_plan: plan } = frame;
        if (!scan) return [empty(whyNoScan(frame))];
        const columns = scan.workers.map((worker) => flatten(worker, []));
        const rows = (columns[0] ?? []).map(([label], index) => row(name(label), ...columns.map((column) => column[index][1])));
        const statistics = table(['Statistic', ...scan.workers.map(({ worker }) => `Worker ${worker}`)], rows);
        statistics.classList.add('wide');
        return [
            note(`Scan ${scan.number} (${scan.quality}, ${age(frame, scan.timestamp_ms)}) marked ${counted(scan.objects, 'object')} `
                + `in a pause of ${duration(scan.pause_ms)}, using ${bytes(scan.memory_bytes)}.`),
            plan?.reason ? note(`Since then: ${plan.reason}`) : null,
            statistics,
        ];
    },
};
