// Wires the page together. Any change asks for one render at the next animation frame.
import { Controls } from './controls.js';
import { renderDetails } from './details.js';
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
    if (!renderAsked) requestAnimationFrame(render);
    renderAsked = true;
}

const player = new Player(openFeed(), changed);
const stage = new Stage(changed);
const panels = new Panels(changed);
const timeline = new Timeline((time) => player.seek(time), changed);
const controls = new Controls(() => player.follow());

function render() {
    renderAsked = false;
    const { frame, source } = player;
    renderState(frame, source, player.mode === 'follow');
    if (!frame) return;
    stage.render(frame, panels.lit(frame));
    timeline.render(player.points, frame);
    whenChanged('summary', [frame], () => renderSummary(frame));
    whenChanged('details', [frame, stage.region, themeName()], () => renderDetails(frame, stage.region));
    panels.render(frame);
    controls.render(frame, source);
    renderTransport(player, frame);
}

document.addEventListener('keydown', (event) => {
    if (event.key !== 'Escape') return;
    stage.release();
    panels.release();
    changed();
});
startTheme(changed);
startTransport(player);
player.run();
