import { coverageFaults } from '../../engine/contract/coverage.ts';
import { MAX_REFUSALS } from '../../engine/gate/handoff.ts';
import { markedJson } from '../../engine/gate/read-reply.ts';
import { firstLines } from '../../engine/gist.ts';
import type { Event } from '../../engine/journal/events.ts';
import type { RunOutcome } from '../../engine/journal/run-outcome.ts';
import { leaseOf } from '../../engine/mission/state/agents.ts';
import { makesPlan } from '../../engine/mission/state/mission.ts';
import { redact } from '../../engine/secrets/redact.ts';
import { lines } from '../../engine/wording.ts';
import { transact } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';
import type { Reply } from '../reply.ts';
import { guardText } from '../reply.ts';

const FINDINGS_CHARS = 3000;

/** An adviser's findings go into the next brief. With no orchestrator, its plan becomes the mission's. */
export async function judgeAdviser(ports: Ports, id: string, message: string): Promise<Reply | undefined> {
  const before = await ports.journal.read();
  const job = leaseOf(before, id)?.job;
  const json = job && makesPlan(before, job) ? markedJson(message, 'PLAN') : undefined;
  const read = json?.ok ? await ports.readPlan(json.value) : json;
  const { result } = await transact(ports, (m, record): Reply | undefined => {
    const lease = leaseOf(m, id);
    if (!lease) return undefined;
    const release = (outcome: RunOutcome, event: Event): undefined =>
      void record([event, { type: 'released', lease: id, outcome, changes: [] }]);
    if (!read) {
      const text = firstLines(redact(message.trim(), ports.secrets.all()), FINDINGS_CHARS);
      return release({ kind: 'advised' }, { type: 'advised', features: lease.features, text });
    }
    const problems = read.ok ? coverageFaults(m, read.value.plan) : read.problems;
    if (read.ok && !problems.length) return release({ kind: 'planned' }, { type: 'planned', plan: read.value.plan });
    const reason = lines(problems);
    if (lease.refusals >= MAX_REFUSALS)
      return release(
        { kind: 'gave-up', rule: 'plan' },
        { type: 'asked', question: { kind: 'no-progress', text: `The adviser made no sound plan.\n${reason}` } },
      );
    record([{ type: 'sent-back', lease: id, reason, byJev: false }]);
    return { block: guardText('plan', `${reason}\nEnd your reply with PLAN: and the mended JSON.`) };
  });
  return result;
}
