// What could be saved: duplicate strings, empty collections and spare capacity, by field and with their cures.
import { age, bytes, count } from './format.js';
import { amount, empty, listing, member, note, row } from './widgets.js';

/** @param {Waste} waste */
const kindOf = (waste) => waste.kind.replace('-', ' ');

/** @param {Frame} frame */
function whyNone({ waste_survey: survey, jvm }) {
    if (survey?.measuring) return 'Waste is being measured.';
    if (survey?.failure) return `The survey of waste gave no figures: ${survey.failure}.`;
    return `Not measured. While the JVM runs, “regionscope waste ${jvm?.pid ?? 'PID'}” does it, with no pause.`;
}

/** @type {Panel} */
export const wastePanel = {
    name: 'Waste',
    render(frame, choice) {
        const { waste, waste_survey: survey } = frame;
        if (!waste || !survey) return [empty(whyNone(frame))];
        const flag = survey.deduplication_bytes ? ` -XX:+UseStringDeduplication alone would save ${bytes(survey.deduplication_bytes)}.` : '';
        const partial = survey.partial ? ' There were more fields than could be told apart.' : '';
        const cures = new Set(waste.map((each) => `For ${kindOf(each)}: ${each.cure}`));
        return [
            note(`About ${bytes(survey.bytes)} of the ${bytes(survey.live_bytes)} live could be saved (${survey.quality}, ${age(frame, survey.timestamp_ms)}).${flag}${partial}`),
            ...[...cures].map((cure) => note(cure)),
            listing(['Field', 'Objects', 'Would free'], waste, choice, {
                key: (each) => `${each.field} ${kindOf(each)} ${each.via ?? ''}`,
                rows: (each) => row(member(each.field, kindOf(each), each.via && `in ${each.via}`), count(each.objects), amount(each.bytes, survey.live_bytes)),
            }),
        ];
    },
};
