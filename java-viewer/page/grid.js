// Where each region's cell lies on the stage. Everything is in device pixels, so edges stay sharp.

const LARGEST_CELL = 72;

export class Grid {
    /**
     * Finds the largest square cells that fit.
     * @param {number} count
     * @param {number} width
     * @param {number} height
     * @param {number} scale device pixels to a CSS pixel
     */
    constructor(count, width, height, scale) {
        const margin = Math.ceil(2 * scale);
        const across = (/** @type {number} */ pitch) => Math.max(1, Math.floor((width - 2 * margin) / pitch));
        let pitch = Math.floor(LARGEST_CELL * scale);
        while (pitch > 2 && Math.ceil(count / across(pitch)) * pitch > height - 2 * margin) pitch--;

        this.count = count;
        this.width = width;
        this.height = height;
        this.scale = scale;
        this.pitch = pitch;
        this.size = pitch - Math.max(1, Math.round(Math.min(3 * scale, pitch / 10)));
        this.columns = across(pitch);
        this.left = Math.floor((width - this.columns * pitch) / 2);
        this.top = Math.floor((height - Math.ceil(count / this.columns) * pitch) / 2);
    }

    /** @param {number} region */
    x(region) {
        return this.left + (region % this.columns) * this.pitch;
    }

    /** @param {number} region */
    y(region) {
        return this.top + Math.floor(region / this.columns) * this.pitch;
    }

    /**
     * @param {number} x
     * @param {number} y
     */
    regionAt(x, y) {
        const column = Math.floor((x - this.left) / this.pitch);
        const region = Math.floor((y - this.top) / this.pitch) * this.columns + column;
        return column >= 0 && column < this.columns && region >= 0 && region < this.count ? region : null;
    }
}

/**
 * A canvas's context, blank and of the given size.
 * @param {HTMLElement} node
 * @param {{width: number, height: number}} size
 */
export function blank(node, { width, height }) {
    const canvas = /** @type {HTMLCanvasElement} */ (node);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    context.reset();
    return context;
}
