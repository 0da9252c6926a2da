import { controllerOf, type Workload } from '@aicr/kube';
import { type ComponentRef, summarise } from '@aicr/schema';
import { skipAdvice } from '../settings.ts';
import { type CheckVerdict, failed, finding, passed, skipped, unreadable } from '../verdict.ts';
import type { Check } from './check.ts';
import { coveredWorkloads, readinessCheck } from './workloads/contract.ts';

/** Charts cut their labels to this length. */
const MAX_LABEL_LENGTH = 63;
const EXACT_VERSION = /^v?\d+\.\d+\.\d+(-[-.\w]+)?(\+.*)?$/;

/** A label has `_` for `+`. What follows is no part of a version, and Flux adds a digest there. */
const comparable = (version: string) => version.replace(/^v/, '').replace(/[+_].*/, '');

/** The version in a workload's `<chart>-<version>` label. That of a subchart does not count. */
function chartVersionOf({ metadata: { labels = {} } }: Workload, chart: string): string | undefined {
  const label = String(labels['helm.sh/chart'] ?? labels.chart);
  const version = label.startsWith(`${chart}-`) ? label.slice(chart.length + 1) : '';
  return /^v?\d+\.\d/.test(version) ? version : undefined;
}

function judgeVersion(chart: string, pin: string, workloads: readonly Workload[]): CheckVerdict {
  if (!EXACT_VERSION.test(pin))
    return skipped('version-not-shown', `the recipe gives ${pin}, which is not one version`);
  const labelled = workloads.filter((workload) => chartVersionOf(workload, chart));
  // An operator copies the label to the workloads that it creates, and may do so late.
  const fromChart = labelled.filter((workload) => !controllerOf(workload));
  const telling = fromChart.length > 0 ? fromChart : labelled;
  if (telling.length === 0)
    return skipped('version-not-shown', `no workload's labels show whether ${pin} is installed`);
  const others = telling.flatMap((workload) => {
    const found = chartVersionOf(workload, chart) ?? '';
    const wasCut = `${chart}-${found}`.length >= MAX_LABEL_LENGTH - 1 && comparable(pin).startsWith(comparable(found));
    return wasCut || comparable(found) === comparable(pin) ? [] : `${workload.metadata.name} has ${found}`;
  });
  if (others.length === 0) return passed('version-matches', `is at ${pin}`);
  return failed('version-differs', `the recipe pins ${pin}, but ${summarise([...new Set(others)], 3)}`);
}

const applies = ({ type, version, readiness }: ComponentRef) => Boolean(version && readiness && type !== 'Kustomize');

export const versionCheck: Check = {
  reads: (ref, recipe, settings) =>
    applies(ref) && !settings.skipVersion ? readinessCheck.reads(ref, recipe, settings) : [],
  async run({ reader, settings }, ref) {
    const { version = '', readiness } = ref;
    if (!readiness || !applies(ref) || settings.skipVersion) return [];
    const chart = (ref.chart || ref.name).replace(/.*\//, '');
    const reads = coveredWorkloads(reader, readiness).map((read) =>
      read.catch((error) => unreadable(error, skipAdvice('skipVersion'))),
    );
    const results = await Promise.all(reads);
    const judged = judgeVersion(chart, version, results.filter((result) => Array.isArray(result)).flat());
    const unread = results.find((result): result is CheckVerdict => !Array.isArray(result));
    const verdict = judged.status === 'failed' ? judged : (unread ?? judged);
    return [finding('version', { kind: 'Chart', name: chart }, verdict)];
  },
};
