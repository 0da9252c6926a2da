import { setFlagsFromString } from 'node:v8';

/** V8's settings for a process that runs for months on a small share of a node. */
export function tuneForService(): void {
  // On a machine with memory to spare, V8 lets garbage grow to three times the live data, which is mostly nodes.
  setFlagsFromString('--heap-growing-percent=40');
  // Node 20 optimises a function after few calls, which takes a quarter of the CPU of a first sweep. Later ones lack the flag.
  if (process.version.startsWith('v20.')) setFlagsFromString('--interrupt-budget=1500000');
}
