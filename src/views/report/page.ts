import { passes } from '../../engine/checks/check-result.ts';
import { standingChecks } from '../../engine/checks/standing.ts';
import { SEVERITIES } from '../../engine/gate/replies.ts';
import { latestCheck } from '../../engine/mission/state/checks.ts';
import { waitsForPerson } from '../../engine/mission/state/conversation.ts';
import { isSettled, isSkipped } from '../../engine/mission/state/feature.ts';
import { openIssues } from '../../engine/mission/state/findings.ts';
import { isActive, isComplete } from '../../engine/mission/state/lifecycle.ts';
import { type Mission, wideChecks } from '../../engine/mission/state/mission.ts';
import { changedTestsIn } from '../../engine/proof/changed-tests.ts';
import { unprovenIn } from '../../engine/proof/unproven.ts';
import { VERSION } from '../../engine/version.ts';
import { counted, duration, oneLine } from '../../engine/wording.ts';
import { stillFailing } from '../baseline.ts';
import { noticesOf } from '../summary.ts';
import { gapText, unprovenClause } from '../unproven.ts';
import { dollars } from '../usage.ts';
import { cost } from './cost.ts';
import { checkLine, evidence } from './evidence.ts';
import { featureGraph } from './graph.ts';
import { type Content, html, list, type Markup, prose, section, trusted } from './html.ts';
import { issueLine, issueTrend } from './issues.ts';
import { jevAnswers } from './jev.ts';
import type { Ledger } from './ledger.ts';
import { type Attachments, statements } from './statements.ts';
import { STYLE } from './style.ts';
import { type Span, timeline } from './timeline.ts';

const TITLE_CHARS = 140;
const LINES_SHOWN = 10;

function panel(items: Content[]): Content {
  const rest = items.slice(LINES_SHOWN);
  const more = rest.length > 0 && html`<details><summary>${rest.length} more</summary>${list(rest)}</details>`;
  return items.length > 0 && html`<div class="panel">${list(items.slice(0, LINES_SHOWN))}${more}</div>`;
}

function stateOf(m: Mission): [tone: string, text: string] {
  const unproven = unprovenClause(m);
  if (isComplete(m)) return [unproven ? 'person' : 'completed', `Complete${unproven}`];
  if (!isActive(m)) return ['failed', 'Stopped before completion'];
  return ['in-progress', waitsForPerson(m) ? 'Waiting for the person' : 'Under way'];
}

function header(m: Mission, title: string, span: Span): Markup {
  const [tone, state] = stateOf(m);
  const checks = standingChecks(m);
  const passing = checks.filter((command) => {
    const known = latestCheck(m, command);
    return known && passes(known.result);
  });
  const skipped = m.features.filter(isSkipped).length;
  const figures = [
    [
      `${m.features.filter(isSettled).length - skipped}/${m.features.length - skipped}`,
      skipped ? `done, ${skipped} skipped` : 'features done',
    ],
    [`${passing.length}/${checks.length}`, 'checks pass'],
    ...[counted(openIssues(m).length, 'open issue'), counted(m.findings.reports.length, 'validation round')].map(
      (text) => text.split(/(?<=^\d+) /),
    ),
    [duration(span.to - span.from), 'elapsed'],
    ...(m.spending.totalUsd ? [[dollars(m.spending.totalUsd), 'cost']] : []),
  ];
  const facts = [
    `Mission ${m.id}`,
    `started ${new Date(m.lifecycle.startedAt).toISOString().slice(0, 16).replace('T', ' ')} UTC`,
    m.planning.file &&
      `plan ${m.planning.file}${m.planning.plan?.version ? `, version ${m.planning.plan.version}` : ''}`,
  ];
  return html`<header><p class="quiet"><b class="state ${tone}">${state}</b> ${facts.filter(Boolean).join(' · ')}</p>
<h1>${title}</h1>${title !== m.task.trim() && html`<details><summary>The whole task</summary><pre>${m.task}</pre></details>`}
<div class="tiles">${figures.map(([figure, name]) => html`<div class="panel"><b>${figure}</b>${name}</div>`)}</div></header>\n`;
}

const concerns = (m: Mission): Content[] => [
  ...m.conversation.questions.map(({ text }) => html`<b>Open question:</b> ${prose(text)}`),
  ...stillFailing(m).map((test) => html`<b>Failed before the mission, and still does:</b> ${test}`),
  ...changedTestsIn(m).map(({ file, why }) => html`<b>An earlier test changed:</b> <code>${file}</code> ${prose(why)}`),
  ...noticesOf(m).map(prose),
];

const issues = (m: Mission): Content[] =>
  openIssues(m)
    .sort((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity))
    .map(
      (issue) => html`${issueLine(issue)}${!!issue.feature && html` <span class="quiet">(${issue.feature})</span>`}`,
    );

/** The page depends on the journal and its attachments alone: a mission under way is shown as of its last entry. */
export function reportHtml(
  m: Mission,
  ledger: Ledger,
  attachments: Attachments = { pictures: new Map(), texts: new Map() },
): string {
  const span = { from: m.lifecycle.startedAt, to: m.lifecycle.end?.at ?? ledger.lastAt };
  const title = oneLine(m.task.trim().split('\n', 1)[0] ?? '', TITLE_CHARS);
  const answers = m.conversation.answers.filter(({ question }) => !question.feature && question.kind !== 'consent');
  const body = [
    header(m, title, span),
    section('unproven', 'Unproven', panel(unprovenIn(m).map((gap) => prose(gapText(gap))))),
    section('statements', 'What was asked', statements(m, attachments)),
    section('issues', 'Open issues', panel(issues(m))),
    section('concerns', 'Notices', panel(concerns(m))),
    section('graph', 'Features', featureGraph(m)),
    section('timeline', 'Timeline', timeline(m, ledger, span)),
    html`<div class="pair">${[
      section('trend', 'Issues by validation round', issueTrend(m)),
      section('cost', 'Cost', cost(m, ledger, span.to)),
    ]}</div>`,
    section('jev', 'Jev’s answers', jevAnswers(ledger, span)),
    section('checks', 'Mission-wide checks', panel(wideChecks(m).map((command) => checkLine(m, command)))),
    section('evidence', 'Evidence', evidence(m, ledger, span.to)),
    section(
      'answers',
      'The person’s answers',
      panel(
        answers.map(({ question, text }) => html`<span class="quiet">${oneLine(question.text, 200)}</span> ${text}`),
      ),
    ),
  ];
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${title} · Mission report</title><style>${trusted(STYLE)}</style></head>
<body><main>${body}<footer class="quiet">Written by Mission ${VERSION} from its journal. The engine ran the checks and measured the changes; summaries and assertions are the agents’ own words.</footer></main></body></html>
`.markup;
}
