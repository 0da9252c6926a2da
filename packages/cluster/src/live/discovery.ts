import { Memo } from '../memo.ts';
import type { Resource } from '../reader.ts';
import { Refusal } from './answers.ts';
import type { Client } from './client.ts';

interface Group {
  kind?: string;
  name: string;
  versions: { version: string }[];
  preferredVersion?: { version: string };
}

interface GroupList {
  kind: string;
  groups: Group[];
}

interface ResourceList {
  kind: string;
  groupVersion: string;
  resources: { name: string; kind: string; namespaced: boolean }[] | null;
}

/** Finds where kinds are served, one group at a time, so that a dead aggregated API elsewhere does no harm. */
export class Discovery {
  readonly #client: Client;
  readonly #signals: readonly AbortSignal[];
  readonly #memo = new Memo();

  constructor(client: Client, signals: readonly AbortSignal[]) {
    this.#client = client;
    this.#signals = signals;
  }

  async find(group: string, kind: string): Promise<Resource | undefined> {
    const lookups = (await this.versions(group)).map((version) => ({ version, list: this.#resources(group, version) }));
    let failure: unknown;
    for (const { version, list } of lookups) {
      const resources = await list.catch((error: unknown) => {
        failure ??= error;
      });
      const found = resources?.find((resource) => resource.kind === kind && !resource.name.includes('/'));
      if (found) return { group, version, kind, plural: found.name, namespaced: found.namespaced };
    }
    if (failure) throw failure;
    return undefined;
  }

  /** The versions of a group, the preferred one first. None if it is not served. */
  versions(name: string): Promise<string[]> {
    return this.#memo.once(['versions', name], async () => {
      if (!name) return ['v1'];
      const { preferredVersion, versions = [] } = (await this.#group(name)) ?? {};
      return [...new Set([...(preferredVersion ? [preferredVersion] : []), ...versions].map(({ version }) => version))];
    });
  }

  async #group(name: string): Promise<Group | undefined> {
    const call = { action: `discover the API group ${name}`, signals: this.#signals };
    try {
      return await this.#client.json<Group>(
        { ...call, path: `/apis/${encodeURIComponent(name)}` },
        (body) => body.kind === 'APIGroup' && body.name === name && Array.isArray(body.versions),
      );
    } catch (error) {
      if (!(error instanceof Refusal) || error.statusCode !== 404) throw error;
      if (error.fromApiServer) return undefined;
    }
    // Anything can answer 404, and a gateway may have dropped the API server's headers. Its index of groups is proof.
    const { groups } = await this.#memo.once(['groups'], () =>
      this.#client.json<GroupList>(
        { ...call, path: '/apis' },
        (body) => body.kind === 'APIGroupList' && Array.isArray(body.groups),
      ),
    );
    return groups.find((group) => group.name === name);
  }

  #resources(group: string, version: string): Promise<NonNullable<ResourceList['resources']>> {
    const groupVersion = group ? `${group}/${version}` : version;
    const path = group ? `/apis/${encodeURIComponent(group)}/${encodeURIComponent(version)}` : '/api/v1';
    return this.#memo.once(['resources', groupVersion], async () => {
      const { resources } = await this.#client.json<ResourceList>(
        { action: `discover the resources of ${groupVersion}`, path, signals: this.#signals },
        (body) => body.kind === 'APIResourceList' && body.groupVersion === groupVersion && body.resources !== undefined,
      );
      return resources ?? [];
    });
  }
}
