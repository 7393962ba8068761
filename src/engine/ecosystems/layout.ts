import { matchesAny } from './globs.ts';
import type { Survey } from './survey.ts';

/** All that decides whether a path is a test. */
export type Layout = { testGlobs: string[]; survey?: Survey };

export const isTest = (path: string, { testGlobs }: Layout): boolean => matchesAny(path, testGlobs);
