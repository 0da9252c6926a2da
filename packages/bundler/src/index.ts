export { type Bundle, type BundleOptions, buildBundle } from './bundle.ts';
export { formatChecksums } from './output/checksums.ts';
export { type WriteOptions, writeBundle } from './output/write.ts';
export { bundleArtifact, releasesOf, uncopiedValuesNotes } from './rebundle.ts';
export type { Release } from './release.ts';
export type { NodePool, Scheduling } from './values/scheduling.ts';
export { parseSetting, readValuesFile, SET_FLAGS, type Setting, type ValuesFile } from './values/set.ts';
