import type { ConnectionOptions } from 'node:tls';
import type { Channel, HttpRequest, HttpResponse } from './channel.ts';
import type { Dialer } from './dial.ts';
import { http2Channel } from './http2.ts';

/** Keeps one channel open: a single HTTP/2 connection where the server offers it, and an HTTP/1.1 pool otherwise. */
export class Transport {
  readonly #dialer: Dialer;
  readonly #closed: AbortSignal;
  #current: { tls: ConnectionOptions; opening: Promise<Channel>; channel?: Channel } | undefined;

  constructor(dialer: Dialer, closed: AbortSignal) {
    this.#closed = closed;
    this.#dialer = dialer;
  }

  /** A new `tls` object, as for a renewed client certificate, gets a new connection. */
  async send(request: HttpRequest, tls: ConnectionOptions, signal: AbortSignal): Promise<HttpResponse> {
    const channel = await this.#channel(tls);
    signal.throwIfAborted();
    return channel.send(request, signal);
  }

  /** Stops trusting the open connection, which may be dead without having said so. */
  reconnect(): void {
    this.#current?.channel?.retire();
  }

  #channel(tls: ConnectionOptions): Promise<Channel> {
    if (this.#current?.tls === tls && this.#current.channel?.usable !== false) return this.#current.opening;
    this.reconnect();
    const opening = this.#open(tls);
    this.#current = { tls, opening };
    opening.then(
      (channel) => {
        if (this.#current?.opening === opening) this.#current.channel = channel;
      },
      () => {
        if (this.#current?.opening === opening) this.#current = undefined;
      },
    );
    return opening;
  }

  async #open(tls: ConnectionOptions): Promise<Channel> {
    const dialer = this.#dialer;
    const socket = await dialer.dial({ ...tls, ALPNProtocols: ['h2', 'http/1.1'] });
    const isHttp2 = dialer.server.protocol === 'https:' && 'alpnProtocol' in socket && socket.alpnProtocol === 'h2';
    if (isHttp2) return http2Channel(socket, dialer.server, this.#closed);
    const { http1Channel } = await import('./http1.ts');
    return http1Channel(socket, () => dialer.dial({ ...tls, ALPNProtocols: ['http/1.1'] }), dialer);
  }
}
