import { addAbortListener, once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { SocksClient } from 'socks';
import { endpointOf } from '../config/proxy.ts';
import { proxyHeaders } from './dial.ts';

async function httpTunnel(socket: Socket, proxy: URL, server: URL, signal: AbortSignal): Promise<void> {
  const authority = `${server.hostname}:${endpointOf(server).port}`;
  const headers = { host: authority, ...proxyHeaders(proxy) };
  const request = http.request({ method: 'CONNECT', path: authority, headers, createConnection: () => socket });
  request.on('error', () => {}).end();
  const [{ statusCode, statusMessage }] = (await once(request, 'connect', { signal })) as [IncomingMessage];
  if (statusCode !== 200) throw new Error(`the proxy answered ${statusCode} ${statusMessage}`);
}

async function socksTunnel(socket: Socket, proxy: URL, server: URL, signal: AbortSignal): Promise<void> {
  addAbortListener(signal, () => socket.destroy());
  await SocksClient.createConnection({
    command: 'connect',
    destination: endpointOf(server),
    existing_socket: socket,
    proxy: {
      ...endpointOf(proxy),
      type: 5,
      userId: decodeURIComponent(proxy.username),
      password: decodeURIComponent(proxy.password),
    },
  }).catch((cause: Error) => {
    // The library's error carries its options, and so the proxy's password.
    throw new Error(cause.message);
  });
}

/** Has the proxy at the other end of `socket` join it to the server. */
export function openTunnel(socket: Socket, proxy: URL, server: URL, signal: AbortSignal): Promise<void> {
  return (proxy.protocol.startsWith('socks') ? socksTunnel : httpTunnel)(socket, proxy, server, signal);
}
