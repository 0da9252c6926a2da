import { BundleInfoSchema } from './bundle-info.ts';
import { ClusterSnapshotSchema } from './cluster-snapshot.ts';
import { InventorySchema } from './inventory.ts';
import { KubeconfigSchema } from './kubeconfig.ts';
import { NodeRuleSchema } from './node-rule.ts';
import { MixinSchema, OverlaySchema } from './overlay.ts';
import { RecipeSchema } from './recipe.ts';
import { RegistrySchema } from './registry.ts';
import { UpgradesSchema } from './upgrades.ts';
import { ValidatorCatalogSchema } from './validator-catalog.ts';

/**
 * Each definition becomes `generated/<name>.js`, a precompiled validator with its JSON Schema. Only the build imports
 * this folder's values, because loading TypeBox would cost more than a whole command; other code uses `import type`.
 */
export const DOCUMENTS = {
  'bundle-info': BundleInfoSchema,
  'cluster-snapshot': ClusterSnapshotSchema,
  kubeconfig: KubeconfigSchema,
  inventory: InventorySchema,
  mixin: MixinSchema,
  'node-rule': NodeRuleSchema,
  overlay: OverlaySchema,
  recipe: RecipeSchema,
  registry: RegistrySchema,
  upgrades: UpgradesSchema,
  'validator-catalog': ValidatorCatalogSchema,
};
