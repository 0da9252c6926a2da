import { toYaml } from '@aicr/schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isSnapshot, openSnapshot, RESOURCES } from '../src/index.ts';
import { documentsOf } from '../src/snapshot/documents.ts';
import { names, Widget } from './mock.ts';

const { CustomResourceDefinition, DaemonSet, Deployment, Namespace } = RESOURCES;
const NOT_CAPTURED = { reason: 'not-captured' };

const object = (kind, name, namespace?, apiVersion = 'apps/v1') => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
});
const list = (...items) => ({ apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } });
const json = (document) => `${JSON.stringify(document, null, 4)}\n`;
const readerOf = (...documents) => openSnapshot({ name: 'dump', text: documents.map(json).join('') }).reader;
const [one, two] = [object('Deployment', 'one', 'a'), object('Deployment', 'two', 'b')];

describe('what a dump proves', () => {
  it('a list that spans namespaces holds each of its kinds in full', async () => {
    const reader = readerOf(list(one, object('DaemonSet', 'd', 'b'), object('Namespace', 'a', undefined, 'v1')));
    expect(await reader.list(Deployment, { namespace: 'b' })).toEqual([]);
    expect(await reader.get(DaemonSet, 'd', 'c')).toBeUndefined();
    expect(await reader.get(Namespace, 'c')).toBeUndefined();
  });

  it('lists of one namespace each hold only those namespaces', async () => {
    const reader = readerOf(list(one), list(two, object('DaemonSet', 'd', 'b')));
    expect(names(await reader.list(Deployment, { namespace: 'b' }))).toEqual(['two']);
    expect(await reader.get(Deployment, 'other', 'a')).toBeUndefined();
    await expect(reader.list(Deployment)).rejects.toMatchObject(NOT_CAPTURED);
    await expect(reader.get(Deployment, 'one', 'c')).rejects.toMatchObject(NOT_CAPTURED);
    await expect(reader.list(DaemonSet, { namespace: 'a' })).rejects.toMatchObject(NOT_CAPTURED);
  });

  it.each([
    { what: 'single objects', documents: [one, two] },
    { what: 'the first page of a list', documents: [{ ...list(one, two), metadata: { continue: 'more' } }] },
  ])('$what prove only themselves', async ({ documents }) => {
    const reader = readerOf(...documents);
    expect(await reader.get(Deployment, 'one', 'a')).toEqual(one);
    await expect(reader.get(Deployment, 'other', 'a')).rejects.toMatchObject(NOT_CAPTURED);
    await expect(reader.list(Deployment, { namespace: 'a' })).rejects.toMatchObject(NOT_CAPTURED);
  });

  it('a list that was taken twice may add objects, but not lose any', async () => {
    const three = object('Deployment', 'three', 'a');
    expect(names(await readerOf(list(one), list(one, two), list(two)).list(Deployment))).toEqual(['one', 'two']);
    expect(() => readerOf(list(one, two, three), list(one, two))).toThrow(
      'dump: document 2 repeats an earlier list, but without the Deployment three',
    );
  });

  it('a typed list gives its items their kind', async () => {
    const items = [one, two].map(({ metadata }) => ({ metadata }));
    expect(await readerOf({ apiVersion: 'apps/v1', kind: 'DeploymentList', items }).list(Deployment)).toEqual([
      one,
      two,
    ]);
  });

  it('never that a kind is unserved or empty, nor the version', async () => {
    const reader = readerOf(
      list(),
      list(object('CustomResourceDefinition', 'a.b.c', undefined, 'apiextensions.k8s.io/v1')),
    );
    expect(await reader.list(CustomResourceDefinition)).toHaveLength(1);
    const reads = [
      reader.list(Widget),
      reader.discover('example.com', 'Widget'),
      reader.list(Deployment),
      reader.serverVersion(),
    ];
    for (const read of reads) await expect(read).rejects.toMatchObject(NOT_CAPTURED);
  });

  it('a kind belongs to its group, at any version', async () => {
    const reader = readerOf(
      list(object('Widget', 'w', 'a', 'example.com/v2'), object('Widget', 'x', 'b', 'other.com/v1')),
    );
    expect(names(await reader.list(Widget))).toEqual(['w']);
  });
});

