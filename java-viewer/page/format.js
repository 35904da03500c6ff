// Figures and names as text. A missing figure reads "unknown", never 0.

export const UNKNOWN = 'unknown';

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const THREE_DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const CLOCK = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });
const MOMENT = new Intl.DateTimeFormat('en-GB', {
    day: 'numeric', month: 'short', year: 'numeric', hour: '2-digit', minute: '2-digit', second: '2-digit',
    fractionalSecondDigits: 1, timeZoneName: 'shortOffset',
});

/** @type {Record<string, string>} */
const PRIMITIVES = { B: 'byte', C: 'char', D: 'double', F: 'float', I: 'int', J: 'long', S: 'short', Z: 'boolean' };

/** @param {number} value */
const rounded = (value) => (value >= 100 ? WHOLE : THREE_DIGITS).format(value);

/**
 * @param {(value: number) => string} format
 * @returns {(value: Figure | undefined) => string}
 */
const orUnknown = (format) => (value) => (value == null ? UNKNOWN : format(value));

export const count = orUnknown((value) => WHOLE.format(value));

export const percent = orUnknown((share) => (share > 0 && share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`));

export const bytes = orUnknown((value) => {
    const power = Math.min(4, Math.floor(Math.log2(Math.max(1, value)) / 10));
    return `${rounded(value / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
});

export const rate = orUnknown((perSecond) => `${bytes(perSecond)}/s`);

/** A change in bytes a second; a slow one is given by the hour. */
export const growth = orUnknown((perSecond) => {
    const size = Math.abs(perSecond);
    return (perSecond < 0 ? '−' : '+') + (size < 1024 ? `${bytes(size * 3600)}/h` : rate(size));
});

export const duration = orUnknown((ms) => {
    if (ms > 0 && ms < 1) return `${rounded(ms * 1000)} µs`;
    if (ms < 1000) return `${rounded(ms)} ms`;
    if (ms < 120_000) return `${rounded(ms / 1000)} s`;
    if (ms < 7_200_000) return `${rounded(ms / 60_000)} min`;
    return ms < 172_800_000 ? `${rounded(ms / 3_600_000)} h` : `${rounded(ms / 86_400_000)} days`;
});

/**
 * @param {number} value
 * @param {string} noun
 */
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

/** @param {number} ms */
const wholeSeconds = (ms) => duration(1000 * Math.floor(ms / 1000));

/** @param {number} ms */
export const ago = (ms) => (ms < 1000 ? 'just now' : `${wholeSeconds(ms)} ago`);

/**
 * How long before a frame something was measured. Only for the present frame is that its age.
 * @param {Frame} frame
 * @param {Figure | undefined} time
 */
export function age(frame, time) {
    if (time == null) return 'of unknown age';
    const ms = frame.timestamp - time;
    if (frame.present) return ago(ms);
    return ms < 1000 ? 'as of this frame' : `${wholeSeconds(ms)} before this frame`;
}

/** @param {number} time */
export const clock = (time) => CLOCK.format(time);

/**
 * A time with its date and the reader's zone.
 * @param {number} time
 */
export const moment = (time) => MOMENT.format(time);

/**
 * Region numbers, with only true neighbours as a range: "3–5, 9".
 * @param {number[]} regions in rising order
 */
export const runs = (regions) =>
    regions.map((region, at) => {
        if (regions[at - 1] !== region - 1) return `${at ? ', ' : ''}${region}`;
        return regions[at + 1] === region + 1 ? '' : `–${region}`;
    }).join('');

/**
 * "collection-set" as "collection set".
 * @param {string} key
 */
export const words = (key) => key.replace(/[-_]/g, ' ');

/**
 * Spells out the control characters in a name, which would be invisible or turn the text around.
 * @param {string} text
 */
export const printable = (text) =>
    text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * "[[Ljava.lang.String;" as "java.lang.String[][]".
 * @param {string} name
 */
export function className(name) {
    const array = /^(\[+)(?:L(.*);|([BCDFIJSZ]))$/.exec(name);
    return array ? (array[2] ?? PRIMITIVES[array[3]]) + '[]'.repeat(array[1].length) : name;
}

/**
 * A class or method name without its package.
 * @param {string} name
 */
export const unqualified = (name) => name.replace(/^([a-z]\w*\.)+(?=[A-Z])/, '');
