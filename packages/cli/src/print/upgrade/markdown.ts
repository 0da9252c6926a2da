import { escapeMarkdown, printable } from '@aicr/schema';
import type { UpgradeReport } from '@aicr/upgrade-check';
import { joinLines, markdownTable } from '../table.ts';
import { type Block, sections } from './details.ts';
import { closingLine, footnotes, headline, overview } from './overview.ts';

/** Keeps a record's `code`, inside which Markdown gives nothing a meaning, and escapes the rest. */
function prose(text: string): string {
  const parts = printable(text.trim()).split(/((?<!`)`[^`]+`(?!`))/);
  return parts.map((part, index) => (index % 2 === 1 ? part : escapeMarkdown(part))).join('');
}

const link = (url: string) => (/^https?:\/\/[!#-;=?-~]+$/.test(url) ? `<${url}>` : escapeMarkdown(url));

function blockLines(block: Block): string[] {
  const label = block.label ? `**${escapeMarkdown(block.label)}:**` : '';
  switch (block.kind) {
    case 'text':
    case 'prose':
      return ['', `${label} ${(block.kind === 'prose' ? prose : escapeMarkdown)(block.text)}`.trim()];
    case 'list':
    case 'links':
      return [
        '',
        label,
        '',
        ...block.items.map((item) => `- ${(block.kind === 'links' ? link : escapeMarkdown)(item)}`),
      ];
    case 'steps':
      return [
        '',
        label,
        '',
        ...block.steps.map(
          ({ description, reason }, index) =>
            `${index + 1}. ${prose(description)}${reason ? ` _Why:_ ${prose(reason)}` : ''}`,
        ),
      ];
    case 'hop':
      return ['', `#### ${escapeMarkdown(block.label)}`, ...block.blocks.flatMap(blockLines)];
  }
}

export function upgradeMarkdown(report: UpgradeReport): string {
  const { header, rows } = overview(report);
  const notes = footnotes(report).map((note) => `- ${escapeMarkdown(note)}`);
  return joinLines([
    '## Upgrade check',
    '',
    `**${escapeMarkdown(closingLine(report))}**`,
    '',
    `${escapeMarkdown(headline(report))}.`,
    ...(rows.length > 0 ? ['', ...markdownTable(header, rows)] : []),
    ...sections(report).flatMap(({ row: { verdict }, title, blocks }) => [
      '',
      `### ${escapeMarkdown(title)}${verdict ? ` (${verdict})` : ''}`,
      ...blocks.flatMap(blockLines),
    ]),
    ...(notes.length > 0 ? ['', '---', '', ...notes] : []),
  ]);
}
