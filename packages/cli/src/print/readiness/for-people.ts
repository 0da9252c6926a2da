import { escapeMarkdown, printable } from '@aicr/schema';
import type { FindingStatus } from '@aicr/validator';
import type { Paint, Tone } from '../style.ts';
import { joinLines, markdownTable, textTable } from '../table.ts';
import type { Outline } from './outline.ts';

const TONES: Record<FindingStatus, Tone> = { passed: 'good', failed: 'bad', error: 'doubtful', skipped: 'faint' };

export function asText({ heading, header, rows, sections, closing }: Outline, paint: Paint): string {
  const details = sections.flatMap(({ title, items }) => [
    '',
    paint('strong', printable(title)),
    ...items.flatMap(({ status, text, causes }) => [
      `  ${paint(TONES[status], status.padEnd(7))}  ${printable(text)}`,
      ...causes.map((cause) => `${' '.repeat(13)}${printable(cause)}`),
    ]),
  ]);
  return joinLines([
    printable(heading),
    '',
    ...textTable(header, rows, paint),
    ...details,
    '',
    paint(closing.tone, closing.text),
  ]);
}

export function asMarkdown({ heading, header, rows, sections, closing }: Outline): string {
  const details = sections.flatMap(({ title, items }) => [
    '',
    `### ${escapeMarkdown(title)}`,
    '',
    ...items.flatMap(({ status, text, causes }) => [
      `- **${status}** ${escapeMarkdown(text)}`,
      ...causes.map((cause) => `  - ${escapeMarkdown(cause)}`),
    ]),
  ]);
  return joinLines([`## ${closing.text}`, '', escapeMarkdown(heading), '', ...markdownTable(header, rows), ...details]);
}
