import type { Install } from '@aicr/inventory';
import { plainRepository, type UpgradeRecord, type Upgrades } from '@aicr/schema';
import { explain } from '../match/explain.ts';
import { judgeMove } from '../match/judge.ts';
import type { Change } from './change.ts';

const CONSEQUENCE = {
  namespace: 'A release cannot change its namespace, so deploying would install a second copy.',
  chart: 'Another chart may name and own its objects differently, and no record accounts for that.',
};

/** The changes that a record can account for in `moves`. */
function identityChanges(source: Install, target: Install) {
  return (['namespace', 'chart'] as const).flatMap((field) => {
    const [from, to] = [source[field], target[field]];
    return from && to && from !== to ? [{ field, from, to }] : [];
  });
}

const accountsFor = (record: UpgradeRecord | undefined, field: string) =>
  record?.transition.moves?.some((move) => move === field);

function notesOn(source: Install, target?: Install): string[] {
  const [from, to] = [source.source, target?.source].map((url) => url && plainRepository(url));
  const moved = from && to && from !== to ? [`The source changes from ${source.source} to ${target?.source}.`] : [];
  return [...(source.notes ?? []), ...moved];
}

/** What is known of a row from its two sides alone. */
export function sides(component: string, source: Install, target?: Install) {
  return {
    component,
    from: source.version,
    to: target?.version,
    origin: source.origin,
    notes: notesOn(source, target),
    identityChanges: target ? identityChanges(source, target) : [],
    breaking: false,
    downgrade: false,
  };
}

/** A component that both sides have, or `undefined` if nothing about it changes. */
export function moved(component: string, source: Install, target: Install, upgrades?: Upgrades): Change | undefined {
  const row = { ...sides(component, source, target), change: 'version' as const };
  if (source.doubt) {
    const { unread, ...doubt } = source.doubt;
    return { row: { ...row, verdict: 'unversioned', ...doubt }, unread };
  }

  const judgement = judgeMove(upgrades, source.version, target.version);
  const unaccounted = row.identityChanges.filter(({ field }) => !accountsFor(judgement?.record, field));
  const consequences = unaccounted.map(({ field }) => CONSEQUENCE[field]);
  const identityChanged = {
    verdict: 'unknown',
    reason: 'identity-changed',
    explanation: consequences.join(' '),
  } as const;
  if (!judgement)
    return unaccounted.length > 0 ? { row: { ...row, change: 'identity', ...identityChanged } } : undefined;

  const { verdict, reason, jump, breaking, downgrade } = judgement;
  const judged = { ...row, verdict, reason, jump, breaking, downgrade };
  if (verdict === 'safe' && unaccounted.length > 0) return { row: { ...judged, ...identityChanged }, judgement };
  const isCovered = (field: string) => judgement.route?.hops.some(({ record }) => accountsFor(record, field));
  const notes = [...row.notes, ...unaccounted.flatMap(({ field }) => (isCovered(field) ? [] : [CONSEQUENCE[field]]))];
  return { row: { ...judged, notes, explanation: explain(judgement, source.version, target.version) }, judgement };
}
