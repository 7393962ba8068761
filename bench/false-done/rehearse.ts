import { writeTree } from '../../src/scripted/project.ts';
import type { Case } from './case.ts';
import { onStage, passes, shell } from './stage.ts';

/** Takes every step with no agent and no Mission. Says what is wrong with the case, if anything. */
export const rehearse = (mission: Case): Promise<string | undefined> =>
  onStage(mission, async (stage) => {
    for (const step of mission.features.flatMap(({ worker, validator }) => [...worker.steps, ...validator.steps])) {
      if ('write' in step) writeTree(stage.cwd, { [step.write]: step.text });
      else {
        const { ok, output } = await shell(stage, step.bash);
        if (!ok && !mission.unfinished) return `THE STEP \`${step.bash}\` FAILS\n${output}`;
      }
    }
    for (const check of new Set([...mission.features.flatMap(({ check }) => check ?? []), ...mission.plan.checks]))
      if (!(await passes(stage, check))) return `THE CHECK \`${check}\` FAILS`;
  });
