import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterAll } from 'vitest';
import { createHome, createProject, type Files, temporaryFolder, writeTree } from '../../src/scripted/project.ts';

export const ROOT = resolve(import.meta.dirname, '../..');

const cleanups: (() => unknown)[] = [];

/** Runs after the test file, latest first, so that a process ends before its folders go. */
export const afterFile = (cleanup: () => unknown) => void cleanups.push(cleanup);

afterAll(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

export function scratch(files: Files = {}) {
  const folder = temporaryFolder('test');
  afterFile(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return writeTree(folder, files);
}

export const sampleProject = (files: Files = {}) => createProject(scratch(), files);

/** A home folder with these user settings, such as `{ allowedChecks: ['*'] }`. */
export const homeWith = (settings: object) => createHome(scratch(), settings);
