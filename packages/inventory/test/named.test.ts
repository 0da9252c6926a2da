import { ClusterError } from '@aicr/cluster';
import { matchesLabels, parseLabelSelector } from '@aicr/kube';
import { describe, expect, it } from 'vitest';
import { helmRevision } from '../../../tools/stack/releases.ts';
import { readInventory } from '../src/index.ts';

const wanted = [{ name: 'app', namespaces: ['app'], charts: ['app'], needed: true, target: { namespace: 'app' } }];
const revision = (options = {}) => helmRevision({ name: 'app', version: '1.0.0', ...options });

/** The releases that are read from a cluster whose API server has `cached` in its cache, and the lists that etcd answered. */
async function read(stored, cached = stored, isRefused = () => false) {
  const wholeLists = [];
  async function list({ kind }, options = {}) {
    const { namespace, labelSelector = '', fieldSelector, fromCache } = options;
    if (kind !== 'Secret') return [];
    if (isRefused(options)) throw new ClusterError('api-error', 'cannot list secrets');
    if (!namespace && !fromCache) wholeLists.push(labelSelector);
    return (fromCache ? cached : stored).filter(
      ({ metadata }) =>
        (!namespace || metadata.namespace === namespace) &&
        (!fieldSelector || fieldSelector === `metadata.name=${metadata.name}`) &&
        matchesLabels(parseLabelSelector(labelSelector), metadata.labels),
    );
  }
  const { releases } = await readInventory({ reader: () => ({ list, discover: async () => undefined }) }, { wanted });
  const found = releases.map(({ origin }) => `${origin.namespace}/${origin.name} ${origin.revision} ${origin.status}`);
  return { found, wholeLists };
}

describe("the target's releases", () => {
  it('cost etcd no list of every revision, wherever they are stored', async () => {
    expect(await read([revision(), revision({ namespace: 'copy' })])).toEqual({
      found: ['app/app 1 deployed', 'copy/app 1 deployed'],
      wholeLists: [],
    });
  });

  it.each(['app', 'flux-system'])('in %s are as etcd has them, when the cache is behind', async (namespace) => {
    const before = [revision({ namespace })];
    const { found } = await read([...before, revision({ namespace, revision: 2, status: 'pending-upgrade' })], before);
    expect(found).toEqual([`${namespace}/app 2 pending-upgrade`]);
  });

  it('are not missing just because the cache lacks them', async () => {
    expect((await read([revision({ namespace: 'elsewhere' })], [])).found).toEqual(['elsewhere/app 1 deployed']);
  });

  it('are all found when the cache is seen to lack one', async () => {
    const { found } = await read([revision(), revision({ namespace: 'copy' })], []);
    expect(found).toEqual(['app/app 1 deployed', 'copy/app 1 deployed']);
  });

  it('are not installed just because the cache has them', async () => {
    expect((await read([], [revision()])).found).toEqual([]);
  });

  it('show a revision that has lost its name label', async () => {
    const unlabelled = revision({ revision: 2, status: 'pending-upgrade' });
    delete unlabelled.metadata.labels.name;
    expect((await read([revision(), unlabelled])).found).toEqual(['app/app 2 pending-upgrade']);
  });

  it.each([
    ['the cache', ({ fromCache }) => fromCache],
    ['their namespace', ({ labelSelector }) => labelSelector?.includes('name in')],
  ])('are found by the whole list if %s cannot be read', async (_what, isRefused) => {
    expect((await read([revision()], undefined, isRefused)).found).toEqual(['app/app 1 deployed']);
  });
});
