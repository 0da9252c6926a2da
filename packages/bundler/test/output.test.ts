import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { readArtifact } from '@aicr/schema';
import { describe, expect, it } from 'vitest';
import { folderWith } from '../../../tools/scratch/index.ts';
import { output } from '../../../tools/test-cluster/index.ts';
import { sha256 } from '../src/digest.ts';
import { writeBundle } from '../src/index.ts';
import { bundleOf, readTree } from './helpers.ts';
import { widgetCatalog } from './widgets.ts';

const [first, second] = [1, 2].map((major) => bundleOf({ files: widgetCatalog(major) }).files);
const tree = (files) => Object.fromEntries(files);

function earlier() {
  const folder = join(folderWith(), 'deep/bundle');
  writeBundle(folder, first);
  return folder;
}

describe('the output folder', () => {
  it('is refused if Flux would uninstall its releases, which it stores elsewhere', () => {
    const { files } = bundleOf({ deployer: 'flux' });
    const folder = folderWith();
    writeBundle(folder, files);
    writeBundle(folder, files);

    const path = 'widget-operator/helmrelease.yaml';
    const unnamed = files.get(path).replace(/ {2}(releaseName|storageNamespace): .*\n/g, '');
    writeFileSync(join(folder, path), unnamed);
    writeFileSync(
      join(folder, 'checksums.txt'),
      files.get('checksums.txt').replace(sha256(files.get(path)), sha256(unnamed)),
    );
    expect(() => writeBundle(folder, files)).toThrow(/Flux would uninstall widget-operator if .* replaced it$/);
    writeBundle(folder, files, { force: true });
    expect(readTree(folder)).toEqual(tree(files));
  });

  it.each([
    ['is new', () => join(folderWith(), 'a/b')],
    ['is empty', () => folderWith()],
    ['is an untouched bundle', earlier],
  ])('is replaced when it %s', async (_, make) => {
    const folder = make();
    writeBundle(folder, second);
    expect(readTree(folder)).toEqual(tree(second));
    expect(readdirSync(join(folder, '..')).filter((name) => name.startsWith('.'))).toEqual([]);
    expect(statSync(join(folder, 'deploy.sh')).mode & 0o100).toBe(0o100);
    expect(await output('sha256sum', ['-c', 'checksums.txt'], { cwd: folder })).toContain('deploy.sh: OK');
    expect(readArtifact(folder).bundle.info.build.deployer).toBe('helm');
  });

  it.each([
    ['an edited file', (folder) => appendFileSync(join(folder, 'deploy.sh'), '#'), 'has changes to deploy.sh'],
    ['a deleted file', (folder) => rmSync(join(folder, 'README.md')), 'has changes to README.md'],
    ['a folder of its own', (folder) => mkdirSync(join(folder, '.git')), 'contains .git, which aicr did not write'],
  ])('is refused, and left alone, with %s', (_, touch, message) => {
    const folder = earlier();
    touch(folder);
    const before = readTree(folder);
    expect(() => writeBundle(folder, second)).toThrow(message);
    expect(readTree(folder)).toEqual(before);
  });

  it.each([
    ['file', 'file is a file'],
    ['file/a/b', 'file is a file'],
    ['link', 'link is a broken link'],
  ])('cannot be %s', (path, message) => {
    const folder = folderWith({ file: 'mine' });
    symlinkSync('nowhere', join(folder, 'link'));
    expect(() => writeBundle(join(folder, path), second, { force: true })).toThrow(message);
    expect(readdirSync(folder)).toEqual(['file', 'link']);
  });

  it('keeps under --force what aicr did not write, and nothing else of the earlier bundle', () => {
    const own = { '.git/HEAD': 'ref', '002-widget-operator/notes.md': 'mine' };
    const folder = folderWith({ ...tree(first), ...own, 'deploy.sh': 'edited' });
    writeBundle(folder, second, { force: true });
    expect(readTree(folder)).toEqual({ ...tree(second), ...own });
    expect(readdirSync(folder)).not.toContain('004-dials');
  });

  it("never replaces someone else's file, follows a link, or trusts checksums.txt outside the folder", () => {
    const outside = folderWith({ precious: 'x' });
    expect(() => writeBundle(folderWith({ 'README.md': 'mine' }), second, { force: true })).toThrow(
      'README.md, which aicr did not write and will not replace',
    );

    const linked = earlier();
    symlinkSync(outside, join(linked, '006-dials'));
    expect(() => writeBundle(linked, second, { force: true })).toThrow('contains 006-dials');

    const forged = earlier();
    symlinkSync(outside, join(forged, 'link'));
    appendFileSync(
      join(forged, 'checksums.txt'),
      ['link/precious', join(outside, 'precious')].map((path) => `${'0'.repeat(64)}  ${path}\n`).join(''),
    );
    writeBundle(forged, second, { force: true });
    expect([readTree(outside), readlinkSync(join(forged, 'link'))]).toEqual([{ precious: 'x' }, outside]);
  });

  it('is put back as it was when a rename fails half way', () => {
    const folder = earlier();
    mkdirSync(join(folder, '.git'));
    // A folder stands where the last file goes.
    const files = new Map([...second, ['004-dials', 'x']]);
    expect(() => writeBundle(folder, files, { force: true })).toThrow('cannot be written');
    expect(readTree(folder)).toEqual(tree(first));
  });
});

