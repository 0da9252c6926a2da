import { expect, it } from 'vitest';
import { changesOf } from '../src/changes.ts';
import { aReport } from './fixtures.ts';

const WELL = { components: { gpu: 'passed' }, nodes: { a: 'passed', b: 'passed' } };
const FAULT = { ...WELL, nodes: { a: 'passed', b: 'failed' } };
const OUTAGE = { components: { gpu: 'error' } };

/** The lines for the last of these states. */
function logged(...steps) {
  let last = { states: new Map(), lines: [] };
  for (const step of steps) last = changesOf(last.states, aReport(step));
  return last.lines;
}

it.each([
  ['a healthy start', [WELL], ['cluster prod: ready']],
  ['a start with a fault', [FAULT], ['node b: not ready (is broken)', 'cluster prod: not ready']],
  ['a start in an outage', [OUTAGE, WELL], ['cluster prod: ready']],
  ['no change', [FAULT, FAULT], []],
  ['a repair', [FAULT, WELL], ['node b: ready', 'cluster prod: ready']],
  [
    'a replaced node',
    [WELL, { ...WELL, nodes: { a: 'passed', c: 'passed' } }],
    ['node b: no longer reported', 'node c: ready'],
  ],
  ['an outage', [WELL, OUTAGE], ['cluster prod: unknown (cannot list it)']],
  ['a fault during an outage', [WELL, OUTAGE, FAULT], ['node b: not ready (is broken)', 'cluster prod: not ready']],
])('logs one line for each change in %s', (_what, steps, lines) => {
  expect(logged(...steps)).toEqual(lines);
});

it('says why a node could not be checked', () => {
  const report = aReport({ ...WELL, nodes: { a: 'error' } });
  report.nodes[0].findings[0].reason = 'forbidden';
  expect(changesOf(new Map(), report).lines).toContain('node a: not ready (cannot list it)');
});
