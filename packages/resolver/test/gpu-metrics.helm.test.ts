import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { folderWith } from '../../../tools/scratch/index.ts';
import { debianProgram } from '../../../tools/test-cluster/index.ts';
import { loadCatalog } from '../src/index.ts';

const { custom, external } = loadCatalog().files.values('components/prometheus-adapter/values.yaml').rules;

// A GPU's utilization, memory and power, as DCGM Exporter gives them before and since 4.9.
const before = (percent, mib, watts) => ({ GPU_UTIL: percent, FB_USED: mib, POWER_USAGE: watts });
const since = (percent, mib, watts) => ({
  GPU_UTIL_RATIO: percent / 100,
  FB_USED_BYTES: mib * 2 ** 20,
  BOARD_POWER_WATTS: watts,
});
const MEANS = { utilization: 50, memory_used: 2048, power_usage: 300 };
const LABELS = 'namespace="ml",pod="job",exported_namespace="ml",exported_pod="job"';

describe.each([
  ['before 4.9', before, before],
  ['since 4.9', since, since],
  ['during the upgrade', before, since],
])("the autoscalers' metrics, from DCGM Exporter %s", (_, first, second) => {
  it('are found, and are the mean of the GPUs on one scale', () => {
    const series = [first(25, 1024, 200), second(75, 3072, 400)].flatMap((metrics, gpu) =>
      Object.entries(metrics).map(([name, value]) => ({
        series: `DCGM_FI_DEV_${name}{gpu="${gpu}",${LABELS}}`,
        values: `${value}x3`,
      })),
    );
    const queries = [...custom, ...external].flatMap(({ name, seriesQuery, metricsQuery }) => {
      const query = metricsQuery.replaceAll('<<.GroupBy>>', 'pod').replaceAll('<<.LabelMatchers>>', 'pod="job"');
      return [
        [`count(${seriesQuery})`, 2],
        [`sum(${query})`, MEANS[name.as.split('gpu_')[1]]],
      ].map(([expr, value]) => ({ expr, eval_time: '3m', exp_samples: [{ labels: '{}', value }] }));
    });
    const cwd = folderWith({
      'test.yaml': { tests: [{ interval: '1m', input_series: series, promql_expr_test: queries }] },
    });
    const { status, stdout, stderr } = spawnSync(debianProgram('promtool'), ['test', 'rules', 'test.yaml'], {
      cwd,
      encoding: 'utf8',
    });
    expect(status, stdout + stderr).toBe(0);
  });
});
