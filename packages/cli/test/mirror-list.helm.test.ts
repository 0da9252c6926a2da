import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { toolEnv } from '../../../tools/test-cluster/index.ts';
import { aicr, folderWith } from './helpers.ts';

const podWith = (container) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'a' },
  spec: { containers: [container] },
});

function list(container, ...flags) {
  const cwd = folderWith({
    'recipe.yaml': { componentRefs: [{ name: 'a', manifestFiles: ['components/a/manifests/pod.yaml'] }] },
    'data/components/a/manifests/pod.yaml': podWith(container),
  });
  return aicr(['mirror', 'list', '-r', 'recipe.yaml', '--data', 'data', ...flags], { cwd, env: toolEnv(cwd) });
}

it('lists images as text, and with their targets as JSON', async () => {
  const container = { image: 'busybox:1.36' };
  const text = await list(container);
  expect([text.code, text.stdout]).toEqual([0, expect.stringMatching(/^docker.io\/library\/busybox:1.36 +a$/m)]);
  expect((await list(container, '--image-registry', 'mirror.example', '--format', 'json')).json()).toEqual({
    charts: [],
    images: [
      { image: 'docker.io/library/busybox:1.36', target: 'mirror.example/library/busybox:1.36', components: ['a'] },
    ],
    outsideMirror: [],
  });
});

it('exits 1, and names the component, if an image stays outside the mirror', async () => {
  const container = { image: 'busybox:1.36', args: ['--helper=quay.io/example/helper:v1.2'] };
  const { code, stdout } = await list(container, '--image-registry', 'mirror.example');
  expect([code, stdout]).toEqual([1, expect.stringContaining('a names quay.io/example/helper:v1.2')]);
});

it('refuses a bundle whose values were edited by hand, but not one with CRLF or values for one cluster', async () => {
  const cwd = folderWith({
    'recipe.yaml': { componentRefs: [{ name: 'a', manifestFiles: ['components/a/manifests/pod.yaml'] }] },
    'data/components/a/manifests/pod.yaml': podWith({ image: 'busybox:1.36' }),
  });
  const run = (...args) => aicr([...args, '--data', 'data'], { cwd, env: toolEnv(cwd) });
  await run('bundle', '-r', 'recipe.yaml');
  const values = join(cwd, 'bundle/001-a/values.yaml');
  writeFileSync(values, readFileSync(values, 'utf8').replaceAll('\n', '\r\n'));
  writeFileSync(join(cwd, 'bundle/001-a/cluster-values.yaml'), 'a: {size: 2}\n');
  expect((await run('mirror', 'list', '-r', 'bundle')).code).toBe(0);

  writeFileSync(values, 'a: {tag: other}\n');
  expect(await run('mirror', 'list', '-r', 'bundle')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('has changes to 001-a/values.yaml'),
  });
});
