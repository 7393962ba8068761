import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { portsOf } from '../../src/app/real-ports.ts';
import { cappedOutput } from '../../src/io/process/output.ts';
import { runShell } from '../../src/io/process/shell.ts';
import { killTree } from '../../src/io/process/tree.ts';
import { projectFrom } from '../../src/io/project.ts';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/test-folder.ts';

const run = (command, options = {}) => runShell(command, { cwd: scratch(), timeoutMs: 60_000, ...options });
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

/** A zombie counts as dead: in a container nothing may reap it. */
function isAlive(pid) {
  if (process.platform !== 'linux') return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout);
  return existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}
const dies = (pid) => eventually(() => expect(isAlive(pid)).toBe(false));
const pidIn = (cwd) =>
  eventually(() => {
    const pid = readFileSync(join(cwd, 'pid'), 'utf8').trim();
    expect(pid).toMatch(/^\d+$/);
    return pid;
  });

const DETACH = {
  'detach.cjs': `const child = require('child_process').spawn('sleep', ['100'], { detached: true, stdio: 'inherit' });
    require('fs').writeFileSync('pid', String(child.pid));`,
};

test('a command gives its exit code and both streams in order', async () => {
  const result = await run('echo a; echo b >&2; echo c > /dev/stderr; cat; exit 3', { input: '$(d)' });
  expect(result).toMatchObject({ code: 3, timedOut: false, output: 'a\nb\nc\n$(d)' });
});

test('a command may wait for its children, read an empty input or ignore a long one', async () => {
  expect(await run('true & wait; cat')).toMatchObject({ code: 0, output: '' });
  expect(await run('true', { input: 'x'.repeat(1 << 22) })).toMatchObject({ code: 0 });
});

test('a command that cannot start is a result that says why', async () => {
  const cwd = join(scratch(), 'missing');
  expect(await run('true', { cwd })).toMatchObject({ code: null, output: expect.stringContaining(cwd) });
  expect(await run('a\0b')).toMatchObject({ code: null, output: expect.stringContaining('null bytes') });
});

test('at the limit the command and its children are killed, and its output is kept', async () => {
  const result = await run(`trap '' TERM; sleep 100 & echo $!; wait`, { timeoutMs: 1500 });
  expect(result).toMatchObject({ code: null, timedOut: true, output: expect.stringMatching(/^\d+\n$/) });
  await dies(result.output.trim());
});

test('children left behind are killed, and do not hold up the result', async () => {
  const result = await run('sleep 1000 & echo $!');
  expect(result).toMatchObject({ code: 0, timedOut: false, output: expect.stringMatching(/^\d+\n$/) });
  await dies(result.output.trim());
});

test('an abort kills descendants in other process groups', async () => {
  const [cwd, abort] = [scratch(DETACH), new AbortController()];
  const running = run('node detach.cjs', { cwd, signal: abort.signal });
  const pid = await pidIn(cwd);
  expect(isAlive(pid)).toBe(true);
  abort.abort();
  expect(await running).toMatchObject({ code: null, timedOut: false });
  await dies(pid);
  expect(await run('echo ran', { signal: abort.signal })).toMatchObject({ code: null });
});

test('the command dies when its runner is killed outright', async () => {
  const cwd = scratch();
  const script = `import { runShell } from ${JSON.stringify(resolve('src/io/process/shell.ts'))};
    await runShell('sleep 100 & echo $! > pid; wait', { cwd: process.argv[1], timeoutMs: 100000 });`;
  const runner = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, cwd]);
  const pid = await pidIn(cwd);
  expect(isAlive(pid)).toBe(true);
  runner.kill('SIGKILL');
  await dies(pid);
});

test('killTree ends a process that leads no group, with its descendants, and can be repeated', async () => {
  const cwd = scratch(DETACH);
  const parent = spawn(process.execPath, ['detach.cjs'], { cwd, stdio: 'ignore' });
  const pid = await pidIn(cwd);
  await killTree(parent.pid);
  await killTree(parent.pid);
  await dies(pid);
  await dies(parent.pid);
});

test('long output keeps its start and end within 32 MB', async () => {
  const { output } = await run('echo first; yes | head -c 40000000; echo last');
  expect(output).toMatch(/^first\n.*bytes left out.*last\n$/s);
  expect(Buffer.byteLength(output)).toBeLessThanOrEqual(32 * 1024 * 1024);
});

test('the kept output does not depend on how it arrived', () => {
  const text = Buffer.from(Array.from({ length: 60_000 }, (_, n) => n).join(' '));
  const property = fc.property(fc.array(fc.nat(70_000), { maxLength: 4 }), (sizes) => {
    const [pieces, whole] = [cappedOutput(65_536), cappedOutput(65_536)];
    let at = 0;
    for (const size of sizes) {
      pieces.add(text.subarray(at, at + size));
      at += size;
    }
    whole.add(text.subarray(0, at));
    return pieces.text() === whole.text() && whole.text().endsWith(text.toString('utf8', Math.max(0, at - 999), at));
  });
  fc.assert(property, { seed: 1 });
});

