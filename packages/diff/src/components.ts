import { type ChartObject, type Mask, matchObjects, parseRender, secretMask } from '@aicr/charts';
import type { Install } from '@aicr/inventory';
import { collectProblems, diffValues, plainRepository, sameVersion, withHiddenMasked } from '@aicr/schema';
import { changesOf, diffManifests, type RenderedMove } from '@aicr/upgrade-check';
import { type ComponentDiff, type FieldDiff, type ObjectDiff, shown } from './report.ts';

const INSTALL_FIELDS = ['chart', 'source', 'namespace', 'releaseName', 'deployer'] as const;

/** A field that one side does not state is not compared. */
function installChanges(source: Install, target: Install): FieldDiff[] {
  return INSTALL_FIELDS.flatMap((path) => {
    const [from, to] = [source[path], target[path]];
    return from && to && plainRepository(from) !== plainRepository(to) ? [{ path, from, to }] : [];
  });
}

function valueChanges(
  { values: before, hasValuesFiles }: Install,
  { values: after }: Install,
  mask: Mask,
): FieldDiff[] {
  return (before && after ? diffValues(before, after) : [])
    .filter(({ from }) => !hasValuesFiles || from !== undefined)
    .map(({ path, from, to }) =>
      shown(
        { path, ...(from !== undefined && { from: withHiddenMasked(from) }), ...(to !== undefined && { to }) },
        mask,
      ),
    );
}

function objectChanges(move: RenderedMove, mask: Mask): ObjectDiff[] {
  // Helm does not store a chart's crds/ folder, so a cluster's side has none to compare.
  const crds = move.from?.chart.kind === 'stored' ? [] : matchObjects(move.before.crds, move.after.crds, '');
  return [...crds, ...move.pairs].flatMap((pair): ObjectDiff[] => {
    const { name, before, after } = pair;
    if (!before || !after) return [{ ...name, change: before ? 'removed' : 'added', fields: [] }];
    const fields = changesOf(move, pair).map((change) => shown(change, mask, name.kind));
    return fields.length > 0 ? [{ ...name, change: 'changed', fields }] : [];
  });
}

/** The Secrets in the manifests that Helm stored, which show which values are secret even with no render. */
function storedSecrets(install?: Install): ChartObject[] {
  const documents = (install?.releases ?? []).flatMap(({ contents }) => contents?.manifest?.split(/^(?=---)/m) ?? []);
  return documents
    .filter((document) => /kind"?: *["']?Secret\b/.test(document))
    .flatMap((document) => collectProblems([], () => parseRender('a stored manifest', document).objects) ?? []);
}

/** How one component differs, or `undefined` if it does not. `moves` are its rendered releases. */
export function diffComponent(
  component: string,
  source: Install | undefined,
  target: Install | undefined,
  { moves, isSensitive }: { moves?: readonly RenderedMove[]; isSensitive?: boolean },
): ComponentDiff | undefined {
  const objects: ChartObject[] = (moves ?? []).flatMap(({ before, after }) => [...before.objects, ...after.objects]);
  const mask = secretMask([source?.values, target?.values], [...objects, ...storedSecrets(source)], isSensitive);
  const both = source && target;
  const manifests = source?.manifests && target?.manifests ? diffManifests(source.manifests, target.manifests) : [];
  const diff: ComponentDiff = {
    component,
    change: both ? 'changed' : source ? 'removed' : 'added',
    from: source?.version,
    to: target?.version,
    install: both ? installChanges(source, target) : [],
    values: both ? valueChanges(source, target, mask) : [],
    manifests: manifests.map(({ path, change }) => ({ file: path, change })),
    objects: moves?.flatMap((move) => objectChanges(move, mask)),
  };
  const isSame = both && (source.version === target.version || sameVersion(source.version, target.version));
  return isSame && [diff.install, diff.values, diff.manifests, diff.objects].every((list) => !list?.length)
    ? undefined
    : diff;
}
