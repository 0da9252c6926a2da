import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export const BIN = fileURLToPath(new URL('../bin/run.cjs', import.meta.url));
export const REPOSITORY = fileURLToPath(new URL('../../..', import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), 'aicr-test-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files. A value that is not text or bytes is written as JSON, which is also YAML. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(scratch, 'case-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(folder, path), isRaw ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}

/** Starts the built CLI with an empty home and no cluster settings, so that it can reach only what a test gives it. */
export function startAicr(args, { cwd = scratch, env = {} } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: scratch, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const done = new Promise((resolve) => {
    child.on('close', (code) => resolve({ code, ...output, json: () => JSON.parse(output.stdout) }));
  });
  return { child, output, done };
}

export const aicr = (args, options) => startAicr(args, options).done;
