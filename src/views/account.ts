import { issueText } from '../engine/gate/replies.ts';
import { gist } from '../engine/gist.ts';
import { untoldRuns } from '../engine/mission/schedule/by-engine.ts';
import type { Feature } from '../engine/mission/state/feature.ts';
import { featuresOf, isFailed, statusOf } from '../engine/mission/state/feature.ts';
import { openIssues } from '../engine/mission/state/findings.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { union } from '../engine/union.ts';
import { counted, lines, listed } from '../engine/wording.ts';

const FEATURES_SHOWN = 8;
const ISSUES_SHOWN = 5;

function featureNews(feature: Feature): string {
  const { spec, setback, handoffs, files } = feature;
  const said = isFailed(feature) && setback ? gist(setback.text, 600) : gist(handoffs[0]?.summary ?? '', 300);
  return `- ${spec.id}: ${statusOf(feature)}${files.length ? ` (${listed(files, 6)})` : ''}. ${said}`.trim();
}

/** What the engine's agents did since the orchestrator last heard. Its size does not grow with the mission's. */
export function accountOf(m: Mission): string | undefined {
  const runs = untoldRuns(m);
  if (!runs.length) return undefined;
  const features = featuresOf(m, union(...runs.map((run) => run.features)));
  const shown = features.toSorted((a, b) => Number(isFailed(a)) - Number(isFailed(b))).slice(-FEATURES_SHOWN);
  const report = runs.some(({ role }) => role === 'validator') ? m.findings.reports.at(-1) : undefined;
  const issues = openIssues(m);
  return lines(
    `[MISSION] Meanwhile the engine ran ${counted(runs.length, 'agent')}.`,
    features.length > shown.length &&
      `${features.length - shown.length} earlier features are in .mission/features.json.`,
    shown.map(featureNews),
    report && `The last verdict, ${report.verdict}: ${gist(report.summary, 600)}`,
    issues.slice(0, ISSUES_SHOWN).map((issue) => `Open: ${gist(issueText(issue), 300)}`),
    issues.length > ISSUES_SHOWN && `${issues.length - ISSUES_SHOWN} more issues are open.`,
  );
}
