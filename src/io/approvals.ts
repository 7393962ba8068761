import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Site } from './site.ts';

const pathOf = (site: Site): string => join(site.store, 'approved-checks.jsonl');

/** Approving a check is not approving it outside a sandbox. */
const lineOf = (command: string, sandbox?: boolean): string =>
  JSON.stringify(sandbox ? { outsideSandbox: command } : command);

/** One JSON value to a line, compared as written, so that a torn line approves nothing and spoils no other. */
export function approvals(site: Site, sandbox?: boolean): (command: string) => boolean {
  const approved = new Set(existsSync(pathOf(site)) ? readFileSync(pathOf(site), 'utf8').split('\n') : []);
  return (command) => approved.has(lineOf(command, true)) || approved.has(lineOf(command, sandbox));
}

export function approve(site: Site, commands: string[], sandbox?: boolean): void {
  if (!commands.length) return;
  const isApproved = approvals(site, sandbox);
  const fresh = commands.filter((command) => !isApproved(command));
  if (!fresh.length) return;
  mkdirSync(site.store, { recursive: true, mode: 0o700 });
  appendFileSync(pathOf(site), `\n${fresh.map((command) => lineOf(command, sandbox)).join('\n')}\n`);
}
