import type { KubeObject } from '@aicr/kube';
import {
  type CapturedKind,
  type FieldError,
  groupBy,
  InputError,
  isMap,
  locate,
  type Source,
  type Values,
} from '@aicr/schema';
import { ObjectIndex } from '../object-index.ts';
import { findBuiltin, kindKey, RESOURCES, splitApiVersion } from '../resources.ts';
import { objectErrors } from './object-errors.ts';
import type { Capture } from './reader.ts';
import { memberId, type Scope } from './scopes.ts';

type TypedObject = Required<KubeObject>;
type IndexedKind = Omit<CapturedKind, 'objects'> & { objects: ObjectIndex };

/** Nobody reads more, and a file can have millions. */
const MAX_ERRORS = 100;
const EXPECTED = 'expected the output of `aicr snapshot`, or of `kubectl get -o yaml` or `-o json`';

export function isList(document: Values): document is Values & { kind: string } {
  const { kind, items } = document;
  return typeof kind === 'string' && kind.endsWith('List') && (items === null || Array.isArray(items));
}

const BUILTIN_KINDS = new Map(Object.keys(RESOURCES).map((kind) => [kind.toLowerCase(), kind]));

const isKind = (kind: string) =>
  /^[a-z][-a-z\d]*$/i.test(kind) && (BUILTIN_KINDS.get(kind.toLowerCase()) ?? kind) === kind;

export function isKubeObject(value: unknown): value is TypedObject {
  if (!isMap(value) || !isMap(value.metadata)) return false;
  const { name, namespace = '' } = value.metadata;
  const isText = [value.apiVersion, value.kind, name, namespace].every((field) => typeof field === 'string');
  // A mistyped one would make the object another kind's, and leave a gap in its own.
  return isText && /^([-.a-z\d]+\/)?[-a-z\d]+$/.test(String(value.apiVersion)) && isKind(String(value.kind));
}

/** The version in the output of `kubectl version -o yaml`. */
export function serverVersionIn({ serverVersion }: Values): string | undefined {
  return isMap(serverVersion) && typeof serverVersion.gitVersion === 'string' ? serverVersion.gitVersion : undefined;
}

/** Items of a typed list, as `kubectl get --raw` gives them, take their kind from the list. */
function itemsOf(list: Values & { kind: string }): unknown[] {
  const items = (list.items ?? []) as unknown[];
  if (list.kind === 'List') return items;
  const type = { apiVersion: list.apiVersion, kind: list.kind.slice(0, -'List'.length) };
  return items.map((item) => (isMap(item) ? { ...type, ...item } : item));
}

/**
 * What a list holds in full, of each kind in it. A dump does not say what was asked for, so this is the least that could
 * have given it: `-n`, unless it spans namespaces. A selector leaves no trace.
 */
function scopeOfList(objects: readonly TypedObject[]): Scope {
  const namespaces = new Set(objects.flatMap(({ metadata }) => metadata.namespace || []));
  const [namespace] = namespaces;
  return namespace && namespaces.size === 1 ? { namespace } : {};
}

/**
 * An object that was in the dump before a list of its scope was taken again, and is not in the new one. It would
 * otherwise count although it is gone.
 */
function leftOver(earlier: ObjectIndex, listed: readonly KubeObject[], { namespace }: Scope) {
  const isRepeat = listed.some(({ metadata }) => earlier.get(metadata.name, metadata.namespace));
  if (!isRepeat) return undefined;
  const ids = new Set(listed.map(memberId));
  return earlier.list({ namespace }).find((object) => !ids.has(memberId(object)));
}

const typeOf = ({ apiVersion, kind }: TypedObject) => ({ ...splitApiVersion(apiVersion), kind });

