import type { Install } from '@aicr/inventory';
import { kubernetesRangeOf, landingVersion, type Transition, type Upgrades } from '@aicr/schema';
import { judgeMove } from '../match/judge.ts';
import type { Row } from '../report.ts';
import { isInRange } from '../requires/components.ts';
import type { Stack } from '../sides/recipe.ts';
import type { Gap, Stop, Track } from './schedule.ts';

/** One component's way from the source to the target. */
export interface Journey {
  component: string;
  /** Its name in the source, which differs if it is replaced. */
  formerName: string;
  from?: Install;
  to?: Install;
  upgrades?: Upgrades;
  /** None if it does not change. */
  hops: { version: string; transition?: Transition }[];
}

/** The version of each hop, or why the records do not lead there. */
function versionsOnTheWay(upgrades: Upgrades | undefined, from: string, to: string): string[] | { gap: string } {
  const { route } = judgeMove(upgrades, from, to) ?? {};
  const landings = route?.hops.map(({ landing }) => landingVersion(landing, to)) ?? [];
  if (route?.complete) return [...landings.slice(0, -1), to];
  // A record also covers a later patch of the version at which it ends.
  if (landings.length > 0 && judgeMove(upgrades, landings.at(-2) ?? from, to)?.record) landings.pop();
  const last = landings.at(-1) ?? from;
  const rest = judgeMove(upgrades, last, to);
  // The check lets a team accept a move between the patches of one minor version, so a plan may take it.
  if (rest?.level === 'patch' && rest.verdict === 'unknown') return [...landings, to];
  if (rest?.reason === 'undefined-origin' || rest?.reason === 'incomplete-route')
    return { gap: `No upgrade record starts at ${last}, and ${to} lies beyond changes that need steps.` };
  if (rest?.reason === 'beyond-record-ceiling' && !rest.record)
    return { gap: `No upgrade record leads from ${last} to ${to}.` };
  return [...landings, to];
}

/** `rows` compare the two stacks directly. */
export function journeysOf(
  rows: readonly Row[],
  source: Stack,
  target: Stack,
  recordsOf: (component: string) => Upgrades | undefined,
): { journeys: Journey[]; gaps: Gap[] } {
  const gaps: Gap[] = [];
  const rowOf = new Map(rows.map((row) => [row.component, row]));
  const journeys = [...new Set([...target.keys(), ...rowOf.keys()])].map((component): Journey => {
    const row = rowOf.get(component);
    const formerName = row?.change === 'replaced' ? (row.from as string) : component;
    const [from, to, upgrades] = [source.get(formerName), target.get(component), recordsOf(component)];
    const journey = { component, formerName, from, to, upgrades };
    const sharesVersions = formerName === component || upgrades?.document.replaces?.renamed;
    if (!row) return { ...journey, hops: [] };
    if (!from || !to || !sharesVersions) return { ...journey, hops: [{ version: to?.version ?? '' }] };
    const versions = versionsOnTheWay(upgrades, from.version, to.version);
    if ('gap' in versions) {
      gaps.push({ component, message: `${versions.gap} Write a record for it, or choose another target version.` });
      return { ...journey, hops: [] };
    }
    const hops = versions.map((version, index) => ({
      version,
      transition: judgeMove(upgrades, versions[index - 1] ?? from.version, version)?.record?.transition,
    }));
    return { ...journey, hops };
  });
  return { journeys, gaps };
}

/** The stops whose record names another component as one to upgrade together with this one. */
function stopsNaming({ hops }: Journey, other: Journey): number[] {
  return hops.flatMap(({ transition }, index) =>
    transition?.affectedComponents?.some((name) => name === other.component || name === other.formerName)
      ? index + 1
      : [],
  );
}

/** Records do not say which of the other's hops they mean, so the last is paired with the last, and so on back. */
function couple(tracks: readonly Track[], journeys: readonly Journey[], one: number, other: number): void {
  const [a, b] = [journeys[one] as Journey, journeys[other] as Journey];
  const answering = stopsNaming(b, a);
  const theirs = answering.length > 0 ? answering : b.hops.map((_, index) => index + 1);
  for (const stop of stopsNaming(a, b).reverse()) {
    const partner = theirs.pop();
    if (partner === undefined) return;
    tracks[one]?.stops[stop]?.together.push({ track: other, stop: partner });
    tracks[other]?.stops[partner]?.together.push({ track: one, stop });
  }
}

/** The stops of other components that a hop's `requires` allow. Where there is none, the stage's own check says so. */
function needsOf({ component: own, hops }: Journey, stop: number, journeys: readonly Journey[]): Stop['needs'] {
  return (hops[stop - 1]?.transition?.requires ?? []).flatMap(({ component, value, version: range }) => {
    if (!component || component === own || value || !range) return [];
    const track = journeys.findIndex((other) => other.component === component || other.formerName === component);
    const { from, hops: theirs = [], upgrades } = journeys[track] ?? {};
    const versions = [from?.version ?? '', ...theirs.map(({ version }) => version)];
    const stops = versions.flatMap((version, index) => (isInRange(version, range, upgrades) === false ? [] : index));
    return track >= 0 && stops.length > 0 ? [{ track, stops, range }] : [];
  });
}

/** The journeys as the scheduler sees them. */
export function tracksOf<J extends Journey>(journeys: readonly J[], waitsFor: (journey: J) => string[]): Track[] {
  const indexOf = new Map(journeys.map(({ component }, index) => [component, index]));
  const tracks = journeys.map((journey): Track => {
    const { component, formerName, from, upgrades, hops } = journey;
    const stops = [from?.version ?? '', ...hops.map(({ version }) => version)].map((version, index): Stop => {
      const isAnother = index === 0 && formerName !== component && !upgrades?.document.replaces?.renamed;
      const range = isAnother ? undefined : kubernetesRangeOf(upgrades, version);
      return { version, range, together: [], needs: needsOf(journey, index, journeys) };
    });
    return { component, stops, waitsFor: waitsFor(journey).flatMap((name) => indexOf.get(name) ?? []) };
  });
  for (const [one, { hops }] of journeys.entries()) {
    if (!hops.some(({ transition }) => transition?.affectedComponents)) continue;
    for (const other of journeys.keys()) if (other !== one) couple(tracks, journeys, one, other);
  }
  return tracks;
}
