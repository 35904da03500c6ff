// Decides which frame is shown: the newest, one that the user went to, or the next of a replay.
import { unpack } from './feed.js';
import { whenChanged } from './when-changed.js';

const PERIOD_MS = 100;

/** The states in which no more frames will come. */
const FINISHED = ['exited', 'ended', 'stopped', 'recording', 'failed'];

export class Player {
    /** @type {'follow' | 'pause' | 'replay'} */
    mode = 'follow';
    /** @type {Frame | null} */
    frame = null;
    /** @type {Point[]} */
    points = [];
    /** @type {string[]} what a point's collections are counted by */
    causes = [];
    /** @type {SourceState} */
    source = { state: 'running', controllable: false };

    #feed;
    #changed;
    #edition = 0;
    /** @type {Map<number, unknown>} the parts of the frame that is shown, by id */
    #parts = new Map();
    /** @type {Position[]} moves that the user asked for and that are not made yet */
    #moves = [];
    /** How far the replay is behind the page's clock. */
    #replayLag = 0;
    #wake = () => {};

    /**
     * @param {Feed} feed
     * @param {() => void} changed
     */
    constructor(feed, changed) {
        this.#feed = feed;
        this.#changed = changed;
    }

    get finished() {
        return FINISHED.includes(this.source.state);
    }

    get atEnd() {
        return (this.frame?.time ?? 0) >= (this.points.at(-1)?.[0] ?? 0);
    }

    /** Whether a newer frame than the one shown has come, or may come at any moment. */
    get lookingBack() {
        return this.mode !== 'follow' && (!this.atEnd || this.source.state === 'running');
    }

    get playing() {
        return this.mode === 'replay' || (this.mode === 'follow' && !this.finished);
    }

    follow() {
        this.#go('follow', [{ at: null, step: 0 }]);
    }

    /** @param {number} time */
    seek(time) {
        this.#go('pause', [{ at: Math.round(time), step: 0 }]);
    }

    /** @param {-1 | 1} step */
    step(step) {
        this.#go('pause', [...this.#moves.slice(-4), { at: null, step }]);
    }

    /** Pauses; or plays on from here, and from the start once the end is reached. */
    toggle() {
        if (!this.frame) return;
        if (this.playing) {
            this.seek(this.frame.time);
            return;
        }
        const from = this.atEnd && this.finished ? this.points[0][0] : this.frame.time;
        this.#replayLag = Date.now() - from;
        this.#go('replay', []);
    }

    /** Asks for one frame at a time, so a slow link lowers the rate and builds no queue. */
    async run() {
        for (let due = performance.now(); ; ) {
            try {
                await this.#load(this.#position());
            } catch (error) {
                this.source = { state: 'disconnected', controllable: false, message: `${/** @type {Error} */ (error).message} This is the last frame that came.` };
            }
            const present = this.mode === 'follow' && this.source.state === 'running';
            if (this.frame && this.frame.present !== present) this.frame = { ...this.frame, present };
            whenChanged('player', [this.frame, this.points, this.mode, JSON.stringify(this.source)], this.#changed);
            if (this.#moves.length) continue;
            const resting = this.source.state === 'disconnected' || (this.finished && !this.playing);
            const now = performance.now();
            due = resting ? now + 10 * PERIOD_MS : Math.max(now, Math.min(due, now) + PERIOD_MS);
            await new Promise((resolve) => {
                this.#wake = () => resolve(null);
                setTimeout(resolve, due - now);
            });
        }
    }

    /**
     * @param {Player['mode']} mode
     * @param {Position[]} moves
     */
    #go(mode, moves) {
        this.mode = mode;
        this.#moves = moves;
        this.#wake();
    }

    /** @returns {Position | null} null to stay on the frame that is shown */
    #position() {
        const move = this.#moves.shift();
        if (move) return move.step ? { at: this.frame?.time ?? null, step: move.step } : move;
        if (this.mode === 'pause' && this.frame) return null;
        const at = Date.now() - this.#replayLag;
        if (this.mode === 'replay' && at < (this.points.at(-1)?.[0] ?? 0)) return { at, step: 0 };
        this.mode = 'follow';
        return { at: null, step: 0 };
    }

    /** @param {Position | null} position */
    async #load(position) {
        const { frame, parts, timeline, source } = await this.#feed(
            position ?? { at: this.frame?.time ?? null, step: 0 },
            [...this.#parts.keys()],
            this.points.at(-1)?.[0] ?? 0,
            this.#edition,
        );
        // A paused frame stays, even when the viewer has thinned it out of its history meanwhile.
        if (position && frame.point[0] !== this.frame?.time) {
            const named = Object.entries(frame.parts);
            const values = await Promise.all(named.map(([, id]) => (this.#parts.has(id) ? this.#parts.get(id) : unpack(parts[id]))));
            this.#parts = new Map(named.map(([, id], index) => [id, values[index]]));
            const tables = Object.fromEntries(named.map(([key], index) => [key, values[index]]));
            this.frame = { ...tables, time: frame.point[0], timestamp: frame.timestamp, status: frame.status, point: frame.point, present: false };
        }
        if (timeline.edition !== this.#edition) this.points = timeline.points;
        else if (timeline.points.length) this.points = this.points.concat(timeline.points);
        this.#edition = timeline.edition;
        this.causes = timeline.causes;
        this.source = source;
    }
}
