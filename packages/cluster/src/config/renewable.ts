import type { ConnectionOptions } from 'node:tls';

export interface Credential {
  authorization: string | undefined;
  tls: ConnectionOptions;
  /** In milliseconds since the epoch. */
  expiresAt: number;
}

export interface Credentials {
  get(): Promise<Credential>;
  /** Reports a 401, and resolves to whether there is now a different credential to try. */
  renew(rejected: Credential): Promise<boolean>;
}

/** A failure is shared for this long, so that a burst of requests does not run a broken plugin again and again. */
const FAILURE_MS = 3000;

/** Obtains one credential for all requests, and another only when it expires or is rejected. */
export function renewable(obtain: () => Promise<Credential>): Credentials {
  let current: Promise<Credential> | undefined;
  let settled: Credential | undefined;
  let staleAt = 0;

  function get(): Promise<Credential> {
    if (current && Date.now() < staleAt) return current;
    settled = undefined;
    staleAt = Number.POSITIVE_INFINITY;
    current = obtain().then(
      (credential) => {
        settled = credential;
        staleAt = credential.expiresAt;
        return credential;
      },
      (error: unknown) => {
        staleAt = Date.now() + FAILURE_MS;
        throw error;
      },
    );
    return current;
  }

  return {
    get,
    async renew(rejected) {
      if (settled === rejected) staleAt = 0;
      const { authorization, tls } = await get();
      return authorization !== rejected.authorization || tls !== rejected.tls;
    },
  };
}
