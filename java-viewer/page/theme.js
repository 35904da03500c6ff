// The light or dark theme, and its colours for the canvases.
import { byId } from './dom.js';

const RAMP_STEPS = 32;

/** @type {Map<string, string>} */
const colours = new Map();
/** @type {Map<string, string[]>} */
const ramps = new Map();

export const themeName = () => document.documentElement.dataset.theme;

/** @param {string} name a custom property of theme.css, without its dashes */
export function colour(name) {
    const value = colours.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
    colours.set(name, value);
    return value;
}

/** @param {string} hex like "#0072b2" */
export const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/**
 * @param {string} from
 * @param {string} to
 * @param {number} share of the way between the two
 */
export function mix(from, to, share) {
    const ends = channels(to);
    const mixed = channels(from).map((start, index) => Math.round(start + (ends[index] - start) * share));
    return `#${mixed.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

/**
 * Colours from little to much.
 * @param {'amount' | 'heat'} name
 */
export function ramp(name) {
    const stops = colour(name).split(/\s+/);
    const steps = ramps.get(name) ?? Array.from({ length: RAMP_STEPS }, (_, step) => {
        const place = (step / (RAMP_STEPS - 1)) * (stops.length - 1);
        return mix(stops[Math.floor(place)], stops[Math.ceil(place)], place % 1);
    });
    ramps.set(name, steps);
    return steps;
}

/**
 * @param {string[]} steps
 * @param {number} share from 0 to 1
 */
export const shade = (steps, share) => steps[Math.min(steps.length - 1, Math.floor(share * steps.length))];

/**
 * Follows the system's theme until the button is pressed. The choice outlasts a reload.
 * @param {() => void} changed
 */
export function startTheme(changed) {
    const system = matchMedia('(prefers-color-scheme: dark)');
    const apply = (/** @type {boolean} */ dark) => {
        document.documentElement.dataset.theme = dark ? 'dark' : 'light';
        byId('theme').textContent = dark ? 'Light theme' : 'Dark theme';
        colours.clear();
        ramps.clear();
        changed();
    };
    const update = () => apply(history.state?.dark ?? system.matches);
    system.addEventListener('change', update);
    byId('theme').addEventListener('click', () => {
        history.replaceState({ dark: themeName() !== 'dark' }, '');
        update();
    });
    update();
}
