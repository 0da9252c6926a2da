import { escapeMarkdown } from '@aicr/report';
import type { Deployer, Recipe } from '@aicr/schema';
import type { Placement, Rendering } from '../deployers/renderer.ts';

function row({ release: { name, namespace, version, chart, upgradesCrds }, folder }: Placement): string {
  const origin = chart.kind === 'upstream' ? `${chart.repository}/${chart.name}` : 'generated';
  const cells = [namespace, version, origin, upgradesCrds ? 'yes' : ''].map(escapeMarkdown);
  return `| [${name}](${folder}/) | ${cells.join(' | ')} |`;
}

export function readme(
  deployer: Deployer,
  { usage, placements }: Rendering,
  withSteps: readonly string[],
  recipe: Recipe,
): string {
  const data = recipe.metadata?.dataFiles ? ' --data path/to/my-catalog' : '';
  const steps = withSteps.length > 0 ? `\n\n[UPGRADING.md](UPGRADING.md) has steps for ${withSteps.join(', ')}.` : '';
  return `# aicr bundle for ${deployer}

\`aicr bundle\` wrote this folder from [recipe.yaml](recipe.yaml). To change it, change the recipe or the flags and bundle
again. Edits to its files, other than to a \`cluster-values.yaml\`, are not kept. \`sha256sum -c checksums.txt\` shows whether it has been edited.

## Before an upgrade

\`\`\`sh
aicr upgrade-check --context my-cluster --from cluster --to .${data}
\`\`\`${steps}

## Deploy

${usage}

## Check

\`\`\`sh
aicr validate --context my-cluster -r .
\`\`\`

## Releases, in order

| Release | Namespace | Version | Chart | Upgrades \`crds/\` |
|---|---|---|---|---|
${placements.map(row).join('\n')}
`;
}
