import { effectiveValues, enabledComponents } from '@aicr/schema';
import { describe, expect, it } from 'vitest';
import { listRecipes, loadCatalog, resolveRecipe } from '../src/index.ts';

// Running clusters depend on these values, and nothing here could show that a wrong one breaks real nodes.
const catalog = loadCatalog();
const { files } = catalog;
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

it.each([
  ['v26.7.0', undefined],
  ['v26.7.3', 'v0.12.2'],
])('gives GPU Operator %s the driver manager %s, so that an earlier recipe restarts no driver', (version, manager) => {
  const ref = { name: 'gpu-operator', type: 'Helm', version, valuesFile: 'components/gpu-operator/values.yaml' };
  expect(effectiveValues(ref, files).driver.manager?.version).toBe(manager);
});

it('keeps the endpoint that running Dynamo pods have in their environment', () => {
  expect(valuesOf('dynamo-platform')['dynamo-operator'].dynamo.metrics.prometheusEndpoint).toBe(
    'http://kube-prometheus-prometheus.monitoring.svc.cluster.local:9090',
  );
});

it("adds no network policy to NVSentinel's namespace", () => {
  expect(valuesOf('nvsentinel').networkPolicy).toEqual({ enabled: false });
});

/** One recipe for each kind of hardware and each value of its profile, with each component's values. */
const stacks = listRecipes(catalog, { intent: 'inference', platform: 'dynamo' }).flatMap(({ criteria, profile }) =>
  (profile?.values ?? [{}]).map(({ name }) => {
    const recipe = resolveRecipe(catalog, criteria, { profile: name && `gpuStack=${name}` });
    const values = Object.fromEntries(recipe.componentRefs.map((ref) => [ref.name, effectiveValues(ref, files)]));
    const { service, accelerator, os } = criteria;
    const isDefault = name === profile?.default;
    return {
      ...criteria,
      title: `${service} ${accelerator} ${os} ${name}`,
      isDefault,
      recipe,
      values,
      gpu: values['gpu-operator'],
    };
  }),
);

/** The titles of the stacks, among those that `where` picks, of which `holds` is false. */
function breaking(where, holds) {
  const picked = stacks.filter(where);
  expect(picked.length).toBeGreaterThan(0);
  return picked.filter((stack) => !holds(stack)).map(({ title }) => title);
}

describe('every built-in recipe', () => {
  const all = () => true;
  const installs = (gpu, part) => gpu[part]?.enabled !== false;
  const env = (gpu, name) => gpu.toolkit.env.find((each) => each.name === name)?.value;

  it("by default installs only what its service's node image lacks", () => {
    const defaults = stacks
      .filter(({ isDefault }) => isDefault)
      .map(({ service, os, gpu }) =>
        [service, os, ...['driver', 'toolkit', 'devicePlugin'].filter((part) => installs(gpu, part))].join(' '),
      );
    expect([...new Set(defaults)].sort()).toEqual([
      'aks ubuntu devicePlugin',
      'aks ubuntu driver toolkit devicePlugin',
      'eks amazonlinux devicePlugin',
      'eks ubuntu driver toolkit devicePlugin',
      'generic ubuntu driver toolkit devicePlugin',
      'gke cos toolkit',
      'gke ubuntu toolkit',
      'kind ubuntu devicePlugin',
    ]);
  });

  it('installs the driver on the Arm nodes of AKS, which get none from Azure', () => {
    const isArm = ({ service, recipe }) => service === 'aks' && /^gb/.test(recipe.criteria.accelerator);
    expect(breaking(isArm, ({ gpu }) => installs(gpu, 'driver'))).toEqual([]);
  });

  it('tells the DRA driver and NVSentinel where its driver is', () => {
    const agrees = ({ service, gpu, values }) => {
      const onHost = service === 'gke' ? '/home/kubernetes/bin/nvidia' : '/';
      return (
        values['nvidia-dra-driver-gpu'].nvidiaDriverRoot ===
          (installs(gpu, 'driver') ? '/run/nvidia/driver' : onHost) &&
        Boolean(values.nvsentinel.labeler?.assumeDriverInstalled) === !installs(gpu, 'driver')
      );
    };
    expect(breaking(all, agrees)).toEqual([]);
  });

  it('names one runtime class', () => {
    const agrees = ({ gpu, values }) =>
      [
        values.nvsentinel['metadata-collector']?.runtimeClassName ?? 'nvidia',
        values['kai-scheduler'].admission.gpuFractionRuntimeClassName,
      ].every((name) => name === (gpu.operator.runtimeClass ?? 'nvidia'));
    expect(breaking(all, agrees)).toEqual([]);
  });

  it("has the toolkit read containerd's own file, and keep GPUs from pods that asked for none", () => {
    const isSafe = ({ gpu }) =>
      env(gpu, 'RUNTIME_CONFIG_SOURCE') === 'file' &&
      env(gpu, 'ACCEPT_NVIDIA_VISIBLE_DEVICES_ENVVAR_WHEN_UNPRIVILEGED') === 'false';
    expect(breaking(({ gpu }) => installs(gpu, 'toolkit'), isSafe)).toEqual([]);
  });

  it('keeps EFA working on GB200 and GB300', () => {
    const hasOption = ({ recipe, gpu }) => {
      const { text } = files.source(
        recipe.componentRefs.find(({ name }) => name === 'gpu-operator').preManifestFiles[0],
      );
      return (
        gpu.driver.version.startsWith('580.') &&
        text.includes(`name: ${gpu.driver.kernelModuleConfig.name}\n`) &&
        text.includes('NVreg_GrdmaPciTopoCheckOverride=1')
      );
    };
    expect(
      breaking(({ service, accelerator }) => service === 'eks' && accelerator.startsWith('gb'), hasOption),
    ).toEqual([]);
  });

  it('lets the GPU Operator stop the DRA plugin, which hands out no GPUs', () => {
    const yields = ({ values: { 'nvidia-dra-driver-gpu': dra } }) =>
      dra.kubeletPlugin.nodeSelector['nvidia.com/gpu.deploy.client'] === 'true' && dra.resources.gpus.enabled === false;
    expect(breaking(all, yields)).toEqual([]);
  });

  it("replaces no kernel under a node image's driver", () => {
    const keepsKernel = ({ recipe }) =>
      !enabledComponents(recipe).some(({ manifestFiles }) =>
        manifestFiles?.some((path) => path.endsWith('/tuning.yaml')),
      );
    expect(breaking(({ gpu }) => !installs(gpu, 'driver'), keepsKernel)).toEqual([]);
  });

  it("installs Ubuntu's kernel only on Ubuntu", () => {
    const tunesKernel = ({ recipe }) =>
      recipe.componentRefs.some(({ manifestFiles }) => manifestFiles?.some((path) => path.endsWith('/tuning.yaml')));
    expect(breaking(tunesKernel, ({ os }) => os === 'ubuntu')).toEqual([]);
  });
});
