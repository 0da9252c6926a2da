import { textAt } from '@aicr/kube';
import { isMap } from '../yaml/values.ts';

/** A key, or an item of a list by its index or its name. */
export type FieldStep = string | number | { name: string };

export const MASKED = '(masked)';

const CREDENTIAL_WORDS =
  'pass(?:word|wd|phrase|code)?s?|pwd?|secrets?|tokens?|credentials?|creds?|auth|authorization|bearer|cookie|dsn|salt|' +
  'signature|sig|(?:api|private|access|secret|client|license|signing|encryption|account|routing|service|master|ssh|tls|auth)_?keys?|' +
  'license|connection_?string|dockerconfig(?:json)?|kubeconfig|(?:webhook|api)_url';
const CREDENTIAL_NAME = new RegExp(`(?:^|_)(?:${CREDENTIAL_WORDS})(?:$|_)|password|passwd|secret|token|_key$`);
/** Such a field says where a credential is kept. */
const REFERENCE =
  /(?:^|_)(?:name|namespace|ref|path|file|kind|type|enabled|secret_key_ref|image_pull_secrets|existing_secret|token_url|topology_key)$/;
const SETTING = /([A-Za-z][\w.-]{0,63})["']?(?:\s{0,8}[:=]|(?<=--[\w-]{1,64})\s)\s{0,8}\S/g;
const CREDENTIAL_TEXT = [
  /:\/\/[^\s/@]{1,512}@/,
  /-----BEGIN [A-Z ]*PRIVATE KEY/,
  /\b(?:Bearer|Basic) [\w+/=.-]{8}/,
  /\b(?:eyJ[\w-]{8}|gh[pousr]_\w{8}|github_pat_|glpat-|hf_[A-Za-z0-9]{8}|nvapi-|sk-[\w-]{16}|xox[abprs]-|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{16})/,
  /hooks\.slack\.com\/services\//,
];

function isCredentialName(name: string): boolean {
  const words = name
    .replace(/([a-z0-9])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z0-9]+/g, '_')
    .toLowerCase();
  return CREDENTIAL_NAME.test(words) && !REFERENCE.test(words);
}

/** A long word that mixes both cases with digits, as a generated key does. A digest or an image's name does not. */
const isRandom = (word: string) =>
  word.length >= 20 && [/[a-z]/g, /[A-Z]/g, /\d/g].every((kind) => (word.match(kind)?.length ?? 0) >= 2);

function looksLikeCredential(text: string): boolean {
  if (CREDENTIAL_TEXT.some((pattern) => pattern.test(text)) || /^[0-9a-fA-F]{32,}$/.test(text)) return true;
  if (text.split(/[^\w+/=-]+/).some(isRandom)) return true;
  return [...text.matchAll(SETTING)].some(([, name = '']) => isCredentialName(name));
}

/** Whether a field is under a key such as `password`, or in a variable with such a name. */
function isUnderCredential(path: readonly FieldStep[]): boolean {
  const names = path.flatMap((step) => (typeof step === 'number' ? [] : typeof step === 'string' ? step : step.name));
  if (names.includes('valueFrom') || names.includes('imagePullSecrets') || names.at(-1) === 'name') return false;
  return names.some(isCredentialName);
}

/** Rebuilds data with each scalar replaced. An item of a list goes by its name, and an argument by the flag before it. */
export function mapScalars(
  value: unknown,
  path: readonly FieldStep[],
  map: (scalar: unknown, path: readonly FieldStep[]) => unknown,
): unknown {
  if (isMap(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, mapScalars(inner, [...path, key], map)]),
    );
  }
  if (!Array.isArray(value)) return value === null || typeof value === 'boolean' ? value : map(value, path);
  return value.map((item, index) => {
    const flag = /^--?([\w.-]+)$/.exec(textAt(value, index - 1) ?? '')?.[1];
    const name = textAt(item, 'name') ?? flag;
    return mapScalars(item, [...path, name ? { name } : index], map);
  });
}

export function isCredential(scalar: unknown, path: readonly FieldStep[]): boolean {
  return isUnderCredential(path) || looksLikeCredential(String(scalar));
}

/** A copy of the value at `path` with `MASKED` in place of each environment variable, and of whatever looks like a credential. */
export function maskedValue(value: unknown, path: readonly FieldStep[]): unknown {
  return mapScalars(value, path, (scalar, at) => {
    // A variable can hold a credential under any name.
    const isVariable = at.includes('env') && at.at(-1) !== 'name';
    return scalar !== '' && (isVariable || isCredential(scalar, at)) ? MASKED : scalar;
  });
}
