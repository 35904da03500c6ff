// Draws the cells of the region map.
import { FLAGS } from './frame.js';
import { blank } from './grid.js';
import { hatchPicture, isLight, markPicture } from './marks.js';
import { colour, mix } from './theme.js';

const MARKED = Object.values(FLAGS).reduce((all, flag) => all | flag);

/** How far a cell's unfilled part, and a cell that is not lit, fade into the card. */
const UNFILLED_FADE = 0.68;
const UNLIT_ALPHA = 0.16;

/**
 * @template K, V
 * @param {Map<K, V>} map
 * @param {K} key
 * @param {() => V} make
 */
function entry(map, key, make) {
    if (!map.has(key)) map.set(key, make());
    return /** @type {V} */ (map.get(key));
}

/**
 * @param {HTMLElement} canvas
 * @param {import('./grid.js').Grid} grid
 * @param {Frame} frame
 * @param {Colouring} colouring
 * @param {Set<number> | null} lit the regions to stand out, if any
 */
export function drawCells(canvas, grid, { kinds = [], flags = [] }, colouring, lit) {
    const context = blank(canvas, grid);
    const { size, scale } = grid;
    const [card, free] = [colour('card'), colour('free')];
    const hatch = hatchPicture(colour('hatch'), size, scale);
    /** @type {Map<string, string>} */
    const tints = new Map();
    /** @type {Map<string, boolean>} */
    const light = new Map();
    /** @type {Map<number, HTMLCanvasElement>} by flags, which are negated for dark marks */
    const marks = new Map();
    context.strokeStyle = free;

    kinds.forEach((kind, region) => {
        const [x, y] = [grid.x(region), grid.y(region)];
        if (lit) context.globalAlpha = lit.has(region) ? 1 : UNLIT_ALPHA;
        if (kind === 'uncommitted') {
            context.strokeRect(x + 0.5, y + 0.5, size - 1, size - 1);
            return;
        }
        const fill = kind === 'free' ? free : colouring.colour(region);
        let ground = fill ?? card;
        if (fill === null) {
            context.drawImage(hatch, x, y);
        } else {
            const level = kind === 'free' ? 1 : Math.min(1, colouring.level?.(region) ?? 1);
            const solid = level && Math.max(1, Math.round(level * size));
            if (solid < size) {
                const tint = entry(tints, fill, () => mix(fill, card, UNFILLED_FADE));
                if (level < 0.5) ground = tint;
                context.fillStyle = tint;
                context.fillRect(x, y, size, size - solid);
            }
            context.fillStyle = fill;
            context.fillRect(x, y + size - solid, size, solid);
        }
        const marked = flags[region] & MARKED;
        if (!marked) return;
        const dark = entry(light, ground, () => isLight(ground));
        context.drawImage(entry(marks, dark ? -marked : marked, () => markPicture(marked, size, dark)), x, y);
    });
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
    lit?.forEach((region) => outline(region, 'text', 1));
    if (shown === null) return;
    outline(shown, 'card', 5);
    outline(shown, 'text', 2.5);
}
