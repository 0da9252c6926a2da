import { plural } from '@aicr/schema';
import { NEVER } from '../../decide/node.ts';
import { Cache } from '../cache/cache.ts';
import { RuleResults } from '../cache/rule-results.ts';
import type { Context } from '../context.ts';
import { NodeWriter } from '../write/node-writer.ts';
import { WorkQueue } from '../write/queue.ts';
import { RuleWriter } from '../write/rule-writer.ts';

/** Node writes in flight. More of them share each packet and each commit of etcd, and a connection allows 100 requests. */
const WORKERS = 64;

/** One term's work. It starts from fresh lists, so nothing that an earlier term believed can be acted on. */
export class Leader {
  readonly results = new RuleResults();
  readonly #context: Context;
  readonly #cache: Cache;
  readonly #queue: WorkQueue;
  readonly #rules: RuleWriter;
  #announced: string | undefined;

  constructor(context: Context) {
    this.#context = context;
    this.#cache = new Cache(context, {
      onSweep: () => this.#sweep(),
      onNode: (name) => this.#queue.add(name, 'urgent'),
      onNodeGone: (name) => {
        nodes.forget(name);
        this.#queue.addAfter(name, NEVER);
      },
      onStatusChange: () => this.#rules.reconsider(),
    });
    const nodes = new NodeWriter(context, this.#cache, this.results);
    this.#rules = new RuleWriter(context, this.#cache, this.results);
    const work = async (name: string) => this.#queue.addAfter(name, await nodes.reconcile(name));
    this.#queue = new WorkQueue(WORKERS, work, context);
  }

  /** Whether the nodes and the rules have been listed, and their watches are working. */
  get isCurrent(): boolean {
    return this.#cache.isCurrent;
  }

  /** Resolves when the term ends. */
  async run(): Promise<void> {
    this.#cache.start();
    await this.#rules.run();
    for (const rule of this.results.byRule.keys()) this.#context.metrics.forgetRule(rule);
  }

  #sweep(): void {
    const { gates, nodes, rules, revision } = this.#cache;
    const { log, metrics } = this.#context;
    if (revision !== this.#announced)
      log.info(`applying ${plural(rules.size, 'rule')} to ${plural(nodes.size, 'node')}`);
    this.#announced = revision;
    for (const rule of this.results.byRule.keys()) if (!rules.has(rule)) metrics.forgetRule(rule);
    this.results.startSweep(gates, nodes.keys());
    for (const name of nodes.keys()) this.#queue.add(name, 'sweep');
  }
}
