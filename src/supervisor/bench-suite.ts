import { realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { planFromFile } from '../app/store/read-plan.ts';
import { currentSettings } from '../app/store/settings.ts';
import { inFile, type Parsed, refused } from '../engine/document/parsed.ts';
import { readSuite, type Suite } from '../engine/run/suite.ts';
import { entryAt } from '../io/files/entry.ts';
import { readText } from '../io/files/text-file.ts';
import { projectAt } from '../io/locate.ts';
import type { Env } from '../io/project.ts';
import { withRunSettings } from './intent.ts';

/** `folder` is the suite file's; `repo` is absolute. */
export type OpenedSuite = Suite & { folder: string };

/** Finds every fault that it can before any money is spent. */
export function openSuite(path: string, env: Env): Parsed<OpenedSuite> {
  let text: string | undefined;
  try {
    text = readText(path);
  } catch (error) {
    return refused([(error as Error).message]);
  }
  if (text === undefined) return refused([`There is no suite at ${path}. \`mission bench --init\` writes an example.`]);
  const suite = readSuite(text);
  return inFile(path, suite.ok ? placed(suite.value, dirname(path), env) : suite);
}

function placed(suite: Suite, folder: string, env: Env): Parsed<OpenedSuite> {
  const named = resolve(folder, suite.repo);
  if (!statSync(named, { throwIfNoEntry: false })?.isDirectory())
    return refused([`repo: there is no folder ${named}. Give its path from the suite’s own folder.`]);
  const repo = realpathSync(named);
  // A worktree's or submodule's .git only points at the real one, which a commit in the copy would change.
  if (!entryAt(join(repo, '.git'))?.isDirectory())
    return refused([`repo: ${repo} has no .git folder. Name the top of a clone, not a worktree or a subfolder.`]);
  const project = withRunSettings(projectAt(repo, env), suite.settings);
  const reads = [
    currentSettings(project),
    ...suite.tasks.flatMap(({ plan }) => (plan ? [planFromFile(project, folder, plan)] : [])),
  ];
  const problems = reads.flatMap((read) => (read.ok ? [] : read.problems));
  return problems.length ? refused(problems) : { ok: true, value: { ...suite, repo, folder } };
}
