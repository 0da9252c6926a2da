import { type KubernetesRange, optionName } from '@aicr/schema';
import { kubernetesMisfit } from '../compare/kubernetes.ts';

/** A place on a component's way. The first is where it starts, and each other is reached by one hop. */
export interface Stop {
  /** Empty where the component is not installed. */
  version: string;
  range?: KubernetesRange;
  /** The stops of other components that must be reached in the same stage. */
  together: { track: number; stop: number }[];
  /** The stops at one of which another component must be by the end of that stage, to be within `range`. */
  needs: { track: number; stops: number[]; range: string }[];
}

export interface Track {
  component: string;
  stops: Stop[];
  /** The tracks that should reach their last stop no later than this one does. */
  waitsFor: number[];
}

/** The stop of each track, and the index of the Kubernetes version. */
export interface State {
  stops: readonly number[];
  kubernetes: number;
}

export interface Gap {
  component: string;
  message: string;
}

export interface Problem {
  tracks: readonly Track[];
  /** The versions that the control plane goes through. Empty if the first is not known. */
  versions: readonly string[];
}

const isLast = ({ stops }: Track, stop: number) => stop === stops.length - 1;
const fit = (stop: Stop | undefined, version: string | undefined) =>
  stop?.range && version ? kubernetesMisfit(stop.range, version) : undefined;

/** A control plane cannot go back, so a component that starts above its range may climb through it. */
function mayReach(track: Track, next: number, { versions }: Problem, { kubernetes }: State): boolean {
  const [here, there] = [track.stops[next - 1], track.stops[next]];
  const misfit = fit(there, versions[kubernetes]);
  const isInRange = here?.range && !fit(here, versions[kubernetes]);
  return Boolean(there) && (!misfit || (misfit === 'kubernetes-untested' && kubernetes === 0 && !isInRange));
}

/** Moves every component that can move. */
function moveComponents(problem: Problem, state: State, { wait }: { wait: boolean }): State | undefined {
  const { tracks } = problem;
  const stops = state.stops.map((stop, index) =>
    mayReach(tracks[index] as Track, stop + 1, problem, state) ? stop + 1 : stop,
  );
  const hasArrived = (index: number) => isLast(tracks[index] as Track, stops[index] as number);
  // One that is held back may hold back others.
  for (let held = true; held; ) {
    held = false;
    for (const [index, track] of tracks.entries()) {
      const next = stops[index] as number;
      if (next === state.stops[index]) continue;
      const isEarly = wait && isLast(track, next) && !track.waitsFor.every(hasArrived);
      const isAlone = track.stops[next]?.together.some((other) => stops[other.track] !== other.stop);
      const lacks = track.stops[next]?.needs.some((other) => !other.stops.includes(stops[other.track] as number));
      if (!isEarly && !isAlone && !lacks) continue;
      stops[index] = next - 1;
      held = true;
    }
  }
  return stops.some((stop, index) => stop !== state.stops[index]) ? { ...state, stops } : undefined;
}

/** The tracks whose present version does not support the next Kubernetes version. */
function tooOldForNext({ tracks, versions }: Problem, { stops, kubernetes }: State) {
  return tracks.flatMap(({ component, stops: all }, index) => {
    const stop = all[stops[index] as number];
    return stop && fit(stop, versions[kubernetes + 1]) === 'kubernetes-untested' ? [{ component, stop }] : [];
  });
}

function upgradeControlPlane(problem: Problem, state: State): State | undefined {
  const mayGo = state.kubernetes + 1 < problem.versions.length && tooOldForNext(problem, state).length === 0;
  return mayGo ? { ...state, kubernetes: state.kubernetes + 1 } : undefined;
}

/** Breadth first. Components move before the control plane where that costs no stage, since it cannot go back. */
function search(problem: Problem, { mayJumpQueue }: { mayJumpQueue: boolean }): { path: State[]; complete: boolean } {
  const { tracks, versions } = problem;
  const paths: State[][] = [[{ stops: tracks.map(() => 0), kubernetes: 0 }]];
  const seen = new Set<string>();
  for (const path of paths) {
    const state = path.at(-1) as State;
    const hasArrived = tracks.every((track, index) => isLast(track, state.stops[index] as number));
    if (hasArrived && state.kubernetes >= versions.length - 1) return { path, complete: true };
    const moved =
      moveComponents(problem, state, { wait: true }) ??
      (mayJumpQueue ? moveComponents(problem, state, { wait: false }) : undefined);
    for (const next of [moved, upgradeControlPlane(problem, state)]) {
      const key = `${next?.kubernetes} ${next?.stops}`;
      if (next && !seen.has(key)) paths.push([...path, next]);
      seen.add(key);
    }
  }
  return { path: paths.at(-1) as State[], complete: false };
}

function gapsAt(problem: Problem, state: State): Gap[] {
  const { tracks, versions } = problem;
  const [now, next] = versions.slice(state.kubernetes);
  const gaps = tooOldForNext(problem, state).map(({ component, stop }) => ({
    component,
    message: `${stop.version} supports Kubernetes up to ${stop.range?.max}, and no later version of it can be installed before the upgrade to ${next}.`,
  }));
  const waiting = tracks.flatMap((track, index) => {
    const stop = track.stops[(state.stops[index] as number) + 1];
    return stop ? [{ component: track.component, stop, misfit: fit(stop, now) }] : [];
  });
  for (const { component, stop, misfit } of waiting) {
    const { min, max } = stop.range ?? {};
    const remedy = next ? '' : ` To plan that upgrade too, pass ${optionName('kubernetes', min)} or later.`;
    if (misfit === 'kubernetes-too-old')
      gaps.push({
        component,
        message: `${stop.version} needs Kubernetes ${min} or later, and the plan gets to ${now}.${remedy}`,
      });
    else if (misfit) gaps.push({ component, message: `${stop.version} supports Kubernetes up to ${max}, not ${now}.` });
  }
  if (gaps.length > 0) return gaps;
  return waiting.map(({ component, stop }) => {
    const others = new Set([
      ...stop.together.map(({ track }) => tracks[track]?.component),
      ...stop.needs.map(({ track, range }) => `${tracks[track]?.component} ${range}`),
    ]);
    const message = `${stop.version} must be installed together with ${[...others].join(', ')}, and their records ask for orders that conflict.`;
    return { component, message };
  });
}

/**
 * The fewest stages, as the states from the start to the end. A component reaches its target before one that it depends on
 * only if there is no plan otherwise.
 */
export function schedule(problem: Problem): { states: State[] } | { gaps: Gap[] } {
  const inOrder = search(problem, { mayJumpQueue: false });
  const { path, complete } = inOrder.complete ? inOrder : search(problem, { mayJumpQueue: true });
  return complete ? { states: path } : { gaps: gapsAt(problem, path.at(-1) as State) };
}
