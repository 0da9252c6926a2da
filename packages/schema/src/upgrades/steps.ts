import { plainRepository } from '../recipe/repository.ts';
import { shellWord } from '../text/text.ts';
import { type Circumstances, openConditions } from './conditions.ts';
import type { Guidance, Step } from './definition.ts';

/** The install that a record's steps are about. */
export interface StepTarget extends Circumstances {
  releaseName?: string;
  namespace?: string;
  /** Where the component that it replaces is installed. */
  formerRelease?: string;
  formerNamespace?: string;
  chart?: string;
  source?: string;
  /** The version that these steps lead to. */
  version?: string;
  context?: string;
  kubeconfig?: string;
}

type Words = (string | undefined)[];

const flag = (name: string, value?: string) => (value ? [name, value] : []);

const WORDS: Record<string, (target: StepTarget) => Words> = {
  release: ({ releaseName }) => [releaseName],
  namespace: ({ namespace }) => [namespace],
  formerRelease: ({ formerRelease }) => [formerRelease],
  formerNamespace: ({ formerNamespace }) => [formerNamespace],
  version: ({ version }) => [version],
  source: ({ source }) => [source],
  chart({ chart, source }) {
    if (!source || /^https?:/.test(source)) return [chart, '--repo', source];
    return [chart && `oci://${plainRepository(source)}/${chart}`];
  },
  helmContext: ({ context, kubeconfig }) => [...flag('--kubeconfig', kubeconfig), ...flag('--kube-context', context)],
  kubectlContext: ({ context, kubeconfig }) => [...flag('--kubeconfig', kubeconfig), ...flag('--context', context)],
};

export const PLACEHOLDERS = Object.keys(WORDS);

// Other text in braces, such as a go-template for kubectl, stays as it is.
const PLACEHOLDER = new RegExp(`( ?)\\{\\{ ?(${PLACEHOLDERS.join('|')}) ?\\}\\}`, 'g');

export function fillPlaceholders(text: string, target: StepTarget): string {
  return text.replace(PLACEHOLDER, (_, space: string, name: string) => {
    const words = (WORDS[name]?.(target) ?? []).map((word) => (word ? shellWord(word) : 'UNKNOWN'));
    return words.length > 0 ? `${space}${words.join(' ')}` : '';
  });
}

/** The steps of the group that names the deployer, else of the group that names none, as they are written. */
export function stepGroupFor({ stepsByDeployer = [] }: Guidance, deployer?: string): Step[] {
  const named = stepsByDeployer.find(({ deployers }) => deployers?.some((name) => name === deployer));
  return (named ?? stepsByDeployer.find(({ deployers }) => !deployers))?.steps ?? [];
}

/** The steps that apply to an install, filled in. A step whose condition cannot be tested starts with that condition. */
export function stepsFor(guidance: Guidance, deployer: string | undefined, target: StepTarget = {}): Step[] {
  return stepGroupFor(guidance, deployer).flatMap(({ id, description, reason, when }) => {
    const open = openConditions(when, target);
    if (!open) return [];
    const condition = open.length > 0 ? `Only if ${open.join(' and ')}: ` : '';
    const step = { id, description: condition + fillPlaceholders(description, target) };
    return [reason === undefined ? step : { ...step, reason: fillPlaceholders(reason, target) }];
  });
}
