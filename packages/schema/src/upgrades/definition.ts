import Type, { type Static, type TString } from 'typebox';
import { DEPLOYERS, FOREIGN_DEPLOYERS } from '../define/constants.ts';
import { ApiGroup, CatalogPath, Closed, CrdName, DnsLabel, Kind, Refused, Text, ValuePath } from '../define/fields.ts';

const Prose = (description: string) => Type.String({ pattern: '\\S', title: 'text that is not blank', description });

const Range = (description: string) => Text(`${description} An npm semver range; commas count as spaces.`);

const Scalars = (description?: string) =>
  Type.Array(Type.Unsafe<string | number | boolean>({ type: ['string', 'number', 'boolean'] }), {
    minItems: 1,
    description,
  });

const OneOrMore = (one: TString) =>
  Type.Unsafe<string | string[]>({ ...one, type: ['string', 'array'], items: one, minItems: 1 });

const Paths = OneOrMore(
  Type.String({
    minLength: 1,
    description: 'A path such as a.b[0].c. To select many values: a[], a[key=value], a.* or, at any depth, a..b.',
  }),
);

const Pattern = Type.String({ minLength: 1, maxLength: 1000, description: 'An RE2 regular expression, not anchored.' });

const operators = {
  absent: Type.Optional(Type.Literal(true)),
  present: Type.Optional(Type.Literal(true)),
  in: Type.Optional(Scalars()),
  notIn: Type.Optional(Scalars()),
  matches: Type.Optional(Pattern),
  notMatches: Type.Optional(Pattern),
  version: Type.Optional(Range('The versions that pass.')),
  atMostOneOf: Type.Optional(Type.Array(Text(), { minItems: 2, description: 'Keys of a map.' })),
};

const ValueTest = Closed(
  { value: Paths, ...operators },
  { description: "A test of the target's values: a path, and one operator." },
);

const FieldFilter = Closed(
  { field: Paths, ...operators },
  { description: 'A path, and one operator. Of many values, one that passes is enough.' },
);

const When = Closed(
  {
    services: Type.Optional(
      Type.Array(DnsLabel, { minItems: 1, description: "The recipe's service is one of these." }),
    ),
    values: Type.Optional(Type.Array(ValueTest, { minItems: 1 })),
  },
  { minProperties: 1, description: 'It applies only where all of this is true.' },
);

const Step = Closed({
  id: Text(),
  description: Prose('What to do. It may have placeholders, such as {{release}}.'),
  reason: Type.Optional(Type.String({ description: 'Why, or why in this order.' })),
  when: Type.Optional(When),
});

const StepGroup = Closed({
  deployers: Type.Optional(
    Type.Array(Type.Enum([...DEPLOYERS, ...FOREIGN_DEPLOYERS], { type: 'string' }), {
      minItems: 1,
      uniqueItems: true,
      description: 'Without it, the group serves every deployer that no other group names.',
    }),
  ),
  steps: Type.Array(Step, { minItems: 1 }),
});

