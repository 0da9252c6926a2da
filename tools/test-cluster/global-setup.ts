import { binary } from './binaries.ts';

/** Installs once, before any test's time limit starts to run. */
export function setup(): void {
  binary('kube-apiserver');
}
