import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { personOnly } from '../app/session/person-only.ts';
import { flagProblems } from '../engine/run/arguments.ts';
import { EXAMPLE_SUITE } from '../engine/run/suite.ts';
import { runBench } from '../supervisor/bench.ts';
import { openSuite } from '../supervisor/bench-suite.ts';
import { findClaude } from '../supervisor/host.ts';
import { screenOn } from '../supervisor/screen.ts';
import { exitCodeFor, interruption } from '../supervisor/signals.ts';
import { benchTable } from '../views/bench.ts';
import { complain, EXIT, print, printJson, type Subcommand } from './invocation.ts';

export const run: Subcommand = async ({ project, cwd, words: [file], flags, rest }) => {
  if (flags.has('init')) return writeExample(resolve(cwd, file ?? 'suite.json'));
  personOnly(project, 'run');
  if (!file) return complain(['Name a suite: mission bench <suite.json>. `mission bench --init` writes an example.']);
  const { env } = project;
  const [suite, claude] = [openSuite(resolve(cwd, file), env), findClaude(cwd, env, rest)];
  const problems = [...[suite, claude].flatMap((read) => (read.ok ? [] : read.problems)), ...flagProblems(rest)];
  if (!suite.ok || !claude.ok || problems.length) return complain(problems);

  const signal = interruption();
  const { tell } = screenOn(process.stderr, env, false);
  const { trials, problem } = await runBench({ suite: suite.value, claude: claude.value, env, signal, tell });
  if (flags.has('json')) printJson({ trials });
  else if (trials.length) print(benchTable(trials));
  if (signal.aborted) return exitCodeFor(signal.reason.signal);
  return problem ? complain([problem]) : EXIT.ok;
};

function writeExample(path: string): number {
  try {
    writeFileSync(path, `${JSON.stringify(EXAMPLE_SUITE, null, 2)}\n`, { flag: 'wx' });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    return complain([`${path} exists, and was left as it is. Name another file.`]);
  }
  return print(`Wrote ${path}. Put in your own tasks; each costs three runs of a real model for every repeat.`);
}
