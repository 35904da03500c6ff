// The classes with the most live bytes. Choosing one lights up the regions where it is among the largest.
import { age, bytes, className, count } from './format.js';
import { whyNoScan } from './frame.js';
import { choosableRow, empty, name, note, share, table } from './widgets.js';

const MOST_ROWS = 100;

/** @type {Panel} */
export const classesPanel = {
    title: 'Classes',
    render(frame, chosen) {
        if (!frame.scan || !frame.classes) return [empty(whyNoScan(frame))];
        const rows = frame.classes.slice(0, MOST_ROWS).map((each) =>
            choosableRow(each.name, chosen, name(className(each.name)), count(each.objects), bytes(each.bytes),
                share(each.bytes, frame.heap?.live_bytes)));
        return [
            note(`Live objects at the last scan (${frame.scan.quality}, ${age(frame, frame.scan.timestamp_ms)}).`),
            table(['Class', 'Objects', 'Bytes', 'Of live bytes'], rows),
        ];
    },
    regions: (frame, key) =>
        Object.entries(frame.region_classes ?? {})
            .filter(([, classes]) => classes.some((each) => each.name === key))
            .map(([region]) => Number(region)),
};
