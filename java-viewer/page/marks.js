// The marks for a region's flags, and the hatching for "unknown". They differ in shape, not in colour.
import { FLAGS } from './frame.js';
import { blank } from './grid.js';

/** Outlines in a cell of 20 by 20. None covers another, since a region can have several flags. */
const SHAPES = {
    'collection-set': 'M5 6.6L6.6 5L10 8.4L13.4 5L15 6.6L11.6 10L15 13.4L13.4 15L10 11.6L6.6 15L5 13.4L8.4 10Z',
    humongous: 'M3 15.5H17V18H3Z',
    'recently-allocated': 'M1.5 1.5H8.5L1.5 8.5Z',
    pinned: 'M11.5 5A3.5 3.5 0 1 0 18.5 5A3.5 3.5 0 1 0 11.5 5Z',
};

export const MARKS = /** @type {(keyof typeof SHAPES)[]} */ (Object.keys(SHAPES));

/**
 * A transparent picture of the marks for some flags.
 * @param {number} flags
 * @param {number} size
 */
export function markPicture(flags, size) {
    const context = blank(document.createElement('canvas'), { width: size, height: size });
    context.scale(size / 20, size / 20);
    context.fillStyle = '#ffffff';
    context.strokeStyle = '#10161fb0';
    context.lineWidth = Math.min(2, 36 / size);
    context.lineJoin = 'round';
    for (const mark of MARKS.filter((name) => flags & FLAGS[name])) {
        const path = new Path2D(SHAPES[mark]);
        context.stroke(path);
        context.fill(path);
    }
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
