import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Api, ApiError, ignoreNotFound } from './api.ts';
import type { Containers } from './containers.ts';
import { type Exit, type Pod, type PodState, podStatus } from './pod-status.ts';

/** A predicate, or text that one of the pod's images contains. */
export type PodMatch = string | ((pod: Pod) => boolean);

const RETRY_MS = 200;

/** Stands in for the kubelet of every node. By default a bound pod becomes ready, and a Job's pod succeeds. */
export class Kubelet {
  readonly #api: Api;
  readonly #containers: Containers;
  readonly #exits = new Map<string, Exit>();
  readonly #pods = new Map<string, Pod>();
  readonly #reported = new Map<string, PodState>();
  readonly #queues = new Map<string, Promise<void>>();
  #rules: { match: PodMatch; state: PodState }[] = [];
  #stopped = false;

  constructor(api: Api, containers: Containers) {
    this.#api = api;
    this.#containers = containers;
  }

  /** Pods of exactly this image really run: `entrypoint` (or their `command`) with their `args`. `set` overrules it. */
  addImage(image: string, entrypoint: string[]): void {
    this.#containers.addImage(image, entrypoint);
  }

  /** Puts matching pods, present and future, in a state. The latest rule wins. Resolves when present pods show it. */
  set(state: PodState, match: PodMatch = () => true): Promise<void> {
    this.#rules.push({ match, state });
    return this.#syncAll();
  }

  /** Forgets every rule, so that all pods recover. */
  reset(): Promise<void> {
    this.#rules = [];
    return this.#syncAll();
  }

  /** Follows the pods until `stop`, across API server restarts. */
  async start(): Promise<void> {
    while (!this.#stopped) {
      try {
        const input = await this.#api.open('GET', '/api/v1/pods?watch&resourceVersion=0&fieldSelector=spec.nodeName!=');
        for await (const line of createInterface({ input })) this.#observe(JSON.parse(line));
      } catch {
        // The API server is down; the next watch replays every pod.
      }
      await sleep(RETRY_MS);
    }
  }

  stop(): void {
    this.#stopped = true;
  }

  #observe({ type, object: pod }: { type: string; object: Pod }): void {
    if (type === 'ERROR') return;
    const { uid } = pod.metadata;
    if (type === 'DELETED') {
      for (const map of [this.#pods, this.#reported, this.#queues, this.#exits]) map.delete(uid);
      void this.#containers.kill(uid);
    } else {
      this.#pods.set(uid, pod);
      void this.#enqueue(uid);
    }
  }

  async #syncAll(): Promise<void> {
    await Promise.all([...this.#pods.keys()].map((uid) => this.#enqueue(uid)));
  }

  /** One write at a time for each pod, so that an older state cannot overtake a newer one. */
  #enqueue(uid: string): Promise<void> {
    const done = (this.#queues.get(uid) ?? Promise.resolve())
      .then(() => this.#sync(uid))
      .catch((error) => {
        if (error instanceof ApiError && error.statusCode === 422) console.error(`kubelet: ${error.message}`);
        else if (!this.#stopped) setTimeout(() => this.#enqueue(uid), RETRY_MS).unref();
      });
    this.#queues.set(uid, done);
    return done;
  }

  async #sync(uid: string): Promise<void> {
    const pod = this.#pods.get(uid);
    if (!pod || this.#stopped) return;
    const finished = ['succeeded', 'failed'].includes(
      this.#reported.get(uid) ?? pod.status?.phase?.toLowerCase() ?? '',
    );
    if (pod.metadata.deletionTimestamp) {
      if (pod.metadata.deletionGracePeriodSeconds === 0) return;
      // The Job controller keeps its finalizer on a pod until that has reached a final phase.
      if (!finished && pod.metadata.finalizers) await this.#report(pod, 'failed', { exitCode: 137 });
      await this.#api
        .request('DELETE', pathOf(pod), { gracePeriodSeconds: 0, preconditions: { uid } })
        .catch(ignoreNotFound);
    } else if (!finished) {
      const ruled = this.#rules.findLast(({ match }) => matches(pod, match))?.state;
      if (!ruled && this.#containers.canRun(pod)) await this.#run(pod);
      else await this.#report(pod, ruled ?? (pod.spec.restartPolicy === 'Always' ? 'ready' : 'succeeded'));
    }
  }

  async #run(pod: Pod): Promise<void> {
    const { uid } = pod.metadata;
    const exit = this.#exits.get(uid);
    if (exit) return this.#report(pod, exit.exitCode === 0 ? 'succeeded' : 'failed', exit);
    if (this.#reported.get(uid) === 'ready') return;

    await this.#report(pod, 'pending');
    const { exited } = await this.#containers.ensureStarted(pod);
    void exited.then((exitCode) => {
      this.#exits.set(uid, { exitCode });
      return this.#enqueue(uid);
    });
    await this.#report(pod, 'ready');
  }

  async #report(pod: Pod, state: PodState, exit?: Exit): Promise<void> {
    const { uid } = pod.metadata;
    if (this.#reported.get(uid) === state) return;
    const patch = { status: podStatus(pod, state, exit) };
    await this.#api
      .request('PATCH', `${pathOf(pod)}/status`, patch, 'application/strategic-merge-patch+json')
      .catch(ignoreNotFound);
    this.#reported.set(uid, state);
  }
}

const pathOf = ({ metadata }: Pod) => `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;

function matches(pod: Pod, match: PodMatch): boolean {
  return typeof match === 'string' ? pod.spec.containers.some(({ image }) => image?.includes(match)) : match(pod);
}
