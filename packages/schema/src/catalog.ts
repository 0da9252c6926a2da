import { compiled as mixin } from '../generated/mixin.js';
import { compiled as overlay } from '../generated/overlay.js';
import { compiled as registry } from '../generated/registry.js';
import { componentListFlaws } from './contract.ts';
import { type DocumentType, duplicateFlaws } from './document/load.ts';
import type { Mixin, Overlay } from './documents/overlay.ts';
import type { ComponentRef } from './documents/recipe.ts';
import type { Registry, RegistryEntry } from './documents/registry.ts';
import type { Flaw, Problem } from './errors.ts';
import type { Source } from './source.ts';
import type { Values } from './values.ts';

export const REGISTRY: DocumentType<Registry> = {
  compiled: registry,
  rules: ({ components }) => componentListFlaws(components, ['components']),
};

function contentFlaws({ spec }: Overlay | Mixin): Flaw[] {
  return [
    ...componentListFlaws(spec.componentRefs, ['spec', 'componentRefs']),
    ...duplicateFlaws(spec.constraints, ['spec', 'constraints'], ({ name }) => name),
  ];
}

export const OVERLAY: DocumentType<Overlay> = { compiled: overlay, rules: contentFlaws };
export const MIXIN: DocumentType<Mixin> = { compiled: mixin, rules: contentFlaws };

export function defaultNamespace({ helm, kustomize, manifest }: RegistryEntry): string | undefined {
  return helm?.defaultNamespace ?? kustomize?.defaultNamespace ?? manifest?.defaultNamespace;
}

export function hasUpstream({ helm, kustomize }: RegistryEntry): boolean {
  return Boolean(helm?.defaultRepository || kustomize?.defaultSource || kustomize?.defaultPath);
}

/** A recipe's entry that has no source although it is more than manifests, having left that to the registry. */
export function omitsSource({ source, manifestVersion, chart }: ComponentRef, entry?: RegistryEntry): boolean {
  return source === undefined && !manifestVersion && Boolean(chart || (entry && hasUpstream(entry)));
}

/** Starts the name of each source in the built-in catalog. */
export const BUILT_IN = '(built-in) ';

/** The files of a catalog, by their paths from its root. Reading a missing or invalid one throws an InputError. */
export interface CatalogFiles {
  has(path: string): boolean;
  /** The paths of the files below a folder, sorted. */
  list(folder: string): string[];
  source(path: string): Source;
  document<T>(path: string, type: DocumentType<T>): T;
  /** A Helm values file. */
  values(path: string): Values;
}

/** What packages that are handed a catalog see of it. `@aicr/resolver` makes one. */
export interface CatalogView {
  readonly files: CatalogFiles;
  readonly registry: ReadonlyMap<string, RegistryEntry>;
  /** Positions a flaw, whose path starts at a registry entry, in the registry file that set that field. */
  locateInRegistry(component: string, flaw: Flaw): Problem;
}

/** A version that the catalog installs, and a way to report a problem at the line that pins it. */
export interface Pin {
  component: string;
  version: string;
  problem(message: string): Problem;
}

/** The values that every recipe gives a component, if the catalog has this file. */
export const baseValuesPath = (component: string): string => `components/${component}/values.yaml`;
