import { type FieldPath, type Flaw, InputError } from '../errors.ts';
import type { Source } from '../source.ts';
import { isMap } from '../values.ts';
import { locate } from '../yaml/locate.ts';
import { parseYaml } from '../yaml/parse.ts';
import { explainErrors, type SchemaError, strayFields } from './explain.ts';
import type { JsonSchema } from './json-schema.ts';

/** What the build generates from a definition in `documents/`. */
export interface CompiledSchema {
  schema: JsonSchema;
  validate: ((value: unknown) => boolean) & { errors?: SchemaError[] | null };
}

export interface DocumentType<T> {
  compiled: CompiledSchema;
  /** Rules that span fields. They run only on a value of the right shape. */
  rules?(document: T): Flaw[];
}

/** Everything that keeps `value` from being a document of this type. */
export function checkDocument<T>(type: DocumentType<T>, value: unknown): Flaw[] {
  const { schema, validate } = type.compiled;
  const kind = schema.properties?.kind?.const;
  if (value === undefined) return [{ path: [], message: `is empty; expected a ${kind ?? 'YAML'} document` }];
  if (kind && isMap(value) && typeof value.kind === 'string' && value.kind !== kind) {
    return [{ path: ['kind'], message: `found ${JSON.stringify(value.kind)}, expected ${kind}` }];
  }
  const strays = strayFields(value, schema);
  if (!validate(value)) return [...explainErrors(validate.errors ?? [], value, schema), ...strays];
  return [...strays, ...(type.rules?.(value as T) ?? [])];
}

/** Reads a file that holds one document, or throws an InputError with every problem and its position. */
export function loadDocument<T>(type: DocumentType<T>, source: Source): T {
  const value = parseYaml(source, type.compiled.schema);
  const flaws = checkDocument(type, value);
  if (flaws.length > 0) throw new InputError(locate(source, flaws));
  return value as T;
}

/** A flaw for each item of the list at `path` whose name an earlier item has. */
export function duplicateFlaws<T>(
  items: readonly T[] | undefined,
  path: FieldPath,
  nameOf: (item: T) => string,
): Flaw[] {
  const seen = new Set<string>();
  return (items ?? []).flatMap((item, index) => {
    const name = nameOf(item);
    if (seen.has(name)) return [{ path: [...path, index], message: `"${name}" is listed twice` }];
    seen.add(name);
    return [];
  });
}
