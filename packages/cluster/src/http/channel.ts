import type { IncomingHttpHeaders } from 'node:http';

export interface HttpRequest {
  method: string;
  /** With its query. */
  path: string;
  headers: Record<string, string | string[]>;
  body?: string | undefined;
  /** The answer is a stream that stays open, so it must not wait for, or hold, a place in a pool. */
  longLived?: boolean | undefined;
}

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  /** Throws if it is cut short. */
  body: AsyncIterable<Buffer>;
}

/** A way to send requests to one server, in one version of HTTP. */
export interface Channel {
  /** False once it takes no new requests. */
  readonly usable: boolean;
  send(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse>;
  /** Takes no new requests, and closes when those in flight have ended. */
  retire(): void;
}

/** The server turned the request away unread, so even a write can be sent again. */
export class RefusedError extends Error {}
