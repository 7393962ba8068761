import { passes } from '../../engine/checks/check-result.ts';
import { countsText, resultText } from '../../engine/checks/wording.ts';
import type { Assertion, Issue } from '../../engine/gate/replies.ts';
import type { Reported } from '../../engine/journal/events.ts';
import type { Run } from '../../engine/mission/state/agents.ts';
import { latestCheck } from '../../engine/mission/state/checks.ts';
import type { Feature } from '../../engine/mission/state/feature.ts';
import { allChecks, statusOf } from '../../engine/mission/state/feature.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { counted, oneLine } from '../../engine/wording.ts';
import type { Change } from '../../engine/workspace/change.ts';
import { verdictText } from '../records.ts';
import { MARKS, stateText } from '../status.ts';
import { usageByFeature, usageText } from '../usage.ts';
import { anchorOf } from './graph.ts';
import { type Content, html, list, type Markup, mark, prose } from './html.ts';
import { issueLine } from './issues.ts';
import { grouped, type Ledger } from './ledger.ts';

const OPEN_UP_TO = 8;
const FILES_SHOWN = 200;
const SKIPPED = { branch: 'branch not taken', person: 'left out by the person', standby: 'not needed' };

type Round = { number: number; report: Reported };

export function checkLine(m: Mission, command: string): Markup {
  const known = latestCheck(m, command);
  if (!known) return html`<b class="mark">○</b><code>${command}</code> has not run`;
  const { result } = known;
  const [holds, counts] = [passes(result), countsText(result)];
  return html`${mark(holds)}${prose(resultText(result))}${!!counts && ` (${counts})`}${
    !!result.output && html`<pre>${result.output}</pre>`
  }`;
}

function fileLines(changes: Change[]): Content[] {
  const files = [...grouped(changes, ({ path }) => [path])];
  const lines: Content[] = files.slice(0, FILES_SHOWN).map(([path, edits]) => {
    const total = (side: 'added' | 'removed'): number => edits.reduce((sum, edit) => sum + edit[side], 0);
    return html`<code>${path}</code> <span class="good">+${total('added')}</span> <span class="bad">−${total('removed')}</span>${edits.at(-1)?.kind === 'deleted' && ' deleted'}`;
  });
  return files.length > FILES_SHOWN ? [...lines, `and ${files.length - FILES_SHOWN} more`] : lines;
}

function roundLine(id: string, { number, report }: Round): Markup {
  const isMine = ({ feature = id }: Assertion | Issue): boolean => feature === id;
  const verdict = verdictText(report);
  const assertions = report.assertions
    .filter(isMine)
    .map(
      ({ holds, claim, evidence }) =>
        html`${mark(holds)}${prose(claim)}${!!evidence && html` <span class="quiet">— ${prose(evidence)}</span>`}`,
    );
  return html`<b>Round ${number}: <span class="${verdict === 'FAIL' ? 'bad' : 'good'}">${verdict}</span></b> ${prose(report.summary)}${list(
    [...assertions, ...report.issues.filter(isMine).map(issueLine)],
  )}`;
}

const refusalLine = (reason: string): Markup =>
  html`<details><summary>${prose(oneLine(reason.split('\n', 1)[0] ?? '', 160))}</summary><pre>${reason}</pre></details>`;

const stateNote = (feature: Feature): string =>
  feature.state.kind === 'skipped' ? SKIPPED[feature.state.why] : stateText(feature);

export function evidence(m: Mission, ledger: Ledger, now: number): Content {
  const usage = usageByFeature(m, now);
  const runs = grouped(m.agents.runs, ({ features }) => features);
  const leases = new Map(ledger.leases.map((lease) => [lease.id, lease]));
  const refusals = grouped(ledger.refusals, ({ lease }) => [lease]);
  const answers = grouped(m.conversation.answers, ({ question }) => (question.feature ? [question.feature] : []));
  const rounds = grouped(
    m.findings.reports.map((report, index) => ({ number: index + 1, report })),
    ({ report }) => report.features,
  );

  function entry(feature: Feature): Markup {
    const { spec, handoffs, setback } = feature;
    const status = statusOf(feature);
    const its = runs.get(spec.id) ?? [];
    const changesBy = (role: Run['role']): Change[] =>
      its.flatMap((run) => (run.role === role ? (leases.get(run.id)?.changes ?? []) : []));
    const facts: Record<string, Content[]> = {
      'Done when': spec.doneWhen ? [prose(spec.doneWhen)] : [],
      Checks: allChecks(feature).map((command) => checkLine(m, command)),
      Proof: feature.proof ? [prose(feature.proof.text)] : [],
      'Files changed': fileLines(changesBy('worker')),
      'Tests changed': fileLines(changesBy('validator')),
      'Sent back': its.flatMap(({ id }) => refusals.get(id) ?? []).map(({ reason }) => refusalLine(reason)),
      'Worker said': handoffs.map(({ summary }) => prose(summary)),
      Validation: (rounds.get(spec.id) ?? []).map((round) => roundLine(spec.id, round)),
      'Person said': (answers.get(spec.id) ?? []).map(({ text }) => text),
      'Last failure': setback ? [html`<pre>${setback.text}</pre>`] : [],
      Used: feature.attempts ? [usageText(usage.get(spec.id))] : [],
    };
    const rows = Object.entries(facts).map(
      ([name, items]) => items.length > 0 && html`<dt>${name}</dt><dd>${list(items)}</dd>`,
    );
    const isOpen = status === 'failed' || (m.features.length <= OPEN_UP_TO && status !== 'skipped');
    const retried = feature.attempts > 1 && ` · ${counted(feature.attempts, 'attempt')}`;
    // The anchor is inside, because a browser opens the details around a link's target.
    return html`<details class="feature ${status}"${isOpen && html` open`}><summary><b><i>${MARKS[status]}</i> ${spec.id}</b><span>${prose(spec.description)}</span><small>${stateNote(feature)}${retried}</small></summary><dl id="${anchorOf(spec.id)}">${rows}</dl></details>\n`;
  }

  return m.features.length > 0 && html`<div class="panel features">${m.features.map(entry)}</div>`;
}
