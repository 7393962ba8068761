import type { LiveView } from '../views/live.ts';

/** `deny` and `ask` hold the reason. */
export type GuardReply = { deny?: string; ask?: string; context?: string };

/** What the module may ask of the hook server, and what comes back. No answer leaves a call to the executables. */
export type Exchanges = {
  judge: { asks: Record<string, unknown>; gets: GuardReply };
  view: { asks: null; gets: LiveView };
  /** The texts that no tool may show a model. */
  secrets: { asks: null; gets: string[] };
  /** Gets whether that question was still open, and so is answered. */
  answer: { asks: { question: string; choice: string }; gets: boolean };
  stop: { asks: null; gets: string };
};

export type Topic = keyof Exchanges;

/** Each is one line of JSON. */
export type Request = { [T in Topic]: { id: number; topic: T; body: Exchanges[T]['asks'] } }[Topic];
export type Response = { id: number; body?: unknown };
