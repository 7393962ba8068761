import { KEEP_OPEN_NOTICE } from '../engine/host/notifications.ts';
import type { Dispatcher } from './dispatcher.ts';
import type { Host } from './host.ts';
import type { Step, StepStream } from './mods-api.ts';

/** The host may also try the agent's request again, and then no report comes. */
const PATIENCE_MS = 4000;
const REPLY = 'An agent was cut short. The engine has the next move.';

export type KeepOpen = {
  /** Await it before one of the engine's agents fails or is stopped. */
  before(agent: string): Promise<void>;
  onTurn(turn: { turnId: string; text: string }): void;
  /** The reply to this request, if it is the one that no model need answer. */
  replyTo(step: Step): StepStream | undefined;
};

/**
 * `claude -p` exits when an agent fails or is stopped, without waiting for the hook on its report. So a turn is started
 * just before, and answered here with no request. At its end the engine goes on, as after any turn.
 */
export function keepOpenOn(host: Host, dispatcher: Dispatcher, isSeen: () => boolean): KeepOpen {
  let heard: Promise<unknown> = Promise.resolve();
  let ownTurn: string | undefined;

  async function* reply({ turnId, index }: Step): StepStream {
    await heard;
    const stop = { stopReason: 'end_turn', usage: null };
    yield { kind: 'text', index: 0, text: REPLY };
    yield { kind: 'stop', ...stop };
    return { turnId, index, answer: REPLY, toolUses: [], ...stop };
  }

  return {
    async before(agent) {
      if (isSeen() || !dispatcher.started(agent) || dispatcher.isBusy()) return;
      heard = Promise.race([dispatcher.endOf(agent), new Promise<void>((resolve) => host.after(PATIENCE_MS, resolve))]);
      await dispatcher.wake(KEEP_OPEN_NOTICE);
    },
    onTurn({ turnId, text }) {
      ownTurn = text.includes(KEEP_OPEN_NOTICE) ? turnId : undefined;
    },
    replyTo: (step) => (step.turnId === ownTurn && step.index === 0 ? reply(step) : undefined),
  };
}
