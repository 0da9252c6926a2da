import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { requestsDuring } from './audit.ts';
import { binary, binaryFolder } from './binaries.ts';
import { issueCertificate } from './certificates.ts';
import { Containers } from './containers.ts';
import { ControlPlane } from './control-plane.ts';
import { CONTEXT, type Credentials, kubeconfigText } from './kubeconfig.ts';
import { Kubelet } from './kubelet.ts';
import { type NodeOptions, nodeManifest } from './nodes.ts';
import { output, type RunOptions, run } from './processes.ts';
import { waitFor } from './wait.ts';

export interface ClusterOptions {
  /** Also run the controller-manager and the scheduler. Without them, statuses are whatever the test writes. */
  controllers?: boolean;
  /** Run the stand-in kubelet; by default, whenever the controllers run. */
  kubelet?: boolean;
  apiServerArgs?: string[];
}

/** A service account, which is created if it is missing and signs in by token; or a user, by client certificate. */
export type Identity = { serviceAccount: string; namespace?: string } | { user: string; groups?: string[] };

export type TestCluster = Awaited<ReturnType<typeof startCluster>>;

/** An environment in which the test programs are on PATH and touch nothing outside `dir`, the user's clusters least of all. */
export function toolEnv(dir: string): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(KUBE|HELM)/.test(name));
  return {
    ...Object.fromEntries(inherited),
    PATH: `${binaryFolder()}${delimiter}${process.env.PATH}`,
    KUBECONFIG: join(dir, 'kubeconfig'),
    KUBECACHEDIR: join(dir, 'kube-cache'),
    HELM_CACHE_HOME: join(dir, 'helm-cache'),
    HELM_CONFIG_HOME: join(dir, 'helm-config'),
    HELM_DATA_HOME: join(dir, 'helm-data'),
    HELMFILE_CACHE_HOME: join(dir, 'helmfile-cache'),
    HELMFILE_UPGRADE_NOTICE_DISABLED: '1',
  };
}

/** Starts a real control plane on loopback, with RBAC on. Call `stop` when done. */
export async function startCluster(options: ClusterOptions = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'aicr-cluster-'));
  const plane = await ControlPlane.create(dir);
  const { api, server, authority } = plane;
  const containers = new Containers(plane);
  const kubeletPort = await containers.serveLogs();
  const kubelet = new Kubelet(api, containers);
  const admin = { token: plane.adminToken };
  const writeKubeconfig = (url: string, credentials: Credentials, name = `kubeconfig-${randomUUID()}`) =>
    plane.write(name, kubeconfigText(url, authority.cert, credentials));

  async function stop(): Promise<void> {
    kubelet.stop();
    await Promise.all([containers.stop(), plane.stop()]);
    rmSync(dir, { recursive: true, force: true });
  }

  async function credentialsOf(identity: Identity): Promise<Credentials> {
    if ('user' in identity) return issueCertificate(authority, identity.user, identity.groups);
    const { serviceAccount: name, namespace = 'default' } = identity;
    await api.apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace } });
    return { token: await api.tokenFor(namespace, name) };
  }

  try {
    await plane.start(options.apiServerArgs ?? []);
    if (options.controllers) await plane.startControllers();
    if (options.kubelet ?? options.controllers) void kubelet.start();
  } catch (error) {
    await stop();
    throw error;
  }

  const env = toolEnv(dir);
  const inCluster = (runOptions?: RunOptions) => ({ ...runOptions, env: { ...env, ...runOptions?.env } });
  return {
    /** A scratch folder, removed by `stop`. It holds the servers' logs. */
    dir,
    server,
    port: plane.port,
    /** The PEM of the authority behind the API server and `issueCertificate`. */
    ca: authority.cert,
    /** The token and kubeconfig of `admin`, who may do anything. */
    token: plane.adminToken,
    kubeconfig: writeKubeconfig(server, admin, 'kubeconfig'),
    context: CONTEXT,
    env,
    kubelet,
    waitFor,
    stop,
    request: api.request.bind(api),
    apply: api.apply.bind(api),
    delete: api.delete.bind(api),
    /** Resolves with stdout; rejects unless it exits 0. */
    kubectl: (args: string[], runOptions?: RunOptions) => output(binary('kubectl'), args, inCluster(runOptions)),
    helm: (args: string[], runOptions?: RunOptions) => output(binary('helm'), args, inCluster(runOptions)),
    /** Runs any program in `env`, and resolves whatever its exit status. */
    run: (command: string, args: string[], runOptions?: RunOptions) => run(command, args, inCluster(runOptions)),
    /** Call it again with the same name to change the node. */
    addNode: (node: NodeOptions) => api.apply(nodeManifest(node, kubeletPort)),
    kubeconfigFor: async (identity: Identity) => writeKubeconfig(server, await credentialsOf(identity)),
    /** The admin's kubeconfig for a relay or proxy on a loopback port. */
    kubeconfigVia: (port: number) => writeKubeconfig(`https://127.0.0.1:${port}`, admin),
    /** A `{cert, key}` for serving on loopback (a webhook, a proxy), or for signing in as `name`. */
    issueCertificate: (name = 'localhost', groups?: string[]) => issueCertificate(authority, name, groups),
    /** What clients asked of the API server while `action` ran, without `request`, `apply` and the controllers. */
    requestsDuring: (action: () => unknown) => requestsDuring(plane.auditLog, action),
    /** Every connection that the API server has asked for: to webhooks, APIServices and kubelets. */
    dials: plane.egress.dials,
    stopApiServer: () => plane.stopApiServer(),
    startApiServer: () => plane.startApiServer(),
    async restartApiServer(): Promise<void> {
      await plane.stopApiServer();
      await plane.startApiServer();
    },
  };
}
