export { mapConcurrent } from './concurrent.ts';
export * from './connection.ts';
export { backOffMs, onAbort, pause } from './http/abort.ts';
export * from './labels.ts';
export * from './reader.ts';
export { apiVersionOf, kindKey, NODEWRIGHT, RESOURCES, SKYHOOK } from './resources.ts';
export { isSnapshot, MAX_SNAPSHOT_BYTES, type OpenedSnapshot, openSnapshot } from './snapshot/open.ts';
export { type RecordingReader, recordingReader } from './snapshot/record.ts';
