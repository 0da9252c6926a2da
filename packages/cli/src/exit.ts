export const EXIT = { pass: 0, failed: 1, badInput: 2, couldNotCheck: 3 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A definite failure beats "could not check". Turning the gate off forgives the failure, never the unreadable part. */
export function verdictExitCode(outcome: { failed: boolean; unchecked: boolean }, failOnError: boolean): ExitCode {
  if (outcome.failed && failOnError) return EXIT.failed;
  return outcome.unchecked ? EXIT.couldNotCheck : EXIT.pass;
}
