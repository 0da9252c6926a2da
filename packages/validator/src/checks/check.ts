import type { Reader, Resource } from '@aicr/cluster';
import type { ComponentRef, Recipe } from '@aicr/schema';
import type { Finding } from '../report.ts';

export interface CheckContext {
  reader: Reader;
  recipe: Recipe;
  /** Whether to judge rollouts as well as counts. */
  rollout: boolean;
}

/** A permission that a check may use: on one namespace, or else on the whole cluster. */
export interface Access {
  resource: Resource;
  verbs: ('get' | 'list')[];
  namespace?: string;
  /** Only these objects are read. */
  names?: string[];
}

/** A check starts its reads at once, so that a whole run takes one round trip. It reports a failed read as a finding. */
export interface Check {
  run(context: CheckContext, ref: ComponentRef): Promise<Finding[]>;
  access(ref: ComponentRef, recipe: Recipe): Access[];
}