const condition = {
  group: Type.Optional(ApiGroup),
  kind: Type.Optional(OneOrMore(Kind)),
  selector: Type.Optional(Text('Only objects with these labels, in the syntax of kubectl --selector.')),
  where: Type.Optional(Type.Array(FieldFilter, { minItems: 1, description: 'Only objects that pass all of these.' })),
  crd: Type.Optional(CrdName),
  field: Type.Optional(Paths),
  component: Type.Optional(DnsLabel),
  value: Type.Optional(Paths),
  ...operators,
  notStored: Type.Optional(
    Type.String({ pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$', title: 'an API version such as v1alpha1' }),
  ),
};

const ONE_TEST = "One operator, on objects or their field, on a CRD, on the target's values, or on a component.";

const Condition = Closed(condition, { description: ONE_TEST });

const Requirement = Closed(
  {
    description: Type.Optional(Prose('What must hold, for the report.')),
    ...condition,
    unless: Type.Optional(
      Type.Array(Condition, { minItems: 1, description: 'It is not needed if one of these holds.' }),
    ),
  },
  { description: ONE_TEST },
);

const Verdict = Type.Enum(['safe', 'manual', 'blocked']);

const guidance = {
  summary: Prose('One sentence on what changes.'),
  disruption: Type.Optional(Prose("What restarts or reboots, beyond the component's own pods.")),
  verifiedBy: Type.Optional(Prose('What backs the verdict. Required on safe.')),
  requires: Type.Optional(Type.Array(Requirement, { description: 'Preconditions that aicr tests.' })),
  stepsByDeployer: Type.Optional(
    Type.Array(StepGroup, { description: 'Required on manual and blocked, forbidden on safe.' }),
  ),
  references: Type.Optional(Type.Array(Text())),
};

const Transition = Closed({
  from: Range('The versions that the move may start at.'),
  to: Range('The versions that it may end at. The lowest is its boundary.'),
  verdict: Verdict,
  ...guidance,
  precondition: Type.Optional(Type.String({ description: 'What must hold first, for the reader.' })),
  reversible: Type.Optional(Type.Boolean()),
  reversibleNotes: Type.Optional(Prose('What going back takes, or why there is no way back.')),
  skips: Type.Optional(Type.Array(Text(), { description: 'Boundaries that this record knowingly passes over.' })),
  moves: Type.Optional(
    Type.Array(Type.Enum(['namespace', 'chart'], { type: 'string' }), {
      uniqueItems: true,
      description: 'Identity changes that this record accounts for.',
    }),
  ),
  hooks: Type.Optional(
    Type.Array(Closed({ file: CatalogPath, phase: Type.Enum(['pre-upgrade', 'post-upgrade']) }), {
      description: 'Manifests under components/<name>/ that a bundle runs around the upgrade.',
    }),
  ),
  affectedResources: Type.Optional(
    Type.Array(Closed({ group: Type.Optional(ApiGroup), kinds: Type.Array(Kind, { minItems: 1 }) })),
  ),
  affectedComponents: Type.Optional(Type.Array(DnsLabel, { uniqueItems: true })),
  requiredStop: Refused('aicr does not enforce it; end the `to` of each earlier record at this boundary instead'),
});

const Replacement = Closed({
  component: DnsLabel,
  renamed: Type.Optional(Type.Boolean({ description: 'The same software and version line, under a new name.' })),
  verdict: Type.Enum(['manual', 'blocked']),
  ...guidance,
});

const Removal = Closed({ verdict: Verdict, ...guidance }, { description: 'What dropping this component takes.' });

const Guard = Closed(
  {
    path: ValuePath,
    default: Type.Optional(
      Type.Unsafe<string | number | boolean>({
        type: ['string', 'number', 'boolean'],
        description: "The chart's own value, which a side has when it sets none.",
      }),
    ),
    from: Type.Optional(Scalars('Only a change from one of these matters.')),
    to: Type.Optional(Scalars('Only a change to one of these matters.')),
    when: Type.Optional(When),
    verdict: Type.Enum(['manual', 'blocked']),
    ...guidance,
  },
  { description: 'What it takes to change a value, or any value below a path.' },
);

const KubernetesVersion = Type.String({
  pattern: '^\\d+\\.\\d+(\\.\\d+)?$',
  title: 'a Kubernetes version such as 1.33 or 1.34.2',
});

const KubernetesRange = Closed(
  {
    versions: Range("The component's versions."),
    min: Type.Optional(KubernetesVersion),
    max: Type.Optional(KubernetesVersion),
    references: guidance.references,
  },
  { description: 'The Kubernetes versions that one version line supports. A `max` of 1.35 includes its patches.' },
);

export const UpgradesSchema = Closed(
  {
    apiVersion: Type.Enum(['aicr.run/v1beta1', 'aicr.run/v1alpha2']),
    kind: Type.Literal('ComponentUpgrades'),
    component: DnsLabel,
    replaces: Type.Optional(Replacement),
    removal: Type.Optional(Removal),
    formerVersions: Type.Optional(Range('An abandoned numbering, which sorts before all other versions.')),
    kubernetes: Type.Optional(Type.Array(KubernetesRange)),
    guards: Type.Optional(Type.Array(Guard)),
    transitions: Type.Optional(Type.Array(Transition)),
    stepLimit: Refused('aicr does not enforce it; write one transition for each step instead'),
  },
  { title: 'aicr upgrade records' },
);

export type ComponentUpgrades = Static<typeof UpgradesSchema>;
export type Transition = Static<typeof Transition>;
export type Requirement = Static<typeof Requirement>;
export type Condition = Static<typeof Condition>;
export type Operators = Pick<Condition, keyof typeof operators>;
export type Guard = Static<typeof Guard>;
export type KubernetesRange = Static<typeof KubernetesRange>;
export type ValueTest = Static<typeof ValueTest>;
export type When = Static<typeof When>;
export type Step = Static<typeof Step>;
/** What a transition, a replacement and a removal have in common. */
export type Guidance = Static<typeof Removal>;
