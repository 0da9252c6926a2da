import {
  type ComponentDiff,
  type DiffReport,
  type FieldDiff,
  fleetDiffStatus,
  type ObjectDiff,
  type ReleaseDrift,
} from '@aicr/diff';
import { describeObject } from '@aicr/kube';
import {
  type Block,
  type Document,
  list,
  paragraph,
  type Section,
  section,
  shortened,
  type Tone,
  table,
} from '@aicr/report';
import { groupBy, MASKED, plural, summarise } from '@aicr/schema';
import { fleetMatrix, sharedParts } from './fleet.ts';

const MAX_VALUES = 40;
const MAX_OBJECTS = 50;
const MAX_FIELDS = 10;
const MAX_TEXT = 100;

/** Every object of a chart has these, and they would bury the other changes. */
const VERSION_LABEL = /^metadata\.labels\.(helm\\\.sh\/chart|app\\\.kubernetes\\\.io\/version|chart)$/;

const TONES: Record<DiffReport['status'], Tone> = { same: 'good', different: 'doubtful', unknown: 'bad' };

/** Of two long texts, the part around their first difference. */
function excerpt(text: string, other: string): string {
  if (text.length <= MAX_TEXT) return text;
  let same = 0;
  while (same < text.length && text[same] === other[same]) same++;
  const start = Math.max(0, Math.min(same - 20, text.length - MAX_TEXT));
  return `${start > 0 ? '...' : ''}${text.slice(start, start + MAX_TEXT)}${start + MAX_TEXT < text.length ? '...' : ''}`;
}

function fieldLine({ path, from, to, manager, changedAt }: FieldDiff): string {
  // Without quotes, the text "1" and the number 1 would look the same.
  const isPlain = (value: unknown) => typeof value === 'string' && /^\S+$/.test(value) && String(from) !== String(to);
  const textOf = (value: unknown) =>
    value === undefined ? 'unset' : value === MASKED || isPlain(value) ? String(value) : JSON.stringify(value);
  const [before, after] = [textOf(from), textOf(to)];
  const author = manager ? ` (by ${manager}${changedAt ? `, ${changedAt}` : ''})` : '';
  return `${path}: ${excerpt(before, after)} -> ${excerpt(after, before)}${author}`;
}

function objectList(objects: readonly ObjectDiff[], label: string, removed: string): Block {
  const items = objects.map((object) => {
    const details = shortened(object.fields.map(fieldLine), MAX_FIELDS).flat();
    const status = object.change === 'removed' ? removed : object.change;
    return { status, text: describeObject(object), details };
  });
  return list(items, { label, limit: MAX_OBJECTS });
}

function summaryOf({ change, from, to, install, values, manifests, objects = [] }: ComponentDiff): string {
  if (change !== 'changed') return change;
  const counts = Object.entries({ value: values, manifest: manifests, object: objects }).flatMap(
    ([noun, { length }]) => (length > 0 ? plural(length, noun) : []),
  );
  return [...(from === to ? [] : ['version']), ...install.map(({ path }) => path), ...counts].join(', ');
}

function componentSection({ component, install, values, manifests, objects = [] }: ComponentDiff): Section[] {
  if ([install, values, manifests, objects].every(({ length }) => length === 0)) return [];
  const notable = objects
    .map((object) => ({ ...object, fields: object.fields.filter(({ path }) => !VERSION_LABEL.test(path)) }))
    .filter(({ change, fields }) => change !== 'changed' || fields.length > 0);
  const relabelled = objects.length - notable.length;
  return [
    section(component, [
      list(install.map(fieldLine), { label: 'Install' }),
      list(values.map(fieldLine), { label: 'Values', limit: MAX_VALUES }),
      list(
        manifests.map(({ file, change }) => `${file}: ${change}`),
        { label: 'Manifests' },
      ),
      objectList(notable, 'Objects', 'removed'),
      paragraph(
        relabelled > 0
          ? `${plural(relabelled, 'other object changes', 'other objects change')} only in labels that give the version.`
          : '',
      ),
    ]),
  ];
}

