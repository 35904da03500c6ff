// The chart of bytes over time, with the collector's phases as bands behind it, and its collections as ticks above.
import { byId, h, patch } from './dom.js';
import { bytes, clock } from './format.js';
import { colour, themeName } from './theme.js';
import { whenChanged } from './when-changed.js';
import { figure, name, note, swatch } from './widgets.js';

/** In the order of a point's columns, after its time. Dashes tell the lines apart without their colours. */
const SERIES = [
    { label: 'used', hue: 'blue', dash: [] },
    { label: 'live', hue: 'text', dash: [6, 3] },
    { label: 'recently allocated', hue: 'green', dash: [] },
    { label: 'collection set', hue: 'red', dash: [2, 2] },
];

/** The columns after those. Each phase also has a lane of its own above the chart. */
const PHASES = [
    { status: 'marking', label: 'marking', hue: 'sky' },
    { status: 'evacuating', label: 'evacuating', hue: 'orange' },
    { status: 'updating-references', label: 'updating', hue: 'pink' },
    { status: 'pause', label: 'pause', hue: 'other' },
];

/** For the causes of collections, in the order in which they first appeared. Full collections are always red. */
const CAUSE_HUES = ['blue', 'orange', 'green', 'pink', 'sky', 'yellow', 'other'];
const CAUSES_LAG_MS = 1500;
const PAUSE_COLUMN = 8;
const CAUSES_COLUMN = 9;

/** A frame that differs from the one before only in the JVM's state lies a millisecond after it. */
const MOMENT_MS = 10;
/** A finger that has gone this many pixels sideways drags through time. */
const DRAG = 10;
const LANE = 3;
const TICK = 8;
const BYTE_STEPS = Array.from({ length: 40 }, (_, power) => 2 ** (power + 10));

/**
 * Whole seconds only, and none that the right edge would cut.
 * @param {import('uplot')} plot
 * @param {number[]} times
 */
function timeLabels({ scales: { x: { min = 0, max = 0 } }, width }, times) {
    return times.map((time) => (time % 1000 || ((max - time) / (max - min)) * width < 28 ? '' : clock(time)));
}

/**
 * The causes are renewed once a second, and the time in pauses with every frame. This gives the time of the pause
 * that a point's causes have caught up with.
 * @param {Point[]} points
 * @param {number} index
 */
function timeOfPause(points, index) {
    for (let at = index; at > 0 && points[index][0] - points[at][0] <= CAUSES_LAG_MS; at--) {
        if (points[at][PAUSE_COLUMN] > points[at - 1][PAUSE_COLUMN]) return points[at][0];
    }
    return points[index][0];
}

export class Timeline {
    #node = byId('plot');
    /** @type {import('uplot') | null} */
    #plot = null;
    /** @type {Point[]} */
    #points = [];
    /** @type {{label: string, hue: string, full: boolean}[]} */
    #causes = [];
    #time = 0;
    #size = { width: 0, height: 0 };

