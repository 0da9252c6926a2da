import { expect, it } from 'vitest';
import { withScheduling } from '../src/values/scheduling.ts';

it('replaces a node selector, except for the labels that the registry keeps', () => {
  const entry = {
    name: 'a',
    nodeScheduling: { accelerated: { nodeSelectorPaths: ['one', 'two'], keptLabels: ['kept'] } },
  };
  const values = { one: { kept: 'true', pool: 'old', zone: 'a' } };
  expect(withScheduling(values, entry, { accelerated: { selector: { pool: 'gpu' } } })).toEqual({
    one: { kept: 'true', pool: 'gpu' },
    two: { pool: 'gpu' },
  });
});

const dedicated = { key: 'dedicated', operator: 'Exists' };
const gpu = { key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule' };

it.each([
  ["keeps the GPU toleration of the chart's default list", 'accelerated', undefined, [dedicated], [dedicated, gpu]],
  ['adds none if the flags name that taint', 'accelerated', undefined, [gpu, dedicated], [gpu, dedicated]],
  [
    'adds none if every taint is tolerated',
    'accelerated',
    undefined,
    [{ operator: 'Exists' }],
    [{ operator: 'Exists' }],
  ],
  ['adds none to a list that the values have', 'accelerated', [], [dedicated], [dedicated]],
  ['keeps system pods off the GPU nodes', 'system', undefined, [dedicated], [dedicated]],
])('%s', (_, pool, list, tolerations, expected) => {
  const entry = { name: 'a', nodeScheduling: { [pool]: { tolerationPaths: ['list'] } } };
  expect(withScheduling(list ? { list } : {}, entry, { [pool]: { tolerations } })).toEqual({ list: expected });
});
