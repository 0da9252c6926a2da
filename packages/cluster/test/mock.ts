import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createAuthority, issueCertificate } from '../../../tools/test-cluster/certificates.ts';
import { listen } from '../../../tools/test-cluster/net.ts';
import { connect } from '../src/index.ts';

export const authority = await createAuthority();
export const serving = await issueCertificate(authority, 'localhost');
export const Widget = { group: 'example.com', version: 'v1', kind: 'Widget', plural: 'widgets', namespaced: true };

/** Writes files into a folder that is removed after the test. Anything but text is written as JSON. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'aicr-cluster-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o700 });
  }
  return folder;
}

export const kubeconfigOf = (name, cluster, user = {}) => ({
  'current-context': name,
  clusters: [{ name, cluster }],
  users: [{ name, user }],
  contexts: [{ name, context: { cluster: name, user: name } }],
});

export const named = (name, fields = {}) => ({ metadata: { name, resourceVersion: '1', ...fields } });
export const names = (objects) => objects?.map(({ metadata }) => metadata.name);
export const nodeList = (nodes, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'NodeList',
  metadata: { resourceVersion: '1', ...metadata },
  items: nodes.map((name) => named(name)),
});

/** Listens on loopback until the test ends. */
export async function serve(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  const dropConnections = () => {
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    server.close();
    dropConnections();
  });
  return { port: await listen(server), sockets, dropConnections };
}

const SERVERS = {
  http: (listener) => http.createServer(listener),
  https: (listener, tls) => https.createServer(tls, listener),
  h2: (listener, tls) => http2.createSecureServer(tls, listener),
};

/** A stand-in API server. `handle` gets each request, with `count` from 1, and ways to answer it. */
export async function mockServer(handle, protocol = 'h2') {
  const requests = [];
  const listener = async (incoming, response) => {
    const { pathname: path, searchParams } = new URL(incoming.url, 'http://mock');
    const { method, headers, socket, url } = incoming;
    const request = { method, url, path, headers, query: Object.fromEntries(searchParams), at: Date.now() };
    const count = requests.push({ ...request, user: socket.getPeerCertificate?.().subject?.CN });
    const send = (status, body, extra = {}) => {
      const isJson = typeof body === 'object' && !Buffer.isBuffer(body);
      response.writeHead(status, { 'content-type': isJson ? 'application/json' : 'text/plain', ...extra });
      response.end(isJson ? JSON.stringify(body) : body);
    };
    const refuse = (code, fields = {}, extra = {}) =>
      send(code, { kind: 'Status', code, message: 'no', ...fields }, extra);
    incoming.resume();
    await handle({ ...request, count, send, refuse, response, reset: listening.dropConnections });
  };
  const tls = { ...serving, ca: authority.cert, requestCert: true, rejectUnauthorized: false };
  const listening = await serve(SERVERS[protocol](listener, tls));
  const cluster = {
    server: `${protocol === 'http' ? 'http' : 'https'}://127.0.0.1:${listening.port}`,
    'certificate-authority-data': btoa(authority.cert),
  };
  async function open({ user = { token: 'secret' }, cluster: overrides = {}, files = {}, ...options } = {}) {
    const folder = folderWith({ config: kubeconfigOf('mock', { ...cluster, ...overrides }, user), ...files });
    const connection = await connect({ kubeconfig: join(folder, 'config'), env: {}, ...options });
    onTestFinished(() => connection.close());
    return { ...connection, folder };
  }
  return { ...listening, requests, cluster, open, reader: async (options?) => (await open(options)).reader() };
}
