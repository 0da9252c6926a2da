import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  chooseFormat,
  code,
  escapeMarkdown,
  link,
  list,
  paragraph,
  prose,
  render,
  section,
  table,
  toMarkdown,
  toText,
} from '../src/index.ts';

const everywhere = (text) => ({
  title: text,
  subject: text,
  verdict: { text, tone: 'bad' },
  blocks: [
    table([text], [[text]]),
    section(
      text,
      [
        paragraph(text, text),
        list([{ status: text, text: link(text), details: [text] }], { label: text }),
        { kind: 'steps', label: text, steps: [{ description: text, reason: text }] },
        code(text),
      ],
      text,
    ),
  ],
});

it('lets no text drive a terminal', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('\x1b', '\x9b', '\r', '\n', '\u202e', 'a', '`', ' ') }), (text) => {
      for (const write of [toText, toMarkdown]) expect(write(everywhere(text))).not.toMatch(/[^\n -~]/);
    }),
    { seed: 1 },
  );
});

it.each([
  ['<b>|[x](y) `z`\n# h', '\\<b\\>\\|\\[x\\](y) \\`z\\` \\# h'],
  ['1. first', '1\\. first'],
  ['    - indented', '\\- indented'],
  [prose('Run `a | b`.\nThen *this*.'), 'Run `a | b`.<br>Then \\*this\\*.'],
  [link('https://example.com/a_b'), '<https://example.com/a_b>'],
  [link('javascript:alert(1)'), 'javascript:alert(1)'],
])('writes %j in Markdown as %s', (text, expected) => {
  expect(toMarkdown({ title: 'T', blocks: [paragraph(text)] })).toBe(`## T\n\n${expected}\n`);
});

it('keeps commands inside their fence, and cells inside their row', () => {
  expect(toMarkdown({ title: 'T', blocks: [code('```\nx')] })).toContain('````sh\n```\nx\n````');
  expect(escapeMarkdown('a|b\nc')).toBe('a\\|b c');
});

it('shortens a list for people, and never the data', () => {
  const names = ['a', 'b', 'c'];
  const result = { data: { names }, document: () => ({ title: 'T', blocks: [list(names, { limit: 2 })] }) };
  expect(render('table', result)).toBe('a\nb\nand 1 more; `format: json` lists them all\n');
  expect(JSON.parse(render('json', result))).toEqual({ names });
});

it('leaves out blocks that have nothing to show', () => {
  const blocks = [table(['A'], []), list([], { label: 'None' }), paragraph('', 'Empty')];
  expect(toText({ title: 'T', verdict: 'Done.', blocks })).toBe('Done.\n');
});

it.each([
  [undefined, undefined, 'table'],
  ['r.txt', undefined, 'table'],
  ['R.JSON', undefined, 'json'],
  ['r.md', undefined, 'markdown'],
  ['r.md', 'json', 'json'],
])('writes %s with --format %s as %s', (file, format, expected) => {
  expect(chooseFormat(['table', 'json', 'markdown'], file, format)).toBe(expected);
});

it.each(['r.xml', 'r.yml', 'r.html', 'r.csv'])('refuses %s for a command that lacks its format', (file) => {
  expect(() => chooseFormat(['table', 'json'], file)).toThrow(/cannot write \.\w+ files; use one of \.json$/);
});
