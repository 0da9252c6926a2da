import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `probe` returns something truthy, and returns that. A throw counts as "not yet". */
export async function waitFor<T>(
  probe: () => T | Promise<T>,
  { timeoutMs = 90_000, intervalMs = 100 } = {},
): Promise<Exclude<NonNullable<T>, false>> {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  do {
    try {
      const value = await probe();
      if (value) return value as Exclude<NonNullable<T>, false>;
      cause = undefined;
    } catch (error) {
      cause = error;
    }
    await sleep(intervalMs);
  } while (Date.now() < deadline);
  throw new Error(`Gave up after ${timeoutMs} ms waiting for ${probe}${cause ? `\n${cause}` : ''}`, { cause });
}
