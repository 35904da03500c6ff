// The page's header: which JVM this is, what had become of it at the frame that is shown, and where frames come from.
import { byId, h, patch } from './dom.js';
import { bytes, printable } from './format.js';

/** @type {Record<SourceState['state'] | Fate['state'], string>} */
const STATES = {
    running: 'Live', idle: 'Idle', suspended: 'No updates', unknown: 'State unknown', exited: 'JVM exited', ended: 'JVM died',
    stopped: 'Agent stopped', saved: 'Saved at the error', recording: 'Recording', failed: 'Cannot read', disconnected: 'Disconnected',
};
/** The states that tell of the source itself, and not of its JVM. */
const OF_SOURCE = ['recording', 'failed', 'disconnected'];

/** @param {keyof typeof STATES} state */
const pill = (state) => h(`span.pill.is-${state}`, STATES[state]);

/** @param {import('./player.js').Player} player */
export function renderState({ source, frame, lookingBack }) {
    const { state, message } = frame?.fate ?? {};
    patch(byId('state'), OF_SOURCE.includes(source.state) && pill(source.state), lookingBack && h('span.pill', 'Looking back'),
        state && (state !== 'running' || frame?.present) && pill(state));
    patch(byId('banner'), printable([message, source.message].filter(Boolean).join(' ')));
}

/** @param {Frame} frame */
export function renderIdentity({ jvm }) {
    if (!jvm) return;
    const { main, pid, collector, version, max_heap_bytes: limit } = jvm;
    const program = printable(main || 'JVM');
    patch(byId('identity'), h('b', h('bdi', program)), ` · pid ${pid} · JDK ${version} · ${collector} · ${bytes(limit)} heap`);
    const title = `${program} (${pid}) · regionscope`;
    if (document.title !== title) document.title = title;
}
