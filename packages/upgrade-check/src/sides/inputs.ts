import { isSnapshot, MAX_SNAPSHOT_BYTES, openSnapshot, type Reader } from '@aicr/cluster';
import { capturedInventory } from '@aicr/inventory';
import {
  type Artifact,
  type CatalogView,
  collectProblems,
  DEPLOYERS,
  type Diagnostic,
  deployerOf,
  enabledComponents,
  FOREIGN_DEPLOYERS,
  InputError,
  type Inventory,
  isFolder,
  loadDocument,
  locateError,
  MAX_DOCUMENT_BYTES,
  optionName,
  RECIPE,
  type Recipe,
  readArtifact,
  readSource,
} from '@aicr/schema';
import { TODAYS_CATALOG } from './current.ts';

/** What `--from` names. */
type From =
  | { kind: 'cluster' }
  | { kind: 'snapshot'; reader: Reader; inventory(): Inventory }
  | { kind: 'artifact'; artifact: Artifact };

interface Target {
  name: string;
  recipe: Recipe;
  artifact?: Artifact;
  notes?: string[];
}

export interface InputOptions {
  catalog: CatalogView;
  /** A recipe, a bundle's folder, a snapshot, or the word `cluster`. */
  from: string;
  /** A recipe or a bundle's folder. */
  to?: string;
  deployer?: string;
  /** Gives today's recipe, which is the target when there is no `to`. */
  resolve(earlier: Recipe): { recipe: Recipe; notes: string[] };
}

/** All that comes from files, and so is the same for every cluster. */
export interface Inputs {
  catalog: CatalogView;
  from: From & { name: string };
  /** Unset if it follows from what a cluster or a snapshot has installed. */
  to?: Target;
  deployer?: string;
}

function refuseEmpty(artifact: Artifact): Artifact {
  if (enabledComponents(artifact.recipe).length > 0) return artifact;
  const error = { path: ['componentRefs'], message: 'no component is enabled, so there is nothing to compare' };
  throw new InputError([locateError(artifact.source, error)]);
}

function readFrom(path: string): From {
  if (path === 'cluster') return { kind: 'cluster' };
  if (isFolder(path)) return { kind: 'artifact', artifact: refuseEmpty(readArtifact(path)) };
  // Read once, since it may be a pipe. The pattern spares a recipe a second parse.
  const source = readSource(path, { maxBytes: MAX_SNAPSHOT_BYTES });
  if (/^"?componentRefs"?:/m.test(source.text) || !isSnapshot(source)) {
    if (source.text.length > MAX_DOCUMENT_BYTES) {
      throw new InputError([
        { file: path, message: `is larger than a recipe's limit of ${MAX_DOCUMENT_BYTES / 2 ** 20} MiB` },
      ]);
    }
    return { kind: 'artifact', artifact: refuseEmpty({ recipe: loadDocument(RECIPE, source), source }) };
  }
  const { reader, inventory } = openSnapshot(source);
  return { kind: 'snapshot', reader, inventory: () => capturedInventory(inventory, source) };
}

function readTarget(path: string): Target {
  if (path === 'cluster')
    throw new InputError(`${optionName('to')} takes a recipe or a bundle; for a folder named cluster, write ./cluster`);
  const artifact = refuseEmpty(readArtifact(path));
  return { name: path, recipe: artifact.recipe, artifact };
}

/** Today's recipe for the criteria that the source was resolved from. */
function currentTarget(from: From, resolve: InputOptions['resolve']): Target | undefined {
  if (from.kind !== 'artifact') return undefined;
  const { recipe, source } = from.artifact;
  if (!recipe.criteria)
    throw new InputError([
      { file: source.name, message: `has no criteria to resolve again; pass ${optionName('to')}` },
    ]);
  return { name: TODAYS_CATALOG, ...resolve(recipe) };
}

/** The target bundle's deployer, else the source bundle's. One that no record can name counts as unknown. */
function bundledDeployer(from: From, to?: Target): string | undefined {
  const stated =
    (to?.artifact && deployerOf(to.artifact)) ?? (from.kind === 'artifact' ? deployerOf(from.artifact) : undefined);
  return [...DEPLOYERS, ...FOREIGN_DEPLOYERS].find((deployer) => deployer === stated);
}

/** Throws if a side needs the user's own catalog, whose records could change the verdict, and it was not given. */
function catalogNotes(catalog: CatalogView, from: From, { recipe, artifact }: Target): string[] {
  const ofSource = from.kind === 'artifact' ? catalog.checkRecipe?.(from.artifact.recipe, 'compare') : [];
  // A bundle is already built, and a recipe without pinned values cannot be out of date.
  const canBeStale = !artifact?.bundle && recipe.componentRefs.some(({ valuesOrigin }) => valuesOrigin);
  const ofTarget = catalog.checkRecipe?.(recipe, canBeStale ? 'deploy' : 'compare');
  return [...new Set([ofSource ?? [], ofTarget ?? []].flat())];
}

/** The catalog's notes are written to follow "note: ". A component's name at the start stays as it is. */
const asSentence = (note: string) => `${note.replace(/^t(?=he |his )/, 'T')}.`;

/** Opens the files of a comparison. Throws an InputError with the problems of both. */
export function readInputs(options: InputOptions): Inputs {
  const problems: Diagnostic[] = [];
  const from = collectProblems(problems, () => readFrom(options.from));
  const given = collectProblems(problems, () => (options.to === undefined ? undefined : readTarget(options.to)));
  if (!from || problems.length > 0) throw new InputError(problems);
  const to = given ?? currentTarget(from, options.resolve);
  if (to) to.notes = (given ? catalogNotes(options.catalog, from, given) : to.notes)?.map(asSentence);
  const deployer = options.deployer ?? bundledDeployer(from, to);
  return { catalog: options.catalog, from: { ...from, name: options.from }, to, deployer };
}
