import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { Agent, request as httpsRequest } from 'node:https';
import { json } from 'node:stream/consumers';
import type { KubeObject } from '@aicr/kube';
import { waitFor } from './wait.ts';

export type Manifest = KubeObject & { apiVersion: string; kind: string; [field: string]: unknown };

export class ApiError extends Error {
  readonly statusCode: number | undefined;

  constructor(message: string, statusCode: number | undefined) {
    super(message);
    this.statusCode = statusCode;
  }
}

interface Discovery {
  resources: { name: string; kind: string; namespaced: boolean }[];
}

const APPLY_FIRST = ['Namespace', 'CustomResourceDefinition'];

/** A client that shares no code with the product's, so that a fault there cannot hide itself. */
export class Api {
  readonly #server: string;
  readonly #token: string;
  readonly #agent: Agent;
  readonly #collections = new Map<string, Promise<Discovery['resources'][number]>>();

  constructor(server: string, ca: string, token: string) {
    this.#server = server;
    this.#token = token;
    this.#agent = new Agent({ ca, keepAlive: true, maxSockets: 16 });
  }

  /** The response as a stream. Rejects with an `ApiError` unless the status is 2xx. */
  async open(method: string, path: string, body?: unknown, contentType?: string): Promise<IncomingMessage> {
    const headers = {
      authorization: `Bearer ${this.#token}`,
      'content-type': contentType ?? (method === 'PATCH' ? 'application/merge-patch+json' : 'application/json'),
    };
    const payload = body === undefined ? '' : JSON.stringify(body);
    const outgoing = httpsRequest(this.#server + path, { method, headers, agent: this.#agent });
    outgoing.setHeader('content-length', Buffer.byteLength(payload)).end(payload);
    const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
    // From here on, a broken connection surfaces through the response.
    outgoing.on('error', () => {});
    if ((response.statusCode ?? 500) < 300) return response;
    const text = Buffer.concat(await response.toArray());
    throw new ApiError(`${method} ${path}: ${response.statusCode} ${text}`, response.statusCode);
  }

  /** The parsed JSON, or the text of any other answer. A PATCH is a merge patch unless `contentType` says otherwise. */
  async request<T = unknown>(method: string, path: string, body?: unknown, contentType?: string): Promise<T> {
    const response = await this.open(method, path, body, contentType);
    if (response.headers['content-type']?.includes('json')) return (await json(response)) as T;
    return Buffer.concat(await response.toArray()).toString() as T;
  }

  /** Server-side apply: namespaces and CRDs first, then the rest. An object's `status` is written too. */
  async apply(objects: Manifest | Manifest[]): Promise<void> {
    const all = [objects].flat();
    await Promise.all(all.filter(({ kind }) => APPLY_FIRST.includes(kind)).map((object) => this.#applyOne(object)));
    await Promise.all(all.filter(({ kind }) => !APPLY_FIRST.includes(kind)).map((object) => this.#applyOne(object)));
  }

  async #applyOne(object: Manifest): Promise<void> {
    const path = await this.#pathOf(object);
    const query = '?fieldManager=test-cluster&force=true';
    const applied = await this.request<Manifest>('PATCH', path + query, object, 'application/apply-patch+yaml');
    if (object.kind === 'CustomResourceDefinition') {
      await waitFor(async () => {
        const crd = await this.request<{ status: { conditions: { type: string; status: string }[] } }>('GET', path);
        return crd.status.conditions.some(({ type, status }) => type === 'Established' && status === 'True');
      });
    } else if (object.status && JSON.stringify(object.status) !== JSON.stringify(applied.status)) {
      await this.request('PATCH', `${path}/status`, { status: object.status }).catch(ignoreNotFound);
    }
  }

  /** Removes an object at once, a pod included. */
  async delete(object: Manifest): Promise<void> {
    await this.request('DELETE', `${await this.#pathOf(object)}?gracePeriodSeconds=0`);
  }

  async #pathOf({ apiVersion, kind, metadata }: Manifest): Promise<string> {
    const root = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const key = `${apiVersion}/${kind}`;
    const discover = async () =>
      (await this.request<Discovery>('GET', root)).resources.find((it) => it.kind === kind && !it.name.includes('/'));
    // Discovery trails a new CRD by a moment.
    const found = this.#collections.get(key) ?? waitFor(discover, { timeoutMs: 15_000 });
    this.#collections.set(key, found);
    const { name, namespaced } = await found.catch((cause) => {
      this.#collections.delete(key);
      throw new Error(`The cluster does not serve ${key}`, { cause });
    });
    return `${root}${namespaced ? `/namespaces/${metadata.namespace ?? 'default'}` : ''}/${name}/${metadata.name}`;
  }

  async tokenFor(namespace: string, serviceAccount: string): Promise<string> {
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${serviceAccount}/token`;
    return (await this.request<{ status: { token: string } }>('POST', path, { spec: {} })).status.token;
  }

  /** Closes the open connections. Later requests make new ones. */
  disconnect(): void {
    this.#agent.destroy();
  }
}

export function ignoreNotFound(error: unknown): undefined {
  if (!(error instanceof ApiError && error.statusCode === 404)) throw error;
}
