import { describeOrigin } from '@aicr/inventory';
import { type Block, type Text, type Tone, table } from '@aicr/report';
import { groupBy, plural, summarise } from '@aicr/schema';
import { type Row, type UpgradeReport, VERDICTS, type Verdict } from '@aicr/upgrade-check';

const TONES: Record<Verdict, Tone> = {
  safe: 'good',
  manual: 'doubtful',
  unknown: 'doubtful',
  unversioned: 'doubtful',
  blocked: 'bad',
};

export const verdictCell = ({ verdict, change }: Row) => ({
  text: verdict ?? (change === 'values' ? 'changed' : change),
  tone: verdict && TONES[verdict],
});

export const fromText = ({ change, from, fromVersion }: Row) =>
  (change === 'replaced' ? `${from} ${fromVersion ?? ''}`.trim() : from) || (change === 'added' ? '-' : '?');

export const toText = ({ change, to }: Row) => to || (change === 'removed' ? '-' : '?');

function remarks(row: Row): string {
  const {
    change,
    verdict,
    reason,
    jump,
    downgrade,
    steps,
    route,
    identityChanges = [],
    valueChanges,
    manifestChanges,
    accepted,
    failsRun,
  } = row;
  return [
    verdict && (change === 'replaced' || change === 'removed') && reason !== 'removed' && change,
    !verdict && change === 'removed' && 'stays installed',
    reason !== 'recorded' && reason,
    jump && (downgrade ? `${jump} back` : jump),
    ...identityChanges.map(({ field }) => (change === 'replaced' && field === 'chart' ? false : `new ${field}`)),
    valueChanges && plural(valueChanges.length, 'value'),
    manifestChanges && plural(manifestChanges.length, 'manifest'),
    route ? `route of ${route.length}` : steps && plural(steps.length, 'step'),
    accepted ? 'accepted' : verdict === 'unknown' && !failsRun && 'allowed',
  ]
    .filter(Boolean)
    .join(', ');
}

export function overview({ components }: UpgradeReport): Block {
  const hasOrigins = components.some(({ origin }) => origin);
  return table(
    ['COMPONENT', 'FROM', 'TO', 'VERDICT', 'NOTES', ...(hasOrigins ? ['READ FROM'] : [])],
    components.map((row): Text[] => [
      row.component,
      fromText(row),
      toText(row),
      verdictCell(row),
      remarks(row),
      ...(hasOrigins ? [row.origin ? describeOrigin(row.origin) : ''] : []),
    ]),
  );
}

export function headline({ from, to, context, kubernetes, deployer }: UpgradeReport): string {
  const facts = [
    context && `context ${context}`,
    kubernetes && `Kubernetes ${kubernetes}`,
    deployer && `deployer ${deployer}`,
  ]
    .filter(Boolean)
    .join(', ');
  return `From ${from} to ${to}${facts && ` (${facts})`}`;
}

/** What applies to the run as a whole, and to components that have no row. */
export function footnotes(report: UpgradeReport): string[] {
  const { unchanged, notes, errors, atRisk, components, context, notCompared = [], withoutKubernetesRange } = report;
  const limits = [...groupBy(notCompared, ({ reason }) => reason)].map(
    ([reason, same]) =>
      `Not fully compared, because ${reason}: ${summarise(
        same.map(({ component }) => component),
        25,
      )}.`,
  );
  const sources = [...groupBy(unchanged, ({ origin }) => origin?.source)].map(([source, same]) => {
    const where = source ? `, as ${source === 'helm' ? 'Helm' : 'Argo CD'} recorded` : '';
    return `Unchanged${where}: ${summarise(
      same.map(({ component, version }) => `${component} ${version}`),
      25,
    )}.`;
  });
  const examined = atRisk.kinds?.reduce((total, kind) => total + kind.examined, 0) ?? 0;
  const scan = atRisk.scanned
    ? `At-risk scan: ${atRisk.findings?.length ?? 0} of ${plural(examined, 'object')} unmanaged.`
    : `At-risk scan: not checked (${atRisk.reason}${context ? '' : '; use --scan-cluster'}).`;
  return [
    ...sources,
    ...unchanged.flatMap(({ component, notes = [] }) => notes.map((note) => `${component}: ${note}`)),
    ...limits,
    ...(withoutKubernetesRange ? [`No recorded Kubernetes range: ${summarise(withoutKubernetesRange, 25)}.`] : []),
    ...notes,
    ...(components.some(({ jump, change }) => jump || change === 'replaced') ? [scan] : []),
    ...errors.map((error) => `Could not check: ${error}`),
  ];
}

/** It calls nothing safe while anything is unknown. */
function resultOf({ status, components, summary }: UpgradeReport): string {
  const inDoubt = status === 'unknown' || summary.unknown + summary.unversioned > 0;
  const counts = groupBy(components, (row) => verdictCell(row).text);
  const parts = [...VERDICTS.toReversed(), 'changed', 'added', 'removed'].flatMap((kind) => {
    const count = counts.get(kind)?.length;
    return count ? `${count} ${kind === 'safe' && inDoubt ? 'verified' : kind}` : [];
  });
  const tally = `${[...parts, `${summary.unchanged} unchanged`].join(', ')}${summary.accepted > 0 ? `; ${summary.accepted} accepted` : ''}`;
  if (status === 'unknown') return `COULD NOT CHECK: ${tally}.`;
  if (status === 'fail')
    return `FAIL: ${summary.failing} of ${plural(summary.components, 'change')} ${summary.failing === 1 ? 'needs' : 'need'} attention (${tally}).`;
  if (components.length === 0) return `PASS: no changes found (${tally}).`;
  const isAllowed = components.some(({ verdict, accepted }) => verdict === 'unknown' && !accepted);
  return `PASS${isAllowed ? ', by --allow-unknown' : ''}: ${tally}.`;
}

/** What a closing line must admit was not checked. */
export function limitsOf(reports: readonly UpgradeReport[]): string {
  const count = (names: (report: UpgradeReport) => string[] | undefined) =>
    new Set(reports.flatMap((report) => names(report) ?? [])).size;
  const notCompared = count((report) => report.notCompared?.map(({ component }) => component));
  const withoutRange = count((report) => report.withoutKubernetesRange);
  const withoutRelease = count((report) => report.withoutRelease);
  return [
    withoutRelease > 0 ? ` Not checked: ${plural(withoutRelease, 'component')} with no release.` : '',
    notCompared > 0 ? ` Values or manifests were not fully compared for ${plural(notCompared, 'component')}.` : '',
    withoutRange > 0 ? ` No Kubernetes range is recorded for ${plural(withoutRange, 'component')}.` : '',
  ].join('');
}

export const closingLine = (report: UpgradeReport) => resultOf(report) + limitsOf([report]);
