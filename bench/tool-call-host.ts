import { EventEmitter, once } from 'node:events';
import { installedClaude } from '../src/scripted/host.ts';
import { launch } from '../src/scripted/launch.ts';
import { startModel } from '../src/scripted/model.ts';
import { agent, dispatch, type Reply } from '../src/scripted/replies.ts';

/** With a `mission`, the session owns it and the agent is its worker on `next`. */
export type Setup = { cwd: string; home: string; plugins: string[]; mission?: { session: string; next: string } };

const CUE = 'Make the timed calls.';

/** A real Claude Code whose one agent makes a tool call on demand. `time` runs from the reply to the next request. */
export async function openHost(root: string, { mission, ...setup }: Setup) {
  const turns = new EventEmitter();
  const foreground = { run_in_background: false };
  const model = await startModel({
    *main() {
      const { text } = yield mission
        ? dispatch('worker', [], { ...foreground, prompt: `Feature: ${mission.next}\n${CUE}` })
        : agent('general-purpose', CUE, foreground);
      throw new Error(`The timed agent ended: ${text}`);
    },
    async *[CUE]() {
      for (;;) {
        const asked = once(turns, 'call');
        turns.emit('ready');
        const [reply] = await asked;
        const { failed, text } = yield reply;
        if (failed) throw new Error(`A timed call failed: ${text}`);
      }
    },
  });
  const ready = once(turns, 'ready');
  const args = mission ? ['--session-id', mission.session] : [];
  const claude = launch(model, { ...setup, binary: installedClaude(root), prompt: 'Go.', args, timeoutMs: 900_000 });
  const ended = claude.done.then(({ stderr }) => Promise.reject(new Error(`Claude Code ended early. ${stderr}`)));
  const close = async (): Promise<void> => {
    claude.kill();
    await ended.catch(() => {});
    model.close();
  };
  await Promise.race([ready, ended]).catch((error) => close().then(() => Promise.reject(error)));
  return {
    close,
    async time(reply: Reply): Promise<number> {
      // Each request holds the whole conversation, and collecting them all would pause this process.
      model.requests.length = 0;
      const done = once(turns, 'ready');
      const start = performance.now();
      turns.emit('call', reply);
      await Promise.race([done, ended]);
      return performance.now() - start;
    },
  };
}
