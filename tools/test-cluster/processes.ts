import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';

export interface Daemon {
  /** Resolves with the exit code, or 137 if the process was killed. */
  readonly exited: Promise<number>;
  /** Throws, with the end of the log, if the process has ended. */
  assertRunning(): void;
  kill(): Promise<void>;
}

// The background shell waits for our end of the stdin pipe to close, which happens however this process ends (SIGKILL
// too), and then kills the process group that it shares with the program alone.
const TETHER = 'exec 3<&0; (read -r _ <&3; kill -9 0) & exec "$@" </dev/null 3<&-';

/** Starts a program that cannot outlive this process. Its output is appended to `logFile`. */
export function startDaemon(command: string[], logFile: string, env = process.env): Daemon {
  const log = openSync(logFile, 'a');
  const child = spawn('/bin/sh', ['-c', TETHER, 'sh', ...command], { stdio: ['pipe', log, log], detached: true, env });
  closeSync(log);
  const exited = once(child, 'exit').then(([code]) => (code as number | null) ?? 137);
  return {
    exited,
    assertRunning() {
      if (child.exitCode === null && child.signalCode === null) return;
      throw new Error(`${basename(command[0] ?? '')} ended early:\n${readFileSync(logFile, 'utf8').slice(-2000)}`);
    },
    async kill() {
      // With a watch open, the API server takes a minute to act on SIGTERM.
      child.kill('SIGKILL');
      await exited;
    },
  };
}

export interface RunOptions {
  input?: string;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

export interface RunResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Never synchronous: the stand-in kubelet, relays and webhooks live on this event loop. */
export async function run(command: string, args: string[], { input, ...options }: RunOptions = {}): Promise<RunResult> {
  const child = spawn(command, args, options);
  // A program may exit without reading its input.
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, 'close'),
  ]);
  return { status, stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() };
}

/** The program's stdout. Rejects, with its stderr, unless it exits 0. */
export async function output(command: string, args: string[], options?: RunOptions): Promise<string> {
  const { status, stdout, stderr } = await run(command, args, options);
  if (status !== 0) throw new Error(`${basename(command)} ${args.join(' ')} exited ${status}:\n${stderr || stdout}`);
  return stdout;
}
