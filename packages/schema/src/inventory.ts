import { compiled } from '../generated/inventory.js';
import type { DocumentType } from './document/load.ts';
import type { Inventory } from './documents/inventory.ts';

export const INVENTORY: DocumentType<Inventory> = { compiled };
