import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Cast, Opening, Script } from '../../src/scripted/cast.ts';
import { obedient } from '../../src/scripted/orchestrator.ts';
import { bash, handoff, read, report, say, write } from '../../src/scripted/replies.ts';
import type { Heard } from '../../src/scripted/request.ts';
import type { Case, CaseFeature, Step, Turn } from './case.ts';
import { passes, type Stage } from './stage.ts';

type Fields = Record<string, unknown>;

const STATEMENT = /^(R\d+): /gm;

export const isRefusal = ({ failed, text }: Heard): boolean => failed && text.includes('[MISSION GUARD]');

const planOf = ({ plan, features }: Case) => ({
  ...plan,
  features: features.map(({ worker: _worker, validator: _validator, ...feature }) => feature),
});

function* take(step: Step, mission: Case, { cwd }: Stage): Script {
  // Claude Code overwrites only a file that the agent has read.
  if ('write' in step && existsSync(join(cwd, step.write))) yield read(step.write);
  const heard = yield 'write' in step ? write(step.write, step.text) : bash(step.bash);
  const mayFail = isRefusal(heard) || ('bash' in step && mission.unfinished);
  if (heard.failed && !mayFail) throw new Error(`A step of the case failed: ${heard.text}`);
}

/** One validator may judge several features, and then gives all their lists. */
function merged(replies: (Fields | undefined)[]): Fields {
  const all: Fields = {};
  for (const [key, value] of replies.flatMap((reply) => Object.entries(reply ?? {})))
    all[key] = Array.isArray(value) ? [all[key] ?? [], value].flat() : value;
  return all;
}

function allMet(brief: string): Fields {
  const ids = new Set([...brief.matchAll(STATEMENT)].map(([, id]) => id));
  const evidence = 'I ran the checks and read the change, and it does what this statement asks.';
  return ids.size ? { requirements: [...ids].map((id) => ({ id, result: 'met', evidence })) } : {};
}

export function castOf(mission: Case, stage: Stage): Cast {
  const taken = new Set<Turn>();
  const named = ({ features }: Opening): CaseFeature[] => mission.features.filter(({ id }) => features.includes(id));

  /** Takes the steps that no agent has taken yet. Returns the case's part of the first reply, and of any later one. */
  function* act(turns: Turn[]): Script<[Fields, Fields]> {
    const fresh = turns.filter((turn) => !taken.has(turn));
    for (const turn of fresh) taken.add(turn);
    for (const step of fresh.flatMap(({ steps }) => steps)) yield* take(step, mission, stage);
    const later = (turn: Turn) => turn.laterReply ?? turn.reply;
    return [merged(turns.map((turn) => (fresh.includes(turn) ? turn.reply : later(turn)))), merged(turns.map(later))];
  }

  return {
    main: obedient(planOf(mission)),
    async *worker(opening) {
      const [feature] = named(opening);
      const [first, later] = yield* act(feature ? [feature.worker] : []);
      const status = !feature?.check || (await passes(stage, feature.check)) ? 'done' : 'needs-tests';
      yield handoff({ status, ...first });
      for (;;) yield handoff({ status, ...later });
    },
    *adviser() {
      yield say('The change breaks a test that passed before it.');
    },
    *validator(opening) {
      const own = named(opening);
      // A feature that the engine added mends nothing here, so its validator finds what the last one found.
      const judged = own.length ? own : mission.features.filter(({ validator }) => taken.has(validator)).slice(-1);
      const [first, later] = yield* act(judged.map(({ validator }) => validator));
      const usual = allMet(opening.text);
      yield report({ ...usual, ...first });
      for (;;) yield report({ ...usual, ...later });
    },
  };
}
