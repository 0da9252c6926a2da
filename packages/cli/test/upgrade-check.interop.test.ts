import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { interopData } from '../../../tools/interop/index.ts';
import { aicr } from './helpers.ts';
import { dataWith, fileWith, recipeOf, rowOf, transition } from './upgrade-fixtures.ts';

it.each(JSON.parse(readFileSync(interopData('matcher-cases.json'), 'utf8')))(
  'case %#: $from to $to',
  async ({ transitions, from, to, expected }) => {
    const records = transitions.map((each) => transition(each.from, each.to, each.verdict, each));
    const [source, target] = [from, to].map((version) => fileWith(recipeOf({ widget: version })));
    const data = dataWith({ widget: { transitions: records } });
    const result = await aicr([
      'upgrade-check',
      '--data',
      data,
      '-f',
      source,
      '--to',
      target,
      '-d',
      'helm',
      '-t',
      'json',
    ]);
    const row = rowOf(result.json());
    const found = row
      ? { verdict: row.verdict, reason: row.reason, route: row.route?.map(({ verdict }) => verdict) }
      : { noRow: true };
    expect({ ...found, fails: result.code === 1 }).toEqual(expected);
  },
);

it.each(readdirSync(interopData('aicr-v0.11.1/resolved')))("plans the way from Go AICR's %s", async (name) => {
  const path = interopData('aicr-v0.11.1/resolved', name);
  const check = async (...args) => (await aicr(['upgrade-check', '-d', 'helm', '-t', 'json', ...args])).json();
  expect(await check('-f', path, '--to', path)).toMatchObject({ status: 'pass', components: [] });

  const judged = (await check('-f', path)).components.filter(({ verdict }) => verdict);
  const answered = judged.filter(({ reason, route }) => reason === 'recorded' || route);
  expect(answered.length / judged.length).toBeGreaterThanOrEqual(0.9);
});

const tooOld = { verdict: 'blocked', reason: 'kubernetes-too-old', explanation: expect.stringContaining('1.29') };
const stillSet = expect.stringMatching(/servicemonitor\.targetPort.*servicemonitor\.path/);

it.each([
  ['U14', 'snapshot.json', 'to.yaml', [tooOld]],
  ['U14', 'empty.json', 'to.yaml', [{ ...tooOld, change: 'added' }]],
  ['U14', 'twin-snapshot.json', 'to.yaml', [{ verdict: 'manual' }]],
  ['U15', 'from.yaml', 'to.yaml', [{ verdict: 'blocked', reason: 'precondition-failed', explanation: stillSet }]],
  [
    'U15',
    'from.yaml',
    'twin-to.yaml',
    [
      {
        verdict: expect.not.stringMatching('blocked'),
        requires: [...Array(3).fill({ status: 'met' }), { status: 'not-checked' }],
      },
    ],
  ],
  ['U16', 'from.yaml', 'to.yaml', [{ verdict: 'manual', valueChanges: [{ path: 'driver.version', to: '595.91.07' }] }]],
  ['U16', 'from.yaml', 'twin-to.yaml', []],
])('judges the report %s from %s to %s', async (id, from, to, components) => {
  const [source, target] = [from, to].map((file) => interopData('cases/reports', id, file));
  const { code, json } = await aicr([
    'upgrade-check',
    '-f',
    source,
    '--to',
    target,
    '-d',
    'helm',
    '-t',
    'json',
    '--allow-empty',
  ]);
  expect([code, json().components]).toMatchObject([components.length, components]);
});
