import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bareEnv } from '../../src/scripted/host.ts';
import { castOf, mission, ONE, setting } from '../host/shop.ts';
import { nodeSpy, pluginWithoutModule } from '../module/spy.ts';
import {
  bash,
  call,
  needs,
  obey,
  openSession,
  ROOT,
  read,
  readState,
  runClaude,
  sampleProject,
  say,
  scratch,
  write,
  writePlan,
} from '../support/index.ts';

const prompt = '/enter-mission Build the shop';
const PAUSE = say('NEEDS HUMAN: Enough?');

const hookErrors = (events) =>
  events.filter(({ subtype, exit_code, stderr }) => subtype === 'hook_response' && (exit_code !== 0 || stderr));

/** A session's ordinary work, none of which may be refused. */
function* ordinaryWork() {
  for (const reply of [write('a.txt', 'a'), read('a.txt'), bash('touch b.txt')])
    expect(yield reply).toMatchObject({ failed: false });
}

function* guarded() {
  const planned = yield writePlan(ONE);
  expect((yield write('src/a.js', '')).text).toContain('[MISSION GUARD] orchestrator-writes');
  yield* obey(planned);
}

/** The plugin as Windows without Git Bash runs it. */
function inPowerShell(context, { mods = true } = {}) {
  needs(context, 'pwsh');
  const copy = pluginWithoutModule();
  const declared = JSON.parse(readFileSync(join(mods ? ROOT : copy, 'hooks/hooks.json'), 'utf8'), (_, value) =>
    value?.type === 'command' ? { ...value, shell: 'powershell' } : value,
  );
  writeFileSync(join(copy, 'hooks/hooks.json'), JSON.stringify(declared));
  return { plugins: [copy] };
}

describe('with hooks run by PowerShell', () => {
  test('a session on no mission is never blocked, sees no error and starts no Node', async (context) => {
    const spy = nodeSpy();
    const cwd = sampleProject();
    const run = await runClaude({
      ...inPowerShell(context),
      cwd,
      prompt: 'Hi',
      env: spy.env,
      cast: { main: ordinaryWork },
    });
    expect(existsSync(join(cwd, 'b.txt'))).toBe(true);
    expect(run.events.some(({ hook_event }) => hook_event === 'PreToolUse')).toBe(true);
    expect([hookErrors(run.events), run.systemMessages, spy.all()]).toEqual([[], [], '']);
  });

  test.for([true, false])(
    'with mods %s, no HOME and an odd path, a mission is guarded and completes',
    async (mods, context) => {
      const { cwd, home } = setting();
      const odd = join(scratch(), 'Zoë [1] $x');
      symlinkSync(home, odd);
      const env = { HOME: undefined, USERPROFILE: odd, CLAUDE_CONFIG_DIR: join(home, '.claude'), ...XDG(home) };
      const run = await runClaude({
        ...inPowerShell(context, { mods }),
        cwd,
        home,
        env,
        prompt,
        cast: castOf({ main: guarded }),
      });
      expect(readState(cwd).phase).toBe('complete');
      expect(hookErrors(run.events)).toEqual([]);
      expect(run.systemMessages.join()).toContain('✓ Complete');
    },
  );

  test('a session without Node is told so, and works on', async (context) => {
    const plugin = inPowerShell(context);
    const folder = scratch();
    for (const program of ['sh', 'bash', 'git', 'touch', 'dirname'])
      symlinkSync(needs(context, program), join(folder, program));
    writeFileSync(join(folder, 'pwsh'), `#!/bin/sh\nexec '${needs(context, 'pwsh')}' "$@"\n`, { mode: 0o755 });
    const cwd = sampleProject({ '.mission/journal.jsonl': '' });
    const run = await runClaude({ ...plugin, cwd, prompt: 'Hi', env: { PATH: folder }, cast: { main: ordinaryWork } });
    expect(run.systemMessages).toEqual([expect.stringContaining('needs Node 20.17')]);
    expect(hookErrors(run.events)).toEqual([]);
  });
});

/** With no HOME, these keep PowerShell's and Claude Code's own files out of the real home. */
const XDG = (home: string) => ({
  XDG_CACHE_HOME: home,
  XDG_CONFIG_HOME: home,
  XDG_DATA_HOME: home,
  XDG_STATE_HOME: home,
});

test('the PowerShell tool still gets the variables that the person’s own hook sets', async (context) => {
  needs(context, 'pwsh');
  const hooks = {
    SessionStart: [{ hooks: [{ type: 'command', command: 'echo export OWN=kept >> $CLAUDE_ENV_FILE' }] }],
  };
  function* main() {
    yield call('PowerShell', { command: 'Write-Output "own=$env:OWN"' });
  }
  const run = await runClaude({
    cwd: sampleProject(),
    home: scratch({ '.claude/settings.json': JSON.stringify({ hooks }) }),
    env: { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' },
    args: ['--allowedTools', 'PowerShell'],
    prompt: 'Hi',
    cast: { main },
  });
  expect(run.heard('main')).toContain('own=kept');
});

test('with USERPROFILE and no HOME, the module and the hooks find the same home', async () => {
  const spy = nodeSpy();
  const { cwd, home } = setting();
  const env = {
    ...spy.env,
    HOME: undefined,
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    ...XDG(home),
  };
  await mission({ main: guarded }, { cwd, home, env });
  expect(readState(cwd).phase).toBe('complete');
  expect(spy.children()).toHaveLength(1);
  expect(existsSync(join(home, '.mission/projects'))).toBe(true);
});

describe('under Node 18', () => {
  const NEEDED = /needs Node 20\.17 or newer.* found 18\./;

  function oldNode(context) {
    const node = needs(context, 'node18');
    expect(execFileSync(node, ['--version'], { encoding: 'utf8' })).toMatch(/^v18\./);
    const folder = scratch();
    symlinkSync(node, join(folder, 'node'));
    return { node, env: { PATH: [folder, dirname(process.execPath), process.env.PATH].join(delimiter) } };
  }

  test.for(['status', 'doctor', 'run'])('mission %s names the version needed', (command, context) => {
    const options = { cwd: sampleProject(), env: bareEnv(scratch()), encoding: 'utf8' } as const;
    const run = spawnSync(oldNode(context).node, [join(ROOT, 'dist/mission.cjs'), command], options);
    expect(run).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(NEEDED) });
  });

  test('each slash command names it too, and the session works on beside an earlier mission’s records', async (context) => {
    const { env } = oldNode(context);
    const { cwd, home } = await mission();
    const session = await openSession({ cwd, home, env, cast: { main: ordinaryWork } });
    for (const command of [prompt, '/mission-status', '/mission-config', '/exit-mission'])
      expect((await session.send(command)).result).toMatch(NEEDED);
    await session.send('Hi');
    const { events, systemMessages } = await session.close();
    expect(existsSync(join(cwd, 'b.txt'))).toBe(true);
    expect([systemMessages, hookErrors(events).filter(({ exit_code }) => exit_code)]).toEqual([[], []]);
  });

  test('a resumed mission is not left unguarded', async (context) => {
    const { env } = oldNode(context);
    const { cwd, home, sessionId } = await mission({
      *main() {
        yield PAUSE;
      },
    });
    function* main() {
      expect(yield write('src/a.js', '')).toMatchObject({ failed: true, text: expect.stringMatching(NEEDED) });
    }
    const run = await runClaude({ cwd, home, env, resume: sessionId, prompt: 'continue', cast: { main } });
    expect(run.systemMessages.join()).toMatch(NEEDED);
  });
});
