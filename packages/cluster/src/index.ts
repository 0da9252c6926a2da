export * from './reader.ts';
export { RESOURCES } from './resources.ts';