test("keys and the host's tokens are withheld, and the project's own variables are not", async () => {
  const withheld = `JEV_API_KEY TYPESAFE_API_KEY CLAUDE_PLUGIN_OPTION_X ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN
    CLAUDE_CODE_OAUTH_TOKEN NODE_TEST_CONTEXT`.split(/\s+/);
  const env = { ...Object.fromEntries(withheld.map((name) => [name, 'hush'])), PATH: process.env.PATH, DB_KEY: 'mine' };
  const { output } = await run('env', { env });
  expect(output).toContain('DB_KEY=mine');
  expect(output).not.toContain('hush');
});

test('onAlive is called while the command runs', async () => {
  const abort = new AbortController();
  expect(await run('sleep 100', { signal: abort.signal, onAlive: () => abort.abort() })).toMatchObject({
    code: null,
    timedOut: false,
  });
});

/** The ports of a hook in a session for which Claude Code keeps these files. */
function inSession(files, variables = {}) {
  const [root, home] = [scratch({ 'run.sh': '' }), scratch(files)];
  const env = { PATH: process.env.PATH, HOME: home, SHELL: 'bash', CLAUDE_CODE_SESSION_ID: 's', ...variables };
  const { runCheck, missingPrograms } = portsOf(projectFrom(root, scratch(), env));
  const check = (command, env?) => runCheck(command, { folder: root, env, timeoutMs: 60_000, mission: 'm' });
  return { root, check, missingPrograms };
}
const envFile = (name) => `.claude/session-env/s/${name}.sh`;

test('a check gets what hooks export, in the host’s order, without their keys, traps, options or noise', async () => {
  const { check } = inSession({
    [envFile('cwdchanged-hook-0')]: 'export ORDER=$ORDER-d',
    [envFile('sessionstart-hook-10')]: 'export ORDER=$ORDER-c JEV_API_KEY=hush; echo noise; trap "exit 0" EXIT',
    [envFile('sessionstart-hook-2')]: 'export ORDER=$ORDER-b; set -eu; cd /',
    [envFile('sessionstart-hook-3')]: 'if then',
    [envFile('setup-hook-0')]: 'export ORDER=a',
  });
  const result = await check('false; echo $ORDER $JEV_API_KEY $ADDED *; exit 3', { ADDED: 'added' });
  expect(result).toMatchObject({ code: 3, output: 'a-b-c-d added run.sh\n' });
});

test.for(['bash', 'zsh'])(
  'only a check that needs an alias or function of %s gets that shell',
  async (SHELL, context) => {
    needs(context, SHELL);
    const snapshot = `shopt -s expand_aliases\nalias greet='echo hi' ls=false\nexport PATH='${process.env.PATH}'\n`;
    const { check, missingPrograms } = inSession(
      {
        [`.claude/shell-snapshots/snapshot-${SHELL}-a.sh`]: snapshot,
        [envFile('sessionstart-hook-0')]: 'use() { V=$1; }; export JEV_API_KEY=hush; trap "exit 0" EXIT',
      },
      { SHELL },
    );
    expect(await check('use 2 && greet $V $JEV_API_KEY; exit 3')).toMatchObject({ code: 3, output: 'hi 2\n' });
    expect(await check('greet && false | cat')).toMatchObject({ code: 1 });
    expect(await check('ls; echo greet no*match')).toMatchObject({ code: 0, output: 'run.sh\ngreet no*match\n' });
    expect(await missingPrograms(['greet', 'use', 'absent'])).toEqual(['absent']);
  },
);

test('builtins and programs on PATH are not missing, and a name is only text', async () => {
  const { root, missingPrograms } = inSession({});
  const absent = ['absent', '$(touch ran)', '-v', 'a\nb', '*', './absent.sh'];
  expect(await missingPrograms(['cd', '[[', 'node', ...absent])).toEqual(absent);
  expect(existsSync(join(root, 'ran'))).toBe(false);
});

test('outside a session the settings’ variables hold, and no program is missing while a hook may yet supply it', async () => {
  const settings = { '.claude/settings.json': JSON.stringify({ env: { SET: 'yes' }, hooks: { SessionStart: [] } }) };
  const { check, missingPrograms } = inSession(settings, { CLAUDE_CODE_SESSION_ID: undefined });
  expect(await check('echo $SET')).toMatchObject({ output: 'yes\n' });
  expect(await missingPrograms(['absent'])).toEqual([]);
});