    /**
     * @param {(time: number) => void} seek
     * @param {() => void} changed
     */
    constructor(seek, changed) {
        const go = (/** @type {MouseEvent} */ event) =>
            this.#plot && seek(this.#plot.posToVal(event.clientX - this.#plot.over.getBoundingClientRect().left, 'x'));
        /** @type {PointerEvent | null} where a finger came down, until it is known not to be scrolling the page */
        let touch = null;
        const drag = (/** @type {PointerEvent} */ event) => {
            if (touch && Math.abs(event.clientX - touch.clientX) > Math.max(DRAG, Math.abs(event.clientY - touch.clientY))) touch = null;
            if (touch || !(event.buttons & 1)) return;
            this.#node.setPointerCapture(event.pointerId);
            go(event);
        };
        this.#node.addEventListener('pointerdown', (event) => {
            touch = event.pointerType === 'touch' ? event : null;
            drag(event);
        });
        this.#node.addEventListener('pointermove', drag);
        this.#node.addEventListener('click', (event) => touch && go(event));
        new ResizeObserver(([{ contentRect }]) => {
            this.#size = contentRect;
            changed();
        }).observe(this.#node);
    }

    /**
     * @param {import('./player.js').Player} player
     * @param {Frame} frame the one that is shown
     */
    render({ points, causes, source }, frame) {
        const single = source.state !== 'running' && points[points.length - 1][0] - points[0][0] < MOMENT_MS;
        byId('history').classList.toggle('single', single);
        if (single) {
            whenChanged('no plot', [frame], () => patch(byId('no-plot'),
                note('This is one moment. For a timeline, watch the JVM with serve, record or report --duration.')));
            return;
        }
        this.#points = points;
        this.#causes = causes.map((label, index) => {
            const full = label.startsWith('full');
            return { label, full, hue: full ? 'red' : CAUSE_HUES[Math.min(index, CAUSE_HUES.length - 1)] };
        });
        this.#time = frame.time;
        const [width, height] = [this.#size.width, this.#size.height].map(Math.floor);
        if (!width) return;
        whenChanged('plot', [width, height, themeName()], () => {
            this.#plot?.destroy();
            this.#plot = new uPlot({ width, height, ...this.#options() }, [[], ...SERIES.map(() => [])], this.#node);
        });
        whenChanged('plot data', [this.#plot, points, frame.time], () => {
            const values = SERIES.map((_, index) => points.map((point) => /** @type {Figure} */ (point[index + 1])));
            this.#plot?.setData([points.map(([time]) => time), ...values]);
            this.#renderLegend(frame);
        });
    }

    /** @param {Frame} frame */
    #renderLegend(frame) {
        const { point } = frame;
        const phases = PHASES.filter(({ status }) => status === 'pause' || frame.heap?.known_status.includes(status));
        patch(
            byId('plot-legend'),
            ...SERIES.map(({ label, hue, dash }, index) => {
                if (index > 1 && point[index + 1] === null) return null;
                const line = colour(hue);
                const dashed = `repeating-linear-gradient(90deg,${line} 0 ${dash[0]}px,transparent 0 ${dash[0] + dash[1]}px)`;
                return h('span', swatch(dash.length ? dashed : line, '.stroke'), label, h('b', figure(bytes(/** @type {Figure} */ (point[index + 1])))));
            }),
            ...phases.map(({ label, hue }) => h('span', swatch(`${colour(hue)}90`), label)),
            ...this.#causes.map(({ label, hue }) => h('span', swatch(colour(hue), '.tick'), name(label))),
        );
    }

    /** @returns {Omit<import('uplot').Options, 'width' | 'height'>} */
    #options() {
        const font = `11px ${getComputedStyle(document.body).fontFamily}`;
        const axis = { font, stroke: colour('muted'), ticks: { show: false }, gap: 3 };
        return {
            ms: 1,
            padding: [PHASES.length * LANE + TICK + 2, 8, 0, 0],
            legend: { show: false },
            cursor: { show: false },
            scales: {
                x: { range: (_, first, last) => [Math.min(first, last - 5000), last] },
                y: { range: (_, _least, most) => [0, (most || 2 ** 20) * 1.05] },
            },
            axes: [
                { ...axis, size: 22, gap: 7, space: 100, grid: { show: false }, values: timeLabels },
                { ...axis, size: 66, space: 22, incrs: BYTE_STEPS, grid: { stroke: colour('border'), width: 1 }, values: (_, amounts) => amounts.map(bytes) },
            ],
            series: [{}, ...SERIES.map(({ hue, dash }, index) => ({
                stroke: colour(hue),
                fill: index ? undefined : `${colour(hue)}22`,
                width: 1.5,
                dash: dash.map((length) => length * devicePixelRatio),
                points: { show: () => this.#points.length < 2 },
            }))],
            hooks: { drawClear: [(plot) => this.#drawBands(plot), (plot) => this.#drawCollections(plot)], draw: [(plot) => this.#drawPlayhead(plot)] },
        };
    }

    /**
     * Sums each phase's time into pixel columns, so that short phases show and crowded ones stay in proportion.
     * @param {import('uplot')} plot
     */
    #drawBands(plot) {
        const { ctx: context, bbox: { left, top, width, height } } = plot;
        const places = this.#points.map(([time]) => plot.valToPos(time, 'x', true) - left);
        const lane = LANE * devicePixelRatio;
        context.save();
        PHASES.forEach(({ hue }, index) => {
            const shares = new Float32Array(Math.ceil(width) + 1);
            const column = 1 + SERIES.length + index;
            for (let i = 1; i < places.length; i++) {
                const [before, point] = [this.#points[i - 1], this.#points[i]];
                const busy = Math.min(1, (Number(point[column]) - Number(before[column])) / (point[0] - before[0]));
                const start = places[i] - busy * (places[i] - places[i - 1]);
                for (let x = Math.floor(start); busy > 0 && x < places[i]; x++) shares[x] += Math.min(x + 1, places[i]) - Math.max(x, start);
            }
            context.fillStyle = colour(hue);
            shares.forEach((share, x) => {
                if (!share) return;
                context.globalAlpha = 0.07 + 0.09 * share;
                context.fillRect(Math.round(left) + x, top, 1, height);
                context.globalAlpha = 0.5 + 0.5 * Math.min(1, share);
                context.fillRect(Math.round(left) + x, top - (PHASES.length - index) * lane, 1, lane);
            });
        });
        context.restore();
    }

    /**
     * A tick wherever a cause's count rises. Full collections are drawn last, and reach down through the chart.
     * @param {import('uplot')} plot
     */
    #drawCollections(plot) {
        const { ctx: context, bbox: { top, height } } = plot;
        const points = this.#points;
        context.save();
        for (const cause of this.#causes.toSorted((a, b) => Number(a.full) - Number(b.full))) {
            const index = this.#causes.indexOf(cause);
            context.fillStyle = colour(cause.hue);
            for (let i = 1, last = -1; i < points.length; i++) {
                if ((points[i][CAUSES_COLUMN][index] ?? 0) <= (points[i - 1][CAUSES_COLUMN][index] ?? 0)) continue;
                const x = Math.round(plot.valToPos(timeOfPause(points, i), 'x', true));
                if (x === last) continue;
                last = x;
                context.fillRect(x - devicePixelRatio, 0, 2 * devicePixelRatio, TICK * devicePixelRatio);
                if (cause.full) context.fillRect(x, 0, 0.4 * devicePixelRatio, top + height);
            }
        }
        context.restore();
    }

    /** @param {import('uplot')} plot */
    #drawPlayhead(plot) {
        const { ctx: context, bbox: { top, height } } = plot;
        context.save();
        context.fillStyle = colour('accent');
        context.fillRect(plot.valToPos(this.#time, 'x', true) - devicePixelRatio, 0, 2 * devicePixelRatio, top + height);
        context.restore();
    }
}
