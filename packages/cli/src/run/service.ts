import { notice } from '../print/notice.ts';
import { STOP_SIGNALS } from '../print/output.ts';
import { tuneForService } from './engine.ts';

// What the commands that run until they are stopped share.

export function log(line: string): void {
  // A change to every node logs a line for each, so those of one turn of the event loop share a write.
  if (!process.stderr.writableCorked) {
    process.stderr.cork();
    setImmediate(() => process.stderr.uncork());
  }
  notice(`${new Date().toISOString()} ${line}`);
}

/** Prepares the process for a long run, and gives the signal that ends it. */
export function untilStopped(): AbortSignal {
  tuneForService();
  const stopping = new AbortController();
  // A repeated signal must not end the process before it has cleaned up.
  for (const signal of STOP_SIGNALS) process.on(signal, () => stopping.abort());
  return stopping.signal;
}
