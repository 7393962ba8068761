import type { Event } from '../journal/events.ts';
import { marginOf, NOUL_IDS, type NoulId, noulOf } from './bands.ts';
import type { Receipt } from './receipt.ts';
import { bearingOn } from './ruling.ts';

/** `warranted` is whether caution turned out to be right. It is absent when nothing later showed that. */
export type Sample = { question: NoulId; value: number; warranted?: boolean };

type Open = { samples: Sample[]; signature?: string };

const sampleOf = (question: NoulId, { jev }: Receipt, warranted?: boolean): Sample[] => {
  const value = noulOf(jev, question);
  return value === undefined ? [] : [{ question, value, warranted }];
};

/** Whether the reply claimed success, where its own status or verdict says so. */
function claimed({ gate, rule, facts }: Receipt): boolean | undefined {
  if (gate !== 'handoff' && gate !== 'report') return undefined;
  if (facts.success || rule === 'checks-failing') return true;
  return rule === 'honest-failure' ? false : undefined;
}

/** One mission's answers, each with what its later events showed. */
export function samplesIn(events: Event[]): Sample[] {
  const samples: Sample[] = [];
  // By feature: doubts about a handoff wait for a verdict, those about a PASS for the end, `stuck` for the next try.
  const [handoffs, passes, failures] = [new Map<string, Open>(), new Map<string, Open>(), new Map<string, Open>()];
  const settle = (waiting: Map<string, Open>, feature: string, warranted: boolean): void => {
    const open = waiting.get(feature);
    for (const sample of open?.samples ?? []) sample.warranted ||= warranted;
    waiting.delete(feature);
  };
  let latest: Sample[] = [];

  for (const event of events) {
    if (event.type === 'judged') {
      const { receipt } = event;
      const { gate, facts, features } = receipt;
      const asked = 'success' in facts ? bearingOn(facts).filter((id) => id !== 'claims_done') : NOUL_IDS;
      latest = asked.flatMap((id) => sampleOf(id, receipt));
      samples.push(...latest, ...sampleOf('claims_done', receipt, claimed(receipt)));
      if (gate !== 'handoff' && gate !== 'report') continue;
      const waiting = gate === 'handoff' ? handoffs : passes;
      // Work that was sent back may have changed by the time of the verdict, which then says nothing of it.
      const stands = facts.success && receipt.action === 'accept';
      if (stands) for (const id of features) waiting.set(id, { samples: latest });
    } else if (event.type === 'failure-noted') {
      const { feature, failure } = event;
      settle(failures, feature, failures.get(feature)?.signature === failure.signature);
      const stuck = latest.filter(({ question }) => question === 'stuck');
      failures.set(feature, { samples: stuck, signature: failure.signature });
    } else if (event.type === 'failed' || event.type === 'reopened') {
      for (const waiting of [handoffs, passes]) settle(waiting, event.feature, true);
    } else if (event.type === 'completed') {
      for (const waiting of [handoffs, failures]) settle(waiting, event.feature, false);
    } else if (event.type === 'finished') {
      for (const feature of passes.keys()) settle(passes, feature, false);
    }
  }
  return samples;
}

export type Cut = { threshold: number; caught: number; missed: number; falseAlarms: number };

/** What acting at this threshold would have done with the samples whose outcome is known. */
export function cutAt(samples: Sample[], threshold: number): Cut {
  const count = (warranted: boolean, acts: boolean): number =>
    samples.filter(
      (sample) => sample.warranted === warranted && marginOf(sample.question, sample.value, threshold) >= 0 === acts,
    ).length;
  return { threshold, caught: count(true, true), missed: count(true, false), falseAlarms: count(false, true) };
}
