// Wires the page together. Any change asks for one render at the next animation frame.
import { startCopying } from './action.js';
import { dismiss } from './answer.js';
import { Controls } from './controls.js';
import { renderDetails, startDetails } from './details.js';
import { byId, keepingFocus } from './dom.js';
import { openFeed } from './feed.js';
import { tickOf } from './frame.js';
import { renderIdentity, renderState } from './header.js';
import { Panels } from './panels.js';
import { Player } from './player.js';
import { Stage } from './stage.js';
import { renderSubject } from './subject.js';
import { startTheme, themeName } from './theme.js';
import { Timeline } from './timeline.js';
import { renderTransport, startTransport } from './transport.js';
import { renderVerdict } from './verdict.js';
import { whenChanged } from './when-changed.js';

/** The age of a frame that stays on the page is renewed this often. */
const AGEING_MS = 1000;

let renderAsked = false;

function changed() {
    if (!renderAsked) requestAnimationFrame(() => keepingFocus(render));
    renderAsked = true;
}

const player = new Player(openFeed(), changed);
const panels = new Panels(changed);
const stage = new Stage(changed, () => panels.reveal('References', true), () => panels.release('References'));
const timeline = new Timeline((time) => player.seek(time), changed);
const controls = new Controls(() => player.follow(), changed);

function render() {
    renderAsked = false;
    const { frame, source } = player;
    renderState(player);
    if (!frame) return;
    stage.render(frame, panels.lit(frame));
    timeline.render(player, frame);
    whenChanged('identity', [frame.jvm], () => renderIdentity(frame));
    whenChanged('verdict', [tickOf(frame), frame.verdict, frame.advice, Math.floor(Date.now() / AGEING_MS)], () => renderVerdict(frame));
    whenChanged('subject', [tickOf(frame), frame.verdict, frame.scan], () => renderSubject(frame));
    whenChanged('details', [frame, stage.region, stage.held, themeName()], () => renderDetails(frame, stage.region, stage.held !== null));
    panels.render(frame, stage.held);
    controls.render(frame, source, panels.title);
    renderTransport(player, frame);
}

byId('broken').remove();
startDetails(() => stage.release());
startCopying();
byId('to-map').addEventListener('click', () => byId('heap').scrollIntoView());
document.addEventListener('keydown', (event) => {
    if (event.key !== 'Escape') return;
    stage.release();
    panels.release();
    dismiss();
    changed();
});
startTheme(changed);
startTransport(player);
setInterval(changed, AGEING_MS);
player.run();
