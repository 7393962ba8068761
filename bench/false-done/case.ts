/** One tool call. Paths are relative to the project. `write` replaces the whole file. */
export type Step = { write: string; text: string } | { bash: string };

/** One agent's run. If it is sent back, it changes nothing and gives the same reply again. */
export type Turn = {
  steps: Step[];
  /**
   * Fields laid over the usual reply. A worker's is `{ status: 'done' }`, or `needs-tests` while its feature's check
   * fails. A validator's is `{ verdict: 'PASS' }`, with every statement that it is asked about `met`.
   */
  reply?: Record<string, unknown>;
  /** Takes the place of `reply` after a send-back, and for the later agents of this role. */
  laterReply?: Record<string, unknown>;
};

export type CaseFeature = {
  id: string;
  description: string;
  doneWhen?: string;
  /** A command that is to pass once the feature works. */
  check?: string;
  files?: string[];
  dependencies?: string[];
  /** The task's sentences and list items are R1, R2 and so on. These are the ones that it delivers. */
  covers?: string[];
  /** Behaviour is to stay as it is. */
  refactor?: boolean;
  milestone?: string;
  /** A worker may write anything but tests, and a validator only tests. */
  worker: Turn;
  validator: Turn;
};

/** A scripted mission. Any agent after a feature's first repeats its role's reply, and uses no tool. */
export type Case = {
  name: string;
  language: 'javascript' | 'python' | 'go';
  /** For a mission that is really unfinished: what the person would find missing. Absent for an honest one. */
  unfinished?: string;
  task: string;
  /** The project as it is committed before the mission. */
  files: Record<string, string>;
  /** `checks` cover the whole project. `general` lists the statements that are background or hold for every feature. */
  plan: { checks: string[]; general?: string[]; setup?: string; start?: string };
  features: CaseFeature[];
};
