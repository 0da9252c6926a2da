import { join } from 'node:path';
import { crd } from '../../../tools/stack/index.ts';
import { recordFile } from '../../upgrade-check/test/fixtures.ts';
import { folderWith } from './helpers.ts';

export { guidance, recipeOf, recordFile, rowOf, transition } from '../../upgrade-check/test/fixtures.ts';

/** A folder for `--data`, with each record at Go AICR's path. */
export function dataWith(records, { entries = {}, files = {} } = {}) {
  const pathOf = (name) => `components/${name}/upgrades.yaml`;
  const components = Object.keys(records).map((name) => ({ name, upgrades: { file: pathOf(name) }, ...entries[name] }));
  return folderWith({
    'registry.yaml': { apiVersion: 'aicr.run/v1', kind: 'ComponentRegistry', components },
    ...Object.fromEntries(Object.entries(records).map(([name, fields]) => [pathOf(name), recordFile(name, fields)])),
    ...files,
  });
}

export const fileWith = (content) => join(folderWith({ 'file.yaml': content }), 'file.yaml');

export const chartWith = (name, version, files = {}, metadata = {}) =>
  folderWith({ 'Chart.yaml': { apiVersion: 'v2', name, version, ...metadata }, ...files });

/** The first of `versions` is the one that is stored. */
export function crdOf(group, kind, versions) {
  const definition = crd(`${kind.toLowerCase()}s.${group}`, { kind, scope: 'Namespaced' });
  const [template] = definition.spec.versions;
  definition.spec.versions = versions.map((name, index) => ({ ...template, name, storage: index === 0 }));
  return definition;
}
