import { escapeMarkdown, printable } from '@aicr/schema';
import type { Paint, Tone } from './style.ts';

/** Cells hold raw text: both tables escape it. */
export type Cell = string | { text: string; tone: Tone | undefined };

const textOf = (cell: Cell) => (typeof cell === 'string' ? cell : cell.text);

/** Lines with aligned columns. */
export function textTable(header: readonly string[], rows: readonly (readonly Cell[])[], paint: Paint): string[] {
  const all = [header.map((title): Cell => ({ text: title, tone: 'faint' })), ...rows];
  const texts = all.map((row) => row.map((cell) => printable(textOf(cell))));
  const widths = header.map((_, column) =>
    texts.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return all.map((row, index) =>
    row
      .map((cell, column) => {
        const text = texts[index]?.[column] ?? '';
        return (
          paint(typeof cell === 'string' ? undefined : cell.tone, text) +
          ' '.repeat((widths[column] ?? 0) - text.length)
        );
      })
      .join('  ')
      .trimEnd(),
  );
}

export function markdownTable(header: readonly string[], rows: readonly (readonly Cell[])[]): string[] {
  const line = (cells: readonly Cell[]) => `| ${cells.map((cell) => escapeMarkdown(textOf(cell))).join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)];
}

export const joinLines = (lines: readonly string[]) => `${lines.join('\n')}\n`;
