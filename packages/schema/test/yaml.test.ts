import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { parse as parseWithYamlPackage } from 'yaml';
import { InputError, loadDocument, parseYaml, RECIPE, readSource, toYaml } from '../src/index.ts';
import { toYamlByLibrary } from '../src/yaml/write.ts';

const parse = (text) => parseYaml({ name: 'f.yaml', text });

describe('a recipe as people save it', () => {
  const folder = mkdtempSync(join(tmpdir(), 'aicr-yaml-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  function load(content, options) {
    writeFileSync(join(folder, 'recipe.yaml'), content);
    return loadDocument(RECIPE, readSource(join(folder, 'recipe.yaml'), options));
  }
  const clean = 'componentRefs:\n  - name: a\n    version: "1.10"\n  - name: b\n    version: "1.10"\n';
  const expected = {
    componentRefs: [
      { name: 'a', version: '1.10' },
      { name: 'b', version: '1.10' },
    ],
  };

  it.each([
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['a BOM', `\ufeff${clean}`],
    ['tabs in comments', `#\ta\tcomment\n${clean.replace('name: a', 'name: a\t#\tfirst')}`],
    ['document markers', `---\n${clean}---\n# nothing more\n`],
    ['an unquoted version', clean.replaceAll('"', '')],
    ['anchors and a merge key', 'componentRefs:\n  - &a {name: a, version: 1.10}\n  - <<: *a\n    name: b\n'],
    ['fields left empty', `${clean}    overrides:\nconstraints:\n`],
    ['JSON', JSON.stringify(expected)],
    ['JSON indented with tabs, with bare numbers', JSON.stringify(expected, null, '\t').replaceAll('"1.10"', '1.10')],
  ])('with %s', (_with, content) => {
    expect(load(content)).toEqual(expected);
  });

  it.each([
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le'), /not UTF-8/],
    ['two documents', `${clean}---\n${clean}`, /has 2 YAML documents/],
    ['a key given twice', `${clean}    version: "2"\n`, /recipe.yaml:6:5: invalid YAML: duplicated mapping key/],
    ['tabs for indentation', 'componentRefs:\n\t- name: a\n', /recipe.yaml:2:1: invalid YAML: tab/],
    ['a non-breaking space', `kind:\u00a0RecipeResult\n${clean}`, /invalid YAML: .*non-breaking space/],
    [
      'a component indented with non-breaking spaces',
      `${clean}\u00a0\u00a0- name: c\n`,
      /recipe.yaml:6:1: a key starts with the invisible character \\u00a0/,
    ],
    [
      'values indented with them',
      `${clean}    overrides:\n      a:\n      \u00a0\u00a0b: 1\n`,
      /recipe.yaml:8:7: a key/,
    ],
    ['a second byte order mark', `${clean}\ufeffconstraints: []\n`, /recipe.yaml:6:1: .*\\ufeff/],
    ['an unquoted >=', `${clean}constraints:\n  - value: >= 1.32\n`, /recipe.yaml:7:.*put quotes around .* >$/],
    ['an unquoted !=', `${clean}constraints:\n  - value: != cos\n`, /recipe.yaml:7:.*put quotes around .* !=$/],
    ['a Markdown fence', `\`\`\`yaml\n${clean}\`\`\`\n`, /remove the Markdown fence/],
    ['a // comment', '// mine\n{\n  "componentRefs": []\n}\n', /remove the \/\/ comment/],
    ['nothing in it', '# only a comment\n', /is empty; expected a RecipeResult/],
  ])('is refused with %s', (_with, content, message) => {
    expect(() => load(content)).toThrow(message);
  });

  it('is refused past the size limit', () => {
    expect(() => load('#'.repeat(2 ** 20 + 1), { maxBytes: 2 ** 20 })).toThrow(/larger than the limit of 1 MiB/);
  });

  it('names a file that cannot be read', () => {
    expect(() => readSource(join(folder, 'none'))).toThrow(/none: cannot be read: no such file or directory/);
  });
});

describe('free-form values', () => {
  it.each([
    ['a: yes', { a: true }],
    ['on: off', { on: false }],
    ['mode: 0644', { mode: 420 }],
    ['ratio: 0.50', { ratio: 0.5 }],
    ['version: 580.10', { version: '580.10' }],
    ['tag: 1.0', { tag: '1.0' }],
    ['day: 2024-01-01', { day: '2024-01-01' }],
    ['id: 12345678901234567890', { id: '12345678901234567890' }],
    ['drop: null', { drop: null }],
  ])('reads %s', (text, value) => {
    expect(parse(text)).toEqual(value);
  });

  it('keeps __proto__ as an ordinary key', () => {
    expect(Object.keys(parse('__proto__: {polluted: true}'))).toEqual(['__proto__']);
    expect({}.polluted).toBeUndefined();
  });
});

describe('limits', () => {
  const doubling = Array.from({ length: 40 }, (_, level) => `l${level + 1}: &l${level + 1} [*l${level}, *l${level}]`);
  const merging = (times) =>
    `a: &a {${Array.from({ length: 100 }, (_, key) => `k${key}: 1`)}}\nb:\n${'- <<: *a\n'.repeat(times)}`;

  it('lets hundreds of components merge shared values', () => {
    expect(parse(merging(500)).b).toHaveLength(500);
  });

  it.each([
    ['merges without end', merging(5000), /maxTotalMergeKeys \(200000\)/],
    ['aliases that multiply', ['l0: &l0 x', ...doubling].join('\n'), /aliases expand/],
    ['an alias of itself', 'a: &a [*a]', /limit of 100 levels/],
    ['deep nesting', `${'['.repeat(100_000)}${']'.repeat(100_000)}`, /maxDepth \(100\)/],
  ])('refuses %s', (_what, text, message) => {
    expect(() => parse(text)).toThrow(message);
  });
});

describe('properties', () => {
  const tricky = fc.constantFrom(
    'y',
    'no',
    'On',
    '~',
    'null',
    '1.10',
    '0644',
    '0o7',
    '0x1F',
    '1_000',
    '1e3',
    '1:30',
    '.inf',
    '<<',
    '=',
    '2024-01-01',
    '{{ x }}',
    '# a',
    '- a',
    'a: b',
    '---',
    ' a',
    'a\n',
    '\n a',
    'a\r\nb',
    '\u0085',
    '\u2028',
    '\u007f',
    '\ufeff',
  );
  const text = fc.oneof(
    tricky,
    fc.string(),
    fc.array(tricky, { maxLength: 3 }).map((parts) => parts.join('')),
  );
  const { data } = fc.letrec((tie) => ({
    data: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.integer(),
      fc.boolean(),
      fc.constant(null),
      fc.array(tie('data'), { maxLength: 3 }),
      fc.dictionary(text, tie('data'), { maxKeys: 3, noNullPrototype: true }),
    ),
  }));

  it('what is written reads back the same, here and in YAML 1.1 and 1.2', () => {
    fc.assert(
      fc.property(data, (value) => {
        const written = toYaml({ value });
        expect(parse(written)).toEqual({ value });
        for (const version of ['1.1', '1.2']) expect(parseWithYamlPackage(written, { version })).toEqual({ value });
      }),
      { seed: 3, numRuns: 1000 },
    );
  });

  it('a damaged recipe loads or is an InputError, never a crash', () => {
    const recipe = toYaml({
      componentRefs: [
        {
          name: 'a',
          readiness: { namespace: 'a', selector: 'k=v', workloads: [{ kind: 'Deployment', name: 'a' }] },
          crds: ['a.b.c'],
        },
      ],
    });
    fc.assert(
      fc.property(fc.nat(recipe.length), fc.nat(12), text, (at, removed, inserted) => {
        try {
          expect(
            loadDocument(RECIPE, { name: 'f', text: recipe.slice(0, at) + inserted + recipe.slice(at + removed) }),
          ).toHaveProperty('componentRefs');
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      }),
      { seed: 4, numRuns: 1000 },
    );
  });
});

describe('writing what Helm would misread', () => {
  it.each(['0X1F', '0O7', '0B1', '+0o7', '0o_7', '1e_3', '-_1', '0b-1', '\ta\nb', '\n\ta', ' \n'])(
    'quotes %j',
    (text) => {
      const quoted = JSON.stringify(text);
      expect(toYaml({ [text]: [text], plain: 'a\n\tb\n' })).toBe(`${quoted}:\n  - ${quoted}\nplain: |\n  a\n  \tb\n`);
    },
  );

  it('quotes a key that would look like false indentation', () => {
    expect(parse(toYaml({ '\u00a0a': 1 }))).toEqual({ '\u00a0a': 1 });
  });

  it('keeps a huge number a number', () => {
    expect(parse(toYaml({ size: 1e20 }))).toEqual({ size: 1e20 });
  });
});

describe('the usual values, which are written without the library', () => {
  const pieces = [
    ...' \n\t"\'#:-.,/>=<_[]{}&*!|%@`?+~\\01aeExnyé',
    '--',
    '---',
    '...',
    '1.2',
    '1.2.3',
    'Gi',
    'true',
    'No',
    'null',
    'inf',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((parts) => parts.join(''));
  const scalar = fc.oneof(
    { arbitrary: text, weight: 8 },
    fc.integer(),
    fc.double(),
    fc.constantFrom(true, null, undefined, 'k'.repeat(1100), `${'long '.repeat(20)}\n \n"line" `),
  );
  const key = fc.oneof(fc.constantFrom('a', 'b', 'c', 'k'.repeat(1100)), text);
  const { data } = fc.letrec((tie) => ({
    data: fc.oneof(
      { maxDepth: 4 },
      scalar,
      fc.array(tie('data'), { maxLength: 3 }),
      fc.dictionary(key, tie('data'), { maxKeys: 3 }),
    ),
  }));

  it('come out as the library writes them', () => {
    fc.assert(
      fc.property(data, (value) => void expect(toYaml(value)).toBe(toYamlByLibrary(value))),
      { seed: 1, numRuns: 1500 },
    );
  });
});
