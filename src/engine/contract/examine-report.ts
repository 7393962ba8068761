import type { Report } from '../gate/replies.ts';
import type { ToolUse } from '../host/transcript.ts';
import type { Lease } from '../mission/state/agents.ts';
import type { Mission } from '../mission/state/mission.ts';
import { planOf } from '../mission/state/mission.ts';
import { checksOf } from '../plan/plan.ts';
import type { Examination, Finding } from '../proof/examination.ts';
import { listed, oneLine } from '../wording.ts';
import { answerIn, gapOf } from './answers.ts';
import { showsUse } from './product-use.ts';

/** `uses` is absent if the validator's transcript could not be read. `missing` are the attachments that are not kept. */
export type ReportFacts = { uses?: ToolUse[]; missing: string[] };

const ANSWER_EACH =
  'Answer for every statement under "requirements", as {"id":"R1","result":"met","evidence":"what you did and saw"}. Say "unmet" if it does not hold, and "unverified" if you cannot check it.';

function noTool({ features }: Lease, uses: ToolUse[]): Examination {
  const gap: Finding = {
    kind: 'no-tool',
    text: 'Its validator passed it without reading or running anything.',
    remedy: 'Read the changed files and try the work yourself before you give a verdict.',
  };
  if (!features.length) return { topic: 'no-tool', gaps: uses.length ? [] : [gap] };
  return { topic: 'no-tool', features, gaps: uses.length ? [] : features.map((feature) => ({ ...gap, feature })) };
}

/** The mission's last validator speaks for the whole, and so replaces what earlier ones left open. */
function ofValidator({ closes, features }: Lease, topic: string, gaps: Finding[]): Examination {
  return closes?.mission
    ? { topic, gaps }
    : { topic, features, gaps: gaps.map((gap) => ({ ...gap, feature: features[0] })) };
}

function productUnused(m: Mission, lease: Lease, uses: ToolUse[]): Examination[] {
  const plan = planOf(m);
  if (!plan?.start || !lease.closes) return [];
  const whose = lease.closes.mission ? 'the mission' : listed(lease.closes.milestones);
  const gap: Finding = {
    kind: 'product-unused',
    text: `The last validator of ${whose} showed no sign of using the product.`,
    remedy: `Start it with \`${plan.start}\` and use it as a user would: a browser for pages, the command for a command.`,
  };
  return [ofValidator(lease, 'product', showsUse(uses, plan.start, checksOf(plan)) ? [] : [gap])];
}

const notKept = (path: string): Finding => ({
  kind: 'attachment',
  text: `The attachment ${oneLine(path, 200)} is not a file in .mission/reports/.`,
  remedy: 'Save each attachment in .mission/reports/ and name it as "reports/<file>", or take it out of the report.',
});

function unanswered({ contract: { statements } }: Mission, report: Report): Examination {
  const open = statements.filter((statement) => !answerIn(report, statement, statements.length === 1));
  return { topic: 'answers', gaps: open.map((statement) => ({ ...gapOf(statement, undefined), remedy: ANSWER_EACH })) };
}

/** What a PASS lacks, going by what its validator did and not by what it says. */
export const examineReport = (
  m: Mission,
  lease: Lease,
  report: Report,
  { uses, missing }: ReportFacts,
): Examination[] => [
  ...(uses ? [noTool(lease, uses), ...productUnused(m, lease, uses)] : []),
  ofValidator(lease, 'attachments', missing.map(notKept)),
  ...(lease.closes?.mission ? [unanswered(m, report)] : []),
];
