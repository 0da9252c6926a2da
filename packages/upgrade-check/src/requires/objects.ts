import { ClusterError, orFailure, presenceOf, RESOURCES, type Read, type Reader } from '@aicr/cluster';
import { type KubeObject, listAt, parseField, qualifiedName, valuesAt } from '@aicr/kube';
import {
  allTrue,
  type Condition,
  describeObjects,
  groupBy,
  isCredential,
  MASKED,
  type Operators,
  passes,
  passesFilter,
  plural,
  summarise,
} from '@aicr/schema';
import { readObjects } from '../live/read.ts';
import type { Finding } from './finding.ts';

const MAX_FOUND_LENGTH = 80;

const pathsOf = ({ field = [] }: Pick<Condition, 'field'>) => [field].flat();

/** What a test needs of an object. A field of which only the presence counts may well be a credential. */
function fieldsOf(test: Operators & Pick<Condition, 'field'>): string[] {
  const { absent, present, atMostOneOf } = test;
  const keys = atMostOneOf?.map((key) => `[${JSON.stringify(key)}]`) ?? (absent || present ? [''] : undefined);
  return pathsOf(test).flatMap((path) => keys?.map((key) => presenceOf(`${path}${key}`)) ?? path);
}

function readsOf(condition: Condition): Read[] {
  const { group = '', kind = [], selector: labelSelector, where = [], crd, notStored } = condition;
  const fields = notStored ? ['status.storedVersions'] : [condition, ...where].flatMap(fieldsOf);
  const read = { fields, mayHoldCredentials: true };
  if (crd) return [{ ...read, resource: RESOURCES.CustomResourceDefinition, names: [crd] }];
  return [kind].flat().map((each) => ({ ...read, resource: { group, kind: each }, labelSelector }));
}

function testStoredVersion({ crd = '', notStored }: Condition, definition: KubeObject): Finding {
  const stored = listAt(definition, 'status', 'storedVersions');
  // The API server fills this in on creation, so only an edited file can lack it.
  if (stored.length === 0) return { status: 'error', message: `CRD ${crd} has no status.storedVersions` };
  if (!stored.includes(notStored)) return { status: 'met', message: `it stores ${stored.join(', ')}` };
  const objects = [{ kind: 'CustomResourceDefinition', name: crd, found: notStored }];
  return { status: 'unmet', message: `CRD ${crd} still stores ${notStored}`, objects };
}

function shown(value: unknown, path: string, kind: string): string {
  if (value === undefined) return 'unset';
  if (typeof value === 'object' || kind === 'Secret') return 'something else';
  const keys = parseField(path).flatMap((step) =>
    step.type === 'key' ? step.key : step.type === 'items' ? (step.where?.[1] ?? []) : [],
  );
  return isCredential(value, keys) ? MASKED : String(value).slice(0, MAX_FOUND_LENGTH);
}

interface Candidate {
  kind: string;
  object: KubeObject;
}

/** An object that fails a test, or of which that cannot be told. */
interface Suspect {
  isCertain: boolean;
  path?: string;
  object: NonNullable<Finding['objects']>[number];
}

function suspectsAmong(candidates: readonly Candidate[], condition: Condition) {
  const parsed = (test: Pick<Condition, 'field'>) => pathsOf(test).map((path) => ({ path, steps: parseField(path) }));
  const filters = (condition.where ?? []).map((filter) => ({ filter, paths: parsed(filter) }));
  const paths = parsed(condition);
  const isSelected = (object: KubeObject) =>
    allTrue(
      filters.map(({ filter, paths }) =>
        passesFilter(
          filter,
          paths.flatMap(({ steps }) => valuesAt(object, steps)),
        ),
      ),
    );
  const selected = candidates
    .map((each) => ({ ...each, selected: isSelected(each.object) }))
    .filter((each) => each.selected !== false);

  const suspects = selected.flatMap(({ kind, object, selected }): Suspect[] => {
    const { namespace, name } = object.metadata;
    const identity = { kind, ...(namespace && { namespace }), name };
    if (paths.length === 0) return [{ isCertain: selected === true, object: identity }];
    const results = paths.flatMap(({ path, steps }) =>
      valuesAt(object, steps).map((value) => ({ path, value, result: passes(condition, value) })),
    );
    const worst = results.find(({ result }) => result === false) ?? results.find(({ result }) => !result);
    if (!worst) return [];
    const found = condition.absent || condition.atMostOneOf ? {} : { found: shown(worst.value, worst.path, kind) };
    return [
      { isCertain: selected === true && worst.result === false, path: worst.path, object: { ...identity, ...found } },
    ];
  });
  return { suspects, examined: selected.length };
}

function names(suspects: readonly Suspect[]): string {
  return [
    ...groupBy(
      suspects.map(({ object }) => object),
      ({ kind }) => kind,
    ),
  ]
    .map(([kind, same]) => {
      const each = same.map((object) => `${qualifiedName(object)}${'found' in object ? ` (${object.found})` : ''}`);
      return `${kind} ${summarise(each)}`;
    })
    .join(' and ');
}

function problemAt(path: string | undefined, { absent, atMostOneOf }: Condition): string {
  if (path === undefined) return 'the cluster still has';
  if (atMostOneOf) return `${path} has more than one of ${atMostOneOf.join(', ')} on`;
  return `${path} is ${absent ? 'still set' : 'not as required'} on`;
}

function judge(condition: Condition, candidates: readonly Candidate[], isServed: boolean): Finding {
  const { suspects, examined } = suspectsAmong(candidates, condition);
  const certain = suspects.filter(({ isCertain }) => isCertain);
  if (certain.length === 0 && suspects.length > 0)
    return { status: 'not-checked', message: `no version can be read from ${names(suspects)}` };
  if (condition.present && !condition.field) {
    if (certain.length > 0) return { status: 'met', message: `the cluster has ${names(certain)}` };
    return { status: 'unmet', message: `the cluster has no ${describeObjects(condition)}` };
  }
  if (certain.length === 0)
    return { status: 'met', message: isServed ? `${plural(examined, 'object')} found` : 'the kind is not served' };
  const problems = [...groupBy(certain, ({ path }) => path)].map(
    ([path, same]) => `${problemAt(path, condition)} ${names(same)}`,
  );
  return { status: 'unmet', message: problems.join('; '), objects: certain.map(({ object }) => object) };
}

/** Tests the objects of some kinds, or one CRD. */
export async function testObjects(condition: Condition, reader: Reader): Promise<Finding> {
  const reads = readsOf(condition);
  const answers = await Promise.all(reads.map((read) => orFailure(readObjects(reader, read))));
  const candidates = reads.flatMap(({ resource: { kind } }, index) =>
    Array.isArray(answers[index]) ? answers[index].map((object) => ({ kind, object })) : [],
  );
  const failure = answers.find((answer) => answer instanceof ClusterError);
  if (failure) return { status: 'error', message: failure.message };
  if (condition.crd && !candidates[0]) return { status: 'met', message: 'the CRD is not installed' };
  if (condition.notStored && candidates[0]) return testStoredVersion(condition, candidates[0].object);
  return judge(condition, candidates, answers.some(Boolean));
}
