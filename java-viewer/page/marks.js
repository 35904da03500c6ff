// The marks for a region's flags, and the hatching for "unknown". They differ in shape, not in colour.
import { FLAGS } from './frame.js';
import { blank } from './grid.js';
import { channels } from './theme.js';

/** Shapes in a cell of 20 by 20. None covers another, since a region can have several flags. */
const SHAPES = {
    'collection-set': 'M5.5 7L7 5.5L10 8.5L13 5.5L14.5 7L11.5 10L14.5 13L13 14.5L10 11.5L7 14.5L5.5 13L8.5 10Z',
    humongous: 'M4 15H16V17H4Z',
    'recently-allocated': 'M2 2H8L2 8Z',
    pinned: 'M12 5A3 3 0 1 0 18 5A3 3 0 1 0 12 5Z',
};

export const MARKS = /** @type {(keyof typeof SHAPES)[]} */ (Object.keys(SHAPES));

/**
 * Whether marks must be dark to show on a colour.
 * @param {string} hex
 */
export function isLight(hex) {
    const [red, green, blue] = channels(hex);
    return 0.3 * red + 0.59 * green + 0.11 * blue > 150;
}

/**
 * A transparent picture of the marks for some flags.
 * @param {number} flags
 * @param {number} size
 * @param {boolean} dark
 */
export function markPicture(flags, size, dark) {
    const context = blank(document.createElement('canvas'), { width: size, height: size });
    context.scale(size / 20, size / 20);
    context.fillStyle = dark ? '#10161fc8' : '#ffffffe0';
    for (const mark of MARKS.filter((name) => flags & FLAGS[name])) context.fill(new Path2D(SHAPES[mark]));
    return context.canvas;
}

/**
 * @param {string} colour
 * @param {number} size
 * @param {number} scale device pixels to a CSS pixel
 */
export function hatchPicture(colour, size, scale) {
    const context = blank(document.createElement('canvas'), { width: size, height: size });
    context.strokeStyle = colour;
    context.lineWidth = scale;
    for (let at = 0; at < 2 * size; at += 5 * scale) {
        context.moveTo(at, 0);
        context.lineTo(0, at);
    }
    context.stroke();
    return context.canvas;
}
