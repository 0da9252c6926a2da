import { compiled } from '../generated/cluster-snapshot.js';
import { type DocumentType, duplicateFlaws } from './document/load.ts';
import type { CapturedFailure, ClusterSnapshot } from './documents/cluster-snapshot.ts';

export const CLUSTER_SNAPSHOT: DocumentType<ClusterSnapshot> = {
  compiled,
  rules: ({ kinds }) => duplicateFlaws(kinds, ['kinds'], ({ group, kind }) => `${group}/${kind}`),
};

export function failedReads({ serverVersionFailure, kinds }: ClusterSnapshot): CapturedFailure[] {
  const ofKinds = kinds.flatMap(({ discoveryFailure, scopes }) => [
    discoveryFailure,
    ...scopes.map(({ failure }) => failure),
  ]);
  return [serverVersionFailure, ...ofKinds].filter((failure) => failure !== undefined);
}
