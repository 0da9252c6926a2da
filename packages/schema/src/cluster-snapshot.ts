import { compiled } from '../generated/cluster-snapshot.js';
import { type DocumentType, duplicateFlaws } from './document/load.ts';
import type { ClusterSnapshot } from './documents/cluster-snapshot.ts';

export const CLUSTER_SNAPSHOT: DocumentType<ClusterSnapshot> = {
  compiled,
  rules: ({ kinds }) => duplicateFlaws(kinds, ['kinds'], ({ group, kind }) => `${group}/${kind}`),
};
