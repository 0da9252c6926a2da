import {
  compareVersions,
  type Deployer,
  escapeMarkdown,
  type Guidance,
  markdownProse,
  parseVersion,
  pinnedVersion,
  stepsFor,
  type Transition,
} from '@aicr/schema';
import type { PlannedComponent } from '../plan.ts';

type Entry = Guidance & Partial<Transition>;

function reversibility({ reversible, reversibleNotes }: Entry): string | undefined {
  const answer = reversible === undefined ? undefined : reversible ? 'Possible.' : 'Not possible.';
  return [answer, reversibleNotes].filter(Boolean).join(' ');
}

function section(title: string, entry: Entry, deployer: Deployer): string[] {
  const labelled = (label: string, text?: string) => (text ? [`**${label}:** ${markdownProse(text)}`] : []);
  const steps = stepsFor(entry, deployer).map(({ description, reason }, index) => {
    const marker = `${index + 1}. `;
    return `${marker}${markdownProse(description)}${reason ? `\n${' '.repeat(marker.length)}Why: ${markdownProse(reason)}` : ''}`;
  });
  const link = (text: string) =>
    /^https?:\/\/[\w.~:/?#@!$&()*+,;=%-]+$/.test(text) ? `<${text}>` : escapeMarkdown(text);
  return [
    `### ${title}: ${entry.verdict}`,
    markdownProse(entry.summary),
    ...labelled('First', entry.precondition),
    steps.join('\n') || `The record has no steps for ${deployer}.`,
    ...labelled('Going back', reversibility(entry)),
    ...(entry.references?.length ? [`See ${entry.references.map(link).join(', ')}`] : []),
  ];
}

function componentSections({ ref, upgrades }: PlannedComponent, deployer: Deployer): string[] {
  if (!upgrades) return [];
  const pin = parseVersion(pinnedVersion(ref), upgrades.formerVersions);
  const { replaces } = upgrades.document;
  // A pin that is not a version could lie beyond any boundary.
  const crossed = upgrades.forward.filter(
    ({ transition, boundary }) => transition.verdict !== 'safe' && (!pin || compareVersions(boundary, pin) <= 0),
  );
  return [
    ...(replaces ? section(`In place of ${replaces.component}`, replaces, deployer) : []),
    ...crossed.flatMap(({ transition }) =>
      section(markdownProse(`From \`${transition.from}\` to \`${transition.to}\``), transition, deployer),
    ),
  ];
}

/** UPGRADING.md, and the components that it has steps for. */
export function upgradingGuide(components: readonly PlannedComponent[], deployer: Deployer) {
  const chapters = components
    .map((component) => ({ ref: component.ref, sections: componentSections(component, deployer) }))
    .filter(({ sections }) => sections.length > 0);
  const paragraphs = [
    `# Upgrading with ${deployer}`,
    `A fresh install needs none of this. A bundle does not know what runs today, so this page has every boundary up to each
pin that takes work. To see only those on your way, and whether you must stop at a version in between, run:`,
    '```sh\naicr upgrade-check --from cluster --to .\n```',
    `A **manual** move works if you follow its steps. A **blocked** one must not be made in one go. A move that is not listed
here is not thereby safe.`,
    ...chapters.flatMap(({ ref, sections }) => [`## ${ref.name} ${escapeMarkdown(pinnedVersion(ref))}`, ...sections]),
  ];
  return { components: chapters.map(({ ref }) => ref.name), text: `${paragraphs.join('\n\n')}\n` };
}
