import { isDeepStrictEqual } from 'node:util';
import { type Install, MANIFESTS } from '@aicr/inventory';
import { parseField, valueAt } from '@aicr/kube';
import {
  type CatalogView,
  type ComponentRef,
  type Contract,
  catalogValues,
  effectiveValues,
  fromLeaves,
  HIDDEN_VALUE,
  hasContract,
  isManifestOnly,
  leavesOf,
  manifestPathsOf,
  mergeValues,
  pinnedVersion,
  type Requirement,
  startsWithPath,
  testValue,
  type Values,
} from '@aicr/schema';
import type { Journey } from './journeys.ts';

/** A journey, with the component's entries in the two recipes. A cluster has no recipe. */
export interface PlannedJourney extends Journey {
  sourceRef?: ComponentRef;
  targetRef?: ComponentRef;
}

/** An install's values, if all of them are known. */
export function knownValues({ values, hasValuesFiles }: Partial<Install> = {}): Values | undefined {
  return hasValuesFiles || leavesOf(values).some(({ value }) => value === HIDDEN_VALUE) ? undefined : values;
}

/** The entry with exactly these values. One that has them already stays as it is. */
export function withValues(ref: ComponentRef, values: Values | undefined, { files }: CatalogView): ComponentRef {
  const isReadable = ref.values || !ref.valuesFile || files.has(ref.valuesFile);
  if (isReadable && (!values || isDeepStrictEqual(effectiveValues(ref, files), values))) return ref;
  const { valuesFile, valuesOrigin, valuesOmitted, overrides, ...rest } = ref;
  return { ...rest, values: values ?? effectiveValues({ ...rest, overrides }, files) };
}

/** What the catalog's base file gives a component at a version. */
function baseValues(name: string, version: string, { files }: CatalogView): Values {
  return catalogValues({ name, type: 'Helm', source: 'any', version }, files);
}

/** Where the catalog has other values for a later version, those replace its earlier ones. The user's own stay. */
function migrated(values: Values, before: Values, after: Values): Values {
  if (isDeepStrictEqual(before, after)) return values;
  const own = leavesOf(values).filter(({ path, value }) => !isDeepStrictEqual(valueAt(before, ...path), value));
  const fresh = leavesOf(after).filter(
    ({ path }) => valueAt(before, ...path) === undefined || valueAt(values, ...path) !== undefined,
  );
  return mergeValues(fromLeaves(fresh), fromLeaves(own));
}

/** The paths whose values a requirement rules out, where the values alone show that. */
function ruledOut({ component, value = [], unless = [], ...operator }: Requirement, values: Values): string[] {
  const isNeeded = unless.every(
    (other) => !other.component && other.value && testValue({ ...other, value: other.value }, values) === false,
  );
  if (component || !isNeeded) return [];
  return [value].flat().filter((path) => testValue({ ...operator, value: path }, values) === false);
}

/** `values`, with those of `instead` at one path. A list or a text that the path goes into is replaced whole, or kept. */
function replaced(values: Values, path: string, instead?: Values): Values {
  const steps = parseField(path);
  const end = steps.findIndex((step) => step.type !== 'key' || typeof step.key === 'number');
  const keys = steps.slice(0, end < 0 ? undefined : end).flatMap((step) => (step.type === 'key' ? step.key : []));
  const isAround = (leaf: { path: string[] }) => leaf.path.length < steps.length && startsWithPath(keys, leaf.path);
  const leaves = leavesOf(values);
  // With nothing to put in its place, the other settings in it would be lost.
  if (!instead && (end >= 0 || leaves.some(isAround))) return values;
  const isAffected = (leaf: { path: string[] }) => isAround(leaf) || startsWithPath(leaf.path, keys);
  return fromLeaves([...leaves.filter((leaf) => !isAffected(leaf)), ...leavesOf(instead).filter(isAffected)]);
}

/** `values`, with those of `instead` in place of any that the record of a hop rules out. */
function allowedBy(hops: Journey['hops'], values: Values, instead?: Values): Values {
  return hops
    .flatMap(({ transition }) => transition?.requires ?? [])
    .reduce(
      (kept, requirement) => ruledOut(requirement, kept).reduce((rest, path) => replaced(rest, path, instead), kept),
      values,
    );
}

/** The source's values, as they are at a stop. */
function valuesAt({ component, from, to, hops }: Journey, stop: number, catalog: CatalogView): Values | undefined {
  const known = knownValues(from);
  const baseAt = (version = from?.version ?? '') => baseValues(component, version, catalog);
  return (
    known && allowedBy(hops.slice(0, stop), migrated(known, baseAt(), baseAt(hops[stop - 1]?.version)), to?.values)
  );
}

/** A target that keeps a cluster's values takes them through every hop, as the stages before it do. */
export function arrivalOf(journey: Journey, catalog: CatalogView): Install | undefined {
  const { to, hops } = journey;
  if (!to?.releases || !to.values || hops.length === 0) return to;
  return { ...to, values: valuesAt({ ...journey, to: undefined }, hops.length, catalog) ?? allowedBy(hops, to.values) };
}

/**
 * A contract for a version that has none of its own. It requires what both ends have. With only the target's to go by, it
 * takes that chart's workloads for granted, but not its CRDs, which new versions add more often.
 */
