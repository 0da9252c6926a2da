import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { aicr, folderWith } from './helpers.ts';
import { fileWith } from './upgrade-fixtures.ts';

async function check(from, to, ...args) {
  const { code, stdout } = await aicr(['upgrade-check', '-f', from, '--to', to, '-d', 'helm', '-t', 'json', ...args]);
  const rows = JSON.parse(stdout).components.map(({ component, verdict, steps = [] }) => [
    component,
    { verdict, steps: steps.map(({ id }) => id) },
  ]);
  return { code, ...Object.fromEntries(rows) };
}

function recipe(name, version, values = {}) {
  const componentRefs = [{ name, type: 'Helm', source: 'https://charts.example.com', version, values }];
  return fileWith({ apiVersion: 'aicr.run/v1beta2', kind: 'RecipeResult', componentRefs });
}

const manual = (...ids) => ({ verdict: 'manual', steps: expect.arrayContaining(ids) });

describe.concurrent('the built-in records', () => {
  it('stop a recipe with no --os from taking the driver and the tuning that 0.1.0 installed', async () => {
    const released = join(import.meta.dirname, 'released/files/builtin-recipe.yaml');
    const today = join(folderWith(), 'recipe.yaml');
    await aicr(['recipe', '--service=eks', '--accelerator=h100', '--intent=training', '-o', today]);
    expect(await check(released, today)).toMatchObject({
      code: 1,
      'gpu-operator': manual('one-driver', 'replace-operand'),
      'nodewright-customizations': manual('keep-tuning'),
    });
  });

  it.each([
    [{ cdi: { enabled: false } }, manual('test-injection')],
    [{ gpuCluster: { deployCR: true } }, manual('keep-one-allocator')],
    [{ sandboxWorkloads: { enabled: true, defaultWorkload: 'vm-passthrough' } }, manual('label-nodes')],
    [{ operator: { upgradeCRD: false } }, manual('own-crds')],
    [{ cdi: { enabled: true }, sandboxWorkloads: { enabled: true } }, undefined],
  ])('judge the GPU Operator values %j', async (values, expected) => {
    const result = await check(recipe('gpu-operator', 'v26.7.1'), recipe('gpu-operator', 'v26.7.1', values));
    expect(result).toEqual({ code: expected ? 1 : 0, 'gpu-operator': expected ?? { steps: [] } });
  });

  it.each(['v0.17.0', 'v0.18.0', 'v0.19.0'])('take NodeWright from %s to v0.20.0 in one move', async (version) => {
    const result = await check(recipe('nodewright-operator', version), recipe('nodewright-operator', 'v0.20.0'));
    expect(result['nodewright-operator']).toEqual(manual('check-taint-key', 'check-packages', 'check-cordons'));
  });

  it.each([
    [true, 'blocked'],
    [false, 'manual'],
  ])('judge a move to GPU Operator 26.7 with gpuCluster.deployCR %s as %s', async (deployCR, verdict) => {
    const to = recipe('gpu-operator', 'v26.7.1', { gpuCluster: { deployCR } });
    const result = await check(recipe('gpu-operator', 'v26.3.3'), to, '--kubernetes=1.36');
    expect(result['gpu-operator'].verdict).toBe(verdict);
  });

  it('require that no ComputeDomain is left when its controller is turned off', async () => {
    const [from, to] = [true, false].map((enabled) =>
      recipe('nvidia-dra-driver-gpu', '0.5.0', { resources: { computeDomains: { enabled } } }),
    );
    const result = await aicr(['upgrade-check', '-f', from, '--to', to, '-d', 'helm', '-t', 'json']);
    expect(result.json().components).toMatchObject([
      { verdict: 'manual', requires: [{ description: expect.stringMatching(/^no ComputeDomain/) }] },
    ]);
  });

  it.each([true, false])('warn of deleted driver DaemonSets only with NVIDIADrivers: %s', async (enabled) => {
    const [from, to] = ['v26.3.3', 'v26.7.1'].map((version) =>
      recipe('gpu-operator', version, { driver: { nvidiaDriverCRD: { enabled } } }),
    );
    const { verdict, steps } = (await check(from, to, '--kubernetes=1.36'))['gpu-operator'];
    expect([verdict, steps.includes('protect-driver-daemonsets')]).toEqual(['manual', enabled]);
  });

  it.each(['v26.3.3', 'v26.7.0', 'v26.7.1', 'v26.7.2'])(
    'take the GPU Operator from %s to v26.7.3 in one move, which keeps driver DaemonSets and renames metrics',
    async (version) => {
      const values = { driver: { nvidiaDriverCRD: { enabled: true } } };
      const [from, to] = [version, 'v26.7.3'].map((each) => recipe('gpu-operator', each, values));
      const row = (await check(from, to, '--kubernetes=1.36'))['gpu-operator'];
      expect(row).toEqual(manual('rename-metrics', 'set-driver-manager'));
      expect(row.steps).not.toContain('protect-driver-daemonsets');
    },
  );

  it.each([
    ['kubeflow-trainer', '2.2.0', '2.4.0', 'blocked'],
    ['kubeflow-trainer', '2.3.0', '2.4.0', 'manual'],
    ['kai-scheduler', 'v0.13.0', 'v0.17.2', 'manual'],
    ['kai-scheduler', 'v0.16.9', 'v0.17.2', 'manual'],
    ['kai-scheduler', 'v0.17.0', 'v0.17.2', 'manual'],
    ['kube-prometheus-stack', '82.8.0', '88.6.5', 'manual'],
    ['kube-prometheus-stack', '88.5.3', '88.6.5', 'manual'],
    ['nvidia-dra-driver-gpu', '0.4.1', '0.5.1', 'manual'],
    ['nvidia-dra-driver-gpu', '0.5.0', '0.5.1', 'manual'],
    ['agentgateway', 'v1.4.1', 'v1.5.0', 'manual'],
    ['grove', 'v0.1.0-alpha.12', 'v0.1.0-alpha.13', 'manual'],
  ])('judge %s from %s to %s as %s', async (name, from, to, verdict) => {
    expect((await check(recipe(name, from), recipe(name, to), '--kubernetes=1.35'))[name].verdict).toBe(verdict);
  });
});
