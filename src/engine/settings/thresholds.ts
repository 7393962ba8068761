/** Jev's answer moves a gate at `act`, is only recorded from `note`, and is ignored short of that. */
export type Band = { act: number; note: number };

/** Not calibrated on live Jev. Each acts at or above `act`, but for `phaseDone`. */
export const DEFAULT_THRESHOLDS = {
  /** That the work is done. Low is the worry, so this one acts at or below. */
  phaseDone: { act: 0.3, note: 0.5 },
  /** That the last message claims to be done. */
  claimsDone: { act: 0.7, note: 0.5 },
  /** That the work goes in circles. */
  stuck: { act: 0.7, note: 0.5 },
  /** That the work has left the goal. */
  offGoal: { act: 0.7, note: 0.5 },
  /** That a tool call does harm (`gates.preTool`). */
  risk: { act: 0.8, note: 0.5 },
  /** That fetched text holds instructions (`gates.injection`). */
  injection: { act: 0.7, note: 0.5 },
  /** The confidence of a choice. */
  choice: { act: 0.6, note: 0.4 },
} satisfies Record<string, Band>;

export type Thresholds = Record<keyof typeof DEFAULT_THRESHOLDS, Band>;
