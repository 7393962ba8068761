// Prints the signs that a repository's commits would raise, each taken as one worker's work with its message as the task.
// Usage: npx tsx scripts/measure-signs.ts <git folder> <commits> [<commits to skip>]
import { execFileSync } from 'node:child_process';
import type { Ports, WorkspacePort } from '../src/app/ports.ts';
import { mockedAway } from '../src/app/proof/mocked-away.ts';
import { signsLeft } from '../src/app/proof/signs-left.ts';
import { unreadInputs } from '../src/app/proof/unread-inputs.ts';
import { unusedModules } from '../src/app/proof/unused-modules.ts';
import type { Mission } from '../src/engine/mission/state/mission.ts';
import { type Change, pathsOf } from '../src/engine/workspace/change.ts';
import { blobTexts } from '../src/io/git/blob-texts.ts';
import { runGit } from '../src/io/git/git.ts';
import { pathsWith } from '../src/io/git/grep.ts';

const [folder = '.', count = '100', skip = '0'] = process.argv.slice(2);
const git = (args: string[], input?: Buffer): Buffer =>
  execFileSync('git', ['-C', folder, ...args], { input, maxBuffer: 1 << 30 });
const fields = (...args: string[]): string[] => git(args).toString().split('\0').slice(0, -1);

const KINDS: Record<string, Change['kind']> = { A: 'added', D: 'deleted' };

function changes(from: string, to: string): Change[] {
  const all = fields('diff-tree', '-r', '-z', '--no-renames', '--name-status', from, to);
  return all.flatMap((status, at) =>
    at % 2 ? [] : { path: all[at + 1] ?? '', kind: KINDS[status] ?? 'modified', blob: null, added: 0, removed: 0 },
  );
}

const workspace: Partial<WorkspacePort> = {
  changes: async (from, to) => changes(from, to),
  pathsIn: async (tree) => fields('ls-tree', '-r', '-z', '--name-only', tree),
  pathsWith: (tree, word) => pathsWith((args) => runGit(folder, args), tree, word),
  textsAt: (files) => blobTexts(async (args, input) => git(args, input), files),
};
const ports = { workspace } as Ports;

const code = ['*.js', '*.ts', '*.tsx', '*.py', '*.go'];
const log = fields(
  'log',
  '-z',
  '--min-parents=1',
  '--no-merges',
  `-n${count}`,
  `--skip=${skip}`,
  '--format=%h %p %B',
  '--',
  ...code,
);
const fired = new Map<string, number>();
for (const entry of log) {
  const [to = '', from = '', ...message] = entry.split(' ');
  const given: unknown = {
    task: message.join(' '),
    settings: {},
    features: [],
    conversation: { answers: [] },
    workspace: { start: from },
  };
  const m = given as Mission;
  const edits = [{ role: 'worker' as const, features: ['it'], from, to, paths: pathsOf(changes(from, to)) }];
  const gaps = [...(await signsLeft(ports, m, edits, from, to)), ...(await unusedModules(ports, m, edits, to))];
  gaps.push(...(await mockedAway(ports, m, edits, ['it'], to)));
  gaps.push(...(await unreadInputs(ports, m, edits, to)));
  for (const { kind, text } of gaps) console.log(`${kind} ${to} ${text}`);
  for (const kind of new Set(gaps.map((gap) => gap.kind))) fired.set(kind, (fired.get(kind) ?? 0) + 1);
}
console.log(`Of ${log.length} commits: ${[...fired].map((each) => each.join(' ')).join(', ') || 'none'}`);
