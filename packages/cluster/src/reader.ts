import type { KubeObject } from '@aicr/kube';

/** A kind and where the API serves it. The core group is `''`. */
export interface Resource {
  group: string;
  version: string;
  kind: string;
  plural: string;
  namespaced: boolean;
}

export interface ReadOptions {
  /**
   * The fields that the caller uses, besides the name, namespace, UID, generation, timestamps, labels and owners. A path
   * covers everything below it: `status.conditions`, `spec.containers[].image`, `spec.containers[].env[name=MODE].value`,
   * `metadata.annotations["helm.sh/hook"]`, `metadata.annotations["example.com/*"]`. A snapshot that did not keep one
   * of them rejects with `not-captured`. The answer may hold more. `presenceOf` asks only whether a field is set.
   */
  fields?: readonly string[] | undefined;
  /** The fields may hold anything, so a snapshot leaves out each in which it finds what looks like a credential. */
  mayHoldCredentials?: boolean | undefined;
}

export interface ListOptions extends ReadOptions {
  /** All namespaces when unset. */
  namespace?: string | undefined;
  /** In the syntax of `kubectl --selector`. */
  labelSelector?: string | undefined;
  fieldSelector?: string;
  /** Only `metadata` is needed, so the rest need not be fetched. */
  metadataOnly?: boolean;
  /** The API server may answer from its cache, which is quick, but lags behind a write by a moment. */
  fromCache?: boolean;
}

/**
 * One view of a cluster, live or from a file. Asking twice gives the same answer and costs nothing; take a new
 * Reader to read again. Whatever could not be read rejects with a `ClusterError`, so an empty answer always means absent.
 */
export interface Reader {
  /** The kubeconfig context, or the snapshot, that the answers describe. */
  readonly context: string;
  /** The API server's `gitVersion`. */
  serverVersion(): Promise<string>;
  /** Where a kind is served, or `undefined` if it is not. Asks about that one group only. */
  discover(group: string, kind: string): Promise<Resource | undefined>;
  /**
   * Whether discovery proves that a CRD is Established and is not being deleted, which spares fetching its schema. If it
   * does not, or the reader lacks this method, only the CRD itself can tell.
   */
  showsEstablished?(crd: string): Promise<boolean>;
  /**
   * Every matching object, across pages, or `undefined` if the cluster does not serve the resource. Their
   * `managedFields`, and a node's lists of images and of feature labels, may be left out.
   */
  list<T extends KubeObject>(resource: Resource, options?: ListOptions): Promise<T[] | undefined>;
  /**
   * Whether to list every object of a kind and not just likely ones: because all are at hand with these fields, or because
   * the page that would have shown how many there are could not be read.
   */
  prefersWholeList?(resource: Resource, options?: ReadOptions): Promise<boolean>;
  /** The object, or `undefined` if it does not exist. */
  get<T extends KubeObject>(
    resource: Resource,
    name: string,
    namespace?: string,
    options?: ReadOptions,
  ): Promise<T | undefined>;
  /**
   * A hint that reads of this resource will follow, in `namespace` or anywhere. A live reader tries to answer them all
   * from one bounded page, and asks for each separately if that is refused or there is a second page. The page has room
   * for the `expected` objects on top of an ordinary cluster's.
   */
  prefetch(resource: Resource, expected?: number, namespace?: string): void;
}

export type ClusterErrorReason =
  | 'no-config'
  | 'unauthorized'
  | 'forbidden'
  | 'not-found'
  | 'conflict'
  | 'unreachable'
  | 'timeout'
  | 'api-error'
  | 'not-captured';

/** Something could not be read or written. The message names the verb, the resource and the cause. */
export class ClusterError extends Error {
  override readonly name = 'ClusterError';
  readonly reason: ClusterErrorReason;
  readonly statusCode: number | undefined;

  constructor(reason: ClusterErrorReason, message: string, options: ErrorOptions & { statusCode?: number } = {}) {
    super(message, options);
    this.reason = reason;
    this.statusCode = options.statusCode;
  }
}

/** The result of a read, or the reason why it failed. */
export function orFailure<T>(read: Promise<T>): Promise<T | ClusterError> {
  return read.catch((error) => (error instanceof ClusterError ? error : Promise.reject(error)));
}
