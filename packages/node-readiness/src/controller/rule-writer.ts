import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { ClusterError, pause } from '@aicr/cluster';
import { NAME } from '../install/names.ts';
import { FINALIZER, type Gate, RULES, refId, type StoredRule } from '../rule/gate.ts';
import { ruleStatus } from '../status.ts';
import type { Cache } from './cache.ts';
import type { Context } from './context.ts';
import type { Account, Ledger } from './ledger.ts';

/** However fast nodes change, a rule is written at most this often. */
const INTERVAL_MS = 500;

/** Keeps each rule's finalizer and status up to date. */
export class RuleWriter {
  readonly #context: Context;
  readonly #cache: Cache;
  readonly #ledger: Ledger;
  /** The version of each account whose status is known to be stored. */
  #settled = new WeakMap<Account, number>();

  constructor(context: Context, cache: Cache, ledger: Ledger) {
    this.#context = context;
    this.#cache = cache;
    this.#ledger = ledger;
  }

  /** For a change that the ledger does not show. */
  reconsider(): void {
    this.#settled = new WeakMap();
  }

  async run(): Promise<void> {
    const { term, log, metrics } = this.#context;
    for (; !term.signal.aborted; await pause(INTERVAL_MS, [term.signal])) {
      // Found before any is let go, since each that goes starts a new sweep.
      const cleaned = new Set(
        this.#cache.gates.filter((gate) => this.#isCleaned(gate)).map(({ name }) => this.#cache.rules.get(name)),
      );
      for (const name of [...this.#cache.rules.keys()]) {
        try {
          await this.#update(name, cleaned);
          log.trouble(`rule ${name}`, undefined);
        } catch (error) {
          if (!(error instanceof ClusterError)) throw error;
          if (term.signal.aborted || error.reason === 'conflict' || error.reason === 'not-found') continue;
          metrics.failures.inc({ kind: RULES.kind, reason: error.reason });
          log.trouble(`rule ${name}`, error);
        }
      }
    }
  }

  #isCleaned({ name, deletion }: Gate): boolean {
    return deletion === 'cleaning' && this.#ledger.isComplete && this.#ledger.accounts.get(name)?.failures.size === 0;
  }

  async #update(name: string, cleaned: ReadonlySet<StoredRule | undefined>): Promise<void> {
    const rule = this.#cache.rules.get(name);
    const gate = this.#cache.gates.find((each) => each.name === name);
    if (!rule || !gate) return;
    const { finalizers = [] } = rule.metadata;
    const account = this.#ledger.isComplete ? this.#ledger.accounts.get(name) : undefined;
    if (cleaned.has(rule)) {
      await this.#patch(rule, { metadata: { finalizers: finalizers.filter((each) => each !== FINALIZER) } });
    } else if (gate.valid && !gate.dryRun && !gate.deletion && !finalizers.includes(FINALIZER)) {
      await this.#patch(rule, { metadata: { finalizers: [...finalizers, FINALIZER] } });
    } else if (account && this.#settled.get(account) !== account.version) {
      await this.#writeStatus(rule, gate, account);
      await setImmediate();
    }
  }

  async #writeStatus(rule: StoredRule, gate: Gate, account: Account): Promise<void> {
    const { gates, daemonSets } = this.#cache;
    const ids = gate.valid && !gate.deletion ? gate.daemonSets.map(refId) : [];
    if (ids.some((id) => !daemonSets.states.has(id) && !daemonSets.errorOf(id))) return;
    const readErrors = ids.flatMap((id) => daemonSets.errorOf(id)?.message ?? []);
    const { standings, failures } = account;
    const status = ruleStatus({
      rule,
      gate,
      gates,
      standings,
      failures,
      daemonSets: daemonSets.states,
      readErrors,
      now: Date.now(),
    });
    const [settled, version] = [this.#settled, account.version];
    if (!isDeepStrictEqual(status, rule.status)) {
      await this.#patch(rule, { status: { dryRunResults: null, ...status } });
      for (const { type, status: holds, reason, message } of status.conditions ?? []) {
        const isNew = !rule.status?.conditions?.some((each) => each.type === type && each.reason === reason);
        const isTrouble = (holds === 'True') === (type === 'Conflict');
        if (isNew && isTrouble) this.#context.log.info(`warning: rule ${gate.name}: ${message}`);
      }
    }
    settled.set(account, version);
  }

  async #patch(rule: StoredRule, change: { metadata?: object; status?: object }): Promise<void> {
    const { connection, term } = this.#context;
    if (term.isOver()) throw new ClusterError('timeout', 'no longer the leader');
    const { name, resourceVersion } = rule.metadata;
    const patch = { ...change, metadata: { ...change.metadata, resourceVersion } };
    const options = { signal: term.signal, fieldManager: NAME, subresource: change.status && ('status' as const) };
    const stored = await connection.writer.patch<StoredRule>(RULES, name, patch, options);
    this.#cache.learnRule(stored);
  }
}
