import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import {
  InputError,
  type KubeconfigCluster,
  type KubeconfigUser,
  optionName,
  readSource,
  summarise,
} from '@aicr/schema';
import { ClusterError } from '../reader.ts';
import { type MergedConfig, mergeKubeconfigs } from './files.ts';
import { proxyFromEnv } from './proxy.ts';

/** The cluster that was chosen, and who to be there. */
export interface Target {
  context: string;
  namespace: string;
  server: URL;
  proxy: URL | undefined;
  cluster: KubeconfigCluster;
  user: KubeconfigUser;
}

export interface TargetOptions {
  kubeconfig?: string | undefined;
  context?: string | undefined;
  env: NodeJS.ProcessEnv;
  /** The kubeconfig, if it has been read already. */
  config?: MergedConfig | undefined;
  serviceAccountFolder?: string;
}

type Choice = Omit<Target, 'server' | 'proxy'> & { file?: string };

const SERVICE_ACCOUNT_FOLDER = '/var/run/secrets/kubernetes.io/serviceaccount';

function fromContext(config: MergedConfig, name: string): Choice {
  const context = config.contexts.get(name);
  if (!context) {
    const known =
      config.contexts.size > 0 ? `there is ${summarise([...config.contexts.keys()], 20)}` : 'there are none';
    throw new InputError(`no context "${name}" in ${config.searched.join(', ') || 'any kubeconfig'}; ${known}`);
  }
  const dangling = (what: string) =>
    new InputError([{ file: context.file, message: `context "${name}" names the ${what}, which is not defined` }]);
  const { cluster: clusterName = '', user: userName = '', namespace } = context.value;
  const cluster = config.clusters.get(clusterName);
  if (!cluster) throw dangling(`cluster "${clusterName}"`);
  const user = config.users.get(userName);
  if (!user && userName && !cluster.value.server?.startsWith('http:')) throw dangling(`user "${userName}"`);
  return {
    context: name,
    namespace: namespace || 'default',
    cluster: cluster.value,
    user: user?.value ?? {},
    file: cluster.file,
  };
}

function fromPod({ env, serviceAccountFolder: folder = SERVICE_ACCOUNT_FOLDER }: TargetOptions): Choice | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  const tokenFile = join(folder, 'token');
  const namespaceFile = join(folder, 'namespace');
  if (!host || !port || !existsSync(tokenFile)) return undefined;
  return {
    context: 'in-cluster',
    namespace: env.POD_NAMESPACE || (existsSync(namespaceFile) && readSource(namespaceFile).text.trim()) || 'default',
    cluster: {
      server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
      'certificate-authority': join(folder, 'ca.crt'),
    },
    user: { tokenFile },
  };
}

function choose(options: TargetOptions): Choice {
  const config = options.config ?? mergeKubeconfigs(options.kubeconfig, options.env);
  const name = options.context || config.currentContext;
  const choice = name ? fromContext(config, name) : fromPod(options);
  if (choice) return choice;
  const searched = config.searched.join(', ');
  if (config.contexts.size > 0) {
    const known = summarise([...config.contexts.keys()], 20);
    throw new InputError(
      `no current-context is set in ${searched}; choose one with ${optionName('context')}: ${known}`,
    );
  }
  const where = searched ? `no context in ${searched}` : 'no kubeconfig';
  const advice = `Pass ${optionName('kubeconfig')} or set KUBECONFIG`;
  throw new ClusterError(
    'no-config',
    `no cluster is configured: found ${where}, and no in-cluster credentials. ${advice}`,
  );
}

function parseUrl(text: string | undefined, schemes: string[]): URL | undefined {
  const url = text && URL.canParse(text) ? new URL(text) : undefined;
  return url?.hostname && schemes.includes(url.protocol.slice(0, -1)) ? url : undefined;
}

/** Chooses a cluster by kubectl's rules, except that it never falls back to `localhost:8080`. */
export function chooseTarget(options: TargetOptions): Target {
  const { file, ...choice } = choose(options);
  const { cluster, context } = choice;
  const refuse = (message: string) =>
    new InputError([{ ...(file && { file }), message: `context "${context}": ${message}` }]);

  const server = parseUrl(cluster.server, ['https', 'http']);
  if (!server) throw refuse(`found the server "${cluster.server ?? ''}", expected an https:// or http:// URL`);
  if (
    cluster['insecure-skip-tls-verify'] &&
    (cluster['certificate-authority'] || cluster['certificate-authority-data'])
  ) {
    throw refuse('its cluster sets both a certificate authority and insecure-skip-tls-verify; remove one');
  }
  const named = cluster['proxy-url'];
  const setting = named ? { variable: 'proxy-url', url: named } : proxyFromEnv(server, options.env);
  const proxy = parseUrl(setting?.url, ['http', 'https', 'socks5', 'socks5h']);
  if (setting && !proxy) throw refuse(`${setting.variable} is not an http://, https:// or socks5:// URL`);
  return { ...choice, server, proxy };
}

export function impersonationHeaders(user: KubeconfigUser): Record<string, string[]> {
  const extra = Object.entries(user['as-user-extra'] ?? {});
  const headers: [string, (string | undefined)[]][] = [
    ['user', [user.as]],
    ['uid', [user['as-uid']]],
    ['group', user['as-groups'] ?? []],
    ...extra.map(([key, values]): [string, string[]] => [`extra-${encodeURIComponent(key)}`, values]),
  ];
  // Node sends each character of a header as one byte, and the server reads UTF-8.
  const encode = (value: string | undefined) => (value ? [Buffer.from(value).toString('latin1')] : []);
  return Object.fromEntries(headers.map(([name, values]) => [`impersonate-${name}`, values.flatMap(encode)]));
}
