// Starts JVMs, viewers and browsers for the browser tests and the page's bench, and ends them again.
import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { chromium, firefox } from 'playwright-core';
import { recordingOf } from './made.js';

const BUILD = resolve(process.env.REGIONSCOPE_BUILD ?? 'build');
const LAUNCHER = join(BUILD, 'bin/regionscope');
const DEADLINE_MS = 1000 * Number(process.env.REGIONSCOPE_DEADLINE ?? 120);

const onPath = (command) => execFileSync('sh', ['-c', `command -v ${command}`], { encoding: 'utf8' }).trim();

/** Playwright turns Chromium's own traffic off. Firefox is kept from its own by having no names to look up. */
const LAUNCHERS = {
    chromium: () => chromium.launch({ executablePath: onPath('chromium'), args: ['--disable-background-networking', '--disable-quic'] }),
    firefox: () => firefox.launch({
        channel: 'moz-firefox',
        executablePath: onPath('firefox-esr'),
        firefoxUserPrefs: {
            'network.dns.disabled': true,
            'network.trr.mode': 5,
            'network.captive-portal-service.enabled': false,
            'network.connectivity-service.enabled': false,
        },
    }),
};

/** Playwright would emulate these, which a stock Firefox cannot. */
const SYSTEM_MEDIA = { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null };

/** Repeats a probe until it gives something true, and returns that. An exception counts as "not yet". */
export async function until(what, probe) {
    const deadline = Date.now() + DEADLINE_MS;
    for (let cause; ; await sleep(50)) {
        try {
            const value = await probe();
            if (value) return value;
        } catch (error) {
            cause = error;
        }
        if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}: ${cause?.message}`, { cause });
    }
}

export const viewer = async (...words) =>
    (await promisify(execFile)(LAUNCHER, words.map(String), { maxBuffer: 1 << 30 })).stdout;

export const documentOf = async (...words) => JSON.parse(await viewer(...words, '--json'));

export async function end(child, signal = 'SIGTERM') {
    if (child.kill(signal)) await once(child, 'exit');
}

async function firstLine(child) {
    for await (const line of createInterface({ input: child.stdout })) return line;
    throw new Error(`${child.spawnargs.join(' ')} printed nothing: ${child.complaints}`);
}

export class Rig {
    folder = mkdtempSync(join(tmpdir(), 'regionscope-browser-'));
    /** Script errors, console errors, dialogs and requests to anywhere else, of all pages. */
    problems = [];
    #children = [];
    #browsers = {};
    #pages = [];
    #files = 0;

    /** Starts a program of tests/jvm/programs under the agent. */
    launch(program, { jdk = 17, flags = ['-XX:+UseG1GC', '-Xmx256m'], agent = '' } = {}) {
        const classPath = readFileSync(join(BUILD, 'tests/programs.classpath'), 'utf8').trim();
        const agentPath = `-agentpath:${join(BUILD, 'lib/libregionscope.so')}${agent && `=${agent}`}`;
        return this.#spawn(join(BUILD, `jdks/${jdk}/bin/java`), [agentPath, ...flags, '-cp', classPath, ...program]);
    }

    /** A PageSubject, or another program, that has built its heap, and whose agent has published. */
    async subject(options, ...args) {
        const jvm = this.launch([options?.program ?? 'PageSubject', ...args], options);
        assert.equal(await firstLine(jvm), 'ready');
        await until('the agent', () => documentOf('status', jvm.pid));
        return jvm;
    }

    /** Writes made-up frames as a recording, and returns its path. */
    record(...frames) {
        const path = join(this.folder, `${++this.#files}.rec`);
        writeFileSync(path, recordingOf(frames));
        return path;
    }

    /** Writes the report of a target, and returns its address. */
    async report(target) {
        const path = join(this.folder, `${++this.#files}.html`);
        await viewer('report', target, '-o', path);
        return pathToFileURL(path).href;
    }

    start(...words) {
        return this.#spawn(LAUNCHER, words);
    }

    async serve(target) {
        const server = this.start('serve', target);
        return Object.assign(server, { url: await firstLine(server) });
    }

    /** Opens the page, and waits for its first frame. */
    async open(url, { browser = 'chromium', ...options } = {}) {
        this.#browsers[browser] ??= await LAUNCHERS[browser]();
        const page = await this.#browsers[browser].newPage({ viewport: { width: 1440, height: 900 }, ...SYSTEM_MEDIA, ...options });
        this.#pages.push(page);
        page.setDefaultTimeout(DEADLINE_MS);
        page.on('pageerror', (error) => this.problems.push(error.stack));
        page.on('console', (message) => {
            // Tests provoke refusals and end servers on purpose.
            const expected = message.text().startsWith('Failed to load resource');
            if (message.type() === 'error' && !expected) this.problems.push(message.text());
        });
        page.on('dialog', (dialog) => {
            this.problems.push(`dialog: ${dialog.message()}`);
            return dialog.dismiss();
        });
        const own = url.startsWith('file:') ? url : `${new URL(url).origin}/`;
        page.on('request', (request) => {
            if (!request.url().startsWith(own) && !/^(data|blob):/.test(request.url())) this.problems.push(request.url());
        });
        await page.goto(url);
        await page.locator('#clock[datetime]').waitFor();
        return page;
    }

    /** Ends the pages and the processes, and keeps the browsers. */
    async clear() {
        await Promise.all(this.#pages.splice(0).map((page) => page.context().close()));
        await Promise.all(this.#children.splice(0).map((child) => end(child)));
    }

    async close() {
        await this.clear();
        await Promise.all(Object.values(this.#browsers).map((browser) => browser.close()));
        rmSync(this.folder, { recursive: true });
    }

    #spawn(command, words) {
        const child = Object.assign(spawn(command, words.map(String), { cwd: this.folder }), { complaints: '' });
        child.stderr.on('data', (text) => (child.complaints += text));
        this.#children.push(child);
        return child;
    }
}
