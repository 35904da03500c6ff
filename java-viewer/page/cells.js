// Draws the cells of the region map.
import { FLAGS } from './frame.js';
import { blank } from './grid.js';
import { hatchPicture, isLight, markPicture } from './marks.js';
import { colour, mix, themeName } from './theme.js';

const MARKED = Object.values(FLAGS).reduce((all, flag) => all | flag);

/** How far a cell's unfilled part, and a cell that is not lit, fade into the card. */
const UNFILLED_FADE = 0.68;
const UNLIT_ALPHA = 0.16;
const MOST_TILES = 8192;
/** Outlines help to find a few lit regions, and would only blacken many. */
const MOST_OUTLINES = 100;

/**
 * All that decides a cell's pixels.
 * @typedef {object} Look
 * @property {string | null} fill null for unknown, and "" for memory that is not committed
 * @property {string | null} rest the colour of the unfilled part, if it is not a tint of the fill
 * @property {number} solid how many rows of pixels are filled
 * @property {number} marks flags
 * @property {boolean} dim
 */

/** Few cells look different, and copying pixels is many times faster than a canvas call for each cell. */
const tiles = { style: '', made: /** @type {Map<string, Uint32Array>} */ (new Map()) };
/** What is on the canvas. Few cells change from one frame to the next, and only those are copied. */
const drawn = { grid: {}, style: '', image: new ImageData(1, 1), looks: /** @type {Look[]} */ ([]) };
const easel = /** @type {CanvasRenderingContext2D} */ (
    document.createElement('canvas').getContext('2d', { willReadFrequently: true }));

/**
 * @param {Look} look
 * @param {import('./grid.js').Grid} grid
 */
function paintTile({ fill, rest, solid, marks, dim }, { size, scale }) {
    const context = blank(easel.canvas, { width: size, height: size });
    context.globalAlpha = dim ? UNLIT_ALPHA : 1;
    let ground = fill || colour('card');
    if (fill === '') {
        context.strokeStyle = colour('free');
        context.strokeRect(0.5, 0.5, size - 1, size - 1);
    } else if (fill === null) {
        context.drawImage(hatchPicture(colour('hatch'), size, scale), 0, 0);
    } else {
        const tint = rest ?? mix(fill, colour('card'), UNFILLED_FADE);
        if (solid < size / 2) ground = tint;
        context.fillStyle = tint;
        context.fillRect(0, 0, size, size - solid);
        context.fillStyle = fill;
        context.fillRect(0, size - solid, size, solid);
    }
    if (marks) context.drawImage(markPicture(marks, size, isLight(ground)), 0, 0);
    return new Uint32Array(context.getImageData(0, 0, size, size).data.buffer);
}

/**
 * @param {Look} look
 * @param {import('./grid.js').Grid} grid
 */
function tileOf(look, grid) {
    const key = `${look.fill} ${look.rest} ${look.solid} ${look.marks} ${look.dim}`;
    let tile = tiles.made.get(key);
    if (!tile) tiles.made.set(key, (tile = paintTile(look, grid)));
    return tile;
}

/**
 * @param {HTMLElement} canvas
 * @param {import('./grid.js').Grid} grid
 * @param {Frame} frame
 * @param {Colouring} colouring
 * @param {Set<number> | null} lit the regions to stand out, if any
 */
export function drawCells(canvas, grid, { kinds = [], flags = [] }, colouring, lit) {
    const { size, width, height } = grid;
    if (!width || !height) return;
    const style = `${themeName()} ${size} ${grid.scale}`;
    if (tiles.style !== style || tiles.made.size > MOST_TILES) Object.assign(tiles, { style, made: new Map() });
    if (drawn.grid !== grid || drawn.style !== style) {
        Object.assign(drawn, { grid, style, image: blank(canvas, grid).createImageData(width, height), looks: [] });
    }
    const free = colour('free');
    const pixels = new Uint32Array(drawn.image.data.buffer);
    let [top, bottom] = [height, 0];

    kinds.forEach((kind, region) => {
        const empty = kind === 'free' || kind === 'empty' || kind === 'uncommitted';
        const level = empty ? 1 : Math.min(1, colouring.level?.(region) ?? 1);
        const look = {
            fill: empty ? (kind === 'uncommitted' ? '' : free) : colouring.colour(region),
            rest: colouring.rest?.(region) ?? null,
            solid: level && Math.max(1, Math.round(level * size)),
            marks: kind === 'uncommitted' ? 0 : flags[region] & MARKED,
            dim: lit !== null && !lit.has(region),
        };
        const old = drawn.looks[region];
        if (old && old.fill === look.fill && old.rest === look.rest && old.solid === look.solid && old.marks === look.marks && old.dim === look.dim) return;
        drawn.looks[region] = look;
        const tile = tileOf(look, grid);
        const corner = grid.y(region) * width + grid.x(region);
        for (let row = 0; row < size; row++) {
            for (let column = 0; column < size; column++) pixels[corner + row * width + column] = tile[row * size + column];
        }
        top = Math.min(top, grid.y(region));
        bottom = grid.y(region) + size;
    });
    if (top < bottom) /** @type {HTMLCanvasElement} */ (canvas).getContext('2d')?.putImageData(drawn.image, 0, 0, 0, top, width, bottom - top);
}

/**
 * Frames the lit regions, and more boldly the one whose details are shown.
 * @param {HTMLElement} canvas
 * @param {import('./grid.js').Grid} grid
 * @param {Set<number> | null} lit
 * @param {number | null} shown
 */
export function drawOutlines(canvas, grid, lit, shown) {
    const context = blank(canvas, grid);
    const outline = (/** @type {number} */ region, /** @type {string} */ name, /** @type {number} */ width) => {
        context.strokeStyle = colour(name);
        context.lineWidth = width * grid.scale;
        context.strokeRect(grid.x(region), grid.y(region), grid.size, grid.size);
    };
    if (lit && lit.size <= MOST_OUTLINES) lit.forEach((region) => outline(region, 'text', 1));
    if (shown === null) return;
    outline(shown, 'card', 5);
    outline(shown, 'text', 2.5);
}
