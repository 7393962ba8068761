import { SANDBOX_NOTICE } from '../../engine/mission/conversation/questions.ts';
import { counted, lines, spelt } from '../../engine/wording.ts';
import type { Project } from '../../io/project.ts';
import { bannerOf } from '../mission/banners.ts';
import { acceptPlan, proposePlan } from '../mission/plan.ts';
import { portsOf } from '../real-ports.ts';
import { denial, IN_PLAN_MODE, type Reply } from '../reply.ts';
import { tell } from '../session/tell.ts';
import { planFromText, planViewText } from '../store/read-plan.ts';
import type { ToolCall } from './hook-call.ts';
import { catchUp } from './transcript.ts';

/** The plan as it would be after this call. */
function textAfter(project: Project, { tool, input }: ToolCall): string | undefined {
  if (tool === 'Write') return String(input.content);
  const before = tool === 'Edit' ? planViewText(project) : undefined;
  const [old, fresh] = [String(input.old_string), (): string => String(input.new_string)];
  if (!before?.includes(old)) return undefined;
  return input.replace_all ? before.replaceAll(old, fresh) : before.replace(old, fresh);
}

/** Checks a plan before it is written. It counts only once the write lands, which shows that the person agreed. */
export async function onPlanWrite(project: Project, call: ToolCall): Promise<Reply> {
  if (call.planMode) return IN_PLAN_MODE;
  const text = textAfter(project, call);
  if (text === undefined)
    return denial(
      'plan',
      'That edit does not fit .mission/features.json as it is now. Read it again, or Write the whole plan.',
    );
  const read = planFromText(project, text);
  if (!read.ok) return denial('plan', lines(read.problems, 'Mend the plan and write it again.'));
  const { plan } = read.value;
  await catchUp(project, call);
  const proposed = await proposePlan(portsOf(project), call.id, plan);
  if (!proposed.ok) return denial('plan', lines(proposed.refusals));
  const { commands, concerns, sandbox } = proposed.consent;
  if (!commands.length && !concerns.length)
    return { permission: { decision: 'allow', reason: 'The plan needs no approval.' } };
  const reason = lines(
    '[MISSION GUARD] consent: this plan needs the person’s approval.',
    commands.length && 'Mission will run these checks with no further prompt:',
    commands.map((command) => `  ${spelt(command)}`),
    sandbox && SANDBOX_NOTICE,
    concerns,
    'If nobody can approve it now, end your turn; Mission keeps this plan and asks the person.',
  );
  return { permission: { decision: 'ask', reason } };
}

export async function onPlanWritten(project: Project, call: ToolCall): Promise<Reply | undefined> {
  const m = await acceptPlan(portsOf(project), call.id);
  return (
    m && {
      context: tell(project, m, 'Plan accepted.'),
      banner: bannerOf(m, `Plan accepted: ${counted(m.features.length, 'feature')}.`),
    }
  );
}
