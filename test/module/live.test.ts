import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  bash,
  delegate,
  dispatch,
  handoff,
  hang,
  homeWith,
  needs,
  openTerminal,
  readState,
  report,
  sampleProject,
  say,
  until,
  write,
  writePlan,
} from '../support/index.ts';
import { MODES } from '../support/modes.ts';
import { openPane } from './pane.ts';
import { exists, isRunning, nodeSpy } from './spy.ts';

const PLAN = {
  features: [
    { id: 'cart', description: '**Add** <b>items</b> \u001b[2Jto a [cart](x)', check: 'test -f cart.js' },
    { id: 'tax', description: 'Work out the tax', dependencies: ['cart'] },
  ],
};

test('the band and the pane follow a mission at no cost in tokens, and a toast says when the person is needed', async (context) => {
  needs(context, 'tmux');
  let watched = false;
  const terminal = await openTerminal({
    cwd: sampleProject(),
    home: homeWith({ allowedChecks: ['*'] }),
    cast: {
      *main() {
        yield writePlan(PLAN);
        yield* delegate(dispatch('worker', 'cart'));
        yield* delegate(dispatch('validator', 'cart'));
        yield say('NEEDS HUMAN: Which country’s tax?');
        yield say('Noted.');
      },
      async *worker() {
        yield write('cart.js', '');
        await until(() => watched);
        yield handoff();
      },
      *validator() {
        yield report({ issues: [{ severity: 'LOW', description: 'No comments.' }] });
      },
    },
  });
  expect(terminal.capture()).not.toContain('Details');
  await terminal.submit('/enter-mission Build a shop');
  await terminal.waitFor(/Mission worker ░{8} 0\/2 done · \d+s · worker on cart.*Details/);
  // The host opens a pane of its own at the first edit, which would cover this one.
  await terminal.waitFor('/diff to close');
  await openPane(terminal);
  const pane = await terminal.waitFor(/Running.*\n.*worker on cart/);
  expect(pane).toMatch(/⟳ cart +\*\*Add\*\* <b>items<\/b> to a \[cart\]\(x\)/);
  watched = true;
  await terminal.waitFor(/Mission needs you: .*Which/);
  const paused = await terminal.waitFor(/Mission waiting for you █{4}░{4} 1\/2 done.*last gate/);
  for (const part of [
    /Waiting for you.*\n.*Which country’s tax\?/,
    /✓ `test -f cart.js` pass/,
    /Issues by round.*\n.*1/,
    /Jev/,
  ])
    expect(paused).toMatch(part);
  expect(JSON.stringify(terminal.model.requests.at(-1)?.request)).not.toMatch(/Details \]|░/);
  terminal.close();
});

test('the Stop button ends the mission, its agent’s command and the running turn at once', async (context) => {
  needs(context, 'tmux');
  const cwd = sampleProject();
  const terminal = await openTerminal({
    cwd,
    home: homeWith({ allowedChecks: ['*'] }),
    cast: {
      *main() {
        yield writePlan(PLAN);
        yield dispatch('worker', 'cart');
        yield hang();
      },
      *worker() {
        yield bash('echo $$ > pid; tail -f /dev/null');
      },
    },
  });
  await terminal.submit('/enter-mission Build a shop');
  const pid = await until(() => exists(cwd, 'pid') && Number(readFileSync(join(cwd, 'pid'), 'utf8')));
  await terminal.waitFor('esc to interrupt');
  await openPane(terminal);
  terminal.keys('C-x', 'Tab');
  terminal.keys('Enter');
  await terminal.waitFor(/stopped ░{8}/);
  expect(readState(cwd).active).toBe(false);
  await until(() => !isRunning(pid), undefined, 10000);
  terminal.keys('Escape');
  await until(() => !/esc to interrupt|Stop the mission|Mission worker/.test(terminal.capture()), undefined, 10000);
  terminal.close();
});

test.for(MODES)('with $name, /exit-mission typed mid-turn stops an agent’s next call', async ({ env }, context) => {
  needs(context, 'tmux');
  const cwd = sampleProject();
  let typed = false;
  const terminal = await openTerminal({
    cwd,
    env,
    home: homeWith({ allowedChecks: ['*'] }),
    cast: {
      *main() {
        yield writePlan(PLAN);
        yield dispatch('worker', 'cart');
        yield hang();
      },
      async *worker() {
        yield write('before.js', '');
        await until(() => typed);
        yield write('after.js', '');
      },
    },
  });
  await terminal.submit('/enter-mission Build a shop');
  await until(() => exists(cwd, 'before.js') && terminal.model.requests.some(({ reply }) => reply?.kind === 'hang'));
  await terminal.submit('/exit-mission');
  await until(
    () => spawnSync('grep', ['-rq', '"enqueue".*exit-mission', join(terminal.home, '.claude/projects')]).status === 0,
  );
  expect(readState(cwd).active).toBe(true);
  typed = true;
  await until(() => !readState(cwd).active);
  await terminal.waitFor('/tasks to see subagents');
  expect(exists(cwd, 'after.js')).toBe(false);
  terminal.close();
});

test('the child outlives an interrupt, and the band follows the mission through /clear', async (context) => {
  needs(context, 'tmux');
  const spy = nodeSpy();
  const terminal = await openTerminal({
    cwd: sampleProject(),
    env: spy.env,
    cast: {
      *main() {
        yield bash('tail -f /dev/null');
        const guards = spy.guards();
        const { text } = yield write('a.js', '');
        yield say(`NEEDS HUMAN: Refused ${text.includes('[MISSION GUARD]')}, by ${spy.guards() - guards} executables?`);
      },
    },
  });
  await terminal.submit('/enter-mission Build a shop');
  await terminal.waitFor('ctrl+b');
  terminal.keys('Escape');
  await terminal.waitFor('Interrupted');
  await terminal.submit('Carry on');
  await terminal.waitFor('Paused. Refused true, by 0 executables?');
  expect(spy.children()).toHaveLength(1);
  await terminal.submit('/clear');
  await until(() => spy.children().length === 2 && !isRunning(spy.children()[0]));
  await terminal.waitFor(/Mission .*no plan yet/);
  terminal.close();
});
