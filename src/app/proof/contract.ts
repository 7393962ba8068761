import { isInEvidenceFolder } from '../../engine/contract/attachments.ts';
import { examineReport } from '../../engine/contract/examine-report.ts';
import type { AtGate, Examiner } from './examiner.ts';

export const examineAnswers: Examiner<AtGate> = async (ports, { m, lease, reply, transcript }) => {
  if (!('verdict' in reply)) return [];
  const named = new Set(reply.requirements?.flatMap(({ attachments = [] }) => attachments));
  const missing = [...named].filter((path) => !isInEvidenceFolder(path) || !ports.workspace.hasRecord(path));
  return examineReport(m, lease, reply, { uses: ports.host.toolUses(transcript), missing });
};
