// The picture of the heap: which view is up, what the pointer and the keys choose, and which layers to draw again.
import { drawCells, drawOutlines } from './cells.js';
import { COLOURINGS } from './colouring.js';
import { byId, fillSwitch, patch } from './dom.js';
import { count, counted, printable } from './format.js';
import { edgesOf, whyNoScan, whyOff } from './frame.js';
import { Grid, blank } from './grid.js';
import { legendItem, mapLegend, referencesQuality, showLegend } from './legend.js';
import { MOST_LINES, drawLines } from './lines.js';
import { MatrixPicture } from './matrix.js';
import { colour, ramp, themeName } from './theme.js';
import { whenChanged } from './when-changed.js';

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Stage {
    #node = byId('stage');
    #colouring = 'Kind';
    #view = 'Map';
    #grid = new Grid(0, 1, 1, 1);
    /** @type {MatrixPicture | null} */
    #matrix = null;
    /** @type {import('./matrix.js').MatrixCell | null} */
    #cell = null;
    /** @type {number | null} */
    #hovered = null;
    /** @type {number | null} */
    #held = null;

    /** @param {() => void} changed */
    constructor(changed) {
        fillSwitch('colouring', Object.keys(COLOURINGS), (option) => {
            this.#colouring = option;
            changed();
        });
        fillSwitch('view', ['Map', 'All lines', 'Matrix'], (option) => {
            this.#view = option;
            changed();
        });
        this.#node.addEventListener('pointermove', (event) => this.#point(event.offsetX, event.offsetY));
        this.#node.addEventListener('pointerleave', () => this.#point(-1, -1));
        this.#node.addEventListener('click', (event) => {
            this.#point(event.offsetX, event.offsetY);
            this.#held = this.#held === this.#hovered ? null : this.#hovered;
        });
        this.#node.addEventListener('keydown', (event) => this.#press(event));
        for (const type of ['pointermove', 'pointerleave', 'click', 'keydown']) this.#node.addEventListener(type, changed);
        new ResizeObserver(changed).observe(this.#node);
    }

    /** The region whose details are wanted. */
    get region() {
        return this.#hovered ?? this.#held;
    }

    release() {
        this.#held = this.#hovered = this.#cell = null;
    }

    /**
     * @param {Frame} frame
     * @param {number[]} lit the regions of the chosen finding or row
     */
    render(frame, lit) {
        const scale = devicePixelRatio;
        const regions = frame.kinds?.length ?? 0;
        const [width, height] = [this.#node.clientWidth, this.#node.clientHeight].map((css) => Math.round(css * scale));
        whenChanged('grid', [regions, width, height, scale], () => (this.#grid = new Grid(regions, width, height, scale)));

        const matrix = this.#view === 'Matrix';
        byId('matrix').hidden = !matrix;
        byId('cells').hidden = byId('lines').hidden = matrix;
        byId('colouring').toggleAttribute('disabled', matrix);
        let missing = regions ? '' : (whyOff(frame, 'regions') ?? 'The agent has not read the regions yet.');
        if (matrix && !frame.references) missing ||= whyNoReferences(frame);
        patch(byId('no-picture'), printable(missing));
        if (matrix) this.#renderMatrix(frame);
        else this.#renderMap(frame, lit);
    }

    /**
     * @param {Frame} frame
     * @param {number[]} regions
     */
    #renderMap(frame, regions) {
        const { region } = this;
        const grid = this.#grid;
        const look = [grid, themeName()];
        const colouring = COLOURINGS[this.#colouring](frame);
        const lit = regions.length ? new Set(regions) : null;
        const all = this.#view === 'All lines';
        const edges = frame.references && (all || region !== null) ? edgesOf(frame.references) : [];

        whenChanged('cells', [...look, frame, this.#colouring, regions.join()], () =>
            drawCells(byId('cells'), grid, frame, colouring, lit));
        whenChanged('outlines', [...look, region, regions.join()], () => drawOutlines(byId('outlines'), grid, lit, region));
        whenChanged('lines', [...look, frame.references, all, region], () => {
            const wanted = region === null ? edges : edges.filter(({ from, to }) => from === region || to === region);
            drawLines(byId('lines'), grid, wanted, region);
        });

        let caption = colouring.note ?? '';
        if (all) caption = linesCaption(frame);
        if (lit) caption = `${counted(lit.size, 'region')} lit. Escape shows all again.`;
        showLegend(mapLegend(frame, colouring), caption);
    }

    /** @param {Frame} frame */
    #renderMatrix(frame) {
        const { references, kinds = [] } = frame;
        whenChanged('matrix', [this.#grid, themeName(), references, kinds], () => {
            this.#matrix = references ? new MatrixPicture(references, this.#grid) : null;
            if (this.#matrix) this.#matrix.draw(byId('matrix'), kinds);
            else blank(byId('matrix'), this.#grid);
        });
        const picture = this.#matrix;
        if (this.#cell && Math.max(this.#cell.row, this.#cell.column) >= (picture?.side ?? 0)) this.#cell = null;
        const cell = this.#cell;
        whenChanged('outlines', [picture, cell], () =>
            (picture ? picture.drawCursor(byId('outlines'), cell) : blank(byId('outlines'), this.#grid)));
        if (!picture || !references) {
            showLegend([], '');
            return;
        }
        const joined = references.bin > 1 ? `, ${references.bin} to a row` : '';
        const entries = [
            { label: '1', ramp: ramp('heat'), end: `${count(picture.most)} references` },
            { label: 'none found', colour: colour('well') },
            ...COLOURINGS.Kind(frame).legend,
        ];
        const whole = `The ${counted(references.axis.length, 'region')} with references${joined} (${referencesQuality(frame)}).`;
        showLegend(entries.map(legendItem), cell ? picture.describe(cell) : whole);
    }

    /**
     * @param {number} x
     * @param {number} y in CSS pixels
     */
    #point(x, y) {
        if (this.#view === 'Matrix') {
            this.#cell = this.#matrix?.cellAt(x, y) ?? null;
            this.#hovered = this.#cell && (this.#matrix?.regionOf(this.#cell.row) ?? null);
        } else {
            this.#hovered = this.#grid.regionAt(x * this.#grid.scale, y * this.#grid.scale);
        }
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        if (!Object.hasOwn(ARROWS, event.key) || event.altKey) return;
        event.preventDefault();
        const [right, down] = ARROWS[event.key];
        if (this.#view === 'Matrix') {
            if (!this.#matrix) return;
            const last = this.#matrix.side - 1;
            const within = (/** @type {number} */ index) => Math.max(0, Math.min(last, index));
            const old = this.#cell;
            this.#cell = old ? { row: within(old.row + down), column: within(old.column + right) } : { row: 0, column: 0 };
            this.#held = this.#matrix.regionOf(this.#cell.row);
        } else {
            const next = this.#held === null ? 0 : this.#held + right + down * this.#grid.columns;
            if (next >= 0 && next < this.#grid.count) this.#held = next;
        }
        this.#hovered = null;
    }
}

/** @param {Frame} frame */
function whyNoReferences(frame) {
    if (frame.scan_plan?.surveying) return 'A survey of the references is under way.';
    return frame.matrix?.timestamp_ms ? 'The collector has moved every region whose references were known.' : whyNoScan(frame);
}

/** @param {Frame} frame */
function linesCaption(frame) {
    if (!frame.references) return whyNoReferences(frame);
    const pairs = frame.references.targets.reduce((sum, targets) => sum + targets, 0);
    const drawn = Math.min(MOST_LINES, edgesOf(frame.references).length);
    const which = drawn < pairs ? `The ${count(drawn)} strongest of ${count(pairs)} links` : counted(pairs, 'link');
    return `${which} between regions that have not moved since (${referencesQuality(frame)}).`;
}
