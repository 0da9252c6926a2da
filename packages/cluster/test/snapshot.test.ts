import { valueAt } from '@aicr/kube';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ClusterError, declaredReader, isSnapshot, openSnapshot, RESOURCES, takeSnapshot } from '../src/index.ts';
import { named, names, Widget } from './mock.ts';

const { Deployment, Lease, Node, Pod, Secret } = RESOURCES;
const NOT_CAPTURED = { reason: 'not-captured' };
const open = (document) => openSnapshot({ name: 'snapshot.json', text: JSON.stringify(document) });

/** Records `read` against a cluster that gives `answer` to everything, and returns the snapshot. */
async function record(answer, read) {
  const reply = async ({ kind }) => {
    if (kind === 'Lease') return [];
    return answer instanceof Error ? Promise.reject(answer) : answer;
  };
  const live = { context: 'prod', serverVersion: async () => 'v1.34.3', list: reply, get: reply, discover: reply };
  return { ...(await takeSnapshot(live, [read, (reader) => reader.list(Lease)])), inventory: ['opaque'] };
}
const NAMES_ONLY = [{ resource: Pod }, { resource: Widget }];
const replay = async (answer, read) => declaredReader(open(await record(answer, read)).reader, NAMES_ONLY);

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
    { held: { fields: ['spec'] }, asked: { fieldSelector: 'metadata.name=web,spec.nodeName=' }, answers: true },
    { held: {}, asked: { fieldSelector: 'spec.nodeName=' }, answers: false },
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
    expect(await selected.get(Pod, 'web', 'a')).toMatchObject({ metadata: { name: 'web' } });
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
      const live = { context: 'prod', serverVersion: async () => 'v1.34.3', get };
      const { kinds } = await takeSnapshot(
        live,
        order.map((name) => (reader) => reader.get(Node, name)),
      );
      return JSON.stringify(kinds);
    };
    expect(await textOf(['absent', 'a', 'b'])).toBe(await textOf(['b', 'a', 'absent']));
  });

  it('is not taken if every read failed', async () => {
    const fail = () => Promise.reject(new ClusterError('unreachable', 'cannot list nodes: refused'));
    const taking = takeSnapshot({ context: 'prod', serverVersion: fail, list: fail }, [(reader) => reader.list(Node)]);
    await expect(taking).rejects.toMatchObject({ reason: 'unreachable' });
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
    {
      change: { kinds: [{ group: '', kind: 'Node', scopes: [{ fields: ['a['] }], objects: [] }] },
      says: /found the path/,
    },
    {
      change: {
        kinds: [
          { group: 'apps', kind: 'Deployment', scopes: [], objects: [{ ...named('a'), spec: { replicas: '10' } }] },
        ],
      },
      says: /spec.replicas: expected a whole number/,
    },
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

describe('the fields of a snapshot', () => {
  const env = [
    { name: 'PASSWORD', value: 'hunter2' },
    { name: 'MODE', value: 'fast' },
  ];
  const annotations = { 'example.com/state': 'up', 'example.com/age': '1', note: 'hunter2' };
  const widget = {
    ...named('w', { namespace: 'a', labels: { app: 'w' }, annotations }),
    spec: { command: 'serve', password: 'hunter2', containers: [{ image: 'app:1', env, args: ['hunter2'] }] },
  };
  const fields = [
    'spec.command',
    'spec.containers[].image',
    'spec.containers[].env[name=MODE].value',
    'metadata.annotations["example.com/*"]',
  ];
  const taken = () => record([widget], (reader) => reader.list(Widget, { fields }));

  it('are those that were asked for, and no others', async () => {
    const before = structuredClone(widget);
    expect(await open(await taken()).reader.list(Widget, { fields })).toEqual([
      {
        metadata: { name: 'w', namespace: 'a', labels: { app: 'w' }, annotations: { ...annotations, note: undefined } },
        spec: { command: 'serve', containers: [{ image: 'app:1', env: [{}, env[1]] }] },
      },
    ]);
    expect(widget).toEqual(before);
  });

  it.each([
    ['spec.containers[0].image', true],
    ['metadata.annotations.example\\.com/state', true],
    ['metadata.labels.app', true],
    ['spec.password', false],
    ['spec', false],
    ['spec.containers[].env[].value', false],
    ['spec.containers[].env[0].value', false],
    ['metadata.annotations["example*"]', false],
    [undefined, false],
  ])('answer for %s: %s', async (field, answers) => {
    const { reader } = open(await taken());
    const options = { fields: field && [field] };
    for (const read of [reader.list(Widget, options), reader.get(Widget, 'w', 'a', options)]) {
      if (answers) await expect(read).resolves.toBeDefined();
      else await expect(read).rejects.toMatchObject(NOT_CAPTURED);
    }
  });

  it('give the value that the cluster gave, or not-captured', async () => {
    const key = fc.constantFrom('a', 'b', '0');
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 3 },
        fc.nat(9),
        fc.dictionary(key, tie('tree')),
        fc.array(tie('tree'), { maxLength: 2 }),
      ),
    }));
    const path = fc.array(key, { minLength: 1, maxLength: 3 }).map((keys) => ['spec', ...keys]);
    const property = fc.asyncProperty(tree, fc.array(path), path, async (spec, kept, asked) => {
      const object = { ...named('w'), spec };
      const snapshot = await record([object], (reader) =>
        reader.list(Widget, { fields: kept.map((keys) => keys.join('.')) }),
      );
      const answer = await open(snapshot)
        .reader.list(Widget, { fields: [asked.join('.')] })
        .catch((error) => error);
      const wasKept = kept.some((keys) => keys.every((each, depth) => each === asked[depth]));
      if (wasKept) expect(valueAt(answer[0], ...asked)).toEqual(valueAt(object, ...asked));
      else expect(answer).toMatchObject(NOT_CAPTURED);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('of one scope are not promised for another', async () => {
    const read = (reader) =>
      Promise.all([reader.list(Widget, { fields: [] }), reader.list(Widget, { namespace: 'b', fields: ['spec'] })]);
    const snapshot = await record([widget], read);
    expect(JSON.stringify(snapshot)).not.toContain('hunter2');
    await expect(open(snapshot).reader.list(Widget, { fields: ['spec'] })).rejects.toMatchObject(NOT_CAPTURED);
  });

  it.each(['data.key', 'metadata', 'metadata.annotations'])("never include a Secret's %s", async (field) => {
    const secret = { ...named('s', { annotations }), data: { key: 'hunter2' } };
    const snapshot = await record([secret], (reader) => reader.list(Secret, { fields: [field] }));
    expect(JSON.stringify(snapshot)).not.toContain('hunter2');
    await expect(open(snapshot).reader.list(Secret, { fields: [field] })).rejects.toMatchObject(NOT_CAPTURED);
  });

  it('leave out what a read declares as live only', async () => {
    const reads = [{ resource: Deployment, fields: ['spec.command'], liveOnlyFields: ['spec.password'] }];
    const text = JSON.stringify(await record([widget], (reader) => declaredReader(reader, reads).list(Deployment)));
    expect(text).toContain('serve');
    expect(text).not.toContain('hunter2');
  });

  it('from aicr 0.1 are all but those that it dropped', async () => {
    const snapshot = await taken();
    for (const { scopes } of snapshot.kinds) delete scopes[0].fields;
    const list = (field) => open(snapshot).reader.list(Widget, { fields: [field] });
    for (const field of ['spec.size', 'spec.nodeSelector.env']) expect(await list(field)).toHaveLength(1);
    for (const field of ['spec.command', 'spec.env.MODE', 'spec..env*[name=MODE].value'])
      await expect(list(field)).rejects.toMatchObject(NOT_CAPTURED);
  });
});
