// The thread that met an OutOfMemoryError, with its whole stack.
import { h } from './dom.js';
import { age, counted, printable } from './format.js';
import { note } from './widgets.js';

/** @type {Panel} */
export const errorPanel = {
    name: 'Error',
    render(frame) {
        const error = frame.out_of_memory;
        if (!error) return [];
        return [
            note(`An OutOfMemoryError in ${error.thread ? `thread ${error.thread}` : 'an unknown thread'} (${age(frame, error.timestamp_ms)}).`),
            h('code.stack', (error.stack ?? []).map(printable).join('\n')),
            error.omitted_frames ? note(`And ${counted(error.omitted_frames, 'outer frame')}.`) : null,
        ];
    },
};
