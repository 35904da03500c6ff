// Skips drawing whose inputs are the same objects as last time.

/** @type {Map<string, unknown[]>} */
const seen = new Map();

/**
 * @param {string} name what is drawn
 * @param {unknown[]} inputs all that it depends on
 * @param {() => void} draw
 */
export function whenChanged(name, inputs, draw) {
    const before = seen.get(name);
    if (before?.length === inputs.length && before.every((input, index) => input === inputs[index])) return;
    seen.set(name, inputs);
    draw();
}
