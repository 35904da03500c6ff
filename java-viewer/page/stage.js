// The picture of the heap: which view is up, what the pointer and the keys choose, and which layers to draw again.
import { drawCells, drawOutlines } from './cells.js';
import { COLOURINGS, byWaste } from './colouring.js';
import { byId, fillSwitch, patch } from './dom.js';
import { bytes, count, counted, printable } from './format.js';
import { edgesOf, whyNoReferences, whyNoRegions, whyPartial } from './frame.js';
import { Grid, blank } from './grid.js';
import { legendItem, mapLegend, referencesQuality, showLegend } from './legend.js';
import { MOST_LINES, drawLines } from './lines.js';
import { MatrixPicture } from './matrix.js';
import { colour, ramp, themeName } from './theme.js';
import { whenChanged } from './when-changed.js';

const PAGE_ROWS = 5;

/** @type {Record<string, [right: number, down: number]>} */
const MOVES = {
    ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1],
    PageUp: [0, -PAGE_ROWS], PageDown: [0, PAGE_ROWS], Home: [-Infinity, -Infinity], End: [Infinity, Infinity],
};

/**
 * @param {number} index
 * @param {number} length
 */
const within = (index, length) => Math.max(0, Math.min(length - 1, index));

/** @typedef {import('./matrix.js').MatrixCell} MatrixCell */
/** @typedef {{region: number, to?: number}} Spot a region, or in the matrix the pair from it to another */

export class Stage {
    #node = byId('stage');
    #colouring = 'Kind';
    #view = 'Map';
    #grid = new Grid(0, 1, 1, 1);
    /** @type {MatrixPicture | null} */
    #matrix = null;
    /** @type {Spot | null} what the pointer is over */
    #hovered = null;
    /** @type {Spot | null} what a click or a key has chosen */
    #held = null;
    /** @type {MatrixCell | null} where the matrix's cursor is */
    #cursor = null;
    #picked;
    #size = { width: 0, height: 0 };

