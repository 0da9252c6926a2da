import { type FieldPath, parseField, parseLabelSelector } from '@aicr/kube';
import type { FieldError } from '../load/errors.ts';
import type { ComponentUpgrades, Guard, Guidance, Requirement } from './definition.ts';
import { OPERATORS } from './operators.ts';

// OPERATOR stands for any one. `group` is never implied: a kind in the wrong group has no objects, and would always pass.
const FORMS = {
  when: ['{value, OPERATOR}'],
  where: ['{field, OPERATOR}'],
  requires: [
    '{group, kind, absent}',
    '{group, kind, present}',
    '{group, kind, field, OPERATOR}',
    '{crd, notStored}',
    '{crd, field, OPERATOR}',
    '{value, OPERATOR}',
    '{component, value, OPERATOR}',
    '{component, version}',
    '{component, absent}',
  ],
};

/** A test, and where it is in its file. */
interface PlacedTest {
  test: Requirement;
  path: FieldPath;
  place: keyof typeof FORMS;
}

function placed(tests: readonly Requirement[] = [], path: FieldPath, place: PlacedTest['place']): PlacedTest[] {
  return tests.flatMap((test, index) => [
    { test, path: [...path, index], place },
    ...placed(test.where, [...path, index, 'where'], 'where'),
    ...placed(test.unless, [...path, index, 'unless'], 'requires'),
  ]);
}

/** Every test in a file: those of `requires` and `when`, and those within them. */
export function testsOf({ replaces, removal, guards = [], transitions = [] }: ComponentUpgrades): PlacedTest[] {
  const within = (guidance: Partial<Guidance & Pick<Guard, 'when'>> = {}, ...path: FieldPath) => [
    ...placed(guidance.requires, [...path, 'requires'], 'requires'),
    ...placed(guidance.when?.values, [...path, 'when', 'values'], 'when'),
    ...(guidance.stepsByDeployer ?? []).flatMap(({ steps }, group) =>
      steps.flatMap(({ when }, step) =>
        placed(when?.values, [...path, 'stepsByDeployer', group, 'steps', step, 'when', 'values'], 'when'),
      ),
    ),
  ];
  return [
    ...within(replaces, 'replaces'),
    ...within(removal, 'removal'),
    ...guards.flatMap((guard, index) => within(guard, 'guards', index)),
    ...transitions.flatMap((transition, index) => within(transition, 'transitions', index)),
  ];
}

function formErrors({ test, path, place }: PlacedTest): FieldError[] {
  const optional = ['description', 'unless', ...(test.kind ? ['selector', 'where'] : [])];
  const keys = Object.keys(test).filter((key) => !optional.includes(key));
  const general = keys.map((key) => (OPERATORS.includes(key) ? 'OPERATOR' : key));
  const fits = (form: string) => {
    const wanted = form.slice(1, -1).split(', ');
    return [keys, general].some(
      (found) => found.length === wanted.length && wanted.every((key) => found.includes(key)),
    );
  };
  if (FORMS[place].some(fits)) return [];
  const expected = `${FORMS[place].join(' or ')}, where OPERATOR is one of ${OPERATORS.join(', ')}`;
  return [{ path, message: `found {${keys.join(', ')}}, expected ${expected}` }];
}

function syntaxErrors(texts: string | string[] = [], parse: (text: string) => unknown, path: FieldPath): FieldError[] {
  return [texts].flat().flatMap((text) => {
    try {
      parse(text);
      return [];
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      return [{ path, message: error.message }];
    }
  });
}

/** A test's form, and the syntax of its paths and selector. Patterns are left to the lint, since RE2 is slow to load. */
export function testErrors(entry: PlacedTest): FieldError[] {
  const { test, path } = entry;
  return [
    ...formErrors(entry),
    ...syntaxErrors(test.field, parseField, [...path, 'field']),
    ...syntaxErrors(test.value, parseField, [...path, 'value']),
    ...syntaxErrors(test.selector, parseLabelSelector, [...path, 'selector']),
  ];
}