function contractBetween(target: ComponentRef, source: ComponentRef | undefined, sameChart: boolean): Contract {
  const { readiness, customChecks, crds } = target;
  const known = source && hasContract(source) ? source : undefined;
  if (!readiness) return { customChecks, crds: crds?.filter((name) => known?.crds?.includes(name) ?? true) };
  const isInSource = ({ name }: { name: string }) =>
    known ? known.readiness?.workloads?.some((other) => other.name === name) : sameChart;
  const workloads = readiness.workloads?.map((each) => (isInSource(each) ? each : { ...each, optional: true }));
  // Where every name is in doubt, a check of the whole namespace still finds the workloads.
  const hasAnchor = sameChart && (readiness.selector || !workloads || workloads.some(({ optional }) => !optional));
  const resources = readiness.resources?.map((each) => ({ ...each, optional: true }));
  return {
    readiness: { ...readiness, workloads, resources, ...(!hasAnchor && { selector: {} }) },
    customChecks,
    crds: crds?.filter((name) => known?.crds?.includes(name)),
  };
}

function atVersion(ref: ComponentRef, version: string): ComponentRef {
  if (isManifestOnly(ref)) return { ...ref, manifestVersion: version };
  return ref.type === 'Kustomize' ? { ...ref, tag: version } : { ...ref, version };
}

/** The target's entry, taken back to an earlier stop. It keeps its place and its chart until a record moves them. */
function earlierEntry(planned: PlannedJourney, target: ComponentRef, stop: number): ComponentRef {
  const { component, formerName, from = { version: '' }, to, hops, sourceRef } = planned;
  const moves = hops.slice(0, stop).flatMap(({ transition }) => transition?.moves ?? []);
  const keepsChart = from.chart !== undefined && from.chart !== to?.chart && !moves.includes('chart');
  const source = sourceRef?.source ?? from.source;
  const ref: ComponentRef = {
    ...target,
    ...contractBetween(target, sourceRef, !keepsChart),
    ...(keepsChart ? { chart: from.chart, source } : stop === 0 && source && { source }),
    ...(formerName === component && from.releaseName && { releaseName: from.releaseName }),
  };
  if (from.namespace && from.namespace !== to?.namespace && !moves.includes('namespace')) {
    ref.namespace = from.namespace;
    if (ref.readiness?.namespace === to?.namespace && ref.readiness)
      ref.readiness = { ...ref.readiness, namespace: from.namespace };
  }
  return atVersion(ref, hops[stop - 1]?.version ?? from.version);
}

/** The entry of a component that the target lacks, and that was found in a cluster. */
function installedEntry({ formerName: name, from }: PlannedJourney, { registry }: CatalogView): ComponentRef {
  const { chart, version, namespace, releaseName, source } = from as Install;
  const { helm } = registry.get(name) ?? {};
  const repository = source ?? (helm?.defaultChart === chart ? helm?.defaultRepository : undefined);
  return { name, namespace, releaseName, type: 'Helm', chart, source: repository, version };
}

const hasManifests = (ref: ComponentRef, { files }: CatalogView) =>
  manifestPathsOf(ref).every((path) => files.has(path));

function entryBeforeTarget(planned: PlannedJourney, stop: number, catalog: CatalogView): ComponentRef {
  const { component, formerName, sourceRef, targetRef } = planned;
  const isInTarget = targetRef && (stop > 0 || formerName === component);
  if (isInTarget) {
    const earlier = earlierEntry(planned, targetRef, stop);
    if (stop > 0 || !sourceRef || !hasManifests(sourceRef, catalog)) return earlier;
    const { readiness, customChecks, crds, nodeTunings } = earlier;
    return hasContract(sourceRef) ? sourceRef : { ...sourceRef, readiness, customChecks, crds, nodeTunings };
  }
  const ref = sourceRef ?? installedEntry(planned, catalog);
  const { readiness, crds } = catalog.registry.get(formerName) ?? {};
  const namespace = ref.namespace ?? readiness?.namespace ?? formerName;
  if (hasContract(ref)) return ref;
  return crds && !readiness ? { ...ref, crds } : { ...ref, readiness: { ...readiness, namespace } };
}

function whyNotDeployable(ref: ComponentRef, { from }: PlannedJourney, catalog: CatalogView): string | undefined {
  if (isManifestOnly(ref) && from?.chart && from.chart !== MANIFESTS)
    return `the repository of its chart ${from.chart} is not known`;
  const current = catalog.registry.get(ref.name)?.manifestVersion;
  const isOutdated = isManifestOnly(ref) && (!ref.manifestFiles || (current && current !== ref.manifestVersion));
  return isOutdated || !hasManifests(ref, catalog) ? 'the catalog does not have its manifests' : undefined;
}

export interface Entry {
  /** Unset where the component is not installed. */
  ref?: ComponentRef;
  /** Why no bundle can deploy it at this version. */
  obstacle?: string;
}

/** A component's entry in the recipe of a stage that has it at this stop. */
export function entryAt(planned: PlannedJourney, stop: number, catalog: CatalogView): Entry {
  const { from, to, hops, targetRef } = planned;
  // A bundle's values include its flags, which its recipe lacks.
  if (stop === hops.length) return { ref: targetRef && withValues(targetRef, knownValues(to), catalog) };
  if (!from) return {};
  const ref = entryBeforeTarget(planned, stop, catalog);
  const fromTarget = ref.name === targetRef?.name && to && knownValues(to);
  const baseAt = (version: string) => baseValues(ref.name, version, catalog);
  const values =
    valuesAt(planned, stop, catalog) ??
    (fromTarget ? migrated(fromTarget, baseAt(to.version), baseAt(pinnedVersion(ref))) : undefined);
  return { ref: withValues(ref, values, catalog), obstacle: whyNotDeployable(ref, planned, catalog) };
}
