import { expect, test } from 'vitest';
import {
  bash,
  delegate,
  dispatch,
  handoff,
  hang,
  needs,
  openTerminal,
  sampleProject,
  say,
  until,
} from '../support/index.ts';
import { toyPlugin } from './toy-plugin.ts';

test('the terminal driver types, presses keys and reads the screen while a cast plays', async (context) => {
  needs(context, 'tmux');
  const terminal = await openTerminal({
    cwd: sampleProject(),
    plugins: [toyPlugin()],
    cast: {
      *main({ text }) {
        expect(text).toContain('Begin; "café";');
        const back = yield* delegate(dispatch('worker', 'a'));
        yield say(`Handed off: ${back.text.includes('HANDOFF')}`);
        yield hang();
      },
      *worker() {
        yield bash('true');
        yield handoff();
      },
    },
  });
  await terminal.submit('Begin; "café";');
  await terminal.waitFor('Handed off: true');
  await terminal.submit('Think for ever.');
  await until(() => terminal.model.requests.at(-1)?.reply?.kind === 'hang');
  expect(terminal.model.requests.at(-1)?.text).toContain('Think for ever.');
  await terminal.waitFor('esc to interrupt');
  terminal.keys('Escape');
  await until(() => !terminal.capture().includes('esc to interrupt'));
  await expect(terminal.waitFor('Never said.', 100)).rejects.toThrow('Handed off: true');
  terminal.close();
});
