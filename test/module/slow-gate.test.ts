import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { castOf, endings, FILES, mission, ONE, setting, worker } from '../host/shop.ts';
import {
  bash,
  call,
  dispatch,
  handoff,
  needs,
  obey,
  openSession,
  openTerminal,
  readEvents,
  readState,
  report,
  runClaude,
  say,
  scratch,
  startClaude,
  until,
  write,
  writePlan,
} from '../support/index.ts';
import { MODES } from '../support/modes.ts';
import { isRunning } from './spy.ts';

const STALL = { CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS: '4000' };
const CEILING = { CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: '1500' };
const OFF = { MISSION_MODS: 'off' };
const prompt = '/enter-mission Build the shop';

/** A check that notes its process for each run on work that is there, and first runs `wait` if `slow` holds. */
function slowCheck(wait: string, slow = '[ $(wc -l < $runs) = 1 ]') {
  const log = join(scratch({ runs: '' }), 'runs');
  const script = `runs=${log}\nif [ -e src/a.js ]; then echo $$ >> $runs; if ${slow}; then ${wait}; fi; fi\n`;
  return {
    files: { 'check.sh': script + FILES['check.sh'] },
    runs: () => readFileSync(log, 'utf8').split('\n').filter(Boolean).map(Number),
  };
}

/** Ends once the host has put its notice of a stalled agent into the transcript. */
const UNTIL_STALLED = 'until grep -rqs "Agent stalled" "$HOME/.claude/projects"; do sleep 0.1; done';
const dispatched = (cwd: string) => readEvents(cwd, 'leased').map(({ grant }) => grant.role);

describe.for(MODES)('with $name', ({ name, env }) => {
  const wait = name === 'mods on' ? 'sleep 6' : UNTIL_STALLED;

  test('under -p, a handoff whose check outlasts both of the host’s timers is accepted, and checked once', async () => {
    const { files, runs } = slowCheck(wait);
    let runsAtHandoff = 0;
    const { cwd, heard } = await mission(
      {
        *validator() {
          runsAtHandoff = runs().length;
          yield bash('sleep 2');
          yield report();
        },
      },
      { files, env: { ...env, ...STALL, ...CEILING } },
    );
    expect(readState(cwd).phase).toBe('complete');
    expect(dispatched(cwd)).toEqual(['worker', 'validator']);
    expect(runsAtHandoff).toBe(1);
    expect(heard('main').includes('Agent stalled')).toBe(name === 'mods off');
  });

  test('in the terminal, a report whose check outlasts the stall timeout is accepted', async (context) => {
    needs(context, 'tmux');
    const { files } = slowCheck(wait, '[ -e test/a.test.js ] && mkdir $runs.once');
    const place = setting({}, files);
    function* validator() {
      yield write('test/a.test.js', '// test\n');
      yield report();
    }
    const terminal = await openTerminal({ ...place, cast: castOf({ validator }), env: { ...env, ...STALL } });
    await terminal.submit(prompt);
    await terminal.waitFor('✓ Complete');
    expect(dispatched(place.cwd)).toEqual(['worker', 'validator']);
    terminal.close();
  });
});

test('the timers are the person’s own before a mission and after it', async () => {
  const seen: string[] = [];
  function* look() {
    seen.push((yield bash('echo "<$CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS,$CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS>"')).text);
    yield say('NEEDS HUMAN: Enough?');
  }
  function* main() {
    for (let turn = 0; turn < 3; turn++) yield* look();
  }
  const session = await openSession({ ...setting(), env: STALL, cast: { main } });
  for (const line of ['Hello', prompt, '/exit-mission', '/clear', 'Hello']) await session.send(line);
  await session.close();
  expect(seen.map((text) => /<.*?>/.exec(text)?.[0])).toEqual(['<4000,>', '<86400000,0>', '<4000,>']);
});

describe('with mods off', () => {
  test('a slow check’s failure reaches the next worker, who finds the first one’s files', async () => {
    const { files } = slowCheck(UNTIL_STALLED);
    const { cwd, requestsOf } = await mission(
      {
        *worker(opening) {
          if (opening.attempt > 1) return yield* worker(opening);
          yield write('src/a.js', '// bad\n');
          yield write('src/kept.js', '');
          yield handoff();
        },
      },
      { files, env: { ...OFF, ...STALL } },
    );
    expect(requestsOf('worker')[3].text).toContain('Error: a is not good');
    expect(endings(cwd)[0]).toBe('was refused after Claude Code had ended it');
    expect(existsSync(join(cwd, 'src/kept.js'))).toBe(true);
    expect(readState(cwd).phase).toBe('complete');
  });

  test('a stop that comes between the stall and its notification waits for the verdict', async () => {
    const go = join(scratch(), 'go');
    const { files } = slowCheck(`until [ -e ${go} ]; do sleep 0.1; done; sleep 2`);
    const place = setting({}, files);
    const claude = await startClaude({
      ...place,
      prompt,
      env: { ...OFF, ...STALL },
      cast: castOf({
        async *main() {
          yield writePlan(ONE);
          yield dispatch('worker', 'a');
          await until(() => claude.events.some(({ subtype }) => subtype === 'task_notification'));
          writeFileSync(go, '');
          yield* obey(yield say('Waiting.'));
        },
      }),
    });
    await claude.done;
    expect(dispatched(place.cwd)).toEqual(['worker', 'validator']);
    expect(readState(place.cwd).phase).toBe('complete');
  });

  test('a check ends with Claude Code', async () => {
    const { files, runs } = slowCheck('tail -f /dev/null');
    const claude = await startClaude({ ...setting({}, files), prompt, env: OFF, cast: castOf() });
    const check = await until(() => runs()[0]);
    expect(isRunning(check)).toBe(true);
    claude.kill();
    const projects = join(claude.home, '.mission/projects');
    const gates = join(projects, readdirSync(projects)[0], 'gates');
    await until(() => !isRunning(check) && !readdirSync(gates).length);
    expect(runs()).toHaveLength(1);
  });

  test('a check ends when its agent is stopped on purpose', async () => {
    const { files, runs } = slowCheck('tail -f /dev/null');
    const place = setting({}, files);
    async function* main() {
      yield writePlan(ONE);
      const { text } = yield dispatch('worker', 'a');
      const check = await until(() => runs()[0]);
      yield call('TaskStop', { task_id: /^agentId: (\w+)/m.exec(text)?.[1] });
      await until(() => !isRunning(check));
      yield say('NEEDS HUMAN: What now?');
    }
    await runClaude({ ...place, prompt, env: OFF, cast: castOf({ main }) });
    expect(endings(place.cwd)).toEqual(['was killed']);
  });
});
