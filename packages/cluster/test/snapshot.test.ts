import { describe, expect, it } from 'vitest';
import { ClusterError, isSnapshot, openSnapshot, RESOURCES, recordingReader } from '../src/index.ts';
import { named, names, Widget } from './mock.ts';

const { ConfigMap, Deployment, Node, Pod, Secret } = RESOURCES;
const NOT_CAPTURED = { reason: 'not-captured' };
const open = (document) => openSnapshot({ name: 'snapshot.json', text: JSON.stringify(document) });

/** Records `read` against a cluster that gives `answer` to everything, and returns the snapshot. */
async function record(answer, read) {
  const reply = async () => (answer instanceof Error ? Promise.reject(answer) : answer);
  const live = { context: 'prod', serverVersion: async () => 'v1.34.3', list: reply, get: reply, discover: reply };
  const recorder = recordingReader(live);
  await read(recorder).catch((error) => expect(error).toBe(answer));
  return recorder.snapshot({ inventory: ['opaque'] });
}
const replay = async (answer, read) => open(await record(answer, read)).reader;

describe('a snapshot', () => {
  it('states its format, context and version, and carries the inventory', async () => {
    const snapshot = await record([], (reader) => reader.list(Node));
    expect(snapshot).toMatchObject({ apiVersion: 'aicr.run/v1', kind: 'ClusterSnapshot', serverVersion: 'v1.34.3' });
    expect(open(snapshot)).toMatchObject({ reader: { context: 'prod' }, inventory: ['opaque'] });
    expect(await open(snapshot).reader.list(Node)).toEqual([]);
  });

  const web = named('web', { namespace: 'a', labels: { app: 'web', tier: 'front' } });
  it.each([
    { held: {}, asked: { namespace: 'a', labelSelector: 'app=web' }, answers: true },
    { held: {}, asked: { fieldSelector: 'metadata.name=web,spec.nodeName=' }, answers: true },
    { held: { namespace: 'a' }, asked: { namespace: 'a', metadataOnly: true }, answers: true },
    { held: { namespace: 'a' }, asked: { namespace: 'b' }, answers: false },
    { held: { namespace: 'a' }, asked: {}, answers: false },
    { held: { labelSelector: 'app=web' }, asked: { labelSelector: 'tier,app==web' }, answers: true },
    { held: { labelSelector: 'app=web' }, asked: { labelSelector: 'tier=front' }, answers: false },
    { held: { fieldSelector: 'type=x' }, asked: { fieldSelector: 'type=x' }, answers: true },
    { held: { fieldSelector: 'type=x' }, asked: {}, answers: false },
    { held: { metadataOnly: true }, asked: {}, answers: false },
    { held: { metadataOnly: true }, asked: { metadataOnly: true, fieldSelector: 'type=x' }, answers: false },
  ])('of $held answers $asked: $answers', async ({ held, asked, answers }) => {
    const listing = (await replay([web], (reader) => reader.list(Pod, held))).list(Pod, asked);
    if (answers) expect(names(await listing)).toEqual(['web']);
    else await expect(listing).rejects.toMatchObject(NOT_CAPTURED);
  });

  it('proves an object absent only where it was looked for', async () => {
    const selected = await replay([web], (reader) => reader.list(Pod, { labelSelector: 'app=web' }));
    expect(await selected.get(Pod, 'web', 'a')).toEqual(web);
    await expect(selected.get(Pod, 'db', 'a')).rejects.toMatchObject(NOT_CAPTURED);

    const metadata = await replay([web], (reader) => reader.list(Pod, { metadataOnly: true }));
    expect(await metadata.get(Pod, 'db', 'a')).toBeUndefined();
    await expect(metadata.get(Pod, 'web', 'a')).rejects.toMatchObject(NOT_CAPTURED);

    const single = await replay(undefined, (reader) => reader.get(Widget, 'w', 'a'));
    expect(await single.get(Widget, 'w', 'a')).toBeUndefined();
    for (const read of [single.get(Widget, 'w', 'b'), single.list(Widget), single.discover('example.com', 'Widget')]) {
      await expect(read).rejects.toMatchObject(NOT_CAPTURED);
    }
  });

  it('remembers a kind that is not served', async () => {
    const reader = await replay(undefined, (recorder) => recorder.list(Widget));
    expect(await reader.list(Widget, { namespace: 'a' })).toBeUndefined();
    expect(await reader.discover('example.com', 'Widget')).toBeUndefined();
  });

  it('does not depend on the order in which the answers came', async () => {
    const textOf = async (order) => {
      const get = async (_resource, name) => (name === 'absent' ? undefined : named(name));
      const recorder = recordingReader({ context: 'prod', serverVersion: async () => 'v1.34.3', get });
      for (const name of order) await recorder.get(Node, name);
      return JSON.stringify(recorder.snapshot().kinds);
    };
    expect(await textOf(['absent', 'a', 'b'])).toBe(await textOf(['b', 'a', 'absent']));
  });

  it('replays a failure', async () => {
    const refusal = new ClusterError('forbidden', 'cannot list nodes: 403', { statusCode: 403 });
    const reader = await replay(refusal, (recorder) => recorder.list(Node));
    await expect(reader.list(Node)).rejects.toMatchObject({
      reason: 'forbidden',
      statusCode: 403,
      message: 'cannot list nodes: 403 (when the snapshot was taken)',
    });
  });

  it.each([
    { change: { apiVersion: 'aicr.run/v2' }, says: /apiVersion: found "aicr.run\/v2"/ },
    { change: { kinds: [{ group: '', kind: 'Node', scopes: [{ limit: 1 }], objects: [] }] }, says: /unknown field/ },
    { change: { kinds: [{ group: '', kind: 'Node', scopes: [{ labelSelector: '=' }], objects: [] }] }, says: /label/ },
    { change: { kind: 'Snapshot', apiVersion: 'aicr.nvidia.com/v1alpha1' }, says: /Go AICR's `kind: Snapshot`/ },
  ])('is refused when $says', async ({ change, says }) => {
    const source = {
      name: 's',
      text: JSON.stringify({ ...(await record([], (reader) => reader.list(Node))), ...change }),
    };
    expect(isSnapshot(source)).toBe(true);
    expect(() => openSnapshot(source)).toThrow(
      expect.objectContaining({ name: 'InputError', message: expect.stringMatching(says) }),
    );
  });
});

describe('redaction', () => {
  const SECRET = 'hunter2';
  const taint = { name: 'RUNTIME_REQUIRED_TAINT', value: 'example.com/tuning=yes:NoSchedule' };
  const container = {
    image: 'example.com/app:1.2.3',
    env: [{ name: 'PASSWORD', value: SECRET }, taint],
    args: [SECRET],
    command: [SECRET],
    livenessProbe: { exec: { command: [SECRET] }, httpGet: { httpHeaders: [{ name: 'Token', value: SECRET }] } },
  };
  const metadata = {
    name: 'x',
    labels: { env: 'prod', command: 'kept' },
    annotations: { 'kubectl.kubernetes.io/last-applied-configuration': SECRET, 'kapp.k14s.io/original': SECRET },
    managedFields: [{ manager: SECRET }],
  };
  const source = {
    chart: 'gpu-operator',
    repoURL: `https://me:${SECRET}@charts.example.com`,
    helm: { releaseName: 'gpu', values: SECRET, valuesObject: { a: SECRET }, parameters: [{ value: SECRET }] },
  };
  const custom = (group, kind) => ({ ...Widget, group, kind });

  it.each([
    {
      resource: Deployment,
      fields: { spec: { template: { spec: { initContainers: [container], containers: [container] } } } },
      keeps: [container.image, taint.value],
    },
    { resource: Secret, fields: { data: { a: SECRET }, stringData: { a: SECRET } } },
    { resource: ConfigMap, fields: { data: { a: SECRET }, binaryData: { a: SECRET } } },
    {
      resource: custom('nvidia.com', 'ClusterPolicy'),
      fields: { spec: { driver: container, a: { env: { A: SECRET } } } },
    },
    {
      resource: custom('skyhook.nvidia.com', 'Skyhook'),
      fields: { spec: { packages: { a: { configMap: { a: SECRET } } } } },
    },
    { resource: custom('helm.toolkit.fluxcd.io', 'HelmRelease'), fields: { spec: { values: { a: SECRET } } } },
    {
      resource: custom('argoproj.io', 'Application'),
      fields: { spec: { sources: [source] }, status: { history: [{ source }], conditions: [{ message: SECRET }] } },
      keeps: ['"chart":"gpu-operator"', '"releaseName":"gpu"'],
    },
  ])('leaves no secret in a $resource.kind', async ({ resource, fields, keeps = [] }) => {
    const object = { metadata, ...fields };
    const before = structuredClone(object);
    const text = JSON.stringify(await record([object], (reader) => reader.list(resource)));
    expect(text).not.toContain(SECRET);
    for (const kept of [JSON.stringify(metadata.labels), ...keeps]) expect(text).toContain(kept);
    expect(object).toEqual(before);
  });

  it("does not let a Secret's missing data read as empty", async () => {
    const reader = await replay([named('s')], (recorder) => recorder.list(Secret));
    await expect(reader.list(Secret)).rejects.toMatchObject(NOT_CAPTURED);
  });
});
