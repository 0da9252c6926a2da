import { escapeMarkdown, markdownProse } from '@aicr/schema';
import { joinLines, markdownTable } from '../table.ts';
import type { Block } from './details.ts';
import type { Outline } from './outline.ts';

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

export function upgradeMarkdown(outline: Outline): string {
  const { headline, header, rows, sections, closing } = outline;
  const notes = outline.notes.map((note) => `- ${escapeMarkdown(note)}`);
  return joinLines([
    '## Upgrade check',
    '',
    `**${escapeMarkdown(closing)}**`,
    '',
    `${escapeMarkdown(headline)}.`,
    ...(rows.length > 0 ? ['', ...markdownTable(header, rows)] : []),
    ...sections.flatMap(({ row: { verdict }, title, blocks }) => [
      '',
      `### ${escapeMarkdown(title)}${verdict ? ` (${verdict})` : ''}`,
      ...blocks.flatMap(blockLines),
    ]),
    ...(notes.length > 0 ? ['', '---', '', ...notes] : []),
  ]);
}
