import { groupBy, plural, summarise } from '@aicr/schema';
import { fleetStatus, type UpgradeReport } from '@aicr/upgrade-check';
import type { Cell } from '../table.ts';
import { type Section, sections } from './details.ts';
import { closingLine, footnotes, fromText, headline, overview, TONES } from './overview.ts';

/** What a report for people says, whether it is then set as text or as Markdown. */
export interface Outline {
  status: UpgradeReport['status'];
  headline: string;
  header: string[];
  rows: Cell[][];
  sections: Section[];
  notes: string[];
  closing: string;
}

function clusterOutline(report: UpgradeReport): Outline {
  const { status } = report;
  return {
    status,
    headline: headline(report),
    ...overview(report),
    sections: sections(report),
    notes: footnotes(report),
    closing: closingLine(report),
  };
}

const STATUS_CELLS = {
  pass: { text: 'PASS', tone: 'good' },
  fail: { text: 'FAIL', tone: 'bad' },
  unknown: { text: 'COULD NOT CHECK', tone: 'doubtful' },
} as const;

function cellOf(report: UpgradeReport, component: string): Cell {
  const row = report.components.find((each) => each.component === component);
  if (row)
    return {
      text: `${row.verdict ?? row.change}${row.from ? ` (${fromText(row)})` : ''}`,
      tone: row.verdict && TONES[row.verdict],
    };
  if (report.unchanged.some((each) => each.component === component)) return 'unchanged';
  return report.errors.length > 0 ? '?' : '-';
}

/** What several clusters have in common is said once, with their names. */
function shared<T>(
  reports: readonly UpgradeReport[],
  partsOf: (report: UpgradeReport) => T[],
  keyOf: (part: T) => string,
): { part: T; where: string }[] {
  const all = reports.flatMap((report) => partsOf(report).map((part) => ({ part, context: report.context ?? '' })));
  return [...groupBy(all, ({ part }) => keyOf(part)).values()].flatMap((same) =>
    same.slice(0, 1).map(({ part }) => ({
      part,
      where: summarise(
        same.map(({ context }) => context),
        reports.length,
      ),
    })),
  );
}

function fleetOutline(first: UpgradeReport, reports: readonly UpgradeReport[]): Outline {
  const components = new Set(
    reports.flatMap((report) => [...report.components, ...report.unchanged].map(({ component }) => component)),
  );
  const status = fleetStatus(reports);
  const passing = reports.filter((report) => report.status === 'pass').length;
  return {
    status,
    headline: headline({ ...first, context: undefined }),
    header: ['COMPONENT', ...reports.map(({ context = '' }) => context)],
    rows: [
      ...[...components].sort().map((component) => [component, ...reports.map((report) => cellOf(report, component))]),
      ['(cluster)', ...reports.map((report) => STATUS_CELLS[report.status])],
    ],
    sections: shared(reports, sections, ({ title, blocks }) => JSON.stringify([title, blocks])).map(
      ({ part, where }) => ({ ...part, title: `${part.title}, on ${where}` }),
    ),
    notes: shared(
      reports,
      (report) => footnotes({ ...report, unchanged: report.unchanged.filter(({ notes }) => notes) }),
      String,
    ).map(({ part, where }) => `${where}: ${part}`),
    closing: `${STATUS_CELLS[status].text}: ${passing} of ${plural(reports.length, 'cluster')} passed.`,
  };
}

export function outlineOf(reports: readonly UpgradeReport[]): Outline {
  const [first] = reports as [UpgradeReport];
  return reports.length === 1 ? clusterOutline(first) : fleetOutline(first, reports);
}
