// Wires the page together. Any change asks for one render at the next animation frame.
import { Controls } from './controls.js';
import { renderDetails, startDetails } from './details.js';
import { keepingFocus } from './dom.js';
import { openFeed } from './feed.js';
import { Panels } from './panels.js';
import { Player } from './player.js';
import { Stage } from './stage.js';
import { renderState, renderSummary } from './summary.js';
import { startTheme, themeName } from './theme.js';
import { Timeline } from './timeline.js';
import { renderTransport, startTransport } from './transport.js';
import { whenChanged } from './when-changed.js';

let renderAsked = false;

function changed() {
    if (!renderAsked) requestAnimationFrame(() => keepingFocus(render));
    renderAsked = true;
}

const player = new Player(openFeed(), changed);
const panels = new Panels(changed);
const stage = new Stage(changed, () => panels.open('References'));
const timeline = new Timeline((time) => player.seek(time), changed);
const controls = new Controls(() => player.follow(), changed);

function render() {
    renderAsked = false;
    const { frame, source } = player;
    renderState(source, player.mode === 'follow');
    if (!frame) return;
    stage.render(frame, panels.lit(frame));
    timeline.render(player, frame);
    whenChanged('summary', [frame], () => renderSummary(frame));
    whenChanged('details', [frame, stage.region, stage.held, themeName()], () => renderDetails(frame, stage.region, stage.held !== null));
    panels.render(frame, stage.held);
    controls.render(frame, source, panels.title);
    renderTransport(player, frame);
}

startDetails(() => stage.release());
document.addEventListener('keydown', (event) => {
    if (event.key !== 'Escape') return;
    stage.release();
    panels.release();
    controls.dismiss();
    changed();
});
startTheme(changed);
startTransport(player);
player.run();
