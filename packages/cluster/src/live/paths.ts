import { ClusterError, type Resource } from '../reader.ts';
import { type Address, apiVersionOf, describeAction } from '../resources.ts';

/** The path of a request, and the words for it in a message. */
export function locate(verb: string, resource: Resource, address: Address): { action: string; path: string } {
  const { name, subresource } = address;
  const namespace = (resource.namespaced && address.namespace) || undefined;
  const action = describeAction(verb, resource, address);
  // Without its name or namespace, a request for one object would be one for the whole collection.
  if (name === '') throw new ClusterError('api-error', `cannot ${action}: no name was given`);
  if (resource.namespaced && !namespace && verb !== 'list' && verb !== 'watch') {
    throw new ClusterError('api-error', `cannot ${action}: no namespace was given`);
  }
  const scope = namespace ? ['namespaces', namespace] : [];
  const root = [resource.group ? 'apis' : 'api', ...apiVersionOf(resource).split('/')];
  const segments = [...root, ...scope, resource.plural, name, subresource].filter((segment) => segment !== undefined);
  // The API server decodes and cleans a path before it routes it, so escaping alone would not keep these in place.
  const stray = segments.find((segment) => /^\.\.?$|[/%]/.test(segment));
  if (stray) throw new ClusterError('api-error', `cannot ${action}: "${stray}" is not a valid name`);
  return { action, path: `/${segments.map(encodeURIComponent).join('/')}` };
}
