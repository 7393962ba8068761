import { JOURNAL_VERSION } from './events.ts';

// The only code that knows the shapes of older formats. It runs before a line is validated, so it must pass on
// whatever it does not recognise, for the schema to name.

type Fields = Record<string, unknown>;
type Step = Record<string, (event: Fields) => Fields>;

const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

const OUTCOMES = new Map([
  ['handed off', 'handed-off'],
  ['needs tests', 'needs-tests'],
  ['handed off, checks deferred', 'checks-deferred'],
  ['iterated', 'iterated'],
  ['blocked', 'blocked'],
  ['wrote tests first', 'wrote-tests'],
  ['PASS', 'pass'],
  ['FAIL', 'fail'],
  ['PASS set aside: checks fail beside a worker', 'pass-set-aside'],
  ['advised', 'advised'],
  ['planned', 'planned'],
  ['dispatch failed', 'dispatch-failed'],
  ['never started', 'never-started'],
  ['failed to run', 'failed-to-run'],
  ['ended with no reply', 'no-reply'],
  ['was killed', 'killed'],
  ['reached its turn limit', 'turn-limit'],
  ['met a usage limit', 'usage-limit'],
  ['spent its share of maxCostUsd', 'out-of-money'],
  ['its session ended', 'session-ended'],
  ['the run stopped', 'run-stopped'],
  ['mission exited', 'mission-exited'],
  ['was not judged: the branch was switched', 'branch-switched'],
  ['was not judged: its checks wait for approval', 'checks-unapproved'],
  ['was refused after Claude Code had ended it', 'refused-too-late'],
]);

function outcomeIn(how: unknown): Fields | undefined {
  if (typeof how !== 'string') return undefined;
  const [kind, rule] = [OUTCOMES.get(how), /^failed \((.+)\)$/.exec(how)?.[1]];
  return kind ? { kind } : rule ? { kind: 'gave-up', rule } : { kind: 'other', text: how };
}

/** A gate's action was one text: "give-up, false claim, then debug, noted stuck". */
function upgradeReceipt(receipt: unknown): unknown {
  if (!isFields(receipt) || !isFields(receipt.facts) || !('looks' in receipt.facts)) return receipt;
  const { looks, ...facts } = receipt.facts;
  const [action, ...notes] = typeof receipt.action === 'string' ? receipt.action.split(', ') : [];
  const after = (word: string): string[] =>
    notes.flatMap((note) => (note.startsWith(word) ? note.slice(word.length) : []));
  const noted = after('noted ');
  return {
    ...receipt,
    facts: { ...facts, escalations: looks },
    action,
    falseClaim: notes.includes('false claim') || undefined,
    next: notes.includes('change approach') ? 'change-approach' : after('then ')[0],
    noted: noted.length ? noted : undefined,
  };
}

const withExtraChecks = ({ owed, ...event }: Fields): Fields => ({ ...event, extraChecks: owed });

/** For each old format, what changes in each type of event on the way to the next format. */
const STEPS: Record<number, Step> = {
  1: {
    answered: (event) => ({ ...event, approves: true }),
  },
  2: {
    released: ({ how, ...event }) => ({ ...event, outcome: outcomeIn(how) }),
    judged: (event) => ({ ...event, receipt: upgradeReceipt(event.receipt) }),
    implemented: withExtraChecks,
    failed: withExtraChecks,
    reopened: (event) => ({
      ...withExtraChecks(event),
      cause: typeof event.reason === 'string' && event.reason.startsWith('Reopened') ? 'regression' : 'unfinished',
    }),
    excused: (event) => ({ ...event, type: 'person-changed' }),
    stumbled: (event) => ({ ...event, type: 'failure-noted' }),
    'second-look': ({ feature, look }) => ({ type: 'escalated', feature, to: look }),
    held: ({ question }) => ({ type: 'route-unclear', feature: isFields(question) ? question.feature : undefined }),
  },
  3: {},
  4: {},
};

function upgradeEvent(step: Step, event: unknown): unknown {
  if (!isFields(event) || typeof event.type !== 'string' || !Object.hasOwn(step, event.type)) return event;
  return step[event.type]?.(event);
}

/** A journal's line, parsed as JSON, in the present format. The file is never rewritten, so it may mix formats. */
export function upgradeEntry(entry: unknown): unknown {
  if (!isFields(entry) || typeof entry.v !== 'number' || entry.v === JOURNAL_VERSION) return entry;
  const step = STEPS[entry.v];
  if (!step) return entry;
  const events = Array.isArray(entry.events) ? entry.events.map((event) => upgradeEvent(step, event)) : entry.events;
  return upgradeEntry({ ...entry, v: entry.v + 1, events });
}
