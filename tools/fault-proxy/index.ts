import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { createSecureServer, type Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import { Agent, request } from 'node:https';
import { connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { listen, type TestCluster } from '../test-cluster/index.ts';
import { type Exchange, FAULTS, type Fault, type FaultName } from './faults.ts';

export { FAULTS, type FaultName };

export interface FaultPlan {
  fault?: FaultName;
  /** The request that fails, as `requests` names it. A pattern suits names that differ in each run. */
  at?: string | RegExp;
  /** How many of its attempts go wrong. By default, all. */
  times?: number;
  /** Shrinks every page to this many objects, so that a small cluster has continue tokens. */
  pageSize?: number;
}

export interface FaultProxy {
  /** The admin's, by way of the proxy. */
  kubeconfig: string;
  /** Each distinct request so far. */
  requests: Set<string>;
  /** How many times the fault has struck. */
  injected(): number;
  close(): void;
}

/** The same in every run. Some parameters are not, so all pages after the first share a name. */
function nameOf(method: string, { pathname, searchParams }: URL): string {
  const query = [...searchParams].map(([key, value]) =>
    ['continue', 'resourceVersion', 'timeoutSeconds'].includes(key) ? key : `${key}=${value}`,
  );
  return `${method} ${pathname}${query.length > 0 ? `?${query.join('&')}` : ''}`;
}

export function faultsFor(requestName: string): FaultName[] {
  const url = new URL(requestName.split(' ')[1] ?? '', 'https://proxy');
  const entries = Object.entries(FAULTS) as [FaultName, Fault][];
  return entries.filter(([, { appliesTo }]) => appliesTo?.(url) ?? true).map(([name]) => name);
}

/** Returns a way to start proxies for the cluster. Each has its own port and plan, so that runs can go side by side. */
export async function faultProxies(cluster: TestCluster): Promise<(plan?: FaultPlan) => Promise<FaultProxy>> {
  const certificate = await cluster.issueCertificate();
  const agent = new Agent({ ca: cluster.ca, keepAlive: true, maxSockets: 16 });

  async function open(incoming: Http2ServerRequest, url: URL) {
    const passed = Object.entries(incoming.headers).filter(([name]) => !name.startsWith(':'));
    // A watch would hold one of the pool's few sockets.
    const via = url.searchParams.has('watch') ? { ca: cluster.ca, agent: false } : { agent };
    const body = Buffer.concat(await incoming.toArray());
    // HTTP/2 needs no length, but without one the API server would not see the body of a DELETE.
    const sent = { ...Object.fromEntries(passed), 'content-length': body.length };
    const outgoing = request(url, { method: incoming.method, headers: sent, ...via }).end(body);
    const [answer] = (await once(outgoing, 'response')) as [IncomingMessage];
    const { connection: _, 'keep-alive': __, 'transfer-encoding': ___, ...headers } = answer.headers;
    return { status: answer.statusCode ?? 502, headers: headers as Record<string, string>, answer };
  }

  async function forward(incoming: Http2ServerRequest, url: URL): ReturnType<Exchange['forward']> {
    const { answer, ...head } = await open(incoming, url);
    return { ...head, body: Buffer.concat(await answer.toArray()) };
  }

  return async ({ fault, at, times = Number.POSITIVE_INFINITY, pageSize } = {}) => {
    const requests = new Set<string>();
    const sockets = new Set<Socket>();
    const dropConnection = () => {
      for (const socket of sockets) socket.resetAndDestroy();
    };
    let injected = 0;

    async function handle(incoming: Http2ServerRequest, response: Http2ServerResponse): Promise<void> {
      // Leaves nghttp2's receive callback, in which ending a stream is not memory-safe.
      await setImmediate();
      const url = new URL(cluster.server + incoming.url);
      const isIndex = incoming.headers.accept?.includes('APIGroupDiscoveryList');
      const name = nameOf(incoming.method, url) + (isIndex ? ' (index)' : '');
      requests.add(name);
      const isList = url.searchParams.has('limit') || url.searchParams.has('resourceVersionMatch');
      if (pageSize && isList) url.searchParams.set('limit', String(pageSize));
      if (fault && (at instanceof RegExp ? at.test(name) : name === at) && injected < times) {
        injected++;
        await FAULTS[fault].inject({ response, forward: () => forward(incoming, url), dropConnection });
        return;
      }
      if (url.searchParams.has('watch')) {
        const { status, headers, answer } = await open(incoming, url);
        pipeline(answer, response.writeHead(status, headers), () => {});
        return;
      }
      const { status, headers, body } = await forward(incoming, url);
      response.writeHead(status, headers).end(body);
    }

    const server = createSecureServer(certificate, (incoming, response) => {
      handle(incoming, response).catch((error: Error) => response.destroy(error));
    });
    // Resets happen on a relay in front, because Node can crash when a socket is destroyed under its HTTP/2 session.
    const port = await listen(server);
    const relay = createServer({ noDelay: true }, (outer) => {
      const inner = connect({ host: '127.0.0.1', port, noDelay: true });
      sockets.add(outer.once('close', () => sockets.delete(outer)));
      pipeline(outer, inner, outer, () => {});
    });
    return {
      kubeconfig: cluster.kubeconfigVia(await listen(relay)),
      requests,
      injected: () => injected,
      close() {
        relay.close();
        server.close();
        dropConnection();
      },
    };
  };
}
