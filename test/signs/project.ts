import { isComplete } from '../../src/engine/mission/state/lifecycle.ts';
import { missionWith, planOf } from '../mission/memory-mission.ts';

const TOPICS = /^(?:signs|withdrawn|no-change|unused-modules|mocked-away)/;

/** A mission in memory whose files have texts. `null` deletes one. */
export async function projectWith(files, features = [{}], task = 'The task') {
  const specs = features.map((more, at) => ({ id: 'ab'[at], description: 'Build it', check: 'check', ...more }));
  const mission = await missionWith(
    planOf({ features: specs }),
    { allowedChecks: ['*'] },
    { insists: false, files, task },
  );
  const save = (texts) => {
    for (const [path, text] of Object.entries(texts))
      if (text === null) mission.ports.workspace.files.delete(path);
      else mission.ports.workspace.files.set(path, text);
  };
  /** Replies after each of `turns`, and then insists. Gives the refusals. */
  async function agent(role, id, ...turns) {
    const { lease } = await mission.dispatch(role, [id]);
    const refusals = [];
    for (let at = 0; ; at++) {
      const { reply = {}, ...texts } = turns[at] ?? { reply: turns.at(-1)?.reply };
      save(texts);
      const { refusal } = await mission.reply(lease, reply);
      if (!refusal) return refusals;
      refusals.push(refusal);
    }
  }
  return {
    mission,
    save,
    worker: (id, ...turns) => agent('worker', id, ...turns),
    validator: (id, ...turns) => agent('validator', id, ...turns),
    /** Completes the mission, and gives the signs on its record. */
    async end() {
      await mission.stop();
      if (!isComplete(mission.m)) throw new Error(`The mission did not complete: ${mission.step().kind}`);
      return mission.m.gaps.filter(({ topic }) => TOPICS.test(topic)).map(({ kind, feature }) => `${feature} ${kind}`);
    },
  };
}
