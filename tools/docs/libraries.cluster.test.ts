import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { gpuNode } from '../stack/index.ts';
import { startCluster } from '../test-cluster/index.ts';

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

it('compiles and runs each program in docs/libraries.md', async () => {
  const cluster = await startCluster();
  onTestFinished(() => cluster.stop());
  await cluster.addNode(gpuNode('gpu-1'));
  const cwd = cluster.dir;
  symlinkSync(inRepository('tools/node_modules'), join(cwd, 'node_modules'));
  cpSync(inRepository('examples/node-gate/gpu-ready.yaml'), join(cwd, 'gpu-ready.yaml'));

  const programs = readFileSync(inRepository('docs/libraries.md'), 'utf8').match(/(?<=^```ts\n).*?(?=^```)/gms);
  for (const [index, text] of programs.entries()) writeFileSync(join(cwd, `${index}.mts`), text);
  const typeRoots = [inRepository('node_modules/@types')];
  const compilerOptions = {
    module: 'nodenext',
    target: 'es2022',
    strict: true,
    skipLibCheck: true,
    types: ['node'],
    typeRoots,
  };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions, include: ['*.mts'] }));
  expect(await cluster.run(inRepository('node_modules/.bin/tsc'), [], { cwd })).toMatchObject({
    stdout: '',
    status: 0,
  });

  const firstLines = [];
  for (const index of programs.keys()) {
    const { stdout, ...ending } = await cluster.run(process.execPath, [`${index}.mjs`], { cwd });
    expect(ending).toEqual({ status: 0, stderr: '' });
    firstLines.push(stdout.split('\n')[0]);
  }
  expect(firstLines).toEqual([
    expect.stringMatching(/^\d+ releases$/),
    'not-ready',
    'pass',
    'gpu-ready: 1 to taint',
    expect.stringMatching(/^aicr-readiness-nightly-42-/),
  ]);
});
