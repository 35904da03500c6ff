// The chart of bytes over time, with the collector's phases as bands behind it.
import { byId, h, patch } from './dom.js';
import { bytes, clock } from './format.js';
import { colour, themeName } from './theme.js';
import { whenChanged } from './when-changed.js';
import { figure, swatch } from './widgets.js';

/** In the order of a point's columns, after its time. Dashes tell the lines apart without their colours. */
const SERIES = [
    { label: 'used', hue: 'blue', dash: [] },
    { label: 'live at last scan', hue: 'text', dash: [6, 3] },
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

const LANE = 3;
const BYTE_STEPS = Array.from({ length: 40 }, (_, power) => 2 ** (power + 10));

export class Timeline {
    #node = byId('plot');
    /** @type {import('uplot') | null} */
    #plot = null;
    /** @type {Point[]} */
    #points = [];
    #time = 0;

    /**
     * @param {(time: number) => void} seek
     * @param {() => void} changed
     */
    constructor(seek, changed) {
        const drag = (/** @type {PointerEvent} */ event) => {
            if (!this.#plot || !(event.buttons & 1)) return;
            this.#node.setPointerCapture(event.pointerId);
            seek(this.#plot.posToVal(event.clientX - this.#plot.over.getBoundingClientRect().left, 'x'));
        };
        this.#node.addEventListener('pointerdown', drag);
        this.#node.addEventListener('pointermove', drag);
        new ResizeObserver(changed).observe(this.#node);
    }

    /**
     * @param {Point[]} points
     * @param {Frame} frame the one that is shown
     */
    render(points, frame) {
        this.#points = points;
        this.#time = frame.time;
        const { clientWidth: width, clientHeight: height } = this.#node;
        whenChanged('plot', [width, height, themeName()], () => {
            this.#plot?.destroy();
            this.#plot = new uPlot({ width, height, ...this.#options() }, [[], ...SERIES.map(() => [])], this.#node);
        });
        whenChanged('plot data', [this.#plot, points, frame.time], () => {
            const values = SERIES.map((_, index) => points.map((point) => point[index + 1]));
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
                const line = colour(hue);
                const dashed = `repeating-linear-gradient(90deg,${line} 0 ${dash[0]}px,transparent 0 ${dash[0] + dash[1]}px)`;
                return h('span', swatch(dash.length ? dashed : line, '.stroke'), label, h('b', figure(bytes(point[index + 1]))));
            }),
            h('span.grow'),
            ...phases.map(({ label, hue }) => h('span', swatch(`${colour(hue)}90`), label)),
        );
    }

    /** @returns {Omit<import('uplot').Options, 'width' | 'height'>} */
    #options() {
        const font = `11px ${getComputedStyle(document.body).fontFamily}`;
        const axis = { font, stroke: colour('muted'), ticks: { show: false }, gap: 3 };
        return {
            ms: 1,
            padding: [PHASES.length * LANE + 2, 8, 0, 0],
            legend: { show: false },
            cursor: { show: false },
            scales: {
                x: { range: (_, first, last) => [Math.min(first, last - 5000), last] },
                y: { range: (_, _least, most) => [0, (most || 2 ** 20) * 1.05] },
            },
            axes: [
                { ...axis, size: 22, gap: 7, space: 100, grid: { show: false }, values: (_, times) => times.map((time) => (time % 1000 ? '' : clock(time))) },
                { ...axis, size: 58, space: 22, incrs: BYTE_STEPS, grid: { stroke: colour('border'), width: 1 }, values: (_, amounts) => amounts.map(bytes) },
            ],
            series: [{}, ...SERIES.map(({ hue, dash }, index) => ({
                stroke: colour(hue),
                fill: index ? undefined : `${colour(hue)}22`,
                width: 1.5,
                dash: dash.map((length) => length * devicePixelRatio),
                points: { show: this.#points.length < 2 },
            }))],
            hooks: { drawClear: [(plot) => this.#drawBands(plot)], draw: [(plot) => this.#drawPlayhead(plot)] },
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

    /** @param {import('uplot')} plot */
    #drawPlayhead(plot) {
        const { ctx: context, bbox: { top, height } } = plot;
        context.save();
        context.fillStyle = colour('accent');
        context.fillRect(plot.valToPos(this.#time, 'x', true) - devicePixelRatio, 0, 2 * devicePixelRatio, top + height);
        context.restore();
    }
}
