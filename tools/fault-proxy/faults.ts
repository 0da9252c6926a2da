import type { Http2ServerResponse } from 'node:http2';

/** One request that is to go wrong. */
export interface Exchange {
  response: Http2ServerResponse;
  /** The API server's real answer. */
  forward(): Promise<{ status: number; headers: Record<string, string>; body: Buffer }>;
  dropConnection(): void;
}

export interface Fault {
  inject(exchange: Exchange): unknown;
  /** What a report that names the cause must say. */
  cause: RegExp;
  /** Limits the fault to the requests that can meet it. */
  appliesTo?(url: URL): boolean;
}

function refusal(code: number, reason: string, headers: Record<string, string> = {}): Fault {
  const status = { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, reason, message: 'injected' };
  return {
    inject: ({ response }) =>
      response.writeHead(code, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(status)),
    cause: new RegExp(`${code} `),
  };
}

function foreignPage(code: number, cause: RegExp): Fault {
  return {
    inject: ({ response }) => response.writeHead(code, { 'content-type': 'text/html' }).end('<html>Sign in</html>'),
    cause,
  };
}

/** Sends half of the real answer. */
function halfThen(finish: (exchange: Exchange) => void, cause: RegExp): Fault {
  async function inject(exchange: Exchange): Promise<void> {
    const { status, headers, body } = await exchange.forward();
    exchange.response.writeHead(status, headers).write(body.subarray(0, body.length / 2), () => finish(exchange));
  }
  return { inject, cause };
}

const STALLED = /no answer from the server|deadline passed/;

export const FAULTS = {
  '401': refusal(401, 'Unauthorized'),
  '403': refusal(403, 'Forbidden'),
  '429': refusal(429, 'TooManyRequests', { 'retry-after': '0' }),
  '500': refusal(500, 'InternalError'),
  '503': refusal(503, 'ServiceUnavailable'),
  'expired continue token': { ...refusal(410, 'Expired'), appliesTo: (url) => url.searchParams.has('continue') },
  "a proxy's 200": foreignPage(200, /not what was asked for/),
  "a proxy's 404": foreignPage(404, /404 /),
  reset: { inject: ({ dropConnection }) => dropConnection(), cause: /connection failed/ },
  'cut body': halfThen(({ dropConnection }) => dropConnection(), /connection failed/),
  stall: { inject: () => {}, cause: STALLED },
  'stalled body': halfThen(() => {}, STALLED),
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;