function driftSection({ component, release, syncStatus, objects }: ReleaseDrift): Section {
  const label = syncStatus ? 'Objects that Argo CD reports' : 'Objects, from the stored manifest to the cluster';
  const title = syncStatus
    ? `${component}: Application ${release} is ${syncStatus}`
    : `${component}: release ${release} has drifted`;
  return section(title, [objectList(objects, label, 'gone')]);
}

const sectionsOf = ({ components, drift = [] }: DiffReport) => [
  ...components.flatMap(componentSection),
  ...drift.map(driftSection),
];

function notesOf({ notes, notCompared, errors }: DiffReport): string[] {
  const partial = [...groupBy(notCompared, ({ reason }) => reason)].map(
    ([reason, all]) =>
      `The values of ${summarise(all.map(({ component }) => component))} could not be compared: ${reason}.`,
  );
  return [...errors.map((error) => `Not compared: ${error}`), ...partial, ...notes];
}

function closingOf({ status, components, unchanged, drift, notCompared, errors }: DiffReport): string {
  const total = plural(components.length + unchanged.length, 'component');
  const drifted =
    drift &&
    (drift.length > 0
      ? plural(drift.length, 'release has drifted', 'releases have drifted')
      : errors.length === 0 && 'no release has drifted');
  const parts = [
    components.length > 0
      ? `${components.length} of ${total} ${components.length === 1 ? 'differs' : 'differ'}`
      : `no difference was found in ${total}`,
    drifted,
    notCompared.length > 0 && `the values of ${notCompared.length} could not be compared in full`,
    errors.length > 0 && plural(errors.length, 'read failed', 'reads failed'),
  ];
  const word = { same: 'Same', different: 'Different', unknown: 'Could not compare' }[status];
  return `${word}: ${parts.filter(Boolean).join('; ')}.`;
}

function fleetBlocks(reports: readonly DiffReport[]): Block[] {
  const rows = reports.map(({ context = '', status, components, drift = [], unchanged }) => ({
    context,
    status: { text: status, tone: TONES[status] },
    cells: new Map<string, { text: string; tone?: Tone }>([
      ...unchanged.map((name) => [name, { text: 'same' }] as const),
      ...drift.map(({ component }) => [component, { text: 'drifted', tone: TONES.different }] as const),
      ...components.map(({ component, change }) => [component, { text: change, tone: TONES.different }] as const),
    ]),
    absent: '-',
  }));
  const names = [...new Set(rows.flatMap(({ cells }) => [...cells.keys()]))].sort();
  return [
    fleetMatrix(rows, names, 'RESULT'),
    ...sharedParts(reports, sectionsOf).map(({ part, where }) => ({ ...part, title: `${part.title} (${where})` })),
    list(sharedParts(reports, notesOf).map(({ part, where }) => `${where}: ${part}`)),
  ];
}

export function diffDocument(reports: readonly DiffReport[]): Document {
  const [report, second] = reports;
  const status = fleetDiffStatus(reports);
  const title = 'Differences';
  if (!report || second) {
    const count = (wanted: string) => reports.filter((each) => each.status === wanted).length;
    const text = `Of ${plural(reports.length, 'cluster')}, ${count('different')} differ, ${count('same')} are the same and ${count('unknown')} could not be compared.`;
    return { title, verdict: { text, tone: TONES[status] }, blocks: fleetBlocks(reports) };
  }
  const rows = report.components.map((diff) => [diff.component, diff.from || '-', diff.to || '-', summaryOf(diff)]);
  return {
    title,
    subject: `From ${report.from}${report.context && report.from === 'cluster' ? ` ${report.context}` : ''} to ${report.to}`,
    verdict: { text: closingOf(report), tone: TONES[status] },
    blocks: [
      table(['COMPONENT', 'FROM', 'TO', 'DIFFERENCES'], rows),
      ...sectionsOf(report),
      ...notesOf(report).map((note) => paragraph(note)),
    ],
  };
}
