import { existsSync, readdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import {
  type Artifact,
  BUNDLE_INFO_FILE,
  InputError,
  isMap,
  parseChartYaml,
  parseValues,
  readSource,
  type Values,
} from '@aicr/schema';

// Where a bundle's files are, and what is in them.

export type Bundle = NonNullable<Artifact['bundle']>;

/** Where a release's files are, from the bundle's root. */
export interface Placement {
  name: string;
  component?: string;
  path: string;
  manifest?: string;
}

export function placementsOf({ folder, info }: Bundle): Placement[] {
  const listed = info?.layout?.releases?.map((release) => ({ ...release, path: release.path ?? release.name }));
  for (const path of listed?.flatMap(({ path, manifest = '' }) => [path, manifest]) ?? []) {
    if (isAbsolute(path) || path.split(/[\\/]/).includes('..')) {
      throw new InputError([{ file: join(folder, BUNDLE_INFO_FILE), message: `${path} leads outside the bundle` }]);
    }
  }
  // Go AICR's older bundles list nothing.
  return listed ?? readdirSync(folder).map((path) => ({ name: path.replace(/^\d{3}-/, ''), path }));
}

export function sourceAt({ folder }: Bundle, ...path: string[]) {
  const file = join(folder, ...path);
  return existsSync(file) ? readSource(file) : undefined;
}

export function valuesAt(bundle: Bundle, ...path: string[]): Values | undefined {
  const source = sourceAt(bundle, ...path);
  return source && parseValues(source);
}

export function objectAt(bundle: Bundle, path: string, kind: string): Values | undefined {
  const source = sourceAt(bundle, path);
  return source && parseChartYaml(source).find((object) => object.kind === kind);
}

export const asValues = (value: unknown) => (isMap(value) ? value : {});
