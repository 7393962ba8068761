import { existsSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { git, temporaryFolder } from '../src/scripted/project.ts';
import { stageProof } from '../test/proof/stage.ts';
import { median } from './median.ts';

// Replays real commits through `proveTests`: a worker makes all but the tests, and then a validator adds those.
// The commits are each repository's newest 20 that are no merge, change both source and tests, and whose message
// announces a feature or a fix (model-labelled). Of those with the same subject, only the newest is taken.

type Repository = { tests: RegExp; check(tests: string[]): string; features: string; fixes: string };

const REPOSITORIES: Record<string, Repository> = {
  // ljharb/qs
  qs: {
    tests: /^test\/.*\.js$/,
    check: (tests) => `node_modules/.bin/tape ${tests.join(' ')}`,
    features: 'f3dc5b02 cb41a545',
    fixes: `b433a9b1 708faded 74a0f6a8 52afe00a 963e538c 59da434d 95329696 21f80b33 a0a81ea2 e3062f78 0c180a40 a419ce5b
      c85b67f0 88e15636 8e8df5a3 1d553c47 1bf9f7a7 81835ff5`,
  },
  // mahmoud/boltons
  boltons: {
    tests: /^tests\/test_.*\.py$/,
    check: (tests) => `/usr/bin/python3 -m pytest -q ${tests.join(' ')}`,
    features: '967864f8 673e010d 7b577b0f',
    fixes: `5df26592 ec1ff9f6 b5c495be c1c25da3 3e9983db f1034b07 435774ef 0a3084e3 1f37cce4 eb659013 289edfcd 8c3fc285
      ead236e2 1e61524a 55dfe507 ebc7a8f7 d0a284fc`,
  },
  // gorilla/mux. Go runs a package's test files together.
  mux: {
    tests: /_test\.go$/,
    check: () => 'go test -vet=off .',
    features: 'fe14465e 10f71ea4 7cc5738c 374bd703 4a671cbc ff4e71f1 05347690 15a353a6 758eb643 5e55a4ad 53c1911d',
    fixes: '976b5364 2b030fc3 395ad81d 98cb6bf4 946b6237 9536e405 08e7f807 f3ff42f9 ef912dd7',
  },
};

const USAGE = `Set PROOF_CHECKOUTS to clones named ${Object.keys(REPOSITORIES).join(', ')}, joined as in PATH. docs/proofs.md says more.`;

type Row = { outcome: string; runs: number; text: string };

async function replay(
  checkout: string,
  repository: Repository,
  commit: string,
  cache: string,
): Promise<Row | undefined> {
  const folder = temporaryFolder('proofs');
  try {
    const root = join(folder, basename(checkout));
    git(folder, 'clone', '-q', '--shared', '--no-checkout', checkout, root);
    git(root, 'checkout', '-q', '-b', 'replay', `${commit}^`);
    if (existsSync(join(checkout, 'node_modules')))
      symlinkSync(join(checkout, 'node_modules'), join(root, 'node_modules'));
    // Its early commits are from before Go had modules.
    if (existsSync(join(root, 'mux.go')) && !existsSync(join(root, 'go.mod')))
      writeFileSync(join(root, 'go.mod'), 'module github.com/gorilla/mux\n');
    const changed = (...filter: string[]): string[] =>
      git(root, 'diff', '--name-only', '--no-renames', ...filter, `${commit}^`, commit)
        .trim()
        .split('\n');
    const isTest = (path: string): boolean => repository.tests.test(path);
    const apply = (paths: string[]): string => git(root, 'restore', '--source', commit, '--', ...paths);
    const check = repository.check(changed('--diff-filter=d').filter(isTest));
    const plan = { features: [{ id: 'change', description: commit, check }] };
    const stage = await stageProof(root, folder, plan, {
      env: { GOCACHE: cache, GOFLAGS: '-trimpath', GOPROXY: 'off' },
    });
    await stage.build('change', () => apply(changed().filter((path) => !isTest(path))));
    const validator = await stage.begin('validator', ['change']);
    apply(changed().filter(isTest));
    return (await stage.prove(validator))?.[0];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function summary(name: string, rows: Row[]): string {
  const count = (outcome: string): number => rows.filter((row) => row.outcome === outcome).length;
  const runs = rows.map((row) => row.runs);
  return `${name}: ${rows.length} commits, ${count('proven')} proven, ${count('exempt')} exempt, ${count('unproven')} held up; ${median(runs)} check runs at the median, ${Math.max(...runs)} at most`;
}

export async function run(): Promise<string[]> {
  const checkouts = process.env.PROOF_CHECKOUTS?.split(delimiter).map((path) => resolve(path)) ?? [];
  if (!checkouts.length || checkouts.some((path) => !REPOSITORIES[basename(path)])) return [USAGE];
  const cache = temporaryFolder('go-cache');
  const results = new Map<string, Row[]>();
  try {
    for (const checkout of checkouts) {
      const [name, rows] = [basename(checkout), [] as Row[]];
      const repository = REPOSITORIES[name] as Repository;
      for (const commit of `${repository.features} ${repository.fixes}`.split(/\s+/)) {
        const row = await replay(checkout, repository, commit, cache);
        const said = row ? `${row.outcome}, ${row.runs} runs. ${row.text}` : 'left out: its own tests fail here.';
        console.error(`${name} ${commit} ${said}`);
        if (row) rows.push(row);
      }
      results.set(name, rows);
    }
  } finally {
    rmSync(cache, { recursive: true, force: true });
  }
  return [...[...results].map(([name, rows]) => summary(name, rows)), summary('All', [...results.values()].flat())];
}
