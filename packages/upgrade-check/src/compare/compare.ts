import type { Install } from '@aicr/inventory';
import { compareText, isRunByHand, optionName, type Upgrades } from '@aicr/schema';
import type { Stack } from '../sides/recipe.ts';
import { withValues } from '../values/judge.ts';
import type { Change } from './change.ts';
import { moved, sides } from './moves.ts';
import { withRelease } from './release.ts';
import { replaced, type Swap } from './replacements.ts';

type Records = ReadonlyMap<string, Upgrades>;

interface CompareOptions {
  deployer?: string;
  /** The recipe's, for guards that apply only to some. */
  service?: string;
}

const onlyIn = (stack: Stack, other: Stack) => [...stack.keys()].filter((name) => !other.has(name)).sort(compareText);

/** Pairs what leaves with what arrives. Of two claimants, the alphabetically first wins. */
function swaps(leaving: Set<string>, arriving: Set<string>, records: Records): Swap[] {
  const found: Swap[] = [];
  for (const [claimants, others] of [
    [arriving, leaving],
    [leaving, arriving],
  ] as const) {
    for (const name of claimants) {
      const upgrades = records.get(name);
      const other = upgrades?.document.replaces?.component;
      if (!upgrades || !other || !others.delete(other)) continue;
      claimants.delete(name);
      const [outgoing, incoming] = claimants === arriving ? [other, name] : [name, other];
      found.push({ outgoing, incoming, upgrades });
    }
  }
  return found;
}

function added(component: string, { version }: Install, source: Stack, upgrades?: Upgrades): Change {
  const predecessor = upgrades?.document.replaces?.component;
  const notes = predecessor && source.has(predecessor) ? [`It replaces ${predecessor}, which is installed too.`] : [];
  return { row: { component, change: 'added', to: version, notes, breaking: false, downgrade: false } };
}

function removed(component: string, source: Install, deployer?: string, upgrades?: Upgrades): Change {
  const row = { ...sides(component, source), change: 'removed' as const };
  if (source.doubt) row.notes.push(source.doubt.explanation);
  const removal = upgrades?.document.removal;
  if (removal) return { row: { ...row, verdict: removal.verdict, reason: 'recorded' }, replacement: removal };
  if (isRunByHand(deployer)) {
    return {
      row: {
        ...row,
        explanation: `It stays installed: ${deployer} does not uninstall a release that leaves the bundle.`,
      },
    };
  }
  const explanation = deployer
    ? `${deployer} deletes it, with the custom resources of its CRDs, and no record covers its removal.`
    : `Argo CD and Flux would delete it, and no record covers its removal. Under helm or helmfile it stays installed: pass ${optionName('deployer')}.`;
  return { row: { ...row, verdict: 'unknown', reason: 'removed', explanation } };
}

/** One entry for each component of either stack, sorted by name. */
export function compareStacks(source: Stack, target: Stack, records: Records, options: CompareOptions = {}): Change[] {
  const [leaving, arriving] = [new Set(onlyIn(source, target)), new Set(onlyIn(target, source))];
  const before = (name: string) => source.get(name) as Install;
  const after = (name: string) => target.get(name) as Install;

  function swapped(swap: Swap): Change {
    const pair = { source: before(swap.outgoing), target: after(swap.incoming) };
    const change = { ...replaced(swap, pair.source, pair.target), ...pair };
    // The values of two different products have nothing in common.
    return swap.upgrades.document.replaces?.renamed ? withValues(change, swap.upgrades, options.service) : change;
  }

  function kept(name: string): Change {
    const [pair, upgrades] = [{ source: before(name), target: after(name) }, records.get(name)];
    const change = moved(name, pair.source, pair.target, upgrades) ?? { row: sides(name, pair.source, pair.target) };
    return withValues(withRelease({ ...change, ...pair }), upgrades, options.service);
  }

  return [
    ...swaps(leaving, arriving, records).map(swapped),
    ...[...arriving].map((name) => ({ ...added(name, after(name), source, records.get(name)), target: after(name) })),
    ...[...leaving].map((name) => ({
      ...removed(name, before(name), options.deployer, records.get(name)),
      source: before(name),
    })),
    ...[...target.keys()].filter((name) => source.has(name)).map(kept),
  ].sort((a, b) => compareText(a.row.component, b.row.component));
}