describe.each([
  ['replaced whole', earlier],
  ['changed file by file', () => folderWith({ ...tree(first), '.git/HEAD': 'ref' })],
])('a bundle that is %s', (_, make) => {
  const modeOf = (...path) => statSync(join(...path)).mode & 0o777;

  it('keeps an edited cluster-values.yaml, also when its folder gets another number', () => {
    const folder = make();
    writeFileSync(join(folder, '002-widget-operator/cluster-values.yaml'), 'mine: 1\n');
    for (const files of [second, second]) writeBundle(folder, files, { force: make !== earlier });
    const { '.git/HEAD': _, ...files } = readTree(folder);
    expect(files).toEqual({ ...tree(second), '003-widget-operator/cluster-values.yaml': 'mine: 1\n' });
  });

  it('keeps the permissions that were taken away', () => {
    const folder = make();
    chmodSync(join(folder, '002-widget-operator/values.yaml'), 0o600);
    chmodSync(join(folder, '004-dials'), 0o700);
    chmodSync(folder, 0o750);
    const usual = modeOf(folder, 'recipe.yaml');
    writeBundle(folder, second, { force: true });
    const paths = ['003-widget-operator/values.yaml', '006-dials', '.', 'recipe.yaml'];
    expect(paths.map((path) => modeOf(folder, path))).toEqual([0o600, 0o700, 0o750, usual]);
  });

  it('gives new files no more access than the earlier ones had', () => {
    const folder = make();
    for (const path of readdirSync(folder, { recursive: true }))
      chmodSync(join(folder, path), modeOf(folder, path) & 0o700);
    writeBundle(folder, second, { force: true });
    expect(readdirSync(folder, { recursive: true }).filter((path) => modeOf(folder, path) & 0o077)).toEqual([]);
  });
});

it('refuses to drop an edited cluster-values.yaml that has no place in the new bundle', () => {
  const folder = earlier();
  const path = join(folder, '004-dials/cluster-values.yaml');
  writeFileSync(path, 'mine: 1\n');
  expect(() => writeBundle(folder, bundleOf({ deployer: 'flux' }).files)).toThrow(
    'changes to 004-dials/cluster-values.yaml',
  );
  expect(readFileSync(path, 'utf8')).toBe('mine: 1\n');
});

it.each([() => join(folderWith(), 'new'), earlier])(
  'closes the folder to others when its values may be secrets: %$',
  (make) => {
    const folder = make();
    writeBundle(folder, second, { ownerOnly: true });
    expect(statSync(folder).mode & 0o777).toBe(0o700);
  },
);
