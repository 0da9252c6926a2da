import { LABEL_KEY, LABEL_TEXT } from './names.ts';

export const TAINT_EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'] as const;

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

const SYNTAX = `^(\\*|(?<key>${LABEL_KEY})(=(?<value>(${LABEL_TEXT})?))?)(:(?<effect>${TAINT_EFFECTS.join('|')}))?$`;

const TOLERATION = new RegExp(SYNTAX);

/** Reads `key[=value][:effect]`, or `*[:effect]` for any key. With `tolerates`, it also serves as a pattern of taints. */
export function parseToleration(text: string): Toleration | undefined {
  const groups = TOLERATION.exec(text)?.groups;
  if (!groups) return undefined;
  const { key, value, effect } = groups;
  const operator = value === undefined ? 'Exists' : 'Equal';
  return { ...(key && { key }), operator, ...(value && { value }), ...(effect && { effect }) };
}

/** Reads `key[=value]:effect`. */
export function parseTaint(text: string): Taint | undefined {
  const { key, value, effect } = parseToleration(text) ?? {};
  return key && effect ? { key, effect, ...(value && { value }) } : undefined;
}

export function tolerates({ key, operator, value = '', effect }: Toleration, taint: Taint): boolean {
  if ((effect && effect !== taint.effect) || (key && key !== taint.key)) return false;
  return operator === 'Exists' || value === (taint.value ?? '');
}

/** Whether a taint keeps off a pod with these tolerations. */
export function repels(taint: Taint, tolerations: readonly Toleration[]): boolean {
  return taint.effect !== 'PreferNoSchedule' && !tolerations.some((toleration) => tolerates(toleration, taint));
}

const builtIn = (effect: string, ...names: string[]): Toleration[] =>
  names.map((name) => ({ key: `node.kubernetes.io/${name}`, operator: 'Exists', effect }));

/** The tolerations of a DaemonSet's pods: those of its template, and those that its controller adds. */
export function daemonTolerations(template: { tolerations?: Toleration[]; hostNetwork?: boolean } = {}): Toleration[] {
  return [
    ...(template.tolerations ?? []),
    ...builtIn('NoExecute', 'not-ready', 'unreachable'),
    ...builtIn('NoSchedule', 'disk-pressure', 'memory-pressure', 'pid-pressure', 'unschedulable'),
    ...(template.hostNetwork ? builtIn('NoSchedule', 'network-unavailable') : []),
  ];
}
