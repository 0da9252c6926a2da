import { MASKED } from '@aicr/schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { refusedValues } from '../src/helm/schema-errors.ts';
import {
  crdChanges,
  fieldChanges,
  formatSteps,
  matchObjects,
  parseRender,
  secretMask,
  usesField,
} from '../src/index.ts';

const pathsOf = (from, to) => fieldChanges(from, to).map(({ path }) => formatSteps(path));

describe('the fields that differ', () => {
  it.each([
    ['a key with a dot', { 'a.b': 1 }, { 'a.b': 2 }, ['a\\.b']],
    ['a null and no field', { a: null }, {}, []],
    [
      'an item by its name',
      { env: [{ name: 'A' }] },
      { env: [{ name: 'B' }, { name: 'A', value: '1' }] },
      ['env[name=A].value', 'env[name=B]'],
    ],
    [
      'named items in another order',
      { env: [{ name: 'A' }, { name: 'B' }] },
      { env: [{ name: 'B' }, { name: 'A' }] },
      ['env'],
    ],
    ['arguments, as a whole', { args: ['-a', '1'] }, { args: ['-a', '2'] }, ['args']],
  ])('finds %s', (_, from, to, paths) => {
    expect(pathsOf(from, to)).toEqual(paths);
  });

  it('are none for a copy, and the same in both directions', () => {
    const data = fc.dictionary(fc.constantFrom('a', 'b', 'name'), fc.jsonValue({ maxDepth: 3 }));
    fc.assert(
      fc.property(data, data, (a, b) => {
        expect(pathsOf(a, structuredClone(a))).toEqual([]);
        expect(pathsOf(a, b).sort()).toEqual(pathsOf(b, a).sort());
      }),
      { seed: 15 },
    );
  });
});

it('pairs an object across API versions and a namespace that is only implied', () => {
  const budget = (apiVersion, namespace) => ({
    apiVersion,
    kind: 'PodDisruptionBudget',
    metadata: { name: 'a', namespace },
  });
  expect(matchObjects([budget('policy/v1beta1')], [budget('policy/v1', 'home')], 'home')).toHaveLength(1);
  expect(matchObjects([budget('policy/v1')], [budget('policy/v1', 'other')], 'home')).toHaveLength(2);
});

it('tells the crds/ folder and hooks from the objects of a release', () => {
  const object = (name, more = '') => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}${more}}\n`;
  const text = [
    ['app/charts/sub/crds/a.yaml', `${object('a')}---\n${object('b')}`],
    ['app/templates/crds/c.yaml', object('c')],
    ['app/charts/crds/templates/d.yaml', object('d')],
    ['app/templates/e.yaml', object('e', ', annotations: {helm.sh/hook: pre-upgrade}')],
  ].map(([file, body]) => `---\n# Source: ${file}\n${body}`);
  const names = Object.entries(parseRender('test', text.join(''))).map(([part, all]) => [
    part,
    all.map(({ metadata }) => metadata.name),
  ]);
  expect(Object.fromEntries(names)).toEqual({ crds: ['a', 'b'], objects: ['c', 'd'], hooks: ['e'] });
});

it.each([
  ["app:\n- at '/a': additional properties 'b', 'c' not allowed\n- at '/z': false schema", ['a.b', 'a.c', 'z']],
  ["sub:\n- at '': additional properties 'q' not allowed", ['sub.q']],
  ['app:\n- (root): Additional property q is not allowed\n- a.b: Additional property c is not allowed', ['q', 'a.b.c']],
  ["app:\n- at '/a': got string, want number", []],
])('reads the refused keys in %j', (text, paths) => {
  const message = `Error: values don't meet the specifications of the schema(s) in the following chart(s):\n${text}`;
  expect(refusedValues(message, 'app').map(formatSteps)).toEqual(paths);
});

