import type { KubeObject } from '@aicr/kube';
import { type FieldStep, groupBy, isCredential, MASKED, mapScalars } from '@aicr/schema';
import { type FieldChange, formatSteps } from './fields.ts';
import { secretData } from './immutable.ts';

const SHORTEST_KNOWN = 4;
/** A shorter text, such as the user name `admin`, would match inside harmless text. */
const SHORTEST_PART = 8;
/** As in Helm's `at '/login': 'x' does not match pattern`. */
const QUOTED = /(?<!\w)(['"])(.+?)\1(?!\w)/g;

export interface Mask {
  /** `kind` is that of the object which the change is in, and is unset for a change of Helm values. */
  change<T extends FieldChange>(change: T, kind?: string): T;
  /** For a message of another program, which may quote values. It hides each that is in quotes, whatever its name. */
  text(message: string): string;
}

/** A test for whether a text is one of `secrets`, or has a long one in it. Its cost does not grow with their number. */
function matcher(secrets: readonly string[]): (text: string) => boolean {
  const all = new Set(secrets);
  const long = secrets.filter(({ length }) => length >= SHORTEST_PART);
  const byStart = groupBy(long, (secret) => secret.slice(0, SHORTEST_PART));
  const lengths = new Map([...byStart].map(([start, same]) => [start, [...new Set(same.map(({ length }) => length))]]));
  return (text) => {
    for (let at = 0; at + SHORTEST_PART <= text.length; at++) {
      if (lengths.get(text.slice(at, at + SHORTEST_PART))?.some((length) => all.has(text.slice(at, at + length))))
        return true;
    }
    return all.has(text);
  };
}

/**
 * Hides Secret data and whatever looks like a credential. It also learns the credentials in these values and the data of
 * the Secrets among these objects, and hides those under any name. With `isSensitive`, any text in the values may be one.
 */
export function secretMask(values: readonly unknown[], objects: readonly KubeObject[] = [], isSensitive = false): Mask {
  const found = new Set<string>();
  const texts = new Set<unknown>();
  for (const each of values) {
    mapScalars(each, [], (scalar, path) => {
      texts.add(scalar);
      if ((isSensitive && typeof scalar === 'string') || isCredential(scalar, path)) found.add(String(scalar));
    });
  }
  const stored = objects
    .flatMap((object) => (object.kind === 'Secret' ? Object.values(secretData(object)) : []))
    .map((data) => Buffer.from(String(data ?? ''), 'base64').toString());
  for (const text of stored) found.add(text);
  const known = [...found].filter((text) => text.length >= SHORTEST_KNOWN).sort((a, b) => b.length - a.length);
  const forms = [...known.map((text) => Buffer.from(text).toString('base64')), ...known];
  const hasSecret = matcher(forms);
  const holds = (text: string, part: string) => (part.length < SHORTEST_PART ? text === part : text.includes(part));

  return {
    change(change, kind) {
      function isSecret(scalar: unknown, path: readonly FieldStep[]): boolean {
        const text = String(scalar);
        // kubectl's annotation repeats a Secret's data.
        const isData =
          kind === 'Secret' && (path[0] === 'data' || path[0] === 'stringData' || path[1] === 'annotations');
        // A chart may write a Helm value into a file that a Secret holds.
        const isInSecret = kind === undefined && text !== '' && stored.some((data) => holds(data, text));
        return isData || isInSecret || isCredential(scalar, path) || hasSecret(text);
      }
      // What takes the place of a secret is one too, although only one side may show that.
      const hidden = new Set<string>();
      for (const side of [change.from, change.to]) {
        mapScalars(side, change.path, (scalar, path) => isSecret(scalar, path) && hidden.add(formatSteps(path)));
      }
      const hide = (value: unknown) =>
        mapScalars(value, change.path, (scalar, path) =>
          scalar !== '' && hidden.has(formatSteps(path)) ? MASKED : scalar,
        );
      return {
        ...change,
        ...('from' in change && { from: hide(change.from) }),
        ...('to' in change && { to: hide(change.to) }),
      };
    },
    text: (message) =>
      forms.reduce(
        (text, secret) => text.replaceAll(secret, MASKED),
        message.replace(QUOTED, (quoted, _, text) => (texts.has(text) ? MASKED : quoted)),
      ),
  };
}
