import {
  ClusterError,
  type Connection,
  connect,
  MAX_SNAPSHOT_BYTES,
  mapConcurrent,
  type OpenedSnapshot,
  openSnapshot,
} from '@aicr/cluster';
import { InputError, readSource } from '@aicr/schema';

export const DEFAULT_TIMEOUT_MS = 60_000;

export async function withConnection<T>(
  { kubeconfig, context }: { kubeconfig?: string; context?: string },
  use: (connection: Connection) => Promise<T>,
): Promise<T> {
  const connection = await connect({ kubeconfig, context });
  try {
    return await use(connection);
  } finally {
    connection.close();
  }
}

/**
 * One result for each `--context`, or for the current one. In a fleet, a cluster that cannot be used becomes the result of
 * `unusable`, so that it hides none of the others.
 */
export async function forEachCluster<T>(
  { kubeconfig, context = [], concurrency }: { kubeconfig?: string; context?: string[]; concurrency: number },
  use: (connection: Connection) => Promise<T>,
  unusable: (context: string, reason: string, message: string) => T,
): Promise<T[]> {
  const contexts = [...new Set(context)];
  if (contexts.length <= 1) return [await withConnection({ kubeconfig, context: contexts[0] }, use)];
  return mapConcurrent(contexts, concurrency, async (name) => {
    let isConnected = false;
    try {
      return await withConnection({ kubeconfig, context: name }, (connection) => {
        isConnected = true;
        return use(connection);
      });
    } catch (error) {
      if (error instanceof ClusterError) return unusable(name, error.reason, error.message);
      // Past the kubeconfig, bad input is in a file that all the clusters share.
      if (error instanceof InputError && !isConnected) return unusable(name, 'bad-input', error.message);
      throw error;
    }
  });
}

export function readSnapshot(path: string): OpenedSnapshot {
  return openSnapshot(readSource(path, { maxBytes: MAX_SNAPSHOT_BYTES }));
}
