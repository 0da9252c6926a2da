import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { proxyFromEnv } from '../src/config/proxy.ts';
import { chooseTarget } from '../src/config/target.ts';
import { folderWith, kubeconfigOf } from './mock.ts';

const config = (name, host = name, user = {}) => kubeconfigOf(name, { server: `https://${host}.test` }, user);
const POD = { KUBERNETES_SERVICE_HOST: '2001:db8::1', KUBERNETES_SERVICE_PORT: '443' };

/** Chooses among `files`, all of which KUBECONFIG lists. Nothing is connected to. */
function choose(files, options = {}) {
  const folder = folderWith(files);
  const KUBECONFIG = ['missing', ...Object.keys(files), ''].map((name) => name && join(folder, name)).join(delimiter);
  return { folder, ...chooseTarget({ env: { KUBECONFIG }, ...options }) };
}

describe('choosing a cluster', () => {
  it('lets the first file win when two define the same entry, and skips missing and empty ones', () => {
    const files = { empty: '', first: config('a', 'first'), second: config('a', 'second'), third: config('b') };
    expect(choose(files)).toMatchObject({ context: 'a', namespace: 'default', server: new URL('https://first.test') });
    expect(choose(files, { context: 'b' }).server.host).toBe('b.test');
  });

  it('resolves each path against the file that holds it', () => {
    const { users, ...rest } = kubeconfigOf(
      'a',
      { server: 'https://a.test', 'certificate-authority': 'ca.crt' },
      { tokenFile: '../token', exec: { command: './bin/login' } },
    );
    const { folder, cluster, user } = choose({ 'one/config': rest, 'two/config': { users } });
    expect(cluster['certificate-authority']).toBe(join(folder, 'one/ca.crt'));
    expect(user).toMatchObject({ tokenFile: join(folder, 'token'), exec: { command: join(folder, 'two/bin/login') } });
  });

  it('prefers the flag to KUBECONFIG, that to the home folder, and that to the pod', () => {
    const HOME = folderWith({ '.kube/config': config('home'), env: config('env'), flag: config('flag'), token: 't' });
    const contextOf = (env, kubeconfig?) =>
      chooseTarget({ env: { ...POD, ...env }, kubeconfig, serviceAccountFolder: HOME }).context;
    expect(contextOf({ HOME, KUBECONFIG: join(HOME, 'env') }, join(HOME, 'flag'))).toBe('flag');
    expect(contextOf({ HOME, KUBECONFIG: join(HOME, 'env') })).toBe('env');
    expect(contextOf({ HOME, KUBECONFIG: '' })).toBe('home');
    expect(contextOf({ HOME, KUBECONFIG: join(HOME, 'missing') })).toBe('in-cluster');
  });

  it("uses a pod's service account", () => {
    const folder = folderWith({ token: 't', namespace: 'gpu\n' });
    expect(chooseTarget({ env: POD, serviceAccountFolder: folder })).toMatchObject({
      namespace: 'gpu',
      server: new URL('https://[2001:db8::1]'),
      user: { tokenFile: join(folder, 'token') },
    });
  });

  it('has no default address', () => {
    const HOME = folderWith();
    expect(() => chooseTarget({ env: { HOME, ...POD }, serviceAccountFolder: HOME })).toThrow(
      expect.objectContaining({ reason: 'no-config', message: expect.stringContaining(join(HOME, '.kube/config')) }),
    );
  });

  it('reads a file as kubectl and editors save it', () => {
    const text = [
      '\ufeffapiVersion: v1',
      'kind: Config',
      'preferences: {}',
      'current-context: 123',
      'users: [{name: u, user: {exec: {command: aws, env: null, args: [--days, 010]}}}]',
      'clusters: [{name: c, cluster: {server: "https://a.test", servers: unknown}}]',
      'contexts: [{name: 123, context: {cluster: c, user: u, namespace: 007}}]',
      '---',
    ].join('\r\n');
    const exec = { command: 'aws', args: ['--days', '010'] };
    expect(choose({ text })).toMatchObject({ context: '123', namespace: '007', user: { exec } });
  });

  const withCluster = (cluster) => kubeconfigOf('a', { server: 'https://a.test', ...cluster });
  it.each([
    { file: config('a'), context: 'b', says: /no context "b" in .*; there is a$/ },
    { file: { ...config('a'), 'current-context': '' }, says: /no current-context.*`context`: a$/ },
    { file: { ...config('a'), clusters: [] }, says: /names the cluster "a", which is not defined/ },
    { file: { ...config('a'), users: [] }, says: /names the user "a", which is not defined/ },
    { file: { users: [{ name: 'a' }, { name: 'a' }] }, says: /"a" is listed twice/ },
    { file: withCluster({ server: 'a.test:6443' }), says: /expected an https:\/\/ or http:\/\/ URL/ },
    { file: withCluster({ 'proxy-url': 'ftp://proxy.test' }), says: /proxy-url is not/ },
    { file: withCluster({ 'certificate-authority': 'ca', 'insecure-skip-tls-verify': true }), says: /remove one/ },
    { file: 'users:\n- name: a\n  user: hunter2\n', says: /file:3:9: users\[0\]\.user: found text, expected a map/ },
    { file: 'clusters: [', says: /invalid YAML/ },
    { file: 'kind: RecipeResult', says: /expected Config/ },
    { file: '', kubeconfig: '/nonexistent/config', says: /cannot be read: no such file/ },
  ])('refuses bad input: $says', ({ file, says, ...options }) => {
    expect(() => choose({ file }, options)).toThrow(
      expect.objectContaining({ name: 'InputError', message: expect.stringMatching(says) }),
    );
  });
});

it.each([
  ['https://api.example.com', '', true],
  ['https://api.example.com', '*', false],
  ['https://api.example.com', 'other.test, EXAMPLE.com', false],
  ['https://api.example.com', 'ample.com', true],
  ['https://example.com', '.example.com', true],
  ['https://api.example.com', '*.example.com', false],
  ['https://api.example.com', 'example.com:443', false],
  ['https://api.example.com:6443', 'example.com:443', true],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://192.0.2.7', '192.0.2.8,192.0.2.0/99,2.7', true],
  ['https://[2001:db8::1]', '2001:db8::/32', false],
  ['https://[2001:db8::1]:6443', '[2001:db8:0::1]:6443', false],
  ['https://localhost', '', false],
  ['https://[::1]', '', false],
  ['http://api.example.com', '', false],
])('under https_proxy, %s with no_proxy=%j is proxied: %s', (server, exempt, isProxied) => {
  const proxy = proxyFromEnv(new URL(server), { https_proxy: 'proxy.test:3128', no_proxy: exempt });
  expect(proxy?.url).toBe(isProxied ? 'http://proxy.test:3128' : undefined);
});