it.each([
  [{ ports: [{ mode: 'fast' }] }, true],
  [{ ports: [{ mode: 'auto' }] }, false],
  [{ ports: [{}] }, false],
])('counts %j as a use of a removed field: %s', (spec, isUsed) => {
  const crd = (properties) => {
    const ports = { items: { properties } };
    return {
      spec: {
        versions: [{ name: 'v1', schema: { openAPIV3Schema: { properties: { spec: { properties: { ports } } } } } }],
      },
    };
  };
  const [{ fields }] = crdChanges(crd({ mode: { default: 'auto' } }), crd({}));
  expect(usesField({ spec }, fields[0])).toBe(isUsed);
});

describe('masking', () => {
  const secret = { kind: 'Secret', metadata: { name: 'a' }, stringData: { a: 'only-in-a-secret' } };
  const shown = (path, to, kind = 'ConfigMap') =>
    secretMask([{ db: { password: 'only-in-values' } }], [secret]).change({ path, to }, kind).to;

  it.each([
    [['data', 'a'], 'YQ==', 'Secret'],
    [['data', 'DB_PASSWORD'], 'hunter2'],
    [['data', 'grafana.ini'], '[smtp]\nuser = a\npassword = hunter2'],
    [['data', 'url'], 'postgres://app:hunter2@db/app'],
    [['data', 'url'], 'https://example.com/hook?token=hunter2'],
    [['env', { name: 'NGC_API_KEY' }, 'value'], 'hunter2'],
    [['env', { name: 'HUB' }, 'value'], `hf_${'a'.repeat(30)}`],
    [['adminPassword'], 123456],
    [['data', 'note'], 'copied only-in-a-secret here'],
    [['data', 'note'], 'copied only-in-values here'],
  ])('hides %j: %j', (path, to, kind) => {
    expect(shown(path, to, kind)).toBe(MASKED);
  });

  it('hides what takes the place of a secret, and a value that is part of a Secret', () => {
    const mask = secretMask([], [secret, { ...secret, stringData: { 'app.ini': 'login = only-in-a-file' } }]);
    for (const from of ['only-in-a-secret', 'only-in-a-file']) {
      expect(mask.change({ path: ['login'], from, to: 'next' })).toMatchObject({ from: MASKED, to: MASKED });
    }
  });

  it('tells apart credentials that start alike', () => {
    const mask = secretMask([{ password: 'shared-start-one', token: 'shared-start-and-longer' }]);
    const shownAs = (to) => mask.change({ path: ['note'], to }).to;
    expect(['a shared-start-one', 'shared-start-and-longer!', 'shared-start-two'].map(shownAs)).toEqual([
      MASKED,
      MASKED,
      'shared-start-two',
    ]);
  });

  it("hides an encoded credential in another program's message", () => {
    const message = `bad ${btoa('hunter22')}`;
    expect(secretMask([{ password: 'hunter22' }]).text(message)).toBe(`bad ${MASKED}`);
  });

  it('hides any value that a message quotes', () => {
    const message = (value) => `values don't meet the schema: at '/login': ${value} does not match pattern '^a$'`;
    expect(secretMask([{ login: 'plain' }]).text(message("'plain'"))).toBe(message(MASKED));
  });

  it('hides only the credential in a list or a map', () => {
    expect(shown(['args'], ['--v=2', '--token', 'a', '--password=b'])).toEqual(['--v=2', '--token', MASKED, MASKED]);
    expect(shown(['env'], [{ name: 'TOKEN', value: 'a' }])).toEqual([{ name: 'TOKEN', value: MASKED }]);
  });

  it.each([
    [['image'], `nvcr.io/nvidia/driver@sha256:${'ab12'.repeat(16)}`],
    [['driver', 'version'], '595.91.07'],
    [['tls', 'secretName'], 'webhook-cert'],
    [['tolerations', 0, 'key'], 'nvidia.com/gpu'],
    [['automountServiceAccountToken'], false],
    [['env', { name: 'TOKEN' }, 'valueFrom', 'secretKeyRef', 'key'], 'token'],
  ])('shows %j', (path, to) => {
    expect(shown(path, to)).toBe(to);
  });
});
