import { expect, it } from 'vitest';
import { loadCatalog } from '../src/index.ts';

// Running clusters depend on these values, and upgrade-check cannot see them change while a chart's version stands still.
const { files } = loadCatalog();
const valuesOf = (component) => files.values(`components/${component}/values.yaml`);

it('serves every metric that autoscalers name, on the scale of one GPU', () => {
  const { custom, external } = valuesOf('prometheus-adapter').rules;
  const rules = [...custom, ...external];
  expect(rules.map(({ name }) => name.as)).toEqual(
    expect.arrayContaining([
      'gpu_utilization',
      'gpu_memory_used',
      'gpu_power_usage',
      'workload_gpu_utilization',
      'workload_gpu_memory_used',
      'dcgm_gpu_utilization',
      'dcgm_gpu_memory_used',
      'dcgm_gpu_power_usage',
    ]),
  );
  expect(rules.filter(({ metricsQuery }) => !metricsQuery.startsWith('avg'))).toEqual([]);
});

it('keeps the endpoint that running Dynamo pods have in their environment', () => {
  expect(valuesOf('dynamo-platform')['dynamo-operator'].dynamo.metrics.prometheusEndpoint).toBe(
    'http://kube-prometheus-prometheus.monitoring.svc.cluster.local:9090',
  );
});

it("adds no network policy to NVSentinel's namespace", () => {
  expect(valuesOf('nvsentinel').networkPolicy).toEqual({ enabled: false });
});
