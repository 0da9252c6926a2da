import { formatDiagnostic, loadUpgrades, stepsFor } from '@aicr/schema';
import { describe, expect, it } from 'vitest';
import { lintUpgrades } from '../src/index.ts';
import { catalogOf, guidance, recordFile, transition as t, upgradesOf } from './fixtures.ts';

const steps = [{ id: 'act', description: 'Act.' }];
const manual = (more) => t('<2.0.0', '2.0.0', 'manual', more);

describe('loading', () => {
  it.each([
    ['another apiVersion', [], { apiVersion: 'aicr.run/v1' }, 'expected one of'],
    ['an unknown field', [manual({ note: 'x' })], {}, 'unknown field'],
    ['stepLimit', [], { stepLimit: 'minor' }, 'stepLimit: not allowed'],
    ['requiredStop', [manual({ requiredStop: true })], {}, 'requiredStop: not allowed'],
    ['a verdict that only the matcher gives', [manual({ verdict: 'unknown' })], {}, 'found "unknown"'],
    ['safe without evidence', [t('<2.0.0', '2.0.0', 'safe', { verifiedBy: undefined })], {}, 'needs verifiedBy'],
    ['safe with blank evidence', [t('<2.0.0', '2.0.0', 'safe', { verifiedBy: ' ' })], {}, 'not blank'],
    ['safe with steps', [t('<2.0.0', '2.0.0', 'safe', { stepsByDeployer: [{ steps }] })], {}, 'has no steps'],
    ['manual without steps', [manual({ stepsByDeployer: [] })], {}, 'needs stepsByDeployer'],
    ['a removal without steps', [], { removal: { verdict: 'manual', summary: 'x' } }, 'needs stepsByDeployer'],
    ['a safe replacement', [], { replaces: { component: 'gadget', ...guidance('safe') } }, 'found "safe"'],
    ['replacing itself', [], { replaces: { component: 'widget', ...guidance('manual') } }, 'cannot replace itself'],
    ['reversible without notes', [manual({ reversible: true })], {}, 'needs reversibleNotes'],
    ['a range that is none', [manual({ from: 'latest' })], {}, 'expected a version range'],
    ['a blank alternative', [manual({ from: '1.0.0 ||' })], {}, 'expected a version range'],
    ['an empty range', [manual({ to: '>=2.0.0 <1.0.0' })], {}, 'contains no version'],
    ['a skip that is a range', [manual({ skips: ['>1.0.0'] })], {}, 'expected a version'],
    [
      'a requirement with no group',
      [manual({ requires: [{ kind: 'Widget', absent: true }] })],
      {},
      'found {kind, absent}',
    ],
    [
      'a requirement on a plural',
      [manual({ requires: [{ group: 'a.io', kind: 'widgets', absent: true }] })],
      {},
      'a kind such as',
    ],
    [
      'a group with a version',
      [manual({ requires: [{ group: 'a.io/v1', kind: 'Widget', absent: true }] })],
      {},
      'with no version',
    ],
    [
      'a hook outside the component',
      [manual({ hooks: [{ file: '../x.yaml', phase: 'pre-upgrade' }] })],
      {},
      'stays inside',
    ],
    [
      'a value test of two forms',
      [manual({ requires: [{ value: 'a', absent: true, in: [1] }] })],
      {},
      'expected {group',
    ],
    [
      'a condition that tests nothing',
      [manual({ stepsByDeployer: [{ steps: [{ ...steps[0], when: { values: [{ value: 'a' }] } }] }] })],
      {},
      'expected {value, OPERATOR}',
    ],
    ['a guard that is safe', [], { guards: [{ path: 'a', ...guidance('safe') }] }, 'expected one of'],
    ['a guard on an item of a list', [], { guards: [{ path: 'env[0]', ...guidance('manual') }] }, 'expected a path'],
    ['a Kubernetes range with no bound', [], { kubernetes: [{ versions: '1.x' }] }, 'needs min, max'],
    [
      'a Kubernetes range that is upside down',
      [],
      { kubernetes: [{ versions: '1.x', min: '1.30', max: '1.9' }] },
      'below min',
    ],
    ['a step id used twice', [manual({ stepsByDeployer: [{ steps: [...steps, ...steps] }] })], {}, 'listed twice'],
  ])('refuses %s', (_, transitions, more, message) => {
    expect(() => upgradesOf(transitions, more)).toThrow(message);
  });

  it("reads the older apiVersion, commas, and Go AICR's deployers", () => {
    const stepsByDeployer = [
      { steps },
      { deployers: ['fleet', 'terraform'], steps: [{ id: 'plan', description: 'Plan.' }] },
    ];
    const { forward } = upgradesOf([manual({ from: '>=1.0.0, <2.0.0', stepsByDeployer })], {
      apiVersion: 'aicr.run/v1alpha2',
    });
    expect(['helm', 'fleet'].map((deployer) => stepsFor(forward[0].transition, deployer)[0].id)).toEqual([
      'act',
      'plan',
    ]);
  });

  it("refuses a missing file, and another component's", () => {
    const entries = { widget: { upgrades: { file: 'upgrades/gadget.yaml' } } };
    expect(() => loadUpgrades(catalogOf({}, { entries }), 'widget')).toThrow('is not in the catalog');
    expect(() => loadUpgrades(catalogOf({ gadget: {} }, { entries }), 'widget')).toThrow(
      'found "gadget", expected widget',
    );
  });
});

