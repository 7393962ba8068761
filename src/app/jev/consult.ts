import { recentActions } from '../../engine/host/transcript.ts';
import type { JevQuestion } from '../../engine/jev/answers.ts';
import { gateQuestions } from '../../engine/jev/questions.ts';
import type { Consultation, Escalation } from '../../engine/jev/receipt.ts';
import { isSettled } from '../../engine/mission/state/feature.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { secretsInCommands } from '../../engine/secrets/in-commands.ts';
import type { Settings } from '../../engine/settings/settings.ts';
import { lines } from '../../engine/wording.ts';
import { digestOf, type Observed } from '../../views/jev-digest.ts';
import { absenceText, warningText } from '../../views/jev-notices.ts';
import type { Ports } from '../ports.ts';

/** Why Jev would not be asked now. */
export function jevOff(
  ports: Ports,
  m: Mission,
  { jev, maxJevCalls }: Settings = ports.settings.of(m),
): string | undefined {
  if (jev.mode === 'off') return 'jev.mode is off';
  if (!ports.jev.hasKey) return 'no key';
  if (!jev.baseUrl) return 'it has no safe address; see /mission-config';
  if (m.jev.halted) return `a ${m.jev.halted} error; /enter-mission tries again`;
  return m.spending.spent.jevCalls >= maxJevCalls ? 'maxJevCalls is spent' : undefined;
}

/** `gather` is called only when Jev is really asked. */
export async function consult(
  ports: Ports,
  m: Mission,
  questions: Record<string, JevQuestion>,
  gather: (settings: Settings) => unknown,
): Promise<Consultation> {
  const settings = ports.settings.of(m);
  const { mode, thresholds, model, baseUrl = '' } = settings.jev;
  const policy = { mode, thresholds };
  const detail = jevOff(ports, m, settings);
  if (detail) return { policy, jev: { ok: false, cause: 'not-asked', detail } };
  const digest = await gather(settings);
  const jev = await ports.jev.ask({
    baseUrl,
    model,
    state: digest,
    questions,
    secrets: ports.secrets.all(),
  });
  return { policy, jev, digest };
}

/** What an agent or the orchestrator said last, and where the host keeps its conversation. */
export type LastMessage = { message: string; transcript?: string };

type AtGate = Omit<Observed, 'actions' | 'diff'> &
  LastMessage & {
    escalations?: Escalation[];
    diff?: () => Promise<string>;
  };

export function consultAtGate(
  ports: Ports,
  m: Mission,
  { transcript, escalations = [], diff, ...seen }: AtGate,
): Promise<Consultation> {
  const tail = ports.host.transcriptTail(transcript);
  // With or without Jev: the reply that is about to be stored may repeat a password from a command line.
  ports.secrets.remember(secretsInCommands(tail));
  const open = m.features.filter((feature) => !isSettled(feature)).map(({ spec }) => spec);
  return consult(ports, m, gateQuestions(open, escalations), async ({ privacy }) => {
    const actions = recentActions(tail, ports.workspace.folder);
    const patch = privacy.sendDiff ? ((await diff?.()) ?? '') : undefined;
    return digestOf(m, { ...seen, actions, diff: patch }, ports.secrets.all());
  });
}

/** What the person is told after a gate. Call it with the mission as it is after the receipt. */
export const jevNotice = (m: Mission, consultation: Consultation): string | undefined =>
  lines(absenceText(m, consultation), warningText(m, consultation)) || undefined;
