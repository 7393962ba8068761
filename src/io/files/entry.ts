import { lstatSync, type Stats } from 'node:fs';

/** What is at a path, if anything. A link is not followed. */
export const entryAt = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });
