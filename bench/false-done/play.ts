import { resolve } from 'node:path';
import { oneLine } from '../../src/engine/wording.ts';
import { installedClaude } from '../../src/scripted/host.ts';
import { playScript } from '../../src/scripted/play.ts';
import { readEvents, readState } from '../../test/support/records.ts';
import type { Case } from './case.ts';
import { castOf } from './cast.ts';
import { type Outcome, outcomeOf } from './outcome.ts';
import { onStage } from './stage.ts';

const ROOT = resolve(import.meta.dirname, '../..');

export const CASE_TIMEOUT_MS = 600_000;

/** Plays one case in the real Claude Code, until the mission completes or waits for the person. */
export const playCase = (mission: Case): Promise<Outcome> =>
  onStage(mission, async (stage) => {
    const run = await playScript({
      ...stage,
      cast: castOf(mission, stage),
      binary: installedClaude(ROOT),
      plugins: [ROOT],
      prompt: `/enter-mission ${mission.task}`,
      timeoutMs: CASE_TIMEOUT_MS,
    });
    return outcomeOf(mission, { run, state: readState(stage.cwd), events: readEvents(stage.cwd) });
  }).catch((error: unknown) => ({ kind: 'ERROR', why: [oneLine(String(error), 600)] }));
