import { type Block, type Text, type Tone, table, textOf } from '@aicr/report';
import { groupBy, plural, summarise } from '@aicr/schema';

const TERMINAL_WIDTH = 80;

interface Cell {
  text: string;
  tone?: Tone;
}

/** One cluster's line in a fleet's report. */
export interface FleetRow {
  context: string;
  status: Cell;
  /** By component. One that the cluster does not have is left out, and shown as `absent`. */
  cells: ReadonlyMap<string, Cell>;
  absent: Text;
}

const widest = (texts: readonly Text[]) => Math.max(...texts.map((text) => textOf(text).length));
const rank = ({ tone }: Cell) => (tone === 'bad' ? 0 : tone === 'doubtful' ? 1 : 2);

/** As many names as fit, and at least one. */
function fitted(names: readonly string[], width: number): string {
  let shown = names.length;
  while (shown > 1 && summarise(names, shown).length > width) shown--;
  return summarise(names, shown);
}

function rowForEachCluster(clusters: readonly FleetRow[]): Block {
  const used =
    widest(['CONTEXT', ...clusters.map(({ context }) => context)]) +
    widest(['STATUS', ...clusters.map(({ status }) => status)]);
  const rows = clusters.map(({ context, status, cells }) => {
    const troubled = [...cells].filter(([, cell]) => rank(cell) < 2).sort(([, a], [, b]) => rank(a) - rank(b));
    const names = rank(status) < 2 ? troubled.map(([name]) => name) : [];
    return [context, status, fitted(names, TERMINAL_WIDTH - used - 4)];
  });
  return table(['CONTEXT', 'STATUS', 'NEEDS ATTENTION'], rows);
}

/** A matrix on a page. A terminal gets a column for each cluster while those fit, and else a row for each. */
export function fleetMatrix(
  clusters: readonly FleetRow[],
  components: readonly string[],
  overall: string,
  noun = 'COMPONENT',
): Block {
  const lineOf = ({ context, cells, absent, status }: FleetRow) => [
    context,
    ...components.map((name) => cells.get(name) ?? absent),
    status,
  ];
  const columns = [[noun, ...components, overall], ...clusters.map(lineOf)];
  const fits = columns.reduce((width, column) => width + widest(column) + 2, -2) <= TERMINAL_WIDTH;
  const across = (index: number) => columns.map((column) => column[index] ?? '');
  const worstFirst = clusters.toSorted((a, b) => rank(a.status) - rank(b.status));
  return {
    kind: 'matrix',
    header: ['CONTEXT', overall, ...components],
    rows: worstFirst.map((cluster) => [cluster.context, cluster.status, ...lineOf(cluster).slice(1, -1)]),
    instead: [
      fits
        ? table(
            across(0).map(textOf),
            [...components, overall].map((_, index) => across(index + 1)),
          )
        : rowForEachCluster(worstFirst),
    ],
  };
}

/** What several clusters have in common, once, with their names. */
export function sharedParts<R extends { context?: string }, T>(reports: readonly R[], partsOf: (report: R) => T[]) {
  const all = reports.flatMap((report) => partsOf(report).map((part) => ({ part, context: report.context ?? '' })));
  return [...groupBy(all, ({ part }) => JSON.stringify(part)).values()].flatMap((same) => {
    const contexts = same.map(({ context }) => context);
    const isAll = contexts.length > 3 && contexts.length === reports.length;
    const where = isAll ? `all ${plural(contexts.length, 'cluster')}` : summarise(contexts, 3);
    return same.slice(0, 1).map(({ part }) => ({ part, where }));
  });
}

/** What programs get: one cluster's report as it is, or several under the status of them all. */
export function reportData(reports: readonly object[], status: string): object {
  const [first, second] = reports;
  return first && !second ? first : { status, clusters: reports };
}