function shapeErrors(document: unknown): FieldError[] {
  if (!isMap(document))
    return [{ path: [], message: `found ${Array.isArray(document) ? 'a list' : 'text'}, ${EXPECTED}` }];
  if (isList(document)) {
    const message = 'expected an object with a valid apiVersion, kind and metadata.name';
    const errors: FieldError[] = [];
    for (const [index, item] of itemsOf(document).entries()) {
      const path = ['items', index];
      errors.push(...(isKubeObject(item) ? objectErrors(typeOf(item), item, path) : [{ path, message }]));
      if (errors.length >= MAX_ERRORS) break;
    }
    return errors;
  }
  // kubectl prints `kind` after the items.
  if ('items' in document && !document.kind) return [{ path: [], message: 'has items but no kind; was it cut short?' }];
  if (isKubeObject(document) && !isAicrDocument(document)) return objectErrors(typeOf(document), document, []);
  if (serverVersionIn(document) || 'clientVersion' in document) return [];
  const found = typeof document.kind === 'string' ? `a ${document.kind}` : 'a document with no kind';
  return [{ path: [], message: `found ${found}, ${EXPECTED}` }];
}

export function isAicrDocument({ apiVersion }: { apiVersion?: unknown }): boolean {
  return typeof apiVersion === 'string' && /^aicr\.(run|nvidia\.com)\//.test(apiVersion);
}

export function captureOfDump(source: Source, documents: readonly unknown[]): Capture {
  if (documents.length === 0) throw new InputError([{ file: source.name, message: `is empty; ${EXPECTED}` }]);
  for (const [index, document] of documents.entries()) {
    const errors = shapeErrors(document);
    if (errors.length > 0) throw new InputError(locate(source, errors, index));
  }

  const kinds = new Map<string, IndexedKind>();
  function kindOf(object: TypedObject): IndexedKind {
    const { group, version } = splitApiVersion(object.apiVersion);
    const key = kindKey({ group, kind: object.kind });
    let captured = kinds.get(key);
    if (!captured) {
      // A dump does not hold the plural, and reading one needs it only for messages.
      const guess = { plural: object.kind.toLowerCase(), namespaced: Boolean(object.metadata.namespace) };
      const { plural, namespaced } = findBuiltin({ group, kind: object.kind }) ?? guess;
      const resource = { version, plural, namespaced };
      captured = { group, kind: object.kind, served: true, resource, scopes: [], objects: new ObjectIndex() };
      kinds.set(key, captured);
    }
    return captured;
  }

  /** `kubectl get --raw` names the kind of a list even if it is empty. It does not name the namespace that was asked for. */
  function addEmptyList({ apiVersion, kind }: Values & { kind: string }): void {
    const type = { apiVersion, kind: kind.slice(0, -'List'.length), metadata: { name: '' } };
    if (kind === 'List' || !isKubeObject(type)) return;
    const captured = kindOf(type);
    if (!captured.resource?.namespaced) captured.scopes.push({});
  }

  let serverVersion: string | undefined;
  for (const [index, document] of (documents as Values[]).entries()) {
    serverVersion ??= serverVersionIn(document);
    if (isList(document)) {
      const objects = itemsOf(document) as TypedObject[];
      const isOnePage = isMap(document.metadata) && Boolean(document.metadata.continue);
      const listScope = scopeOfList(objects);
      if (objects.length === 0 && !isOnePage) addEmptyList(document);
      for (const [captured, listed] of groupBy(objects, kindOf)) {
        const scope = captured.resource?.namespaced ? listScope : {};
        const gone = !isOnePage && leftOver(captured.objects, listed, scope);
        if (gone) {
          const message = `repeats an earlier list, but without the ${captured.kind} ${gone.metadata.name}; write the dump again, with no filter`;
          throw new InputError([{ file: source.name, message: `document ${index + 1} ${message}` }]);
        }
        if (!isOnePage) captured.scopes.push(scope);
        for (const object of listed) captured.objects.set(object);
      }
    } else if (isKubeObject(document)) {
      // An object on its own proves nothing about its neighbours.
      kindOf(document).objects.set(document);
    }
  }
  const captured = [...kinds.values()].map((kind) => ({ ...kind, objects: kind.objects.list() }));
  return { context: source.name, ...(serverVersion && { serverVersion }), kinds: captured };
}
