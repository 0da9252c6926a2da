import type { Origin, Requirement, Step, Transition } from '@aicr/schema';
import type { RenderFinding } from './render/finding.ts';
import type { Reason, Verdict } from './verdict.ts';

export interface IdentityChange {
  /** `namespace`, `chart`, `release`, `application`, `deployer`, or the path of a value such as `fullnameOverride`. */
  field: string;
  from: string;
  to: string;
}

export interface PathChange {
  path: string;
  change: 'added' | 'removed' | 'changed';
}

/** Only a guarded change has its values. */
export interface ValueChange extends PathChange {
  guarded?: true;
  /** The cluster's release sets it, and the target does not. */
  dropped?: true;
  from?: unknown;
  to?: unknown;
}

export interface RequirementResult {
  requirement: Requirement;
  status: 'met' | 'unmet' | 'not-checked' | 'error';
  /** The requirement in words. */
  description: string;
  /** What was found. */
  message: string;
  /** The objects that do not meet it. */
  objects?: { kind: string; namespace?: string; name: string; found?: string }[];
}

export type Prose = 'summary' | 'disruption' | 'verifiedBy' | 'precondition' | 'reversibleNotes';

/** What a record tells the operator. `steps` are those of the report's deployer. */
export interface Advice extends Partial<Pick<Transition, Prose | 'reversible' | 'affectedComponents' | 'references'>> {
  steps?: Step[];
}

export interface RouteHop extends Advice {
  versions: string;
  /** The one among them that the steps install. */
  version: string;
  verdict: Verdict;
}

export interface Row extends Advice {
  component: string;
  change: 'added' | 'removed' | 'replaced' | 'version' | 'identity' | 'values' | 'kubernetes';
  /** On a `replaced` row this is the outgoing component's name, and `fromVersion` is its version. */
  from?: string;
  fromVersion?: string;
  to?: string;
  /** Unset where nothing needs a verdict: an addition, a removal that leaves it installed, or values with no guard. */
  verdict?: Verdict;
  reason?: Reason;
  explanation?: string;
  notes?: string[];
  origin?: Origin;
  identityChanges?: IdentityChange[];
  valueChanges?: ValueChange[];
  manifestChanges?: PathChange[];
  /** Whose steps these are, if the report names no deployer. */
  deployer?: string;
  jump?: string;
  breaking: boolean;
  downgrade: boolean;
  /** Where the first upgrade of a route must land. */
  stoppedAt?: string;
  /** Its last hop is the target. */
  route?: RouteHop[];
  /** As far as the records go, when no route reaches the target. */
  partialRoute?: RouteHop[];
  requires?: RequirementResult[];
  /** What rendering its charts showed. Only with that option. */
  renderFindings?: RenderFinding[];
  /** What to pass to `accept`, on a row that fails unless it is accepted. */
  acceptId?: string;
  accepted?: true;
  failsRun: boolean;
}

export interface AtRisk {
  scanned: boolean;
  /** Why the scan did not run, or did not finish. */
  reason?: string;
  kinds?: { group: string; kind: string; components: string[]; present: boolean; examined: number }[];
  findings?: { group: string; kind: string; components: string[]; namespace?: string; name: string }[];
}

export interface UpgradeReport {
  /** `unknown`: nothing definitely fails, but something that the answer needs could not be read. */
  status: 'pass' | 'fail' | 'unknown';
  from: string;
  to: string;
  /** The kubeconfig context of the cluster that was read. */
  context?: string;
  deployer?: string;
  /** There are steps to show, and they were left out because no deployer is known. */
  needsDeployer?: true;
  components: Row[];
  unchanged: { component: string; version: string; notes?: string[]; origin?: Origin }[];
  summary: { components: number; failing: number; accepted: number; unchanged: number } & Record<
    Verdict | 'added' | 'removed',
    number
  >;
  /** The Kubernetes version that the target was checked against. */
  kubernetes?: string;
  /** Components that were to be checked against it, and whose records give no range. */
  withoutKubernetesRange?: string[];
  /** With no target, components that were not checked because no release records their version. */
  withoutRelease?: string[];
  /** Components whose values or manifests could not be compared, or only in part. */
  notCompared?: { component: string; reason: string }[];
  /** The entries of `accept` that matched no row. */
  unusedAcceptIds?: string[];
  atRisk: AtRisk;
  notes: string[];
  /** What could not be read. */
  errors: string[];
}
