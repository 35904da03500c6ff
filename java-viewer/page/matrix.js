// The reference matrix as a heat map: a row for each source, a column for each target.
import { KIND_COLOURS } from './colouring.js';
import { counted, runs } from './format.js';
import { edgesOf } from './frame.js';
import { blank } from './grid.js';
import { colour, ramp, shade } from './theme.js';

/** Room for the axes, in CSS pixels. */
const LEFT = 56;
const TOP = 42;
const STRIP = 5;
const HALF_LINE = 6;

/** @typedef {{row: number, column: number}} MatrixCell */
/** @typedef {{from: number, to: number}} Pair */

export class MatrixPicture {
    #references;
    #stage;
    #width;
    #height;

    /**
     * @param {References} references
     * @param {{width: number, height: number, scale: number}} stage in device pixels
     */
    constructor(references, stage) {
        this.#references = references;
        this.#stage = stage;
        this.#width = stage.width / stage.scale - LEFT - 4;
        this.#height = stage.height / stage.scale - TOP - 4;
        this.side = Math.ceil(references.axis.length / references.bin);
        // Most references stay near their source, so the diagonal would leave the rest of the scale unused.
        this.most = references.grid.reduce((most, count, index) => (index % (this.side + 1) ? Math.max(most, count) : most), 2);
    }

    /**
     * @param {HTMLElement} canvas
     * @param {string[]} kinds
     */
    draw(canvas, kinds) {
        const context = blank(canvas, this.#stage);
        context.scale(this.#stage.scale, this.#stage.scale);
        context.imageSmoothingEnabled = false;
        context.drawImage(this.#pixels(), LEFT, TOP, this.#width, this.#height);
        this.#drawAxes(context, kinds);
    }

    /**
     * @param {HTMLElement} canvas
     * @param {MatrixCell | null} cell
     */
    drawCursor(canvas, cell) {
        const context = blank(canvas, this.#stage);
        if (!cell) return;
        const [across, down] = [this.#width / this.side, this.#height / this.side];
        context.scale(this.#stage.scale, this.#stage.scale);
        context.strokeStyle = colour('text');
        context.globalAlpha = 0.6;
        context.strokeRect(LEFT, TOP + cell.row * down, this.#width, down);
        context.strokeRect(LEFT + cell.column * across, TOP, across, this.#height);
    }

    /**
     * @param {number} x
     * @param {number} y in CSS pixels
     * @returns {MatrixCell | null}
     */
    cellAt(x, y) {
        const row = Math.floor(((y - TOP) / this.#height) * this.side);
        const column = Math.floor(((x - LEFT) / this.#width) * this.side);
        return Math.min(row, column) >= 0 && Math.max(row, column) < this.side ? { row, column } : null;
    }

    /**
     * The cell that counts the references from one region to another; null if either has no references now.
     * @param {Pair} pair
     * @returns {MatrixCell | null}
     */
    cellOf({ from, to }) {
        const { axis, bin } = this.#references;
        const [row, column] = [from, to].map((region) => Math.floor(axis.indexOf(region) / bin));
        return Math.min(row, column) < 0 ? null : { row, column };
    }

    /**
     * A cell's strongest known pair, or else the first regions of its row and its column.
     * @param {MatrixCell} cell
     * @returns {Pair}
     */
    pairOf({ row, column }) {
        const { axis, bin, edges } = this.#references;
        const [rows, columns] = [row, column].map((index) => axis.slice(index * bin, (index + 1) * bin));
        return edgesOf(edges).find(({ from, to }) => rows.includes(from) && columns.includes(to)) ?? { from: rows[0], to: columns[0] };
    }

    /**
     * @param {MatrixCell} cell
     * @param {string | null} partial why references may be missing
     * @param {boolean} sampled
     */
    describe({ row, column }, partial, sampled) {
        const { axis, bin, grid } = this.#references;
        const [from, to] = [row, column].map((index) => {
            const regions = axis.slice(index * bin, (index + 1) * bin);
            return regions.length > 1 ? `regions ${runs(regions)}` : `region ${regions[0]}`;
        });
        const found = grid[row * this.side + column];
        if (!found && partial) return `References from ${from} to ${to} are unknown: ${partial}.`;
        return `${sampled ? 'At least ' : ''}${counted(found, 'reference')} from ${from} to ${to}.`;
    }

    /** One pixel for each cell. */
    #pixels() {
        const context = blank(document.createElement('canvas'), { width: this.side, height: this.side });
        const image = context.createImageData(this.side, this.side);
        const view = new DataView(image.data.buffer);
        const steps = ramp('heat');
        const zero = colour('well');
        this.#references.grid.forEach((references, index) => {
            let hex = references ? shade(steps, Math.log(references) / Math.log(this.most)) : zero;
            if (references && index % (this.side + 1) === 0) hex = colour('zero');
            view.setUint32(4 * index, parseInt(hex.slice(1), 16) * 256 + 255);
        });
        context.putImageData(image, 0, 0);
        return context.canvas;
    }

    /**
     * Region numbers, and a strip in the colour of each region's kind.
     * @param {CanvasRenderingContext2D} context
     * @param {string[]} kinds
     */
    #drawAxes(context, kinds) {
        const [across, down] = [this.#width / this.side, this.#height / this.side];
        context.font = `11px ${getComputedStyle(document.body).fontFamily}`;
        context.textBaseline = 'middle';
        for (let index = 0; index < this.side; index++) {
            const region = this.#references.axis[index * this.#references.bin];
            context.fillStyle = colour(KIND_COLOURS[kinds[region]] ?? 'free');
            context.fillRect(LEFT + index * across, TOP - STRIP - 2, across + 0.5, STRIP);
            context.fillRect(LEFT - STRIP - 2, TOP + index * down, STRIP, down + 0.5);
            context.fillStyle = colour('muted');
            context.textAlign = 'center';
            const fits = (this.side - index - 0.5) * across >= context.measureText(`${region}`).width / 2;
            if (fits && index % Math.ceil(56 / across) === 0) context.fillText(`${region}`, LEFT + (index + 0.5) * across, TOP - 16);
            context.textAlign = 'right';
            if ((this.side - index - 0.5) * down >= HALF_LINE && index % Math.ceil(32 / down) === 0) context.fillText(`${region}`, LEFT - 11, TOP + (index + 0.5) * down);
        }
        context.textAlign = 'center';
        context.fillText('to region', LEFT + this.#width / 2, 8);
        context.rotate(-Math.PI / 2);
        context.fillText('from region', -TOP - this.#height / 2, 8);
    }
}
