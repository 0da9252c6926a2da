import { ClusterError } from '@aicr/cluster';
import { describeOrigin, helmNameOf, type Install, identify, type Release } from '@aicr/inventory';
import { type CatalogView, didYouMean, InputError, optionName, summarise } from '@aicr/schema';

/** A release as `--include` takes it. */
export const addressOf = (release: Release) =>
  `${release.namespace ?? release.origin.namespace}/${helmNameOf(release)}`;

function releaseNamed(text: string, releases: readonly Release[]): Release {
  const matches = releases.filter((release) => [helmNameOf(release), addressOf(release)].includes(text));
  const [release] = matches;
  const refuse = (message: string) => new InputError([{ field: 'include', message }]);
  if (!release) {
    const names = releases.flatMap((each) => [helmNameOf(each), addressOf(each)]);
    throw refuse(`the cluster has no release "${text}"${didYouMean(text, names)}`);
  }
  if (matches.length > 1)
    throw refuse(`"${text}" names several releases; expected one of ${summarise(matches.map(addressOf))}`);
  return release;
}

export interface Chosen {
  components: Map<string, Install>;
  /** Releases that were asked for and are none of the catalog's components. */
  included: Release[];
  unrecognised: Release[];
}

/** Which release is which component. Among several of one chart, the one that `include` names is the component. */
export function chooseReleases(releases: readonly Release[], catalog: CatalogView, include: readonly string[]): Chosen {
  const unread = releases.find(({ problem }) => problem?.kind === 'unread');
  if (unread)
    throw new ClusterError('api-error', `could not read ${describeOrigin(unread.origin)}: ${unread.problem?.message}`);

  const named = [...new Set(include.map((text) => releaseNamed(text, releases)))];
  const first = identify(releases, catalog);
  const open = first.unrecognised;
  // The first that was named wins, and any other of its chart can still be a component of its own.
  const rivals = open.filter((release) => {
    const winner = named.find((other) => open.includes(other) && other.chart === release.chart);
    return winner !== undefined && winner !== release;
  });
  const { components, unrecognised } =
    rivals.length > 0
      ? identify(
          releases.filter((release) => !rivals.includes(release)),
          catalog,
        )
      : first;

  const problems = [...components]
    .filter(([, { doubt }]) => doubt?.reason === 'release-ambiguous')
    .map(([name, { doubt }]) => ({
      field: name,
      message: `${doubt?.explanation} Choose one with ${optionName('include', 'NAMESPACE/NAME')}.`,
    }));
  if (problems.length > 0) throw new InputError(problems);
  const rest = [...unrecognised, ...rivals];
  return {
    components,
    included: rest.filter((release) => named.includes(release)),
    unrecognised: rest.filter((release) => !named.includes(release)),
  };
}
