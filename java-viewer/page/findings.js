// The agent's findings: the question that each one answers, and the key and the title that it goes by.
import { words } from './format.js';

/** The kinds that are not about the heap. @type {Record<string, string[]>} */
const KINDS = {
    Process: ['container-limit', 'direct-memory', 'metaspace', 'thread-leak', 'native-growth'],
    Collector: ['humongous-churn', 'pinning'],
    Threads: [
        'false-sharing', 'true-sharing', 'place-regions', 'place-threads', 'use-numa', 'interleave', 'bind-to-node',
        'nothing-to-gain', 'not-enough-data',
    ],
};

/** @param {string} kind */
export const questionOf = (kind) => Object.keys(KINDS).find((title) => KINDS[title].includes(kind)) ?? 'Heap';

/**
 * The name of the panel that has a question's findings.
 * @param {string} question
 */
export const findingsPanel = (question) => `${question} findings`;

/**
 * A finding keeps its key while its figures change and while findings of other kinds come and go.
 * @param {Frame} frame
 */
export const findingsOf = ({ advice = [] }) =>
    advice.map((finding, index) => ({
        ...finding,
        key: `${finding.kind} ${advice.slice(0, index).filter(({ kind }) => kind === finding.kind).length}`,
        title: finding.kind.charAt(0).toUpperCase() + words(finding.kind).slice(1).replace('numa', 'NUMA'),
        question: questionOf(finding.kind),
    }));
