import { once } from 'node:events';
import { binaryFolder } from './binaries.ts';
import { startCluster } from './cluster.ts';

const cluster = await startCluster({ controllers: true });
await cluster.addNode({ name: 'system-1', labels: { 'node-role.kubernetes.io/control-plane': '' } });
await cluster.addNode({
  name: 'gpu-1',
  labels: { 'nvidia.com/gpu.present': 'true', 'feature.node.kubernetes.io/pci-10de.present': 'true' },
  allocatable: { 'nvidia.com/gpu': '8' },
});

console.log(`A control plane with two stand-in nodes is up at ${cluster.server}. Pods turn ready, but run nothing.

  export KUBECONFIG=${cluster.kubeconfig} PATH=${binaryFolder()}:$PATH

Press Ctrl-C to stop it.`);

await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
await cluster.stop();
