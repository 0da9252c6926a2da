import http2, { type ClientHttp2Stream } from 'node:http2';
import type { Socket } from 'node:net';
import { onAbort } from './abort.ts';
import { type Channel, RefusedError } from './channel.ts';

/** With the default 64 KB, a large answer costs a round trip for each window. */
const WINDOW_BYTES = 16 * 1024 * 1024;
const PING_INTERVAL_MS = 15_000;
const CUT = 'the connection closed in mid-answer';

async function* wholeBody(stream: ClientHttp2Stream): AsyncIterable<Buffer> {
  yield* stream;
  // Node ends a cancelled stream as if it were complete.
  if (stream.rstCode) throw new Error(CUT);
}

export function http2Channel(socket: Socket, server: URL, closed: AbortSignal): Channel {
  const session = http2.connect(server.origin, {
    createConnection: () => socket,
    settings: { initialWindowSize: WINDOW_BYTES, enablePush: false },
    // In megabytes. Past the default of 10, Node resets streams while large answers wait to be read.
    maxSessionMemory: 512,
  });
  session.once('connect', () => {
    if (!session.destroyed) session.setLocalWindowSize(WINDOW_BYTES);
  });
  // Each open stream gets the same error.
  session.on('error', () => {});

  // A peer that vanished without a reset would leave every watch on this connection silent.
  let answered = true;
  const pings = setInterval(() => {
    if (!answered) session.destroy(new Error('the server stopped answering pings'));
    if (session.destroyed || session.closed) return;
    answered = false;
    session.ping(() => {
      answered = true;
    });
  }, PING_INTERVAL_MS).unref();
  const forget = onAbort([closed], () => session.destroy());
  session.once('close', () => {
    clearInterval(pings);
    forget();
  });

  let open = 0;
  session.unref();
  return {
    get usable() {
      return !session.closed && !session.destroyed && !socket.destroyed;
    },
    retire: () => session.close(),
    send: ({ method, path, headers, body }, signal) =>
      new Promise((resolve, reject) => {
        if (session.closed || session.destroyed) throw new RefusedError('the server is closing the connection');
        const pseudo = { ':method': method, ':path': path, ':authority': server.host };
        const stream = session.request({ ...pseudo, ...headers }, { signal, endStream: body === undefined });
        if (open++ === 0) session.ref();
        stream.once('response', (head) =>
          resolve({ status: head[':status'] ?? 0, headers: head, body: wholeBody(stream) }),
        );
        stream.on('error', (error) => {
          const refused = stream.rstCode === http2.constants.NGHTTP2_REFUSED_STREAM;
          reject(refused ? new RefusedError('the server refused the stream') : error);
        });
        stream.once('close', () => {
          if (--open === 0) session.unref();
          reject(new Error('the connection closed before an answer'));
        });
        if (body !== undefined) stream.end(body);
      }),
  };
}
