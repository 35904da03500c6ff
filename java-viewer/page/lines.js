// Draws references as curves between cells. A curve bends to the left of its direction, so two never coincide.
import { blank } from './grid.js';
import { colour } from './theme.js';

/** @typedef {import('./frame.js').Edge} Edge */
/** @typedef {import('./grid.js').Grid} Grid */

/** More lines than this only blacken the map; the matrix shows the rest. */
export const MOST_LINES = 5000;

/** Lines are drawn a batch at a time, the strongest first, so that no animation frame is long. */
const BATCH = 250;

let pending = 0;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Grid} grid
 * @param {Edge} edge
 * @param {boolean} arrow
 */
function curve(context, grid, { from, to }, arrow) {
    const half = grid.size / 2;
    const [x0, y0, x1, y1] = [grid.x(from) + half, grid.y(from) + half, grid.x(to) + half, grid.y(to) + half];
    const bendX = (x0 + x1) / 2 + (y1 - y0) * 0.14;
    const bendY = Math.max(0, Math.min(grid.height, (y0 + y1) / 2 - (x1 - x0) * 0.14));
    context.beginPath();
    context.moveTo(x0, y0);
    context.quadraticCurveTo(bendX, bendY, x1, y1);
    if (arrow) {
        const angle = Math.atan2(bendY - y1, bendX - x1);
        const length = 6 * grid.scale;
        context.moveTo(x1 + length * Math.cos(angle - 0.45), y1 + length * Math.sin(angle - 0.45));
        context.lineTo(x1, y1);
        context.lineTo(x1 + length * Math.cos(angle + 0.45), y1 + length * Math.sin(angle + 0.45));
    }
    context.stroke();
}

/**
 * @param {HTMLElement} canvas
 * @param {Grid} grid
 * @param {Edge[]} edges the strongest first
 * @param {number | null} region the one that all the edges leave or enter, if there is one
 */
export function drawLines(canvas, grid, edges, region) {
    cancelAnimationFrame(pending);
    const context = blank(canvas, grid);
    const total = Math.min(edges.length, MOST_LINES);
    const crowding = Math.min(1, Math.sqrt(120 / total));
    context.lineCap = 'round';
    const batch = (/** @type {number} */ start) => {
        for (const edge of edges.slice(start, Math.min(total, start + BATCH))) {
            const strength = Math.log1p(edge.count) / Math.log1p(edges[0].count);
            context.strokeStyle = colour(edge.from === region ? 'outgoing' : 'incoming');
            context.globalAlpha = Math.max(0.03, crowding * (0.3 + 0.7 * strength ** 2));
            context.lineWidth = grid.scale * (region === null ? 1 : 0.8 + 1.4 * strength ** 2);
            curve(context, grid, edge, region !== null);
        }
        if (start + BATCH < total) pending = requestAnimationFrame(() => batch(start + BATCH));
    };
    batch(0);
}
