import Range from 'semver/classes/range.js';
import SemVer from 'semver/classes/semver.js';

/** A place in one component's order of versions. Those of a former numbering come before all others. */
export interface Version {
  readonly semver: SemVer;
  readonly former: boolean;
}

/** The versions from `min` up to, but without, `end`. Every version has a successor, so no other kind of bound is needed. */
export interface Interval {
  readonly min: Version;
  readonly end: Version;
}

/** Intervals that are not empty, lowest first. */
export type VersionRange = readonly Interval[];

const BOTTOM = new SemVer('0.0.0-0');
const TOP = new SemVer(`${Number.MAX_SAFE_INTEGER}.0.0`);

// A lone number is left out: it is as likely to be an abbreviated commit.
const VERSION = /^v?(\d{1,15}\.\d{1,15})(\.\d{1,15})?(-[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*)?(?:\+[\dA-Za-z.-]+)?$/;
const LEADING_ZEROS = /(?<=^-?|\.)0+(?=\d+(?:\.|$))/g;
const MAX_VERSION_LENGTH = 200;

export function compareVersions(a: Version, b: Version): number {
  return Number(b.former) - Number(a.former) || a.semver.compare(b.semver);
}

export function rangeContains(range: VersionRange, version: Version): boolean {
  return range.some(({ min, end }) => compareVersions(min, version) <= 0 && compareVersions(version, end) < 0);
}

function releaseOf({ major, minor, patch }: SemVer): SemVer {
  return new SemVer(`${major}.${minor}.${patch}`);
}

function place(semver: SemVer, formerVersions?: VersionRange): Version {
  const isFormer = (candidate: SemVer) => rangeContains(formerVersions ?? [], { semver: candidate, former: false });
  return { semver, former: formerVersions !== undefined && (isFormer(semver) || isFormer(releaseOf(semver))) };
}

/** `undefined` for a branch, a commit or a range. A leading `v` and build metadata do not count, and `1.2` is 1.2.0. */
export function parseVersion(text: string, formerVersions?: VersionRange): Version | undefined {
  const parts = text.length <= MAX_VERSION_LENGTH && VERSION.exec(text);
  if (!parts) return undefined;
  const [, majorMinor, patch = '.0', prerelease = ''] = parts;
  const unpadded = [`${majorMinor}${patch}`, prerelease].map((part) => part.replace(LEADING_ZEROS, ''));
  return place(new SemVer(unpadded.join('')), formerVersions);
}

/** Texts that are not versions are the same only if they are equal. */
export function sameVersion(a: string, b: string): boolean {
  const [one, other] = [parseVersion(a), parseVersion(b)];
  return one && other ? compareVersions(one, other) === 0 : a === b;
}

/** The lowest version above this one. */
export function successor({ semver, former }: Version): Version {
  const { major, minor, patch, prerelease, version } = semver;
  return { semver: new SemVer(prerelease.length > 0 ? `${version}.0` : `${major}.${minor}.${patch + 1}-0`), former };
}

/** The version that people would name for a bound: 2.0.1 for the 2.0.1-0 that `>2.0.0` starts at. */
export function displayVersion(version: Version): Version {
  const { prerelease } = version.semver;
  return prerelease.length === 1 && prerelease[0] === 0 ? { ...version, semver: releaseOf(version.semver) } : version;
}

/** Where `<=2.0.0` ends and `>=2.0.1` starts, or `<2.0.0` meets `2.x`, lie only prereleases that neither range means. */
export function isPrereleaseOnlyGap({ min, end }: Interval): boolean {
  return compareVersions(displayVersion(min), end) >= 0;
}

function toInterval(comparators: Range['set'][number], formerVersions?: VersionRange): Interval {
  const [lower, upper]: [Version[], Version[]] = [[], []];
  for (const { operator, semver, value } of comparators) {
    if (value === '') continue;
    const bound = place(semver, formerVersions);
    if (!operator.startsWith('<')) lower.push(operator === '>' ? successor(bound) : bound);
    if (!operator.startsWith('>')) upper.push(operator === '<' ? bound : successor(bound));
  }
  const min = lower.sort(compareVersions).at(-1);
  const end = upper.sort(compareVersions)[0];
  if (!min)
    return { min: { semver: BOTTOM, former: Boolean(formerVersions) }, end: end ?? { semver: TOP, former: false } };
  // A range that reads upwards stays in the numbering that it starts in, so ">=25.0.0" does not take in a later 0.4.0.
  if (!end || end.semver.compare(min.semver) > 0)
    return { min, end: { semver: end?.semver ?? TOP, former: min.former } };
  return { min, end };
}

function readRange(text: string, formerVersions?: VersionRange): VersionRange | undefined {
  const alternatives = text.replaceAll(',', ' ').split('||');
  // npm reads a blank as "every version", which nobody means.
  if (alternatives.some((alternative) => alternative.trim() === '')) return undefined;
  try {
    return alternatives
      .flatMap((alternative) => new Range(alternative, { includePrerelease: true }).set)
      .map((comparators) => toInterval(comparators, formerVersions))
      .filter(({ min, end }) => compareVersions(min, end) < 0)
      .sort((a, b) => compareVersions(a.min, b.min));
  } catch (error) {
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}

// A record's ranges are read to validate it, to index it, and for each version that is looked up.
const ranges = new Map<string, VersionRange | undefined>();

/** An npm range, in which prereleases are ordinary versions and commas are spaces. `undefined` if it is none. */
export function parseRange(text: string, formerVersions?: VersionRange): VersionRange | undefined {
  if (formerVersions) return readRange(text, formerVersions);
  if (!ranges.has(text)) ranges.set(text, readRange(text));
  return ranges.get(text);
}

export function intersect(a: VersionRange, b: VersionRange): VersionRange {
  return a.flatMap((one) =>
    b.flatMap((other) => {
      const min = compareVersions(one.min, other.min) < 0 ? other.min : one.min;
      const end = compareVersions(one.end, other.end) < 0 ? one.end : other.end;
      return compareVersions(min, end) < 0 ? [{ min, end }] : [];
    }),
  );
}

/** Whether no version of the range is at or above `limit`. */
export function liesBelow(range: VersionRange, limit: Version): boolean {
  return range.every(({ end }) => compareVersions(end, limit) <= 0);
}

/** The last version of an interval that ends as `<=1.2.3` does. */
function lastRelease({ end }: Interval): string | undefined {
  const { major, minor, patch } = end.semver;
  return displayVersion(end) !== end && patch > 0 ? `${major}.${minor}.${patch - 1}` : undefined;
}

/** The version of an interval to install: its last if it names one, else its first. It has a `v` if `like` has. */
export function landingVersion(interval: Interval, like = ''): string {
  return `${like.startsWith('v') ? 'v' : ''}${lastRelease(interval) ?? displayVersion(interval.min).semver.version}`;
}

/** An interval as a range, or as the version if it holds only one. */
export function formatInterval({ min, end }: Interval): string {
  if (compareVersions(successor(min), end) === 0) return min.semver.version;
  const last = lastRelease({ min, end });
  const first = displayVersion(min).semver.version;
  if (last === first) return first;
  const upper = last ? `<=${last}` : `<${displayVersion(end).semver.version}`;
  return [min.semver !== BOTTOM && `>=${first}`, end.semver !== TOP && upper].filter(Boolean).join(' ') || '*';
}
