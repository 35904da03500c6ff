// Where frames come from: the viewer that serves the page, or the archive inside a report.

const token = new URLSearchParams(location.search).get('token') ?? '';

/**
 * @param {string} path
 * @param {Record<string, string>} query
 * @param {RequestInit} [options]
 */
async function call(path, query, options) {
    const response = await fetch(`${path}?${new URLSearchParams({ token, ...query })}`, options).catch(() => {
        throw new Error('regionscope serve does not answer.');
    });
    if (!response.ok) throw new Error((await response.text()).trim());
    return response;
}

/**
 * Asks the agent to do something, and returns its answer.
 * @param {Action} action
 * @param {string} body
 */
export const command = async (action, body) => (await call(action, {}, { method: 'POST', body })).text();

/** @type {Feed} */
async function serverFeed({ at, step }, have, since, edition) {
    const query = { step: `${step}`, have: have.join(), since: `${since}`, edition: `${edition}` };
    return (await call('frame', at === null ? query : { at: `${at}`, ...query })).json();
}

/**
 * @param {Archive} archive
 * @returns {Feed}
 */
function archiveFeed({ frames, parts, points, causes, source }) {
    return async ({ at, step }, _have, _since, edition) => {
        const found = Math.max(0, frames.findLastIndex(({ point }) => at === null || point[0] <= at));
        const frame = frames[found + step] ?? frames[found];
        return { frame, parts, source, timeline: { edition: 1, causes, points: edition === 1 ? [] : points } };
    };
}

export function openFeed() {
    const archive = document.getElementById('archive')?.textContent;
    return archive ? archiveFeed(JSON.parse(archive)) : serverFeed;
}

/**
 * @param {string} packed gzipped JSON in base 64
 * @returns {Promise<unknown>}
 */
export function unpack(packed) {
    const zipped = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    // Not through a Blob, which costs a round trip to the browser's main process.
    return new Response(new Response(zipped).body?.pipeThrough(new DecompressionStream('gzip'))).json();
}
