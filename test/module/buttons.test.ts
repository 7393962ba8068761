import { expect, test } from 'vitest';
import { choose, follow } from '../../src/app/commands/live.ts';
import { update } from '../../src/app/mission/transact.ts';
import { portsOf } from '../../src/app/real-ports.ts';
import { projectAt } from '../../src/io/locate.ts';
import { castOf, feature, mission, ONE, setting } from '../host/shop.ts';
import { needs, obedient, openTerminal, readEvents, say, until, writePlan } from '../support/index.ts';
import { focusBand, openPane } from './pane.ts';

const prompt = '/enter-mission Build the shop';
const checkpoint = (id: string, more = {}) => ({ id, kind: 'checkpoint', description: `Is ${id} right?`, ...more });
const TWO_CHECKPOINTS = [checkpoint('first'), checkpoint('second', { dependencies: ['first'] })];
const answers = (cwd: string) => readEvents(cwd, 'answered').map(({ text }) => text);

test('the band’s button passes one checkpoint, and the wake-up answers neither the next nor passes for the person', async (context) => {
  needs(context, 'tmux');
  const place = setting();
  const main = obedient({ features: [...TWO_CHECKPOINTS, feature('a', { dependencies: ['second'] })] });
  const terminal = await openTerminal({ ...place, cast: castOf({ main }) });
  await terminal.submit(prompt);
  await terminal.waitFor(/Paused\. Checkpoint first[\s\S]*\[ ✓ yes \]/);
  await focusBand(terminal);
  terminal.keys('Tab');
  terminal.keys('Enter');
  await terminal.waitFor(/Paused\. Checkpoint second[\s\S]*\[ ✓ yes \]/);
  expect(answers(place.cwd)).toEqual(['yes']);
  expect([...readEvents(place.cwd, 'spoke'), ...readEvents(place.cwd, 'remarked')]).toEqual([]);
  await terminal.submit('yes');
  await terminal.waitFor('✓ Complete');
  terminal.close();
});

test('checks are approved only from the pane, which shows them, and the mission then goes on by itself', async (context) => {
  needs(context, 'tmux');
  const place = setting({ allowedChecks: [] });
  const terminal = await openTerminal({ ...place, cast: castOf() });
  await terminal.submit(prompt);
  await terminal.waitFor('Do you want to create features.json?');
  terminal.keys('Escape');
  await terminal.waitFor('Rejected write');
  await terminal.submit('continue');
  expect(await terminal.waitFor(/Paused\.[\s\S]*Mission waiting for you/)).not.toContain('✓ yes');
  await openPane(terminal);
  await terminal.waitFor(/│ *It would run: sh check.sh a[\s\S]*\[ ✓ yes \] \[ ✗ no \]/);
  terminal.keys('C-x', 'Tab');
  terminal.keys('Tab');
  terminal.keys('Enter');
  await terminal.waitFor('✓ Complete');
  expect(answers(place.cwd)).toEqual(['yes']);
  terminal.close();
});

test('an alert is toasted at once, and a usage limit shows until it resets', async (context) => {
  needs(context, 'tmux');
  const place = setting();
  function* main() {
    yield writePlan(ONE);
    yield say('NEEDS HUMAN: Enough?');
  }
  const terminal = await openTerminal({ ...place, cast: { main } });
  await terminal.submit(prompt);
  await terminal.waitFor('Mission waiting for you');
  const project = projectAt(place.cwd, { HOME: place.home });
  await update(portsOf(project), (_, now) => [
    { type: 'alerted', text: 'Copies are in .mission/kept.' },
    { type: 'limited', name: 'five-hour limit', until: now + 4 * 3_600_000 },
  ]);
  await terminal.waitFor('Copies are in .mission/kept.');
  await terminal.waitFor(/Mission .*usage limit resets in (3h 59m|4h 0m) \(five-hour limit\)/);
  await openPane(terminal);
  await terminal.waitFor(/Usage limit.*\n.*five-hour limit/);
  await update(portsOf(project), (_, now) => [{ type: 'limited', name: 'five-hour limit', until: now + 1000 }]);
  await until(() => !terminal.capture().includes('five-hour limit'));
  terminal.close();
});

test('a button that was drawn for one question never answers a later one, even in the same words', async () => {
  const { cwd, home, sessionId } = await mission({ main: obedient({ features: TWO_CHECKPOINTS }) });
  const project = projectAt(cwd, { HOME: home });
  const shown = async () => (await follow(project, sessionId)()).asking.id;
  const pressTwice = async (id: string) => [await choose(project, id, 'yes'), await choose(project, id, 'yes')];
  expect(await pressTwice(await shown())).toEqual(['engine', 'closed']);
  expect(await pressTwice(await shown())).toEqual(['engine', 'closed']);
  const asked = { type: 'asked', question: { kind: 'no-progress', text: 'Go on?' } } as const;
  await update(portsOf(project), () => [asked, asked]);
  expect(await pressTwice(await shown())).toEqual(['engine', 'closed']);
  expect(answers(cwd)).toEqual(['yes', 'yes', 'yes']);
});
