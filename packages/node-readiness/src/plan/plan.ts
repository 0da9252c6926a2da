import { formatTaint, sameTaint, timestamp } from '@aicr/kube';
import { compareText, didYouMean, type NodeRule } from '@aicr/schema';
import { type Results, resultsOf } from '../decide/checks.ts';
import { daemonSetProblems } from '../decide/daemon-sets.ts';
import { type Decision, decide, type RuleOutcome } from '../decide/decide.ts';
import { explainOutcome, explainStranded } from '../decide/explain.ts';
import { readMarks } from '../decide/marks.ts';
import type { GatedNode } from '../decide/node.ts';
import { cautionsAbout } from '../rule/cautions.ts';
import { describeConflict } from '../rule/conflicts.ts';
import { type Gate, isLive, type StoredRule, type ValidGate } from '../rule/gate.ts';
import { compareStates, countStates, type NodeCounts } from '../status.ts';
import { type GateFacts, gatesWith } from './facts.ts';

export interface NodePlan extends Partial<Results> {
  node: string;
  /** `unselected` is a node that loses the taint because the rule no longer selects it. */
  state: RuleOutcome['state'] | 'unselected';
  action: RuleOutcome['action'];
  reason: string;
}

export interface RulePlan {
  name: string;
  taint: string;
  enforcementMode: string;
  dryRun: boolean;
  warnings: string[];
  summary: Omit<NodeCounts, 'failed'> & { taintsToAdd: number; taintsToRemove: number };
  nodes: NodePlan[];
  unselectedNodes: string[];
  /** Those of them that have the taint, with no rule to remove it. */
  strandedNodes: string[];
}

export interface GatePlan {
  context: string;
  evaluatedAt: string;
  rules: RulePlan[];
}

function planNode(gate: ValidGate, node: string, { outcomes, changes }: Decision): NodePlan | undefined {
  const outcome = outcomes.get(gate.name);
  const removed = changes.find(({ kind, rule }) => kind === 'remove' && rule === gate.name)?.taint;
  if (!outcome) return removed && { node, state: 'unselected', action: 'remove', reason: explainOutcome(undefined) };
  const { state, action, checks } = outcome;
  const former =
    removed && !sameTaint(removed, gate.taint) ? `; its former taint ${formatTaint(removed)} is removed` : '';
  return { node, state, action, reason: explainOutcome(outcome) + former, ...resultsOf(checks) };
}

/** A condition that no node has is more often misspelt than late. */
function unreported(gate: ValidGate, selected: readonly RuleOutcome[], nodes: readonly GatedNode[]): string[] {
  if (!selected.some(({ checks }) => checks)) return [];
  const known = new Set(nodes.flatMap(({ conditions }) => conditions.map(({ type }) => type)));
  return gate.conditions
    .filter(({ type }) => !known.has(type))
    .map(({ type }) => `no node reports the condition ${type}${didYouMean(type, [...known])}`);
}

function unoffered(gate: ValidGate, selected: readonly RuleOutcome[], nodes: readonly GatedNode[]): string[] {
  if (selected.length === 0) return [];
  const known = [...new Set(nodes.flatMap(({ allocatable = {} }) => Object.keys(allocatable)))];
  return gate.resources
    .filter(({ name }) => !known.includes(name))
    .map(({ name }) => `no node has the resource ${name}${didYouMean(name, known)}`);
}

function planRule(
  rule: NodeRule,
  gate: ValidGate,
  gates: Gate[],
  decisions: [string, Decision][],
  facts: GateFacts,
): RulePlan {
  const selected = decisions.flatMap(([, { outcomes }]) => outcomes.get(gate.name) ?? []);
  const rank = ({ state }: NodePlan) => (state === 'unselected' ? 'completed' : state);
  const nodes = decisions
    .flatMap(([node, decision]) => planNode(gate, node, decision) ?? [])
    .sort((a, b) => compareStates(rank(a), rank(b)));
  const count = (wanted: RuleOutcome['action']) => nodes.filter(({ action }) => action === wanted).length;
  const strandedNodes = decisions.filter(([, { stranded }]) => stranded.includes(gate.name)).map(([node]) => node);
  const warnings = [
    strandedNodes.length > 0 ? explainStranded(strandedNodes) : undefined,
    ...daemonSetProblems(gate, facts.daemonSets).map(({ message }) => message),
    describeConflict(gate, gates),
    selected.length === 0 ? 'the rule selects no node, so this plan shows nothing about it' : undefined,
    ...unoffered(gate, selected, facts.nodes),
    ...unreported(gate, selected, facts.nodes),
    facts.installed ? undefined : 'the file does not show the installed rules, which may hold this taint too',
    ...cautionsAbout(rule.spec),
  ];
  return {
    name: gate.name,
    taint: formatTaint(gate.taint),
    enforcementMode: rule.spec.enforcementMode,
    dryRun: rule.spec.dryRun ?? false,
    warnings: warnings.filter((warning) => warning !== undefined),
    summary: { ...countStates(selected), taintsToAdd: count('add'), taintsToRemove: count('remove') },
    nodes,
    unselectedNodes: decisions.filter(([, { outcomes }]) => !outcomes.has(gate.name)).map(([node]) => node),
    strandedNodes,
  };
}

/** A stand-in for each rule that has left a mark. With no spec it is invalid, and so keeps just what it holds. */
function rulesSeenOn(nodes: readonly GatedNode[]): StoredRule[] {
  const names = new Set(nodes.flatMap(({ marks }) => [...readMarks(marks).keys()]));
  return [...names].map((name) => ({ metadata: { name } }));
}

/** What the controller would do to each node at `now`, were these rules applied beside the installed ones. */
export function planGates(rules: readonly NodeRule[], facts: GateFacts, now: number): GatePlan {
  const gates = gatesWith(rules, facts.installed ?? rulesSeenOn(facts.nodes));
  const input = { daemonSets: facts.daemonSets, slices: facts.slices, now, watched: false };
  const decisions = facts.nodes
    .toSorted((a, b) => compareText(a.name, b.name))
    .map((node): [string, Decision] => [node.name, decide(node, gates, input)]);
  const plans = rules.map((rule) => {
    const gate = gates.filter(isLive).find(({ name }) => name === rule.metadata.name);
    if (!gate) throw new TypeError(`rule ${rule.metadata.name} is not valid; read rules with loadNodeRules`);
    return planRule(rule, gate, gates, decisions, facts);
  });
  return { context: facts.context, evaluatedAt: timestamp(now), rules: plans };
}
