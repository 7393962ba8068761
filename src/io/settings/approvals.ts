import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../project.ts';

const pathOf = (project: Project): string => join(project.store, 'approved-checks.jsonl');

/** Approving a check is not approving it outside a sandbox. */
const lineOf = (command: string, sandbox?: boolean): string =>
  JSON.stringify(sandbox ? { outsideSandbox: command } : command);

/** One JSON value to a line, compared as written, so that a torn line approves nothing and spoils no other. */
export function approvals(project: Project, sandbox?: boolean): (command: string) => boolean {
  const approved = new Set(existsSync(pathOf(project)) ? readFileSync(pathOf(project), 'utf8').split('\n') : []);
  return (command) => approved.has(lineOf(command, true)) || approved.has(lineOf(command, sandbox));
}

export function approve(project: Project, commands: string[], sandbox?: boolean): void {
  if (!commands.length) return;
  const isApproved = approvals(project, sandbox);
  const fresh = commands.filter((command) => !isApproved(command));
  if (!fresh.length) return;
  mkdirSync(project.store, { recursive: true, mode: 0o700 });
  appendFileSync(pathOf(project), `\n${fresh.map((command) => lineOf(command, sandbox)).join('\n')}\n`);
}
