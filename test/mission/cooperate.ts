import { isComplete } from '../../src/engine/mission/state/lifecycle.ts';

/**
 * Agents that do sound work, and a person who answers whatever is asked. Gives the questions that were asked.
 * `beforeFinish` is called each time that only the last stop is left.
 */
export async function cooperate(w, beforeFinish = () => {}) {
  const asked = [];
  for (let turns = 0; !isComplete(w.m); turns++) {
    const step = w.step();
    if (turns > 300) throw new Error(`No way out of ${JSON.stringify(step)}`);
    const [lease] = w.m.agents.leases;
    if (step.kind === 'finish') beforeFinish();
    if (step.kind === 'ended') await w.resume();
    else if (lease) await w.reply(lease, { notMine: ['src', 'test', 'README.md', 'junit.xml'] });
    else if (step.kind === 'ask') {
      asked.push(step.question.kind);
      await w.say(step.question.options?.[0] ?? 'continue');
    } else if (step.kind === 'dispatch') for (const { role, features } of step.offers) await w.dispatch(role, features);
    else if (step.kind === 'replan') await w.plan(w.latestPlan());
    else await w.stop();
  }
  return asked;
}
