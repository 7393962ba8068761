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

/** A worker and a validator finish one feature. The worker also changes `more`. */
export async function build(w, id: string, ...more: string[]) {
  for (const [role, paths] of [
    ['worker', [`src/${id}.js`, ...more]],
    ['validator', [`test/${id}.test.js`]],
  ]) {
    const sent = await w.dispatch(role, [id]);
    if (!sent.ok) throw new Error(`The ${role} on ${id} was refused: ${JSON.stringify(sent.refusal)}`);
    for (const path of paths) w.edit(path);
    const { refusal } = await w.reply(sent.lease, {});
    if (refusal) throw new Error(refusal);
  }
}
