import { QUIET_NOTICE, WAKE_NOTICE } from '../engine/host/notifications.ts';
import type { Host } from './host.ts';
import type { Step, StepStream } from './mods-api.ts';

/** The turns of the main thread. Those that the module starts resolve as they begin, and never reject. */
export type Turns = {
  /** One is running, or about to. */
  isBusy(): boolean;
  running(): string | undefined;
  began(turn: { turnId: string; text: string }): void;
  ended(): void;
  wake(): Promise<void>;
  /** Starts a turn in which the module gives this reply, so that no request is made. The Stop gate runs as at any end. */
  quietly(reply: Promise<string>): Promise<void>;
  /** The reply to this request, if it is a quiet turn's. */
  replyTo(step: Step): StepStream | undefined;
};

async function* answer({ turnId, index }: Step, reply: Promise<string>): StepStream {
  const [text, stop] = [await reply, { stopReason: 'end_turn', usage: null }];
  yield { kind: 'text', index: 0, text };
  yield { kind: 'stop', ...stop };
  return { turnId, index, answer: text, toolUses: [], ...stop };
}

export function turnsOn(host: Pick<Host, 'wake' | 'log'>): Turns {
  let busy = false;
  let current: { id: string; isQuiet: boolean } | undefined;
  let quietReply = Promise.resolve('');

  async function start(notice: string): Promise<void> {
    busy = true;
    await host.wake(notice).catch(() => {
      busy = false;
      host.log('[MISSION] Paused. "continue" goes on.');
    });
  }

  return {
    isBusy: () => busy,
    running: () => current?.id,
    began({ turnId, text }) {
      busy = true;
      current = { id: turnId, isQuiet: text.includes(QUIET_NOTICE) };
    },
    ended() {
      [busy, current] = [false, undefined];
    },
    wake: () => start(WAKE_NOTICE),
    quietly(reply) {
      quietReply = reply;
      return start(QUIET_NOTICE);
    },
    replyTo: (step) =>
      step.turnId === current?.id && current.isQuiet && step.index === 0 ? answer(step, quietReply) : undefined,
  };
}
