// The four questions that the tabs answer, and the panels that each one stacks.
import { questionOf } from './findings.js';
import { advicePanel } from './panel-advice.js';
import { agentPanel } from './panel-agent.js';
import { allocationsPanel } from './panel-allocations.js';
import { classesPanel } from './panel-classes.js';
import { collectionsPanel } from './panel-collections.js';
import { errorPanel } from './panel-error.js';
import { holdersPanel } from './panel-holders.js';
import { hotPanel } from './panel-hot.js';
import { memoryPanel } from './panel-memory.js';
import { nativePanel, pinsPanel } from './panel-native.js';
import { referencesPanel } from './panel-references.js';
import { regionsPanel } from './panel-regions.js';
import { threadsPanel } from './panel-threads.js';
import { wastePanel } from './panel-waste.js';
import { collectorTiles, heapTiles, processTiles, threadTiles } from './tiles.js';

/**
 * @param {string} title
 * @param {string} asks
 * @param {Question['tiles']} tiles
 * @param {Panel[]} panels
 * @returns {Question}
 */
const question = (title, asks, tiles, panels) => ({ title, asks, tiles, panels: [advicePanel(title), ...panels] });

export const QUESTIONS = [
    question('Heap', 'what fills it', heapTiles, [holdersPanel, wastePanel, classesPanel, regionsPanel, referencesPanel]),
    question('Process', 'what fills it', processTiles, [memoryPanel, agentPanel]),
    question('Collector', 'why it is busy', collectorTiles, [collectionsPanel, allocationsPanel, pinsPanel]),
    question('Threads', 'what they contend for', threadTiles, [errorPanel, hotPanel, threadsPanel, nativePanel]),
];

/**
 * The title of the question that the verdict answers.
 * @param {Frame} frame
 */
export function leadingQuestion({ verdict, out_of_memory: error }) {
    return error?.kind && error.kind !== 'heap' ? 'Process' : questionOf(verdict?.kind ?? '');
}
