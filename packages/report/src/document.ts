import { optionName, type Step } from '@aicr/schema';

export type Tone = 'good' | 'bad' | 'doubtful' | 'faint';

/** Raw text, which each writer escapes. Only `prose` has markup: `code spans` and line breaks. */
export type Text = string | { text: string; tone?: Tone; as?: 'prose' | 'link' };

/** A list entry, such as a finding with its status and its causes. */
export interface Item {
  status?: Text;
  text: Text;
  details?: readonly string[];
}

export interface Section {
  kind: 'section';
  title: Text;
  status?: Text;
  blocks: Block[];
}

/** A set of things, such as the nodes of a pool. Each is a cell that opens to its items. */
export interface GridGroup {
  title: string;
  cells: readonly { name: string; status: Text; items: readonly Item[] }[];
}

/** With a `limit`, a terminal and Markdown show only that many items or rows, and count the rest. */
export type Block = TextBlock | PageBlock;

export type TextBlock =
  | Section
  | { kind: 'paragraph'; label?: string; text: Text }
  | { kind: 'list'; label?: string; items: readonly Item[]; limit?: number }
  | { kind: 'steps'; label: string; steps: readonly Pick<Step, 'description' | 'reason'>[] }
  | { kind: 'table'; header: readonly string[]; rows: readonly (readonly Text[])[]; limit?: number }
  | { kind: 'code'; text: string };

/** These need a page. A terminal and Markdown show no grid, `instead` for a matrix, and a timeline's sections. */
type PageBlock =
  | { kind: 'grid'; groups: readonly GridGroup[] }
  | { kind: 'matrix'; header: readonly string[]; rows: readonly (readonly Text[])[]; instead: Block[] }
  | { kind: 'timeline'; sections: Section[] };

/** A report for people, in no format yet. */
export interface Document {
  /** The heading of a page. A terminal does not show it. */
  title: string;
  /** What was examined, such as `Context: prod`. */
  subject?: string;
  /** The answer in one sentence: first on a page, and last in a terminal. */
  verdict?: Text;
  blocks: Block[];
}

export const textOf = (text: Text) => (typeof text === 'string' ? text : text.text);

export const partsOf = (text: Text): Exclude<Text, string> => (typeof text === 'string' ? { text } : text);

export const prose = (text: string): Text => ({ text, as: 'prose' });

export const link = (text: string): Text => ({ text, as: 'link' });

export const paragraph = (text: Text, label?: string): Block => ({ kind: 'paragraph', label, text });

/** Without a label, a terminal prints one whole item to a line, for grep. */
export function list(items: readonly (string | Item)[], options?: { label?: string; limit?: number }): Block {
  return { kind: 'list', items: items.map((item) => (typeof item === 'string' ? { text: item } : item)), ...options };
}

export function table(header: readonly string[], rows: readonly (readonly Text[])[], limit?: number): Block {
  return { kind: 'table', header, rows, limit };
}

/** Shell commands, to be copied as they are. */
export const code = (text: string): Block => ({ kind: 'code', text });

export function section(title: Text, blocks: Block[], status?: Text): Section {
  return { kind: 'section', title, status, blocks };
}

/** Writers leave out a block that has nothing to show, so builders need not. */
export function hasContent(block: Block): boolean {
  if (block.kind === 'list') return block.items.length > 0;
  if (block.kind === 'steps') return block.steps.length > 0;
  if (block.kind === 'grid') return block.groups.length > 0;
  if (block.kind === 'timeline') return block.sections.length > 0;
  if (block.kind === 'table' || block.kind === 'matrix') return block.rows.length > 0;
  return block.kind === 'section' || textOf(block.text) !== '';
}

/** What a format without a page shows of these blocks. */
export function textBlocks(blocks: readonly Block[]): TextBlock[] {
  return blocks.filter(hasContent).flatMap((block) => {
    if (block.kind === 'grid') return [];
    if (block.kind === 'matrix') return textBlocks(block.instead);
    return block.kind === 'timeline' ? block.sections : block;
  });
}

/** The entries within the limit, and a line that counts the others if there are any. */
export function shortened<T>(entries: readonly T[], limit = entries.length): [shown: T[], rest: string[]] {
  const rest = entries.length - limit;
  return [
    entries.slice(0, limit),
    rest > 0 ? [`and ${rest} more; ${optionName('format', 'json')} lists them all`] : [],
  ];
}
