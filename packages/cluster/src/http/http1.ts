import http from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Channel } from './channel.ts';
import { type Dialer, proxyHeaders } from './dial.ts';

/** More sockets cost more in handshakes than they save in waiting. */
const POOL_SIZE = 16;

export function http1Channel(first: Socket, dial: () => Promise<Socket>, { server, forwardProxy }: Dialer): Channel {
  let spare: Socket | undefined = first.unref();
  const createConnection = (_options: unknown, done?: (error: Error | null, socket: Duplex) => void) => {
    const socket = spare;
    spare = undefined;
    if (socket && !socket.destroyed) return socket.ref();
    dial().then(
      (dialled) => done?.(null, dialled),
      (error: Error) => done?.(error, first),
    );
    return undefined;
  };
  const pool = Object.assign(new http.Agent({ keepAlive: true, maxSockets: POOL_SIZE }), { createConnection });
  const unpooled = Object.assign(new http.Agent(), { createConnection });
  const fixedHeaders = { host: server.host, ...(forwardProxy && proxyHeaders(forwardProxy)) };

  let usable = true;
  return {
    get usable() {
      return usable;
    },
    retire() {
      usable = false;
      pool.maxFreeSockets = 0;
      for (const socket of Object.values(pool.freeSockets).flat()) socket?.destroy();
    },
    send: ({ method, path, headers, body, longLived }, signal) =>
      new Promise((resolve, reject) => {
        const request = http.request({
          agent: longLived ? unpooled : pool,
          method,
          path: forwardProxy ? server.origin + path : path,
          headers: { ...fixedHeaders, ...headers, ...(body && { 'content-length': Buffer.byteLength(body) }) },
          signal,
        });
        request.on('error', reject).end(body);
        request.once('response', (response) => {
          resolve({ status: response.statusCode ?? 0, headers: response.headers, body: response });
        });
      }),
  };
}
