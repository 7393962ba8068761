import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const readRecord = (cwd: string, path: string) => readFileSync(join(cwd, '.mission', path), 'utf8');

export const readState = (cwd: string) => JSON.parse(readRecord(cwd, 'state.json'));

export const readFeatures = (cwd: string) => JSON.parse(readRecord(cwd, 'features.json'));

/** Each feature's status, by id. */
export const readStatuses = (cwd: string) =>
  Object.fromEntries(readFeatures(cwd).features.map(({ id, status }: Record<string, string>) => [id, status]));

/** The transactions. A last line with no newline is still being written. */
export const readJournal = (cwd: string) =>
  readRecord(cwd, 'journal.jsonl')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

export const readEvents = (cwd: string, type?: string) =>
  readJournal(cwd)
    .flatMap(({ events }) => events)
    .filter((event) => type === undefined || event.type === type);
