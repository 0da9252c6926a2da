import { describe, expect, it } from 'vitest';
import { currentRecipe, inheritRecipe, loadCatalog } from '../src/index.ts';

const catalog = loadCatalog();

/** A recipe as release 0.1.0 wrote them: no profile, and no values of its own. */
const earlier = (criteria, gpuOperator, constraints = []) => ({
  apiVersion: 'aicr.run/v1',
  kind: 'RecipeResult',
  criteria,
  constraints,
  componentRefs: [{ name: 'gpu-operator', version: 'v26.7.0', ...gpuOperator }],
});

describe.each([
  ['inheritRecipe', inheritRecipe],
  ['currentRecipe', currentRecipe],
])('%s, from a recipe with no profile', (_, next) => {
  it.each([
    ['aks', {}, 'operator-managed'],
    ['eks', {}, 'operator-managed'],
    ['eks', { overrides: { driver: { enabled: true } } }, 'operator-managed'],
    ['eks', { overrides: { driver: { enabled: false }, toolkit: { enabled: false } } }, 'ami-preinstalled'],
    ['gke', { valuesFile: 'components/gpu-operator/values-gke.yaml' }, 'driver-installer'],
  ])('keeps who installs the driver on %s with %j', (service, gpuOperator, value) => {
    const { recipe } = next(catalog, earlier({ service }, gpuOperator));
    expect(recipe.metadata.selectedProfile.value).toBe(value);
  });

  it('keeps the node tuning of a recipe that required Ubuntu without naming it', () => {
    const constraints = [{ name: 'OS.release.ID', value: 'ubuntu' }];
    const { recipe, notes } = next(
      catalog,
      earlier({ service: 'eks', accelerator: 'h100', os: 'any' }, {}, constraints),
    );
    expect(recipe.deploymentOrder).toContain('nodewright-customizations');
    expect(notes).toContain('the earlier recipe required the OS ubuntu, so this one has `os: ubuntu`');
  });
});

it('lets the flags overrule what the earlier recipe suggests', () => {
  const from = earlier({ service: 'eks' }, {}, [{ name: 'OS.release.ID', value: 'ubuntu' }]);
  const { recipe } = inheritRecipe(catalog, from, { os: 'amazonlinux' }, { profile: 'gpuStack=ami-preinstalled' });
  expect([recipe.criteria.os, recipe.metadata.selectedProfile.value]).toEqual(['amazonlinux', 'ami-preinstalled']);
});
