import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Site } from './site.ts';

const pathOf = (site: Site): string => join(site.store, 'approved-checks.jsonl');

/** One JSON string to a line, compared as written, so that a torn line approves nothing and spoils no other. */
export function approvals(site: Site): (command: string) => boolean {
  const approved = new Set(existsSync(pathOf(site)) ? readFileSync(pathOf(site), 'utf8').split('\n') : []);
  return (command) => approved.has(JSON.stringify(command));
}

export function approve(site: Site, commands: string[]): void {
  if (!commands.length) return;
  const isApproved = approvals(site);
  const fresh = commands.filter((command) => !isApproved(command));
  if (!fresh.length) return;
  mkdirSync(site.store, { recursive: true, mode: 0o700 });
  appendFileSync(pathOf(site), `\n${fresh.map((command) => JSON.stringify(command)).join('\n')}\n`);
}
