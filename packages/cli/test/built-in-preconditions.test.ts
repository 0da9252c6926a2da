import { canonicalJson, loadUpgrades } from '@aicr/schema';
import { describe, expect, it } from 'vitest';
import { readerOf, strict } from '../../upgrade-check/test/fixtures.ts';
import { CASES, catalog, faultsOf, rowIn } from './precondition-cases.ts';

const judge = (state, testCase) => rowIn(state, testCase, strict(readerOf(state.objects ?? [])));

describe.each(CASES)('$component $from to $to, and $cause', (testCase) => {
  const { faulty, healthy, cause } = testCase;

  it('is blocked by the fault', async () => {
    const row = await judge(faulty, testCase);
    expect(row).toMatchObject({ verdict: 'blocked', reason: 'precondition-failed' });
    expect(faultsOf(row)).toEqual([expect.stringContaining(cause)]);
  });

  it('is not blocked by what only looks like it', async () => {
    for (const state of healthy) {
      const row = await judge(state, testCase);
      expect([row.verdict, ...faultsOf(row)]).toEqual(['manual']);
    }
  });

  it('is never taken for met without a cluster', async () => {
    expect(faultsOf(await rowIn(faulty, testCase))).not.toEqual([]);
  });
});

it('has a case for every precondition that is more than one path and a list of values', async () => {
  const rows = await Promise.all(CASES.map((testCase) => judge(testCase.faulty, testCase)));
  const failed = rows.flatMap(({ requires }) => requires.filter(({ status }) => status === 'unmet'));
  const tested = new Set(failed.map(({ requirement }) => canonicalJson(requirement)));
  const isPlain = ({ group, kind, field, value, absent, in: allowed, notIn, ...rest }) =>
    Object.keys(rest).length === 0 && /^[\w.-]*$/.test(field ?? value ?? '');
  const untested = [...catalog.registry.keys()]
    .flatMap((name) => loadUpgrades(catalog, name)?.document ?? [])
    .flatMap(({ replaces, removal, guards = [], transitions = [] }) => [replaces, removal, ...guards, ...transitions])
    .flatMap((guidance) => guidance?.requires ?? [])
    .filter((requirement) => !isPlain(requirement) && !tested.has(canonicalJson(requirement)));
  expect(untested).toEqual([]);
});
