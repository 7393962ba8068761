import type { ModelChoice } from '../app/hooks/session-model.ts';
import type { Occasion, Then } from '../app/mission/drive-session.ts';
import type { Balance } from '../app/mission/meter.ts';
import type { Metered } from '../engine/mission/schedule/metering.ts';
import type { Settings } from '../engine/settings/settings.ts';
import type { LiveView } from '../views/live.ts';
import type { SpawnRequest } from './mods-api.ts';

/** `allow`, `deny` and `ask` hold the reason. */
export type GuardReply = { allow?: string; deny?: string; ask?: string; context?: string };

/** What the module may ask of the hook server, and what comes back. No answer leaves a call to the executables. */
export type Exchanges = {
  judge: { asks: Record<string, unknown>; gets: GuardReply };
  view: { asks: null; gets: LiveView };
  /** The texts that no tool may show a model. */
  secrets: { asks: null; gets: string[] };
  /** Gets who goes on from the answer, unless that question was closed already. */
  answer: { asks: { question: string; choice: string }; gets: Settings['dispatch'] | 'closed' };
  used: { asks: Metered[]; gets: Balance };
  /** Asks with the session's own model. */
  model: { asks: string; gets: ModelChoice };
  stop: { asks: null; gets: string };
};

export type Topic = keyof Exchanges;

/** Each is one line of JSON. */
export type Request = { [T in Topic]: { id: number; topic: T; body: Exchanges[T]['asks'] } }[Topic];
export type Response = { id: number; body?: unknown };

/** The driver's argument. */
export type DriverRequest = { occasion: Occasion; busy: boolean; transcript: string };

/** The driver's lines. The last is `done` or `failed`, and each `spawn` is answered. */
export type DriverSays = { id: number; spawn: SpawnRequest } | { show: string } | { done: Then } | { failed: string };
export type Spawned = { id: number; refusal?: string };
