import { compiled } from '../generated/kubeconfig.js';
import { checkDocument, type DocumentType, duplicateFlaws } from './document/load.ts';
import type { Kubeconfig } from './documents/kubeconfig.ts';
import { InputError } from './errors.ts';
import type { Source } from './source.ts';
import { locate } from './yaml/locate.ts';
import { parseYaml } from './yaml/parse.ts';

const KUBECONFIG: DocumentType<Kubeconfig> = {
  compiled,
  rules: (config) =>
    (['clusters', 'users', 'contexts'] as const).flatMap((list) =>
      duplicateFlaws<{ name?: string }>(config[list], [list], ({ name = '' }) => name),
    ),
};

/** Accepts what kubectl accepts, which includes an empty file and fields that it does not know. */
export function loadKubeconfig(source: Source): Kubeconfig {
  const value = parseYaml(source, KUBECONFIG.compiled.schema) ?? {};
  const flaws = checkDocument(KUBECONFIG, value)
    .filter(({ inKey }) => !inKey)
    // A misplaced value may be a credential.
    .map(({ path, message }) => ({ path, message: message.replace(/^found ".*", expected/s, 'found text, expected') }));
  if (flaws.length > 0) throw new InputError(locate(source, flaws));
  return value as Kubeconfig;
}
