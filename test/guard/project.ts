import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { GuardContext } from '../../src/engine/guard/context.ts';
import { realDisk } from '../../src/io/workspace/disk.ts';

const FILES = [
  ...['app', 'util', 'contest', 'latest'].map((name) => `src/${name}.js`),
  ...['test/app.test.js', 'tests/test_api.py', 'pkg/server.go', 'pkg/server_test.go'],
  ...['docs/guide.md', 'README.md', 'package.json', '.env'],
];

/** A committed project in the temp folder, below folders whose names could mislead a guard. */
export function makeProject(folder = 'tests/my project') {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'guard-')));
  const root = join(base, folder);
  const write = (path: string, text = 'text\n') => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: root,
      env: { PATH: process.env.PATH, HOME: base },
    });
  for (const file of FILES) write(file);
  write('.gitignore', 'node_modules\ndist\ncoverage\n*.log\n');
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'Start');
  write('.mission/features.json', '{}');
  write('.mission/state.json', '{}');
  const place: GuardContext = {
    root,
    home: join(base, 'home'),
    hostDir: join(base, 'home/.claude'),
    pluginRoot: join(base, 'the plugin'),
    tempDirs: [tmpdir(), '/tmp'],
    layout: {},
    allowedPaths: [],
    disk: realDisk(root),
  };
  return { base, root, place, write, git, remove: () => rmSync(base, { recursive: true }) };
}
