// Validates the recipe in each ConfigMap that is labelled example.com/validation=requested, and replaces the label's
// value with the answer. It watches the namespace of the kubeconfig's context.
//
//   node dist/main.js IMAGE SERVICE_ACCOUNT
import { connect, type KubeObject, RESOURCES } from '@aicr/cluster';
import { loadCatalog } from '@aicr/resolver';
import { readValidatorCatalog } from '@aicr/schema';
import { followJob, renderJob, reportOf } from '@aicr/validator/job';

const LABEL = 'example.com/validation';

const [image, serviceAccountName] = process.argv.slice(2);
const catalog = readValidatorCatalog(loadCatalog().files);
const cluster = await connect();
const { namespace, writer } = cluster;

async function reconcile({ metadata: { name, uid = '', resourceVersion } }: KubeObject): Promise<void> {
  // The same request gives the same Job, so reconciling it twice is harmless.
  const options = { namespace, image, serviceAccountName, runId: `${name}-${resourceVersion}` };
  const job = renderJob({ phase: 'deployment' }, catalog, undefined, name, options);
  job.metadata = { ...job.metadata, ownerReferences: [{ apiVersion: 'v1', kind: 'ConfigMap', name, uid }] };
  await writer.apply(RESOURCES.Job, job);

  const outcome = await followJob(cluster, job);
  const status = ('exitCode' in outcome && reportOf(outcome)?.status) || 'unknown';
  // With the resourceVersion, a recipe that changed meanwhile is not given the old one's answer.
  const patch = { metadata: { resourceVersion, labels: { [LABEL]: status } } };
  await writer.patch(RESOURCES.ConfigMap, name, patch, { namespace });
  console.log(`${name}: ${status}`);
}

const onUpsert = (request: KubeObject) => void reconcile(request).catch(console.error);

await cluster.watch(
  RESOURCES.ConfigMap,
  { namespace, labelSelector: `${LABEL}=requested`, metadataOnly: true },
  { onList: (requests) => requests.forEach(onUpsert), onUpsert, onDelete() {}, onError: console.error },
);
