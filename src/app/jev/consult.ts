import { recentActions } from '../../engine/host/transcript.ts';
import type { JevQuestion } from '../../engine/jev/answers.ts';
import { gateQuestions } from '../../engine/jev/questions.ts';
import type { Consultation, Escalation } from '../../engine/jev/receipt.ts';
import { isSettled, type Mission } from '../../engine/mission/state/mission.ts';
import { secretsInCommands } from '../../engine/secrets/in-commands.ts';
import type { Settings } from '../../engine/settings/settings.ts';
import { lines } from '../../engine/wording.ts';
import { tailOf } from '../../io/host/transcript.ts';
import { askJev, jevKey } from '../../io/jev/client.ts';
import type { Project } from '../../io/project.ts';
import { remember, secretsOf } from '../../io/secrets/secrets.ts';
import { digestOf, type Observed } from '../../views/jev-digest.ts';
import { absenceText, warningText } from '../../views/jev-notices.ts';
import { settingsOf } from '../store/settings.ts';

const TAIL_BYTES = 256 * 1024;

/** Why Jev would not be asked now. */
export function jevOff(
  project: Project,
  m: Mission,
  { jev, maxJevCalls }: Settings = settingsOf(project, m),
): string | undefined {
  if (jev.mode === 'off') return 'jev.mode is off';
  if (!jevKey(project.env)) return 'no key';
  if (!jev.baseUrl) return 'it has no safe address; see /mission-config';
  if (m.jev.halted) return `a ${m.jev.halted} error; /enter-mission tries again`;
  return m.spent.jevCalls >= maxJevCalls ? 'maxJevCalls is spent' : undefined;
}

/** `gather` is called only when Jev is really asked. */
export async function consult(
  project: Project,
  m: Mission,
  questions: Record<string, JevQuestion>,
  gather: (settings: Settings) => unknown,
): Promise<Consultation> {
  const settings = settingsOf(project, m);
  const { mode, thresholds, model, baseUrl = '' } = settings.jev;
  const policy = { mode, thresholds };
  const detail = jevOff(project, m, settings);
  if (detail) return { policy, jev: { ok: false, cause: 'not-asked', detail } };
  const digest = await gather(settings);
  const jev = await askJev({
    baseUrl,
    key: jevKey(project.env) ?? '',
    model,
    state: digest,
    questions,
    secrets: secretsOf(project),
  });
  return { policy, jev, digest };
}

type AtGate = Omit<Observed, 'actions' | 'diff'> & {
  transcript?: string;
  looks?: Escalation[];
  diff?: () => Promise<string>;
};

export function consultAtGate(
  project: Project,
  m: Mission,
  { transcript, looks = [], diff, ...seen }: AtGate,
): Promise<Consultation> {
  const { lines: tail } = tailOf(transcript, TAIL_BYTES);
  // With or without Jev: the reply that is about to be stored may repeat a password from a command line.
  remember(project, secretsInCommands(tail));
  const open = m.features.filter((feature) => !isSettled(feature)).map(({ spec }) => spec);
  return consult(project, m, gateQuestions(open, looks), async ({ privacy }) => {
    const actions = recentActions(tail, project.root);
    const patch = privacy.sendDiff ? ((await diff?.()) ?? '') : undefined;
    return digestOf(m, { ...seen, actions, diff: patch }, secretsOf(project));
  });
}

/** What the person is told after a gate. Call it with the mission as it is after the receipt. */
export const jevNotice = (m: Mission, consultation: Consultation): string | undefined =>
  lines(absenceText(m, consultation), warningText(m, consultation)) || undefined;
