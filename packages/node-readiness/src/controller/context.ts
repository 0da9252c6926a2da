import type { ClusterError, Connection } from '@aicr/cluster';
import type { Term } from './election.ts';
import type { Metrics } from './metrics.ts';

export interface Log {
  info(message: string): void;
  /** Says what is wrong with `subject`, unless that was the last thing said of it. With no error, it has recovered. */
  trouble(subject: string, error: Pick<ClusterError, 'message'> | undefined): void;
}

/** What the parts of a leading controller share. */
export interface Context {
  connection: Connection;
  term: Term;
  log: Log;
  metrics: Metrics;
  /** For a fault in the controller itself, which ends it. */
  fail(error: unknown): void;
}

export function logTo(write: (line: string) => void): Log {
  const troubles = new Map<string, string>();
  return {
    info: write,
    trouble(subject, error) {
      if (troubles.get(subject) === error?.message) return;
      write(error ? `warning: ${error.message}` : `${subject}: working again`);
      if (error) troubles.set(subject, error.message);
      else troubles.delete(subject);
    },
  };
}
