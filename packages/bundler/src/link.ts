import { type ComponentRef, groupBy } from '@aicr/schema';
import { declaresNamespace, type Release } from './release.ts';

/** A release that declares its namespace comes after all that could create it again, and before the rest. */
function linkThroughNamespace(neighbours: readonly Release[]): void {
  const position = neighbours.findIndex(declaresNamespace);
  const declarer = neighbours[position];
  if (!declarer) return;
  declarer.needs = [...new Set([...declarer.needs, ...neighbours.slice(0, position)])];
  for (const release of neighbours.slice(position + 1)) {
    release.createsNamespace = false;
    if (
      !release.needs.some(
        (need) => need === declarer || (need.namespace === release.namespace && !need.createsNamespace),
      )
    ) {
      release.needs = [...release.needs, declarer];
    }
  }
}

/** Fills in what each release needs, for the deployers that install side by side. The components are in order. */
export function linkReleases(components: readonly { ref: ComponentRef; releases: Release[] }[]): void {
  // A dependant waits for a component's last release, since it may use what the -post release makes.
  const last = new Map(components.map(({ ref, releases }) => [ref.name, releases.slice(-1)]));
  for (const { ref, releases } of components) {
    let earlier = (ref.dependencyRefs ?? []).flatMap((name) => last.get(name) ?? []);
    for (const release of releases) {
      release.needs = earlier;
      earlier = [release];
    }
  }
  const all = components.flatMap(({ releases }) => releases);
  for (const neighbours of groupBy(all, ({ namespace }) => namespace).values()) linkThroughNamespace(neighbours);
}
