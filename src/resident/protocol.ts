import type { LiveView } from '../views/live.ts';

/** `deny` and `ask` hold the reason. */
export type Ruling = { deny?: string; ask?: string; context?: string };

/** What the module may ask of the child, and what comes back. No answer leaves a call to the executables. */
export type Exchanges = {
  judge: { asks: Record<string, unknown>; gets: Ruling };
  view: { asks: null; gets: LiveView };
  stop: { asks: null; gets: string };
};

export type Topic = keyof Exchanges;

/** Each is one line of JSON. */
export type Request = { [T in Topic]: { id: number; topic: T; body: Exchanges[T]['asks'] } }[Topic];
export type Response = { id: number; body?: unknown };