    /**
     * @param {() => void} changed
     * @param {() => void} matrixOpened
     * @param {() => void} picked called when a click or a key chooses something here
     */
    constructor(changed, matrixOpened, picked) {
        this.#picked = picked;
        fillSwitch('colouring', Object.keys(COLOURINGS), (option) => {
            this.#colouring = option;
            changed();
        });
        fillSwitch('view', ['Map', 'All lines', 'Matrix'], (option) => {
            this.#view = option;
            if (option === 'Matrix') matrixOpened();
            changed();
        });
        this.#node.addEventListener('pointermove', (event) => event.pointerType !== 'touch' && this.#point(event.offsetX, event.offsetY));
        this.#node.addEventListener('pointerleave', () => this.#point(-1, -1));
        this.#node.addEventListener('click', (event) => {
            this.#point(event.offsetX, event.offsetY);
            this.#held = JSON.stringify(this.#held) === JSON.stringify(this.#hovered) ? null : this.#hovered;
            // A finger does not stay where it has tapped.
            this.#hovered = null;
            picked();
        });
        this.#node.addEventListener('keydown', (event) => this.#press(event));
        for (const type of ['pointermove', 'pointerleave', 'click', 'keydown']) this.#node.addEventListener(type, changed);
        new ResizeObserver(([{ contentRect }]) => {
            this.#size = contentRect;
            changed();
        }).observe(this.#node);
    }

    /** The region whose details are wanted. */
    get region() {
        return (this.#hovered ?? this.#held)?.region ?? null;
    }

    get held() {
        return this.#held?.region ?? null;
    }

    release() {
        this.#held = this.#hovered = null;
    }

    /**
     * @param {Frame} frame
     * @param {Lit | null} lit what goes with the chosen finding or row
     */
    render(frame, lit) {
        const scale = devicePixelRatio;
        const regions = frame.kinds?.length ?? 0;
        const [width, height] = [this.#size.width, this.#size.height].map((css) => Math.round(css * scale));
        whenChanged('grid', [regions, width, height, scale], () => (this.#grid = new Grid(regions, width, height, scale)));

        const matrix = this.#view === 'Matrix';
        for (const id of ['matrix', 'cells', 'lines']) byId(id).toggleAttribute('hidden', matrix !== (id === 'matrix'));
        byId('colouring').toggleAttribute('hidden', matrix);
        let missing = regions ? '' : whyNoRegions(frame);
        if (matrix && !frame.references) missing ||= whyNoReferences(frame);
        patch(byId('no-picture'), printable(missing));
        if (matrix) this.#renderMatrix(frame, lit?.edge);
        else this.#renderMap(frame, lit);
    }

    /**
     * @param {Frame} frame
     * @param {Lit | null} chosen
     */
    #renderMap(frame, chosen) {
        const { region } = this;
        const grid = this.#grid;
        const { regions = [], waste, edge } = chosen ?? {};
        const look = [grid, themeName()];
        const colouring = (waste ? byWaste : COLOURINGS[this.#colouring])(frame);
        const lit = regions.length ? new Set(regions) : null;
        const all = this.#view === 'All lines';

        whenChanged('cells', [...look, frame, this.#colouring, waste, regions.join()], () =>
            drawCells(byId('cells'), grid, frame, colouring, lit));
        whenChanged('outlines', [...look, region, regions.join()], () => drawOutlines(byId('outlines'), grid, lit, region));
        whenChanged('lines', [...look, frame.references, all, region, edge], () => {
            const edges = frame.references && (all || region !== null) ? edgesOf(frame.references.edges) : [];
            if (edge) drawLines(byId('lines'), grid, [edge], edge.from);
            else drawLines(byId('lines'), grid, region === null ? edges : edges.filter(({ from, to }) => from === region || to === region), region);
        });

        let caption = all ? linesCaption(frame) : (colouring.note ?? '');
        if (chosen?.none && region === null) caption = chosen.none;
        if (lit) caption = `${counted(lit.size, 'region')} lit${waste ? `, which waste ${bytes(waste)}` : ''}. Escape shows all again.`;
        showLegend(mapLegend(frame, colouring), caption);
    }

    /**
     * @param {Frame} frame
     * @param {import('./frame.js').Edge} [edge] the chosen pair
     */
    #renderMatrix(frame, edge) {
        const { references, kinds = [] } = frame;
        whenChanged('matrix', [this.#grid, themeName(), references, kinds], () => {
            this.#matrix = references ? new MatrixPicture(references, this.#grid) : null;
            if (this.#matrix) this.#matrix.draw(byId('matrix'), kinds);
            else blank(byId('matrix'), this.#grid);
        });
        const picture = this.#matrix;
        if (!picture || !references) {
            whenChanged('outlines', [], () => blank(byId('outlines'), this.#grid));
            showLegend([], '');
            return;
        }
        const pair = pairAt(this.#hovered) ?? edge ?? pairAt(this.#held);
        const cell = pair && picture.cellOf(pair);
        const kept = edge ?? pairAt(this.#held);
        this.#cursor = kept && picture.cellOf(kept);
        whenChanged('outlines', [picture, cell?.row, cell?.column], () => picture.drawCursor(byId('outlines'), cell));
        const entries = [
            { label: '1', ramp: ramp('heat'), end: `${count(picture.most)} references` },
            { label: 'diagonal, off the scale', colour: colour('zero') },
            { label: 'none found', colour: colour('well') },
            ...COLOURINGS.Kind(frame).legend,
        ];
        const joined = references.bin > 1 ? `, ${references.bin} to a row, which is labelled by its first` : '';
        let caption = `The ${counted(references.axis.length, 'region')} with references${joined} (${qualityOf(frame)}).`;
        if (cell) caption = picture.describe(cell, whyPartial(frame), frame.matrix?.quality === 'sampled');
        else if (pair) caption = `No reference from region ${pair.from} to region ${pair.to} is known in this frame.`;
        showLegend(entries.map(legendItem), caption);
    }

    /**
     * @param {number} x
     * @param {number} y in CSS pixels
     */
    #point(x, y) {
        if (this.#view === 'Matrix') {
            this.#hovered = this.#inMatrix(this.#matrix?.cellAt(x, y));
        } else {
            const region = this.#grid.regionAt(x * this.#grid.scale, y * this.#grid.scale);
            this.#hovered = region === null ? null : { region };
        }
    }

    /** @param {MatrixCell | null | undefined} cell */
    #inMatrix(cell) {
        const pair = cell && this.#matrix?.pairOf(cell);
        return pair ? { region: pair.from, to: pair.to } : null;
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        if (!Object.hasOwn(MOVES, event.key) || event.altKey) return;
        event.preventDefault();
        const [right, down] = MOVES[event.key];
        // With nothing held, an arrow key takes the first cell.
        const arrow = event.key.startsWith('Arrow');
        if (this.#view === 'Matrix') {
            const side = this.#matrix?.side ?? 0;
            const { row, column } = this.#cursor ?? (arrow ? { row: -down, column: -right } : { row: 0, column: 0 });
            this.#cursor = { row: within(row + down, side), column: within(column + right, side) };
            this.#held = this.#inMatrix(this.#cursor);
        } else if (this.#grid.count) {
            const next = this.held === null && arrow ? 0 : (this.held ?? 0) + right + down * this.#grid.columns;
            const region = within(next, this.#grid.count);
            if (region === next || !arrow) this.#held = { region };
        }
        this.#hovered = null;
        this.#picked();
    }
}

/** @param {Spot | null} spot */
const pairAt = (spot) => (spot?.to === undefined ? null : { from: spot.region, to: spot.to });

/** @param {Frame} frame */
const qualityOf = (frame) => referencesQuality(frame) + (whyPartial(frame) ? '; partial' : '');

/** @param {Frame} frame */
function linesCaption(frame) {
    const pairs = frame.references?.targets.reduce((sum, targets) => sum + targets, 0);
    if (!frame.references || !pairs) return whyNoReferences(frame);
    const drawn = Math.min(MOST_LINES, edgesOf(frame.references.edges).length);
    const which = drawn < pairs ? `The ${count(drawn)} strongest of ${count(pairs)} links` : counted(pairs, 'link');
    return `${which} between regions that have not moved since (${qualityOf(frame)}).`;
}
