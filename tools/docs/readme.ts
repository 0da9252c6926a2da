import { readFileSync } from 'node:fs';

export function codeBlocks(markdown: string, language: string): string[] {
  return [...markdown.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code = '']) => code);
}

/** The arguments of each aicr command in the README's three shell blocks. */
export function readmeCommands() {
  const readme = readFileSync(new URL('../../README.md', import.meta.url), 'utf8');
  const [[first] = [], offline, live] = codeBlocks(readme, 'sh').map((block) =>
    [...block.matchAll(/\baicr (.*)/g)].map(([, args = '']) => args.split(' ')),
  );
  return { first, offline, live };
}
