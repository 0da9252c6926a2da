import { ClusterError, kindKey, RESOURCES } from '@aicr/cluster';
import { matchesLabels, parseLabelSelector } from '@aicr/kube';
import { indexUpgrades, loadDocument, locateError, parseValues, toYaml, UPGRADES } from '@aicr/schema';
import { strictReader } from '../../../tools/reads/index.ts';
import { checkUpgrade, clusterSide, recipeStack } from '../src/index.ts';

/** Fields that fit the verdict. */
export const guidance = (verdict, id = 'act') => ({
  verdict,
  summary: `A ${verdict} change.`,
  ...(verdict === 'safe' ? { verifiedBy: 'A test.' } : { stepsByDeployer: [{ steps: [{ id, description: 'Act.' }] }] }),
});

export const transition = (from, to, verdict, more = {}) => ({ from, to, ...guidance(verdict), ...more });

export const recordFile = (component, fields) => ({
  apiVersion: 'aicr.run/v1beta1',
  kind: 'ComponentUpgrades',
  component,
  ...fields,
});

export const upgradesOf = (transitions, more = {}) =>
  indexUpgrades(
    loadDocument(UPGRADES, {
      name: 'widget.yaml',
      text: JSON.stringify(recordFile('widget', { transitions, ...more })),
    }),
  );

/** A catalog of the components in `records` (a record's fields, or `undefined`) and in `entries`. */
export function catalogOf(records = {}, { entries = {}, files = {} } = {}) {
  const texts = { ...files };
  const components = [...new Set([...Object.keys(records), ...Object.keys(entries)])].map((name) => {
    const file = records[name] && `upgrades/${name}.yaml`;
    if (file) texts[file] = toYaml(recordFile(name, records[name]));
    const helm = { defaultRepository: 'https://charts.example.com', defaultChart: name, defaultNamespace: name };
    return { name, helm, ...entries[name], upgrades: { file, ...entries[name]?.upgrades } };
  });
  const source = (path) => ({ name: path, text: texts[path] });
  return {
    registry: new Map(components.map((entry) => [entry.name, entry])),
    files: {
      has: (path) => path in texts,
      list: (folder) => Object.keys(texts).filter((path) => path.startsWith(`${folder}/`)),
      source,
      document: (path, type) => loadDocument(type, source(path)),
      values: (path) => parseValues(source(path)),
    },
    locateInRegistry: (_, error) => locateError({ name: 'registry.yaml', text: '' }, error),
  };
}

/** Each component is a version, or the fields of its entry. */
export const recipeOf = (components) => ({
  componentRefs: Object.entries(components).map(([name, fields]) => ({
    name,
    namespace: name,
    source: 'https://charts.example.com',
    chart: name,
    ...(typeof fields === 'string' ? { version: fields } : fields),
  })),
});

const sideOf = (name, components, catalog) => ({ name, stack: recipeStack(recipeOf(components), catalog) });

/** Gives each request only the fields that it names, as a snapshot does. */
export function strict(reader) {
  const only = (resource, { fields } = {}, names = undefined) => strictReader(reader, [{ resource, fields, names }]);
  return {
    ...reader,
    list: (resource, options) => only(resource, options).list(resource, options),
    get: (resource, name, namespace, options) => only(resource, options, [name]).get(resource, name, namespace),
  };
}

export const compare = (catalog, from, to, options = {}) =>
  checkUpgrade({
    catalog,
    from: sideOf('old', from, catalog),
    to: sideOf('new', to, catalog),
    deployer: 'helm',
    ...options,
    reader: options.reader && strict(options.reader),
  });

/** A reader over these objects. It serves the built-in kinds and theirs, and `fails` may name a reason to refuse a list. */
export function readerOf(objects, fails = () => undefined) {
  const keyOf = ({ apiVersion, kind }) =>
    kindKey({ group: apiVersion.includes('/') ? apiVersion.split('/')[0] : '', kind });
  const served = new Set([...Object.values(RESOURCES).map(kindKey), ...objects.map(keyOf)]);
  const fetched = [];
  async function list(resource, options = {}) {
    const { namespace, labelSelector = '', fieldSelector, metadataOnly } = options;
    const reason = fails(resource, options);
    if (reason) throw new ClusterError(reason, `cannot list ${resource.plural}: ${reason}`);
    if (!served.has(kindKey(resource))) return undefined;
    const found = objects.filter(
      ({ metadata, ...type }) =>
        keyOf(type) === kindKey(resource) &&
        (!namespace || metadata.namespace === namespace) &&
        (!fieldSelector || fieldSelector === `metadata.name=${metadata.name}`) &&
        matchesLabels(parseLabelSelector(labelSelector), metadata.labels),
    );
    if (!metadataOnly) fetched.push(...found.map(({ metadata }) => metadata.name));
    return metadataOnly ? found.map(({ metadata }) => ({ metadata })) : found;
  }
  return {
    context: 'test',
    fetched,
    serverVersion: async () => 'v1.34.0',
    list,
    discover: async (group, kind) =>
      served.has(kindKey({ group, kind }))
        ? { group, kind, version: 'v1', plural: `${kind.toLowerCase()}s`, namespaced: true }
        : undefined,
    get: async (resource, name) => (await list(resource))?.find(({ metadata }) => metadata.name === name),
  };
}

export async function compareCluster(catalog, reader, to, options = {}) {
  const releases = { reader: () => reader, server: 'https://api.example.com:6443' };
  const from = await clusterSide({
    name: 'cluster',
    catalog,
    recipe: recipeOf(to),
    reader: strict(reader),
    releases,
    ...options,
  });
  return checkUpgrade({
    catalog,
    from,
    to: sideOf('new', to, catalog),
    reader: strict(reader),
    deployer: 'helm',
    ...options,
  });
}

export const rowOf = (report, name = 'widget') => report.components.find(({ component }) => component === name);
