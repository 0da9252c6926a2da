import {
  type CatalogView,
  type ComponentRef,
  collectProblems,
  type Diagnostic,
  deploymentOrder,
  expectedOneOf,
  groupBy,
  InputError,
  installNamespace,
  isEnabled,
  optionName,
  type Recipe,
  recipeApiVersion,
  summarise,
  withoutDisabledConstraints,
} from '@aicr/schema';
import type { Setting, ValuesFile } from './values/set.ts';

export interface SelectOptions {
  valuesFiles?: readonly ValuesFile[];
  settings?: readonly Setting[];
}

export interface ComponentSelection {
  /** What is bundled, and nothing else. */
  recipe: Recipe;
  /** The recipe's components, in deployment order. */
  components: ComponentRef[];
  /** By component name, without the `enabled` switches. */
  settings: Map<string, Setting[]>;
  valuesFiles: Map<string, ValuesFile[]>;
  notes: string[];
}

const isSwitch = ({ path }: Setting) => path.length === 1 && path[0] === 'enabled';

function resolveComponent<T extends Setting | ValuesFile>(
  setting: T,
  names: readonly string[],
  { registry }: CatalogView,
): T {
  const { label, component } = setting;
  const refuse = (message: string) => new InputError(`${label}: ${message}`);
  const matches = names.includes(component)
    ? [component]
    : names.filter((name) => registry.get(name)?.valueOverrideKeys?.includes(component));
  const [name, other] = matches;
  if (!name) throw refuse(`the recipe has no component "${component}"; ${expectedOneOf(component, names)}`);
  if (other) throw refuse(`"${component}" stands for ${matches.join(' and ')}; use the component's name`);
  if ('path' in setting && isSwitch(setting) && !['true', 'false'].includes(String(setting.value)))
    throw refuse('expected true or false');
  return { ...setting, component: name };
}

function withEnabledSetting(ref: ComponentRef, settings: readonly Setting[] = []): ComponentRef {
  const last = settings.findLast(isSwitch);
  return last ? { ...ref, overrides: { ...ref.overrides, enabled: String(last.value) === 'true' } } : ref;
}

/** What a left-out component needed passes to those that needed it, so the rest keep their order. */
function bundledDependencies(ref: ComponentRef, all: ReadonlyMap<string, ComponentRef>): string[] {
  const reached = new Set(ref.dependencyRefs);
  const kept: string[] = [];
  for (const name of reached) {
    const dependency = all.get(name);
    if (dependency && isEnabled(dependency)) kept.push(name);
    else for (const next of dependency?.dependencyRefs ?? []) reached.add(next);
  }
  return kept;
}

/** The recipe's own order if it still has every component after its dependencies, else a fresh one. */
function orderOf(refs: ReadonlyMap<string, ComponentRef>, stated: readonly string[] = []): string[] {
  const placed = new Set<string>();
  for (const name of stated) {
    const ref = refs.get(name);
    if (ref && (ref.dependencyRefs ?? []).every((dependency) => placed.has(dependency))) placed.add(name);
  }
  if (placed.size === refs.size) return [...placed];
  const { order, stuck } = deploymentOrder([...refs.values()]);
  if (stuck.length === 0) return order;
  throw new InputError(`the recipe's dependencyRefs form a cycle, so these cannot be ordered: ${stuck.join(', ')}`);
}

export function selectComponents(recipe: Recipe, catalog: CatalogView, options: SelectOptions): ComponentSelection {
  const names = recipe.componentRefs.map(({ name }) => name);
  const problems: Diagnostic[] = [];
  const resolveAll = <T extends Setting | ValuesFile>(given: readonly T[] = []) =>
    given.flatMap((each): T[] => collectProblems(problems, () => [resolveComponent(each, names, catalog)]) ?? []);
  const [valuesFiles, resolved] = [resolveAll(options.valuesFiles), resolveAll(options.settings)];
  if (problems.length > 0) throw new InputError(problems);

  const byComponent = groupBy(resolved, ({ component }) => component);
  const all = new Map(
    recipe.componentRefs.map((ref) => [ref.name, withEnabledSetting(ref, byComponent.get(ref.name))]),
  );
  const bundled = new Map<string, ComponentRef>();
  const notes: string[] = [];
  for (const ref of [...all.values()].filter(isEnabled)) {
    const dependencyRefs = ref.dependencyRefs && bundledDependencies(ref, all);
    const namespace = installNamespace(ref, catalog.registry.get(ref.name));
    bundled.set(ref.name, { ...ref, namespace, ...(dependencyRefs && { dependencyRefs }) });
    for (const name of ref.dependencyRefs?.filter((name) => !dependencyRefs?.includes(name)) ?? []) {
      notes.push(`${ref.name} depends on ${name}, which is not in the bundle; it must be in the cluster already`);
    }
  }
  if (bundled.size === 0) throw new InputError('the recipe has no enabled component, so there is nothing to bundle');

  const settings = resolved.filter((setting) => !isSwitch(setting));
  for (const { label, component } of [...valuesFiles, ...settings]) {
    if (!bundled.has(component)) notes.push(`${label} changed nothing, because ${component} is disabled`);
  }
  const unregistered = [...bundled.keys()].filter((name) => !catalog.registry.has(name));
  if (unregistered.length > 0) {
    notes.push(
      `the registry has no entry for ${summarise(unregistered)}, so the bundle has no migrations, CRD upgrades or scheduling paths for it; if it is in your own catalog, pass ${optionName('data')}`,
    );
  }
  notes.push(...(catalog.checkRecipe?.({ ...recipe, componentRefs: [...bundled.values()] }, 'deploy') ?? []));
  const order = orderOf(bundled, recipe.deploymentOrder);
  const { apiVersion: _, ...rest } = withoutDisabledConstraints({ ...recipe, componentRefs: [...all.values()] });
  return {
    recipe: {
      apiVersion: recipeApiVersion(recipe),
      kind: 'RecipeResult',
      ...rest,
      componentRefs: [...bundled.values()],
      deploymentOrder: order,
    },
    components: order.flatMap((name) => bundled.get(name) ?? []),
    settings: groupBy(settings, ({ component }) => component),
    valuesFiles: groupBy(valuesFiles, ({ component }) => component),
    notes,
  };
}
