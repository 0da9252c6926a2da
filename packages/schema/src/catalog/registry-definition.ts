import Type, { type Static } from 'typebox';
import { contractFields } from '../contract/definition.ts';
import { ApiVersion, CatalogPath, Closed, CrdName, DnsLabel, Text } from '../define/fields.ts';

const optionalText = Type.Optional(Type.String());
const defaultNamespace = Type.Optional(DnsLabel);
const valuePaths = Type.Optional(Type.Array(Text('A dotted path in the Helm values.')));
const Placement = Type.Optional(
  Type.Object({
    nodeSelectorPaths: valuePaths,
    keptLabels: Type.Optional(Type.Array(Text('A label that stays in those selectors when a flag replaces them.'))),
    tolerationPaths: valuePaths,
  }),
);

const Images = Closed(
  {
    chartVersions: Type.Optional(
      Text('The chart versions that these paths are right for, as a range. Any by default.'),
    ),
    registryPaths: valuePaths,
    repositoryPaths: Type.Optional(
      Type.Unsafe<Record<string, string>>({
        type: 'object',
        additionalProperties: Text(),
        description:
          "Values that start with the registry host, each with the chart's default, which may hold {version}.",
      }),
    ),
    missingIf: Type.Optional(Type.Array(Text('A value that turns on images which none of these paths redirects.'))),
    pullSecretPaths: Type.Optional(
      Closed({ names: valuePaths, objects: valuePaths, single: valuePaths, missingIf: valuePaths }),
    ),
    unrendered: Type.Optional(
      Type.Array(
        Text('An image that an operator starts and no render names whole, with {version} or {tag:NAME} as its tag.'),
      ),
    ),
    osTagged: Type.Optional(Type.Array(Text("The last part of the name of an image whose tag gets the node's OS."))),
  },
  { description: 'Where the chart takes its images and pull secrets. Empty for a chart with no images.' },
);

const IgnoredFields = Closed({
  group: optionalText,
  kind: Text(),
  name: optionalText,
  jsonPointers: Type.Array(Type.String({ pattern: '^/', title: 'a JSON pointer such as /data' }), { minItems: 1 }),
  unlessSet: Type.Optional(Text('A value that makes these fields the same in every render.')),
});

const RequiredValue = Closed({
  path: Text('A dotted path in the Helm values.'),
  when: Closed({ path: Text(), in: Type.Array(Text(), { minItems: 1 }) }),
  reason: Text(),
});

const RegistryEntry = Type.Object({
  name: DnsLabel,
  displayName: optionalText,
  valueOverrideKeys: Type.Optional(Type.Array(Text('Another name for the component in --set.'))),
  helm: Type.Optional(
    Type.Object({
      defaultRepository: optionalText,
      defaultChart: optionalText,
      defaultVersion: optionalText,
      defaultNamespace,
    }),
  ),
  kustomize: Type.Optional(
    Type.Object({ defaultSource: optionalText, defaultPath: optionalText, defaultTag: optionalText, defaultNamespace }),
  ),
  manifest: Type.Optional(Type.Object({ defaultNamespace })),
  manifestVersion: Type.Optional(
    Text('The version of a manifest-only component. Raise it whenever its manifests change.'),
  ),
  manifestFiles: Type.Optional(Type.Array(CatalogPath, { description: 'Used where no overlay lists any.' })),
  gkeCriticalPriority: Type.Optional(
    Type.Boolean({
      description: 'Its pods have a system priority class, so on GKE its manifests need a ResourceQuota.',
    }),
  ),
  workloadNames: Type.Optional(
    Type.Enum(['fullname', 'release', 'fixed'], {
      description:
        "What the chart's workload names start with: Helm's usual full name (the default), the release's name, or neither.",
    }),
  ),
  ...contractFields,
  contractEvidence: Type.Optional(
    Type.Enum(['run', 'rendered', 'read'], {
      description: 'Whether the contract was tested with the real operator, checked against a render, or only read.',
    }),
  ),
  evidenceNote: Type.Optional(Text('What limits that evidence, such as a render of another version than the pin.')),
  olderValues: Type.Optional(
    Type.Array(Closed({ versions: Text('An npm semver range.'), file: CatalogPath }), {
      description: 'Files that take the place of components/<name>/values.yaml for other versions than the pin.',
    }),
  ),
  nodeScheduling: Type.Optional(Type.Object({ system: Placement, accelerated: Placement })),
  images: Type.Optional(Images),
  ignoreDifferences: Type.Optional(
    Type.Array(IgnoredFields, { description: 'Fields that Argo CD must leave alone once the object exists.' }),
  ),
  requiredValues: Type.Optional(
    Type.Array(RequiredValue, { description: 'Values without which a bundle is refused when another is set.' }),
  ),
  ownsCRDs: Type.Optional(Type.Boolean({ description: "Bundles upgrade the CRDs in this chart's crds/ folder." })),
  installsCRDs: Type.Optional(
    Type.Boolean({ description: '`false` says that the chart has no CRD, so a downgrade needs no check.' }),
  ),
  crdUpgradeValue: Type.Optional(
    Text('The value that makes the chart upgrade its own CRDs, and not its sharedCRDs. Flux bundles turn it on.'),
  ),
  sharedCRDs: Type.Optional(
    Type.Array(Closed({ owner: DnsLabel, crds: Type.Array(CrdName, { minItems: 1 }) }), {
      description: "CRDs in this chart's crds/ folder that a bundle leaves to their owner, if it has that component.",
    }),
  ),
  upgrades: Type.Optional(
    Closed({
      file: Type.Optional(CatalogPath),
      allowlist: Type.Optional(
        Type.Array(Closed({ version: Text(), reason: Text() }), {
          description: 'Pins that no record covers, and why.',
        }),
      ),
    }),
  ),
});

export const RegistrySchema = Type.Object(
  { apiVersion: ApiVersion, kind: Type.Literal('ComponentRegistry'), components: Type.Array(RegistryEntry) },
  { title: 'aicr component registry' },
);

export type RegistryEntry = Static<typeof RegistryEntry>;
export type Registry = Static<typeof RegistrySchema>;
