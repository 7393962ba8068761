import { secretsInCommands } from '../engine/evidence/secret-commands.ts';
import type { Question } from '../engine/judgment/answers.ts';
import { digestOf, type Observed } from '../engine/judgment/digest.ts';
import { gateQuestions } from '../engine/judgment/questions.ts';
import type { Counsel, FreshLook } from '../engine/judgment/receipt.ts';
import { isSettled, type Mission } from '../engine/mission/mission.ts';
import { recentActions } from '../engine/mission/transcript.ts';
import type { Settings } from '../engine/settings/settings.ts';
import { lines } from '../engine/wording.ts';
import { askJev, jevKey } from '../io/jev.ts';
import { remember, secretsOf } from '../io/secrets.ts';
import type { Site } from '../io/site.ts';
import { tailOf } from '../io/transcript.ts';
import { absenceText, warningText } from '../views/jev-notices.ts';
import { settingsOf } from './settings.ts';

const TAIL_BYTES = 256 * 1024;

/** Why Jev would not be asked now. */
export function jevOff(
  site: Site,
  m: Mission,
  { jev, maxJevCalls }: Settings = settingsOf(site, m),
): string | undefined {
  if (jev.mode === 'off') return 'jev.mode is off';
  if (!jevKey(site.env)) return 'no key';
  if (!jev.baseUrl) return 'it has no safe address; see /mission-config';
  if (m.jev.halted) return `a ${m.jev.halted} error; /enter-mission tries again`;
  return m.spent.jevCalls >= maxJevCalls ? 'maxJevCalls is spent' : undefined;
}

/** `gather` is called only when Jev is really asked. */
export async function consult(
  site: Site,
  m: Mission,
  questions: Record<string, Question>,
  gather: (settings: Settings) => unknown,
): Promise<Counsel> {
  const settings = settingsOf(site, m);
  const { mode, thresholds, model, baseUrl = '' } = settings.jev;
  const policy = { mode, thresholds };
  const detail = jevOff(site, m, settings);
  if (detail) return { policy, jev: { ok: false, cause: 'not-asked', detail } };
  const digest = await gather(settings);
  const jev = await askJev({
    baseUrl,
    key: jevKey(site.env) ?? '',
    model,
    state: digest,
    questions,
    secrets: secretsOf(site),
  });
  return { policy, jev, digest };
}

type AtGate = Omit<Observed, 'actions' | 'diff'> & {
  transcript?: string;
  looks?: FreshLook[];
  diff?: () => Promise<string>;
};

export function consultAtGate(
  site: Site,
  m: Mission,
  { transcript, looks = [], diff, ...seen }: AtGate,
): Promise<Counsel> {
  const { lines: tail } = tailOf(transcript, TAIL_BYTES);
  // With or without Jev: the reply that is about to be stored may repeat a password from a command line.
  remember(site, secretsInCommands(tail));
  const open = m.features.filter((feature) => !isSettled(feature)).map(({ spec }) => spec);
  return consult(site, m, gateQuestions(open, looks), async ({ privacy }) => {
    const actions = recentActions(tail, site.root);
    const patch = privacy.sendDiff ? ((await diff?.()) ?? '') : undefined;
    return digestOf(m, { ...seen, actions, diff: patch }, secretsOf(site));
  });
}

/** What the person is told after a gate. Call it with the mission as it is after the receipt. */
export const jevNotice = (m: Mission, counsel: Counsel): string | undefined =>
  lines(absenceText(m, counsel), warningText(m, counsel)) || undefined;
