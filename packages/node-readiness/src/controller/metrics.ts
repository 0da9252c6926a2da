import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { countStates } from '../status.ts';
import type { Ledger } from './ledger.ts';

export type Metrics = ReturnType<typeof createMetrics>;

const OPERATIONS = ['add', 'remove'] as const;

/** `ledger` gives the leader's ledger, and nothing on a standby. */
export function createMetrics(version: string, ledger: () => Ledger | undefined) {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const named = <L extends string>(name: string, help: string, ...labelNames: L[]) => ({
    name: `node_readiness_${name}`,
    help,
    labelNames,
    registers: [registry],
  });

  new Gauge(named('build_info', 'Always 1, with the version of aicr.', 'version')).set({ version }, 1);
  new Gauge({
    ...named('leader', 'Whether this process holds the Lease.'),
    collect() {
      this.set(ledger() ? 1 : 0);
    },
  });
  new Gauge({
    ...named('rules', 'The rules that the leader knows.'),
    collect() {
      this.set(ledger()?.accounts.size ?? 0);
    },
  });
  new Gauge({
    ...named('rule_nodes', 'The nodes of each rule, by state.', 'rule', 'state'),
    collect() {
      // Half a sweep's counts would look like nodes being released.
      if (ledger()?.isComplete === false) return;
      this.reset();
      for (const [rule, { standings, failures }] of ledger()?.accounts ?? []) {
        const { selected: _, ...counts } = { ...countStates(standings.values()), failed: failures.size };
        for (const [state, count] of Object.entries(counts)) this.set({ rule, state }, count);
      }
    },
  });

  const taintOperations = new Counter(
    named('taint_operations_total', 'Taints added and removed.', 'rule', 'operation'),
  );
  const bootstraps = new Counter(named('bootstrap_completed_total', 'Nodes that completed bootstrap.', 'rule'));
  return {
    registry,
    taintOperations,
    bootstraps,
    failures: new Counter(
      named('failures_total', 'Writes that failed, by kind of object and cause.', 'kind', 'reason'),
    ),
    watchErrors: new Counter(named('watch_errors_total', 'Lists and watches that failed.', 'resource')),
    droppedEvents: new Counter(named('events_dropped_total', 'Events that were not recorded.')),
    writeSeconds: new Histogram(named('node_write_duration_seconds', 'From a decision to its write being stored.')),
    forgetRule(rule: string): void {
      for (const operation of OPERATIONS) taintOperations.remove({ rule, operation });
      bootstraps.remove({ rule });
    },
  };
}
