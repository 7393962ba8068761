export type Verdict = { decision: 'allow'; rule: string } | { decision: 'ask' | 'deny'; rule: string; reason: string };

const SEVERITY = { allow: 0, ask: 1, deny: 2 };

export const allow = (rule: string): Verdict => ({ decision: 'allow', rule });
export const ask = (rule: string, reason: string): Verdict => ({ decision: 'ask', rule, reason });
export const deny = (rule: string, reason: string): Verdict => ({ decision: 'deny', rule, reason });

/** The first of the strictest verdicts. Reads no further than a denial, so a generator's later work is never done. */
export function strictest(verdicts: Iterable<Verdict>): Verdict {
  let worst: Verdict | undefined;
  for (const verdict of verdicts) {
    if (verdict.decision === 'deny') return verdict;
    if (!worst || SEVERITY[verdict.decision] > SEVERITY[worst.decision]) worst = verdict;
  }
  return worst ?? allow('no-writes');
}
