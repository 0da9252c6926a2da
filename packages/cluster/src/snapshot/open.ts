import { parseLabelSelector } from '@aicr/kube';
import {
  CLUSTER_SNAPSHOT,
  type ClusterSnapshot,
  checkDocument,
  type FieldError,
  InputError,
  isMap,
  locate,
  type Source,
} from '@aicr/schema';
import type { Reader } from '../reader.ts';
import { parseReadField } from '../reads/fields.ts';
import { documentsOf } from './documents.ts';
import { captureOfDump, isAicrDocument, isKubeObject, isList, serverVersionIn } from './dump.ts';
import { objectErrors } from './object-errors.ts';
import { captureReader } from './reader.ts';

/** For `readSource`, whose default limit suits recipes. */
export const MAX_SNAPSHOT_BYTES = 256 * 1024 * 1024;

export interface OpenedSnapshot {
  reader: Reader;
  /** Neither of these is in a kubectl dump. */
  inventory?: unknown;
  capturedAt?: string;
}

const isOurs = (document: unknown) => isMap(document) && document.kind === 'ClusterSnapshot';
const isGoAicrs = (document: unknown) => isMap(document) && document.kind === 'Snapshot' && isAicrDocument(document);

/** Whether a file is for `openSnapshot`, rather than a recipe. Throws an `InputError` if it is neither YAML nor JSON. */
export function isSnapshot(source: Source): boolean {
  const [first] = documentsOf(source);
  if (isOurs(first) || isGoAicrs(first)) return true;
  if (!isMap(first) || isAicrDocument(first)) return false;
  return isList(first) || isKubeObject(first) || serverVersionIn(first) !== undefined;
}

function syntaxErrors({ kinds }: ClusterSnapshot): FieldError[] {
  return kinds.flatMap(({ scopes }, kind) =>
    scopes.flatMap(({ labelSelector = '', fields = [] }, scope) => {
      try {
        parseLabelSelector(labelSelector);
        fields.forEach(parseReadField);
        return [];
      } catch (error) {
        return [{ path: ['kinds', kind, 'scopes', scope], message: (error as Error).message }];
      }
    }),
  );
}

const editErrors = ({ kinds }: ClusterSnapshot) =>
  kinds.flatMap(({ objects, ...kind }, index) =>
    objects.flatMap((object, position) => objectErrors(kind, object, ['kinds', index, 'objects', position])),
  );

/** Reads what `aicr snapshot` wrote, or a dump from `kubectl get -o yaml` or `-o json`. Anything else is an `InputError`. */
export function openSnapshot(source: Source): OpenedSnapshot {
  const documents = documentsOf(source);
  const refuse = (message: string) => new InputError([{ file: source.name, message }]);
  if (documents.some(isGoAicrs)) {
    throw refuse(
      "is Go AICR's `kind: Snapshot`, which holds a node's measurements and not the cluster's objects; take one with this tool's `aicr snapshot`",
    );
  }
  if (!documents.some(isOurs)) return { reader: captureReader(captureOfDump(source, documents), source, 'dump') };
  if (documents.length > 1) throw refuse(`holds ${documents.length} documents; a ClusterSnapshot must be the only one`);

  const snapshot = documents[0] as ClusterSnapshot;
  const misshapen = checkDocument(CLUSTER_SNAPSHOT, snapshot);
  const errors = misshapen.length > 0 ? misshapen : [...syntaxErrors(snapshot), ...editErrors(snapshot)];
  if (errors.length > 0) throw new InputError(locate(source, errors));
  const { inventory, capturedAt } = snapshot;
  return { reader: captureReader(snapshot, source, 'snapshot'), inventory, capturedAt };
}