describe('the forms of a dump', () => {
  const lists = [list(one), list(two)];
  const yaml = lists.map((each) => toYaml(each));
  it.each([
    { form: 'appended YAML', text: yaml.join('') },
    { form: 'YAML documents', text: `---\n${yaml.join('---\n')}---\n` },
    { form: 'appended YAML with CRLF', text: yaml.join('').replaceAll('\n', '\r\n') },
    { form: 'JSON lines', text: lists.map((each) => JSON.stringify(each)).join('\n') },
    { form: 'JSON between YAML separators', text: lists.map(json).join('---\n') },
  ])('reads $form', async ({ text }) => {
    const source = { name: 'dump', text };
    expect(isSnapshot(source)).toBe(true);
    expect(await openSnapshot(source).reader.list(Deployment, { namespace: 'b' })).toEqual([two]);
  });

  it('splits appended JSON whatever its strings hold', () => {
    const text = fc.string({ unit: fc.constantFrom('{', '}', '"', '\\', 'a') });
    const property = fc.property(
      fc.array(fc.record({ a: text, b: fc.record({ c: text }) }), { minLength: 1 }),
      (values) => {
        expect(documentsOf({ name: 'dump', text: values.map(json).join('') })).toEqual(values);
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it.each([
    { text: '', says: /is empty/ },
    { text: 'NAME  READY\nweb   1/1\n', says: /found text, expected the output of/ },
    { text: 'apiVersion: aicr.run/v1\nkind: RecipeResult\nmetadata: {name: r}\n', says: /found a RecipeResult/ },
    { text: yaml[0].slice(0, yaml[0].indexOf('kind: List')), says: /cut short/ },
    { text: json(lists[0]).slice(0, -30), says: /cut short/ },
    { text: json(list(one, { ...two, apiVersion: 'Apps/v1' })), says: /items\[1\]: .* valid apiVersion/ },
    ...['deployment', 'Deployment '].map((kind) => ({ text: json(list(one, { ...two, kind })), says: /items\[1\]/ })),
    ...['9', '', 'all', -1, 1.5].map((availableReplicas) => ({
      text: json(list({ ...one, status: { availableReplicas } })),
      says: /items\[0\].status.availableReplicas: expected a whole number/,
    })),
    { text: `${json(lists[0])}]`, says: /not valid JSON/ },
    { text: json(list({ kind: 'Pod' })), says: /dump:4:9: items\[0\]: expected an object/ },
    { text: 'apiVersion: v1\nkind: List\napiVersion: v1\na: b: c\n', says: /dump:4:/ },
  ])('refuses: $says', ({ text, says }) => {
    expect(() => openSnapshot({ name: 'dump', text })).toThrow(
      expect.objectContaining({ name: 'InputError', message: expect.stringMatching(says) }),
    );
  });

  it('is not confused with a recipe', () => {
    expect(isSnapshot({ name: 'recipe', text: 'kind: RecipeResult\ncomponentRefs: []\n' })).toBe(false);
  });
});

it('refuses JSON that nests too deeply, and counts no brackets in text', () => {
  const deep = '['.repeat(600) + ']'.repeat(600);
  expect(() => documentsOf({ name: 'dump', text: `{"items":${deep}}` })).toThrow('deeper than the limit of 500 levels');
  expect(documentsOf({ name: 'dump', text: json({ note: `"${deep}` }) })).toHaveLength(1);
});

it("reads past a recipe's limit only in a file that has a cluster's objects", () => {
  const many = `items: [${'a,'.repeat(500_000)}]\n`;
  expect(() => documentsOf({ name: 'values', text: many })).toThrow('more than the limit of 500000 keys and values');
  expect(documentsOf({ name: 'dump', text: `apiVersion: v1\n${many}` })).toHaveLength(1);
});
