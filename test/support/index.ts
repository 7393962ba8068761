export { delegate, obedient, obey } from '../../src/rehearsal/orchestrator.ts';
export { git, writeTree } from '../../src/rehearsal/project.ts';
export * from '../../src/rehearsal/replies.ts';
export * from './claude.ts';
export * from './needs.ts';
export * from './programs.ts';
export * from './records.ts';
export * from './scratch.ts';
export * from './terminal.ts';
