import { featuresNamed, isEnginePrompt } from '../../engine/host/features-named.ts';
import type { AgentRole } from '../../engine/mission/jobs.ts';
import { ownerOf } from '../../engine/mission/state/lifecycle.ts';
import { lines } from '../../engine/wording.ts';
import type { Project } from '../../io/project.ts';
import { baselineForPerson } from '../../views/baseline.ts';
import { holderText, nextText, progressText } from '../../views/next-line.ts';
import { refusalOf } from '../../views/obstacles.ts';
import { pastBudgets } from '../../views/outcomes.ts';
import { bannerOf, showOrHold } from '../mission/banners.ts';
import { dispatch } from '../mission/dispatch.ts';
import { portsOf } from '../real-ports.ts';
import { denial, IN_PLAN_MODE, type Reply } from '../reply.ts';
import { readMission } from '../store/open.ts';
import type { ToolCall } from './hook-call.ts';
import { modelAskedFor } from './session-model.ts';
import { catchUp } from './transcript.ts';

export async function onDispatch(project: Project, call: ToolCall, role: AgentRole): Promise<Reply> {
  if (call.planMode) return IN_PLAN_MODE;
  await catchUp(project, call);
  // A worktree would hide the agent's work from the checks, and a name would let SendMessage find it again.
  const { isolation: _, name: _name, ...input } = call.input;
  const prompt = String(input.prompt ?? '');
  const model = await modelAskedFor(project, call, role);
  const byEngine = isEnginePrompt(prompt) || undefined;
  const ports = portsOf(project);
  const sent = await dispatch(ports, call.id, { role, features: featuresNamed(prompt), model, byEngine });
  const { m } = sent;
  if (!sent.ok) {
    const [rule, reason] = refusalOf(sent.refusal);
    return denial(rule, lines(reason, !byEngine && nextText(m, Date.now())));
  }
  const { grant, brief, effort } = sent;
  const isFirstWriter = m.agents.runs.find((run) => run.role !== 'adviser')?.id === grant.id;
  const banner = lines(
    bannerOf(m, `▶ ${holderText(grant)} (${grant.model}) · ${progressText(m)}`),
    isFirstWriter ? baselineForPerson(m) : [],
    byEngine && pastBudgets(m, Date.now()).flatMap((text) => bannerOf(m, text) ?? []),
  );
  const chosen = { effort, ...input, ...(grant.model === 'inherit' ? {} : { model: grant.model }) };
  if (!byEngine) return { input: { ...chosen, prompt: `${prompt}\n\n${brief}` }, banner };
  return {
    input: { ...chosen, prompt: brief },
    banner: showOrHold(ports, { agent: ownerOf(m), background: true }, banner),
  };
}

export async function onMessage(project: Project, call: ToolCall): Promise<Reply | undefined> {
  const m = await readMission(project);
  const ended = m.agents.runs.find((run) => run.to && run.agent === call.input.to);
  return (
    ended &&
    denial(
      'lease-ended',
      `That ${ended.role} has ended, and would come back with no right to write. Dispatch a new one.\n${nextText(m, Date.now())}`,
    )
  );
}
