export { delegate, obedient, obey } from '../../src/scripted/orchestrator.ts';
export { git, writeTree } from '../../src/scripted/project.ts';
export * from '../../src/scripted/replies.ts';
export * from './claude.ts';
export * from './needs.ts';
export * from './programs.ts';
export * from './records.ts';
export * from './scratch.ts';
export * from './terminal.ts';
