export interface Taint {
  key: string;
  effect: string;
  value?: string;
  timeAdded?: string;
}

export interface Toleration {
  key?: string;
  operator?: string;
  value?: string;
  effect?: string;
}

/** A node has at most one taint for each key and effect, whatever the value. */
export const taintId = ({ key, effect }: Taint) => `${key}:${effect}`;

export const sameTaint = (a: Taint, b: Taint) => a.key === b.key && a.effect === b.effect;

/** As `kubectl taint` takes it. */
export const formatTaint = ({ key, value, effect }: Taint) => `${key}${value ? `=${value}` : ''}:${effect}`;

export function parseTaint(text: string): Taint | undefined {
  const [, key, value, effect] = /^([^=:]+)(?:=([^=:]+))?:(\w+)$/.exec(text) ?? [];
  return key && effect ? { key, effect, ...(value && { value }) } : undefined;
}

export function tolerates({ key, operator, value = '', effect }: Toleration, taint: Taint): boolean {
  if ((effect && effect !== taint.effect) || (key && key !== taint.key)) return false;
  return operator === 'Exists' || value === (taint.value ?? '');
}