describe('the lint', () => {
  function lint(transitions, { pins = ['2.0.0'], allowlist, files, more } = {}) {
    const catalog = catalogOf(
      { widget: { transitions, ...more } },
      { entries: { widget: { upgrades: { allowlist } } }, files },
    );
    const pinned = pins.map((version) => ({ component: 'widget', version, problem: (message) => ({ message }) }));
    return lintUpgrades(catalog, pinned).map(formatDiagnostic);
  }
  const groups = (...lists) => [manual({ stepsByDeployer: lists.map((deployers) => ({ deployers, steps })) })];
  const hooked = [manual({ hooks: [{ file: 'job.yaml', phase: 'pre-upgrade' }] })];
  const hook = (text) => ({ files: { 'components/widget/job.yaml': text } });
  const digest = `@sha256:${'0'.repeat(64)}`;
  const excuse = (version) => [{ version, reason: 'No notes.' }];

  it.each([
    ['a deployer in two groups', groups(['helm'], ['helm'], undefined), {}, 'helm is in an earlier group'],
    [
      'a misspelt placeholder',
      [manual({ stepsByDeployer: [{ steps: [{ id: 'a', description: '{{relase}}' }] }] })],
      {},
      'found the placeholder {{relase}}',
    ],
    ['a placeholder outside a step', [manual({ summary: '{{release}} changes.' })], {}, 'only in a step'],
    [
      'two Kubernetes ranges for a version',
      [manual()],
      { more: { kubernetes: ['1.x', '1.2.x'].map((versions) => ({ versions, min: '1.30' })) } },
      'kubernetes[0] covers',
    ],
    ['two remainder groups', groups(undefined, undefined), {}, 'only one group'],
    ['deployers without steps', groups(['helm', 'helmfile', 'argocd']), {}, 'no steps for argocd-helm, flux'],
    ['a safe record past the pin', [t('<2.0.0', '2.0.x', 'safe')], {}, 'reaches past the pin, 2.0.0'],
    ['a `to` with no floor', [t('<2.0.0', '<=2.0.0', 'manual')], {}, 'has no lowest version'],
    [
      'a hole',
      [t('<1.1.0', '1.1.0', 'safe'), t('>=1.2.0 <2.0.0', '2.0.0', 'safe')],
      {},
      'no record starts from >=1.1.0 <1.2.0',
    ],
    ['two answers', [manual(), manual({ from: '1.5.x' })], {}, 'transitions[0] both cover 1.5.0 to 2.0.0'],
    ['two answers within one range', [t('2.x', '2.x', 'manual'), t('2.x', '2.x', 'manual')], {}, 'both cover'],
    [
      'two rollbacks',
      [manual(), t('2.0.0', '1.x', 'safe'), t('2.x', '1.5.0', 'manual')],
      {},
      'both cover 2.0.0 to 1.5.0',
    ],
    ['a skip of no boundary', [manual({ skips: ['1.5.0'] })], {}, '1.5.0 is not the boundary of another record'],
    ['an unknown coupled component', [manual({ affectedComponents: ['widgt'] })], {}, 'did you mean widget?'],
    ['a missing hook', hooked, {}, 'components/widget/job.yaml is not in the catalog'],
    [
      'a tagged image',
      hooked,
      hook('containers:\n  - image: "tool:1.0"\n'),
      'job.yaml:2:13: the hook image tool:1.0 is not',
    ],
    ['an image in flow style', hooked, hook('containers: [{name: a, image: tool}]'), 'the hook image tool is not'],
    ['an image on the next line', hooked, hook('image: >-\n  tool:1.0\n'), 'the hook image tool:1.0 is not'],
    ['a templated image', hooked, hook('image: {{ .Values.image }}\n'), 'the hook image {{ .Values.image }} is not'],
    ['a digest only in a comment', hooked, hook(`image: tool # ${digest}\n`), 'the hook image tool is not'],
    ['a draft', [manual({ summary: 'TODO: say it.' })], {}, 'transitions[0].summary: this draft is unfinished'],
    [
      'an unreferenced file',
      [manual()],
      { files: { 'upgrades/old.yaml': '' } },
      'no registry entry names upgrades/old.yaml',
    ],
    [
      "an unreferenced file at Go AICR's path",
      [manual()],
      { files: { 'components/x/upgrades.yaml': '' } },
      'never read',
    ],
    ['a pin without a record', [manual()], { pins: ['2.0.0', '2.1.0'] }, 'has 2.1.0 in its "to"'],
    ['a pin that only a rollback reaches', [t('3.0.0', '2.0.0', 'safe')], {}, 'has 2.0.0 in its "to"'],
    ['an excuse for a covered pin', [manual()], { allowlist: excuse('v2.0.0') }, 'stale: a record covers it'],
    ['an excuse for no pin', [manual()], { allowlist: excuse('1.0.0') }, 'stale: nothing pins it'],
    ['a file that does not load', [manual({ verdict: 'fine' })], {}, 'found "fine"'],
  ])('finds %s', (_, transitions, options, message) => {
    expect(lint(transitions, options)).toEqual([expect.stringContaining(message)]);
  });

  it.each([
    ['a manual record past the pin', [t('<2.0.0', '2.x', 'manual')], {}],
    ['a safe record up to the highest pin', [t('<2.0.0', '>=2.0.0 <=2.1.0', 'safe')], { pins: ['2.1.0', '2.0.0'] }],
    ['ranges that touch', [t('<=1.1.0', '1.1.1', 'safe'), t('>=1.1.1 <2.0.0', '2.0.0', 'safe')], {}],
    ['one boundary for two origins', [manual({ from: '<1.0.0' }), manual({ from: '1.x' })], {}],
    ['overlapping ranges of which one answers', [t('<2.0.0', '2.0.0', 'safe'), manual({ from: '1.x' })], {}],
    [
      'a new numbering',
      [t('25.0.0', '1.0.0', 'safe'), t('1.x', '2.0.0', 'safe')],
      { more: { formerVersions: '>=25.0.0' } },
    ],
    [
      'a pinned image',
      hooked,
      hook(`# image: old\nimage: "{{ .Values.registry }}/tool:1.0${digest}"\nimagePullPolicy: Always`),
    ],
    ['an excused pin', [], { pins: ['main'], allowlist: excuse('main') }],
  ])('accepts %s', (_, transitions, options) => {
    expect(lint(transitions, options)).toEqual([]);
  });

  it("reads a record at Go AICR's path", () => {
    const file = 'components/widget/upgrades.yaml';
    const files = { [file]: JSON.stringify(recordFile('widget', { transitions: [manual()] })) };
    expect(lintUpgrades(catalogOf({}, { entries: { widget: { upgrades: { file } } }, files }), [])).toEqual([]);
  });
});
