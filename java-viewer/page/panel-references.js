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
    name: 'References',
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
        if (!total && region === null) return [empty(whyNoReferences(frame))];
        if (!total && partial) return [empty(`The links of region ${region} are unknown: ${partial}.`)];
        const least = frame.matrix?.quality === 'sampled' ? '≥ ' : '';
        const kindsOf = (/** @type {import('./frame.js').Edge} */ edge) => ` ${kinds[edge.from]} → ${kinds[edge.to]}`;
        return [
            note(`${cut ? `The ${count(edges.length)} strongest of ` : ''}${counted(total, 'link')} `
                + `${region === null ? 'between regions' : `of region ${region}`} (${referencesQuality(frame)}).`
                + `${partial ? ` Partial: ${partial}.` : ''}${cut ? ' regionscope status --json --references gives all.' : ''}`),
            listing(['From and to', 'References'], edges, choice, {
                key: keyOf,
                text: (edge) => `${keyOf(edge)}${kindsOf(edge)} ${least}${count(edge.count)}`,
                rows: (edge, key) => choosableRow(key, choice.chosen, h('span', key, h('span.note', kindsOf(edge))), least + count(edge.count)),
            }),
        ];
    },
    lit({ references }, key) {
        const [from, to] = (key.match(/\d+/g) ?? []).map(Number);
        const edge = [references?.strongest, references?.edges]
            .map((triples) => triples && edgesOf(triples).find((each) => each.from === from && each.to === to)).find(Boolean);
        return edge ? { regions: [from, to], edge } : { regions: [], none: `No reference from region ${from} to region ${to} is known in this frame.` };
    },
};
