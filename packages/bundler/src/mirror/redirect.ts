import { inRegistry, isObjectName, parsePath, textAt, valueAt } from '@aicr/kube';
import {
  type ComponentRef,
  type Diagnostic,
  InputError,
  maskCredentials,
  optionName,
  parseRange,
  parseVersion,
  pinnedVersion,
  type RegistryEntry,
  rangeContains,
  updateAt,
  type Values,
} from '@aicr/schema';
import { REPOSITORY_SHAPE } from '../charts/upstream.ts';
import { union } from '../values/path.ts';
import { withErrorPrefix } from '../values/set.ts';

export interface Mirror {
  /** The `https://` or `oci://` repository that has every chart, each under its own name. */
  chartMirror?: string;
  /** Replaces the registry host of every image. It may end in a path. */
  imageRegistry?: string;
  /** The names of Secrets that exist in every namespace of the bundle. */
  imagePullSecrets?: string[];
}

const REGISTRY_SHAPE = /^(localhost(:\d+)?|[a-z\d-]+(\.[a-z\d-]+)+(:\d+)?|[a-z\d-]+:\d+)(\/[a-z\d][a-z\d._-]*)*$/i;

/** The mirror settings without trailing slashes. Throws if one is not of its shape. */
export function checkedMirror(mirror: Mirror): Mirror {
  const [chartMirror, imageRegistry] = [mirror.chartMirror, mirror.imageRegistry].map(
    (url) => url?.replace(/(?<=.)\/+$/, '') || undefined,
  );
  const problems: Diagnostic[] = [];
  const refuse = (field: string, found: string, expected: string) =>
    problems.push({
      field,
      message: `found "${maskCredentials(found).replace(/^[^/]*@/, '***@')}", expected ${expected}`,
    });
  if (chartMirror !== undefined && !REPOSITORY_SHAPE.test(chartMirror)) {
    refuse(optionName('chartMirror'), chartMirror, 'an https:// or oci:// URL with no credentials or query');
  }
  if (imageRegistry !== undefined && !REGISTRY_SHAPE.test(imageRegistry)) {
    refuse(
      optionName('imageRegistry'),
      imageRegistry,
      'a host such as registry.example.com:5000, with or without a path',
    );
  }
  for (const name of mirror.imagePullSecrets ?? []) {
    if (!isObjectName(name)) refuse(optionName('imagePullSecrets'), name, 'the name of a Secret');
  }
  if (problems.length > 0) throw new InputError(problems);
  const imagePullSecrets = mirror.imagePullSecrets?.length ? [...new Set(mirror.imagePullSecrets)] : undefined;
  return { chartMirror, imageRegistry, imagePullSecrets };
}

export const changesImages = ({ imageRegistry, imagePullSecrets }: Mirror) =>
  Boolean(imageRegistry || imagePullSecrets);

/** Fills in `{version}`. A chart is found with or without the `v` of its version, so the `v` is left out. */
export const withVersion = (image: string, version: string) => image.replaceAll('{version}', version.replace(/^v/, ''));

function imagePathsOf(values: Values, ref: ComponentRef, entry: RegistryEntry | undefined, mirror: Mirror) {
  const refuse = (reason: string) =>
    new InputError(
      `${ref.name} cannot be pointed at the mirror: ${reason}; describe its chart under images in your own registry.yaml, or leave it out`,
    );
  const images = entry?.images;
  if (!images) throw refuse('the registry does not say where its chart takes images');
  const { chartVersions, registryPaths = [], repositoryPaths = {}, pullSecretPaths = {} } = images;
  const hasImages = registryPaths.length + Object.keys(repositoryPaths).length > 0;
  const [range, version] = [chartVersions && parseRange(chartVersions), parseVersion(pinnedVersion(ref))];
  if (chartVersions && !(range && version && rangeContains(range, version))) {
    throw refuse(`the registry's image paths are for chart versions ${chartVersions}, not ${pinnedVersion(ref)}`);
  }
  const { names = [], objects = [], single = [], missingIf = [] } = pullSecretPaths;
  const secrets = mirror.imagePullSecrets?.length ?? 0;
  if (secrets > 0 && hasImages && names.length + objects.length + single.length === 0) {
    throw refuse('the registry does not say where its chart takes pull secrets');
  }
  const isOn = (path: string) => withErrorPrefix(`images of ${ref.name}`, () => valueAt(values, ...parsePath(path)));
  const fixed = mirror.imageRegistry ? images.missingIf?.find(isOn) : undefined;
  if (fixed) throw refuse(`the registry has no paths for the images that ${fixed} turns on`);
  const uncovered = secrets > 0 ? missingIf.find(isOn) : undefined;
  if (uncovered) {
    throw new InputError(
      `${ref.name} cannot be pointed at the mirror: the pods that ${uncovered} turns on take no pull secret; give the nodes the mirror's credentials, and leave out ${optionName('imagePullSecrets')}`,
    );
  }
  if (secrets > 1 && single.length > 0) throw refuse('its chart takes only one pull secret');
  return { registryPaths, repositoryPaths, names, objects, single };
}

/** An upstream chart's values, with its images and pull secrets set at the paths in the registry. */
export function withMirror(
  values: Values,
  ref: ComponentRef,
  entry: RegistryEntry | undefined,
  mirror: Mirror,
): Values {
  if (!changesImages(mirror)) return values;
  const { registryPaths, repositoryPaths, names, objects, single } = imagePathsOf(values, ref, entry, mirror);
  const { imageRegistry: registry, imagePullSecrets: secrets } = mirror;
  let redirected = values;
  function change(paths: readonly string[], to: (present: unknown) => unknown): void {
    for (const path of paths) {
      redirected = withErrorPrefix(`images of ${ref.name}`, () => updateAt(redirected, parsePath(path), to));
    }
  }
  if (registry) {
    change(registryPaths, (present) => inRegistry(textAt(present) ?? '', registry, true));
    for (const [path, standard] of Object.entries(repositoryPaths)) {
      change([path], (present) => inRegistry(textAt(present) ?? withVersion(standard, pinnedVersion(ref)), registry));
    }
  }
  if (secrets) {
    const references = secrets.map((name) => ({ name }));
    change(names, (present) => union(present, secrets));
    change(objects, (present) => union(present, references));
    change(single, () => secrets[0]);
  }
  return redirected;
}
