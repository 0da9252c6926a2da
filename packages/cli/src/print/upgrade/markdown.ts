import { escapeMarkdown, markdownProse } from '@aicr/schema';
import type { UpgradeReport } from '@aicr/upgrade-check';
import { joinLines, markdownTable } from '../table.ts';
import { type Block, sections } from './details.ts';
import { closingLine, footnotes, headline, overview } from './overview.ts';

const link = (url: string) => (/^https?:\/\/[!#-;=?-~]+$/.test(url) ? `<${url}>` : escapeMarkdown(url));

function blockLines(block: Block): string[] {
  const label = block.label ? `**${escapeMarkdown(block.label)}:**` : '';
  switch (block.kind) {
    case 'text':
    case 'prose':
      return ['', `${label} ${(block.kind === 'prose' ? markdownProse : escapeMarkdown)(block.text)}`.trim()];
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
            `${index + 1}. ${markdownProse(description)}${reason ? ` _Why:_ ${markdownProse(reason)}` : ''}`,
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
