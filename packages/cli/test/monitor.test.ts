import { createServer } from 'node:net';
import { join } from 'node:path';
import { parseYamlStream } from '@aicr/schema';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startMonitor } from '../../../tools/monitor/index.ts';
import { freePort, listen } from '../../../tools/test-cluster/net.ts';
import { aicr, folderWith } from './helpers.ts';

const component = {
  name: 'app',
  namespace: 'app',
  readiness: { namespace: 'app' },
  overrides: { password: 'hunter2' },
};
const cwd = folderWith({
  'recipe.yaml': { componentRefs: [component] },
  kubeconfig: {
    'current-context': 'dead',
    contexts: [{ name: 'dead', context: { cluster: 'dead' } }],
    clusters: [{ name: 'dead', cluster: { server: `http://127.0.0.1:${await freePort()}` } }],
  },
});

describe('monitor', () => {
  it('starts without its cluster, and says why it cannot tell', async () => {
    const monitor = await startMonitor(join(cwd, 'kubeconfig'));
    onTestFinished(() => monitor.stop());
    await monitor.scrapeWith([
      'aicr_ready 0',
      'aicr_errors{reason="unreachable"} 1',
      'aicr_cluster_last_read_timestamp_seconds 0',
    ]);
    expect(await monitor.stop()).toBe(0);
    expect(monitor.log().match(/cluster dead: unknown \(.*ECONNREFUSED/g)).toHaveLength(1);
  });

  it('refuses a port that is taken', async () => {
    const server = createServer();
    onTestFinished(() => void server.close());
    const result = await aicr(['monitor', '-k', 'kubeconfig', `--listen=127.0.0.1:${await listen(server)}`], { cwd });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot listen on 127.0.0.1') });
  });

  it.each([
    [['--selector', 'a b'], /label selector/],
    [['--max-unavailable-nodes', 'few'], /expected a count/],
    [['--skip', 'nodes'], /--recipe/],
    [['-r', 'recipe.yaml', '--component', 'ap'], /not an enabled component/],
    [['manifests', '--image', 'aicr', '--prometheus-label', 'release'], /expected key=value/],
  ])('refuses %s', async (args, says) => {
    expect(await aicr(['monitor', ...args], { cwd })).toMatchObject({ code: 2, stderr: expect.stringMatching(says) });
  });
});

describe('monitor manifests', () => {
  async function printed(...flags) {
    const { stdout } = await aicr(['monitor', 'manifests', '--image=aicr:test', ...flags], { cwd });
    const objects = parseYamlStream({ name: 'stdout', text: stdout });
    return { stdout, ...Object.fromEntries(objects.map((object) => [object.kind, object])) };
  }

  it('grants only nodes and their slices with no recipe', async () => {
    const { ClusterRole, Role, ConfigMap } = await printed();
    expect(ClusterRole.rules).toEqual([
      { apiGroups: [''], resources: ['nodes'], verbs: ['list', 'watch'] },
      { apiGroups: ['resource.k8s.io'], resources: ['devicetaintrules', 'resourceslices'], verbs: ['list', 'watch'] },
    ]);
    expect([Role, ConfigMap]).toEqual([undefined, undefined]);
  });

  it('mounts the recipe without its values, and passes the settings on', async () => {
    const all = await printed(
      '-r',
      'recipe.yaml',
      '--skip=version',
      '--ignore-cordoned',
      '--prometheus-label=release=kps',
    );
    expect(all.stdout).not.toContain('hunter2');
    expect(all.Deployment.spec.template.spec.containers[0].args.slice(3)).toEqual([
      '--skip=version',
      '--ignore-cordoned',
    ]);
    expect([all.ServiceMonitor, all.PrometheusRule].map(({ metadata }) => metadata.labels.release)).toEqual([
      'kps',
      'kps',
    ]);
    expect(all.Service.metadata.labels).toMatchObject(all.ServiceMonitor.spec.selector.matchLabels);
  });
});
