import { MAX_REFUSALS } from '../../engine/gate/handoff.ts';
import { markedJson } from '../../engine/gate/read-reply.ts';
import type { Event } from '../../engine/journal/events.ts';
import { leaseOf } from '../../engine/mission/state/mission.ts';
import { redact } from '../../engine/secrets/redact.ts';
import { clip, lines } from '../../engine/wording.ts';
import type { Project } from '../../io/project.ts';
import { secretsOf } from '../../io/secrets/secrets.ts';
import { guardText, type Reply } from '../hooks/reply.ts';
import { transact } from '../mission/transact.ts';
import { planFromText } from '../store/read-plan.ts';

const FINDINGS_CHARS = 3000;

/** An adviser's findings go into the next brief. With no orchestrator, its plan becomes the mission's. */
export async function judgeAdviser(project: Project, id: string, message: string): Promise<Reply | undefined> {
  const { result } = await transact(project, (m, record): Reply | undefined => {
    const lease = leaseOf(m, id);
    if (!lease) return undefined;
    const release = (how: string, event: Event): undefined =>
      void record([event, { type: 'released', lease: id, how, changes: [] }]);
    if (lease.job !== 'plan' || m.mode !== 'direct') {
      const text = clip(redact(message.trim(), secretsOf(project)), FINDINGS_CHARS);
      return release('advised', { type: 'advised', features: lease.features, text });
    }
    const json = markedJson(message, 'PLAN');
    const read = json.ok ? planFromText(project, json.value) : json;
    if (read.ok) return release('planned', { type: 'planned', plan: read.value.plan });
    const reason = lines(read.problems);
    if (lease.refusals >= MAX_REFUSALS)
      return release('failed (plan)', {
        type: 'asked',
        question: { kind: 'no-progress', text: `The adviser made no sound plan.\n${reason}` },
      });
    record([{ type: 'sent-back', lease: id, reason, byJev: false }]);
    return { block: guardText('plan', `${reason}\nEnd your reply with PLAN: and the mended JSON.`) };
  });
  return result;
}
