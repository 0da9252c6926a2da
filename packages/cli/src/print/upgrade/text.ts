import { printable, proseLines } from '@aicr/schema';
import type { Paint } from '../style.ts';
import { joinLines, textTable } from '../table.ts';
import type { Block } from './details.ts';
import type { Outline } from './outline.ts';
import { TONES } from './overview.ts';

const WIDTH = 110;

/** Never breaks inside `code`, so that a command can be copied whole. */
function wrap(text: string, indent: string, marker = ''): string[] {
  const lines: string[] = [];
  const hanging = indent + ' '.repeat(marker.length);
  let line = indent + marker;
  for (const word of printable(text).match(/(?:`[^`]*`|\S)+/g) ?? []) {
    const isEmpty = line.length === hanging.length;
    if (!isEmpty && line.length + 1 + word.length > WIDTH) {
      lines.push(line);
      line = hanging + word;
    } else line += isEmpty ? word : ` ${word}`;
  }
  return [...lines, line];
}

function wrapProse(text: string, indent: string, marker = ''): string[] {
  return proseLines(text).flatMap((line, index) =>
    wrap(line, indent, index === 0 ? marker : ' '.repeat(marker.length)),
  );
}

function blockLines(block: Block, indent: string, paint: Paint): string[] {
  const inner = `${indent}  `;
  switch (block.kind) {
    case 'text':
    case 'prose':
      return (block.kind === 'prose' ? wrapProse : wrap)(
        block.label ? `${block.label}: ${block.text}` : block.text,
        indent,
      );
    case 'list':
    case 'links':
      return [`${indent}${block.label}:`, ...block.items.flatMap((item) => wrap(item, inner, '- '))];
    case 'steps':
      return [
        `${indent}${block.label}:`,
        ...block.steps.flatMap(({ description, reason }, index) => {
          const marker = `${index + 1}. `;
          const why = reason ? wrapProse(`Why: ${reason}`, inner + ' '.repeat(marker.length)) : [];
          return [...wrapProse(description, inner, marker), ...why.map((line) => paint('faint', line))];
        }),
      ];
    case 'hop':
      return [
        '',
        indent + paint('strong', block.label),
        ...block.blocks.flatMap((each) => blockLines(each, inner, paint)),
      ];
  }
}

export function upgradeText(outline: Outline, paint: Paint): string {
  const { status, headline, header, rows, sections, closing } = outline;
  const notes = outline.notes.flatMap((note) => wrap(note, ''));
  const tone = ({ pass: 'good', fail: 'bad', unknown: 'doubtful' } as const)[status];
  return joinLines([
    printable(headline),
    ...(rows.length > 0 ? ['', ...textTable(header, rows, paint)] : []),
    ...sections.flatMap(({ row: { verdict }, title, blocks }) => [
      '',
      paint('strong', printable(title)) + (verdict ? ` (${paint(TONES[verdict], verdict)})` : ''),
      ...blocks.flatMap((block) => blockLines(block, '  ', paint)),
    ]),
    ...(notes.length > 0 ? ['', ...notes] : []),
    '',
    paint(tone, closing),
  ]);
}
