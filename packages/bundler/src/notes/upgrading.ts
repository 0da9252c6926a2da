import { code, guidanceBlocks, paragraph, prose, type Section, section, toMarkdown } from '@aicr/report';
import {
  type CatalogView,
  compareVersions,
  type Deployer,
  defaultNamespace,
  describeRequirement,
  type Guidance,
  type Interval,
  landingVersion,
  parseVersion,
  pinnedVersion,
  rangeContains,
  type StepTarget,
  stepsFor,
} from '@aicr/schema';
import type { PlannedComponent } from '../component.ts';

function change(title: string, entry: Guidance, deployer: Deployer, target: StepTarget): Section {
  const steps = stepsFor(entry, deployer, target);
  const noSteps = paragraph(steps.length > 0 ? '' : `The record has no steps for ${deployer}.`);
  const checks = entry.requires?.map(describeRequirement);
  return section(prose(title), [...guidanceBlocks({ ...entry, steps }, deployer, checks), noSteps], entry.verdict);
}

function componentSections(
  { ref, upgrades, releases }: PlannedComponent,
  deployer: Deployer,
  { registry }: CatalogView,
  service?: string,
): Section[] {
  if (!upgrades) return [];
  const own = releases.find(({ role }) => !role);
  const values = own?.chart.kind === 'upstream' ? own.values : undefined;
  const version = pinnedVersion(ref);
  const { replaces } = upgrades.document;
  const former = replaces && registry.get(replaces.component);
  const target = {
    formerRelease: replaces?.component,
    formerNamespace: former && defaultNamespace(former),
    releaseName: own?.name,
    namespace: own?.namespace,
    chart: ref.chart || ref.name,
    source: ref.source,
    version,
    service,
    values,
  };
  const pin = parseVersion(version, upgrades.formerVersions);
  // A pin that is not a version could lie beyond any boundary.
  const crossed = upgrades.forward.filter(
    ({ transition, boundary }) => transition.verdict !== 'safe' && (!pin || compareVersions(boundary, pin) <= 0),
  );
  return [
    ...(replaces ? [change(`In place of ${replaces.component}`, replaces, deployer, target)] : []),
    ...crossed.map(({ transition, to }) => {
      const landing = pin && rangeContains(to, pin) ? version : landingVersion(to.at(-1) as Interval, version);
      return change(`From \`${transition.from}\` to \`${transition.to}\``, transition, deployer, {
        ...target,
        version: landing,
      });
    }),
  ];
}

/** UPGRADING.md, and the components that it has steps for. */
export function upgradingGuide(
  components: readonly PlannedComponent[],
  deployer: Deployer,
  catalog: CatalogView,
  service?: string,
) {
  const chapters = components
    .map((component) => ({ ref: component.ref, sections: componentSections(component, deployer, catalog, service) }))
    .filter(({ sections }) => sections.length > 0);
  const blocks = [
    paragraph(
      'A new install needs none of this. This page lists every upgrade that needs work, up to the versions in this bundle. To see only those that apply to your cluster, and whether you must stop at a version in between, run:',
    ),
    code('aicr upgrade-check --from cluster --to .'),
    paragraph(
      'A manual upgrade works if you follow its steps. A blocked upgrade must not be done in one step. An upgrade that is not listed here may still be unsafe.',
    ),
    ...chapters.map(({ ref, sections }) => section(`${ref.name} ${pinnedVersion(ref)}`, sections)),
  ];
  const text = toMarkdown({ title: `Upgrading with ${deployer}`, blocks }, { level: 1 });
  return { components: chapters.map(({ ref }) => ref.name), text };
}
