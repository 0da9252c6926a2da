import type { GatePlan, NodePlan, RulePlan } from '@aicr/node-readiness';
import { escapeMarkdown, plural, printable, summarise } from '@aicr/schema';
import type { Paint, Tone } from './style.ts';
import { type Cell, joinLines, markdownTable, textTable } from './table.ts';

const HEADER = ['NODE', 'STATE', 'TAINT', 'WHY'];

const TONES: Record<NodePlan['state'], Tone | undefined> = {
  held: 'bad',
  grace: 'doubtful',
  unknown: 'doubtful',
  ready: 'good',
  completed: 'good',
  unselected: undefined,
};

const rowsOf = ({ nodes }: RulePlan): Cell[][] =>
  nodes.map(({ node, state, action, reason }) => [node, { text: state, tone: TONES[state] }, action, reason]);

const titleOf = ({ name, taint, enforcementMode, dryRun }: RulePlan) =>
  `${name}: ${taint}, ${enforcementMode}${dryRun ? ', as if dryRun were off' : ''}`;

function closingOf({ summary, unselectedNodes }: RulePlan): string[] {
  const { selected, held, taintsToAdd, taintsToRemove } = summary;
  return [
    ...(unselectedNodes.length > 0 ? [`Not selected: ${summarise(unselectedNodes)}.`] : []),
    `Would hold ${held} of ${plural(selected, 'selected node')}, adding ${plural(taintsToAdd, 'taint')} and removing ${taintsToRemove}.`,
  ];
}

export function planTable({ context, evaluatedAt, rules }: GatePlan, paint: Paint): string {
  const sections = rules.flatMap((rule) => [
    '',
    paint('strong', printable(titleOf(rule))),
    ...(rule.nodes.length > 0 ? textTable(HEADER, rowsOf(rule), paint) : []),
    ...closingOf(rule).map(printable),
    ...rule.warnings.map((warning) => paint('doubtful', printable(`warning: ${warning}`))),
  ]);
  return joinLines([printable(`Node gate plan for ${context} at ${evaluatedAt}`), ...sections]);
}

export function planMarkdown({ context, evaluatedAt, rules }: GatePlan): string {
  const sections = rules.flatMap((rule) => [
    '',
    `### ${escapeMarkdown(titleOf(rule))}`,
    ...(rule.nodes.length > 0 ? ['', ...markdownTable(HEADER, rowsOf(rule))] : []),
    '',
    escapeMarkdown(closingOf(rule).join(' ')),
    ...rule.warnings.flatMap((warning) => ['', `**Warning:** ${escapeMarkdown(warning)}`]),
  ]);
  return joinLines([`## ${escapeMarkdown(`Node gate plan for ${context} at ${evaluatedAt}`)}`, ...sections]);
}
