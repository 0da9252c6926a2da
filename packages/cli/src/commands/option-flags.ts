import type { OptionSpelling } from '@aicr/schema';

/** The library options whose flag is not their name with hyphens. */
const FLAGS: Record<string, string> = {
  'builtinOverlays false': '--no-builtin-overlays',
  components: '--component',
  imagePullSecrets: '--image-pull-secret',
  skipNodes: '--skip nodes',
  skipRollout: '--skip rollout',
  skipVersion: '--skip version',
  valuesFiles: '--values',
};

/** The flag that sets a library option. */
export const asFlag: OptionSpelling = (name, value) => {
  const flag = FLAGS[name] ?? `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
  return value === undefined ? flag : (FLAGS[`${name} ${value}`] ?? `${flag} ${value}`);
};
