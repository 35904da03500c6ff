// The strongest references between regions, or all those of the region that is held. Choosing a pair shows it.
import { h } from './dom.js';
import { count, counted } from './format.js';
import { edgesOf, whyNoReferences, whyPartial } from './frame.js';
import { referencesQuality } from './legend.js';
import { choosableRow, empty, listing, note } from './widgets.js';

/** @param {import('./frame.js').Edge} edge */
const keyOf = ({ from, to }) => `#${from} → #${to}`;

/** @type {Panel} */
export const referencesPanel = {
    title: 'References',
    searchable: true,
    render(frame, choice) {
        const { references, kinds = [] } = frame;
        if (!references) return [empty(whyNoReferences(frame))];
        const { region } = choice;
        const edges = region === null
            ? edgesOf(references.strongest ?? references.edges)
            : edgesOf(references.edges).filter(({ from, to }) => from === region || to === region);
        const total = region === null
            ? references.targets.reduce((sum, targets) => sum + targets, 0)
            : references.targets[region] + references.sources[region];
        const cut = edges.length < total;
        const partial = whyPartial(frame);
        return [
            note(`${cut ? `The ${count(edges.length)} strongest of ` : ''}${counted(total, 'link')} `
                + `${region === null ? 'between regions' : `of region ${region}`} (${referencesQuality(frame)}).`
                + `${partial ? ` Partial: ${partial}.` : ''}${cut ? ' regionscope status --json --references gives all.' : ''}`),
            listing(['From and to', 'References'], edges, choice, {
                key: keyOf,
                rows: (edge, key) => choosableRow(key, choice.chosen, h('span', key, h('span.note', ` ${kinds[edge.from]} → ${kinds[edge.to]}`)),
                    `${frame.matrix?.quality === 'sampled' ? '≥ ' : ''}${count(edge.count)}`),
            }),
        ];
    },
    lit({ references }, key) {
        const [from, to] = (key.match(/\d+/g) ?? []).map(Number);
        const edge = [references?.strongest, references?.edges]
            .map((triples) => triples && edgesOf(triples).find((each) => each.from === from && each.to === to)).find(Boolean);
        return edge ? { regions: [from, to], edge } : { regions: [] };
    },
};
