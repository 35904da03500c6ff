// The classes with the most live bytes. Choosing one lights up the regions where it is among the largest.
import { age, className, count } from './format.js';
import { whyNoMarking } from './frame.js';
import { chart, trend } from './trend.js';
import { amount, choosableRow, empty, listing, member, note, openedRow } from './widgets.js';

/** @type {Panel} */
export const classesPanel = {
    name: 'Classes',
    render(frame, choice) {
        if (!frame.scan || !frame.classes) return [empty(whyNoMarking(frame))];
        return [
            note(`Live objects (${frame.scan.quality}, ${age(frame, frame.scan.timestamp_ms)}).`),
            listing(['Class', 'Objects', 'Bytes', ...(frame.history ? ['Trend'] : [])], frame.classes, choice, {
                key: (each) => each.name,
                rows(each, key) {
                    const past = frame.history?.classes?.[key];
                    const subject = member(className(key), (each.loaders ?? 1) > 1 && `in ${count(each.loaders)} loaders`);
                    const cells = [count(each.objects), amount(each.bytes, frame.heap?.live_bytes)];
                    const main = choosableRow(key, choice.chosen, subject, ...cells, ...(frame.history ? [trend(frame.history, past)] : []));
                    return key === choice.chosen && past ? [main, openedRow(chart(frame.history, past, 'Live bytes'))] : main;
                },
            }),
        ];
    },
    lit: (frame, key) => ({
        regions: Object.entries(frame.region_classes ?? {})
            .filter(([, classes]) => classes.some((each) => each.name === key))
            .map(([region]) => Number(region)),
        none: 'It is not among the largest classes of any region whose classes are known.',
    }),
};
