import {
  type Criteria,
  type Diagnostic,
  expectedOneOf,
  groupBy,
  InputError,
  type Overlay,
  optionName,
  type Profile,
  type Recipe,
  type SelectedProfile,
} from '@aicr/schema';
import type { Catalog, Placed } from '../catalog/catalog.ts';
import { entriesIn, isOwnFile, locateInPart, type Part, profileParts } from '../catalog/parts.ts';
import { partsFor } from './select.ts';
import { locateSetting, lostSettings, settingsOf } from './settings.ts';

/** What makes up a recipe, in the order in which it applies. */
export interface ProfiledParts {
  parts: Part[];
  selectedProfile?: SelectedProfile;
}

/** The choice that made a recipe, as `--profile` takes it. */
export function profileChoiceOf({ metadata }: Recipe): string | undefined {
  return metadata?.selectedProfile && `${metadata.selectedProfile.name}=${metadata.selectedProfile.value}`;
}

/** The profile of these parts, if they have one. A later overlay may declare it again. */
export function declaredProfile(
  catalog: Catalog,
  parts: readonly Part[],
): { overlay: Placed<Overlay>; profile: Profile } | undefined {
  const declarations = parts.flatMap((part) => {
    const { profile } = part.document.spec;
    return profile ? [{ overlay: part as Placed<Overlay>, profile }] : [];
  });
  const last = declarations.at(-1);
  const other = declarations.find(({ profile }) => profile.name !== last?.profile.name);
  if (!last || !other) return last;
  const message = `a recipe can have only one profile, and ${catalog.files.source(other.overlay.path).name} declares ${other.profile.name}`;
  throw new InputError([locateInPart(catalog, last.overlay, { path: ['profile', 'name'], message })]);
}

function chosenValue(profile: Profile | undefined, choice: string): string {
  const refuse = (message: string) => new InputError([{ field: 'profile', message }]);
  const [, name, value] = /^([^=]+)=([^=]+)$/.exec(choice) ?? [];
  if (!name || !value) throw refuse(`found "${choice}", expected NAME=VALUE`);
  if (!profile) throw refuse(`no overlay that matches these criteria declares a profile, so ${name} cannot be chosen`);
  if (name !== profile.name) throw refuse(`found "${name}", ${expectedOneOf(name, [profile.name])}`);
  const values = Object.keys(profile.values);
  if (!values.includes(value)) throw refuse(`${name} has no value "${value}"; ${expectedOneOf(value, values)}`);
  return value;
}

/** For each component, the paths that the chosen value sets, in Go AICR's form. */
function ownedPaths(chosen: Part): SelectedProfile['ownedPaths'] {
  const byComponent = groupBy(settingsOf(chosen), ({ component }) => component);
  const owned: Record<string, string[]> = {};
  for (const [component, settings] of byComponent) {
    const paths = settings.filter(({ kind }) => kind === 'value').map(({ name }) => name);
    if (component) owned[component] = [...new Set([...paths, 'enabled'])].sort();
  }
  return owned;
}

function absentComponents(catalog: Catalog, parts: readonly Part[], chosen: Part): Diagnostic[] {
  const present = new Set(entriesIn(catalog, parts).map(({ ref }) => ref.name));
  return entriesIn(catalog, [chosen]).flatMap(({ ref: { name }, locate }) => {
    const message = `a profile can only change a component of the recipe, and ${name} is not one`;
    return present.has(name) ? [] : locate({ path: ['name'], message });
  });
}

/** The parts with the chosen value of their profile at the end. `choice` is `name=value`; without it, the default applies. */
export function withProfile(catalog: Catalog, parts: Part[], choice?: string): ProfiledParts {
  const declared = declaredProfile(catalog, parts);
  const value = choice === undefined ? declared?.profile.default : chosenValue(declared?.profile, choice);
  if (!declared || !value) return { parts };
  const { overlay, profile } = declared;
  const chosen = profileParts(overlay).get(value) as Part;
  const problems = absentComponents(catalog, parts, chosen);
  if (problems.length > 0) throw new InputError(problems);

  const { advertiser } = profile.values[value] ?? {};
  return {
    parts: [...parts, chosen],
    selectedProfile: {
      name: profile.name,
      value,
      ...(advertiser && { advertiser }),
      ownedPaths: ownedPaths(chosen),
    },
  };
}

/** The values that the profile takes away from overlays of the user's that come after its declaration, and so would win. */
export function profileConflicts(catalog: Catalog, { parts, selectedProfile }: ProfiledParts): Diagnostic[] {
  const declared = declaredProfile(catalog, parts);
  if (!declared || !selectedProfile) return [];
  const choice = `${selectedProfile.name}=${selectedProfile.value}`;
  const values = Object.keys(declared.profile.values).join(', ');
  return lostSettings(parts.slice(parts.indexOf(declared.overlay) + 1), ({ path }) => isOwnFile(catalog, path))
    .filter(({ lost, winner }) => winner.part === parts.at(-1) && lost.kind === 'value')
    .map(({ lost, winner }) => {
      const message = `the profile ${choice} sets ${winner.name} of ${winner.component} to ${JSON.stringify(winner.value)}; remove this, or choose with ${optionName('profile')} among ${values}`;
      return locateSetting(catalog, lost, message);
    });
}

/** The choice that made an earlier recipe, if this catalog still offers it for these criteria. */
export function offeredChoice(catalog: Catalog, query: Criteria, earlier: Recipe): string | undefined {
  const { name, value = '' } = earlier.metadata?.selectedProfile ?? {};
  const { profile } = declaredProfile(catalog, partsFor(catalog, query)) ?? {};
  return profile && profile.name === name && Object.hasOwn(profile.values, value)
    ? profileChoiceOf(earlier)
    : undefined;
}
