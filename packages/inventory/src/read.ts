import { ClusterError, orFailure, type Reader } from '@aicr/cluster';
import { qualifiedName } from '@aicr/kube';
import { compareText, mapConcurrent } from '@aicr/schema';
import { readApplications } from './argocd.ts';
import { listHelmReleases, withHelmReleases } from './flux.ts';
import {
  CONCURRENT_RELEASES,
  listStoredReleases,
  listSupersededReleases,
  readStoredRelease,
  type StoredRelease,
} from './helm.ts';
import { expectedPlaces, readNamedReleases } from './named.ts';
import { Names } from './names.ts';
import type { ReadOptions, Release } from './release.ts';
import { isMissing, type Wanted } from './wanted.ts';

const HELM_RELEASES_DENIED =
  "Listing Flux's HelmReleases is forbidden, so only the labels in each release show whether Flux manages it.";

/** A cluster to read releases from. Each payload gets a new Reader, because a Reader keeps all that it has read. */
export interface LiveCluster {
  reader(): Reader;
  /** Its address, by which Argo CD may know it. */
  server?: string;
}

export interface InventoryOptions extends ReadOptions {
  /** With it, only the releases named after these are fetched, unless one that is needed is then still missing. */
  wanted?: readonly Wanted[];
  /** Fetch the other releases even then. */
  all?: boolean;
}

/** Helm's releases and Argo CD's Applications. Rejects with a ClusterError if a list fails. */
export async function readInventory(
  cluster: LiveCluster,
  options: InventoryOptions = {},
): Promise<{ releases: Release[]; notes: string[] }> {
  const { wanted, details } = options;
  const names = new Names(wanted ?? []);
  const reader = cluster.reader();
  // Helm's failure comes first, so that the same cluster always gives the same message.
  const others = orFailure(Promise.all([readApplications(reader, cluster.server, options), listHelmReleases(reader)]));
  async function decode(stored: readonly StoredRelease[]) {
    const releases = await mapConcurrent(stored, CONCURRENT_RELEASES, (each) =>
      readStoredRelease(cluster.reader(), each, options),
    );
    return releases.filter((release) => release !== undefined);
  }
  const expected = options.all ? [] : expectedPlaces(wanted ?? []);
  const helm =
    (expected.length > 0 && (await readNamedReleases(() => cluster.reader(), names, expected, options))) ||
    (await decode((await listStoredReleases(reader)).filter(([{ name }]) => names.isKnown(name))));
  const answers = await others;
  if (answers instanceof ClusterError) throw answers;
  const [argo, helmReleases] = answers;

  const found = new Set([...helm, ...argo.releases].map((release) => names.ownerOf(release)?.name));
  const missing = wanted?.filter((component) => isMissing(component, found));
  if (options.all || missing?.length !== 0) {
    const missingNames = missing?.map(({ name, target }) => target?.releaseName ?? name) ?? [];
    const current = await listStoredReleases(reader);
    const opened = new Set(helm.map(({ origin }) => qualifiedName(origin)));
    const rest = await Promise.all([
      decode(current.filter(([newest]) => !opened.has(qualifiedName(newest)))),
      listSupersededReleases(reader, missingNames, current).then(decode),
    ]);
    helm.push(...rest.flat());
  }
  const releases = [...(await withHelmReleases(helm, helmReleases, details ? reader : undefined)), ...argo.releases];
  return {
    releases: releases.sort((a, b) => compareText(qualifiedName(a.origin), qualifiedName(b.origin))),
    notes: helmReleases ? argo.notes : [...argo.notes, HELM_RELEASES_DENIED],
  };
}
