import { oldFailuresIn } from '../engine/checks/old-failures.ts';
import { testsText } from '../engine/checks/wording.ts';
import { isTest } from '../engine/ecosystems/layout.ts';
import { replyFormatOf } from '../engine/gate/refusals.ts';
import { issueText } from '../engine/gate/replies.ts';
import { firstLines, gist, thoseThatFit } from '../engine/gist.ts';
import type { Grant } from '../engine/journal/events.ts';
import { JOBS, onlyWritesTests } from '../engine/mission/jobs.ts';
import { canRunBeside, featuresBuiltBy } from '../engine/mission/schedule/side-by-side.ts';
import { latestCheck } from '../engine/mission/state/checks.ts';
import type { Feature } from '../engine/mission/state/feature.ts';
import { allChecks, featuresOf } from '../engine/mission/state/feature.ts';
import { readyFeatures } from '../engine/mission/state/graph.ts';
import { layoutOf, type Mission, makesPlan, planOf, wideChecks } from '../engine/mission/state/mission.ts';
import { builtOn } from '../engine/mission/work-to-show.ts';
import { union } from '../engine/union.ts';
import { clip, lines, listed, oneLine } from '../engine/wording.ts';
import { mendChecksText } from './baseline.ts';
import { flagsOn } from './flags.ts';
import { laterWords } from './later-words.ts';
import { checkText, diffText, exampleText, type Materials } from './materials.ts';
import { BRIEF_FILE, imagesText } from './next-line.ts';
import { notesText } from './notes.ts';
import { coveredLines, lastValidatorText, statementsForPlanner } from './statements.ts';

const WORDS_SHOWN = 5;
const EARLIER_WORDS_CHARS = 6000;
const STATEMENTS_CHARS = 100_000;
const FLAGS_SHOWN = 20;

const PLAN_KEYS =
  'Put each statement under "covers" of the features that deliver it, or under "general" if it is background or holds for all. If they apply, give the plan "notes" (a list of what every agent should know), "start" (the command that starts the product) and "setup" (the one that prepares a fresh clone), and a feature "milestone" (a name shared by features that are usable together) or "refactor":true (behaviour stays, and the old tests must pass).';
const PLAN_FORMAT =
  'PLAN: {"checks":["<command for the whole project>"],"general":[],"features":[{"id":"…","description":"…","covers":["R1"],"doneWhen":"…","check":"<command>","files":["<glob>"],"dependencies":[]}]}';

/** What the first worker built, and what the last one mended. */
function builtText({ spec, files, handoffs }: Feature): string {
  const said = union(handoffs.filter(({ status }) => status !== 'blocked').map(({ summary }) => gist(summary, 800)));
  const [first, last] = [said[0], said.slice(1).at(-1)];
  return `Built before, ${spec.id}${files.length ? ` (${listed(files)})` : ''}: ${first ?? spec.description}${last ? ` Later: ${last}` : ''}`;
}

/** The checks' output in a setback is from before the fix, so a validator gets only the cause and the issues. */
function findingsFor({ role, job }: Grant, { setback, toFix = [] }: Feature): string | undefined {
  if (!setback || role !== 'validator' || onlyWritesTests(job)) return setback?.text;
  const issues = toFix.map((issue) => `- ${gist(issueText(issue), 1500)}`);
  return firstLines(lines(setback.text.split('\n', 1), issues), 4000);
}

function featureLines(m: Mission, grant: Grant, feature: Feature, materials: Materials): string {
  const { id, description, doneWhen, files, loop, sideEffect } = feature.spec;
  const handoff = feature.handoffs.at(-1);
  const isWorker = grant.role === 'worker';
  const sources = files?.filter((path) => !isTest(path, layoutOf(m))) ?? [];
  const testsFirst = m.findings.reports.findLast((report) => report.features.includes(id));
  const findings = findingsFor(grant, feature);
  const isInDiff = materials.diffs.some(
    (diff) => 'text' in diff && diff.features.includes(id) && feature.files.every((path) => diff.paths.includes(path)),
  );
  return lines(
    `Feature ${id}: ${description}`,
    doneWhen && `Done when: ${doneWhen}`,
    coveredLines(m, feature, grant),
    feature.spec.refactor && 'This is a refactor: behaviour stays as it is, and the tests must pass unchanged.',
    allChecks(feature).map((command) => `Check: ${checkText(materials, grant.role, command, findings)}`),
    isWorker && sources.length && `Files: ${listed(sources, 30)}`,
    isWorker &&
      loop &&
      `Iteration ${feature.iterations + 1} of ${loop.maxIterations}; it repeats until \`${loop.until}\` passes.`,
    sideEffect &&
      (isWorker
        ? `This has a side effect. Do it once, with the idempotency key ${m.id}:${id}.`
        : 'This has a side effect. Inspect its result; never repeat it.'),
    isWorker && builtOn(m, feature).map(builtText),
    isWorker &&
      testsFirst &&
      onlyWritesTests(testsFirst.job) &&
      `A validator wrote tests first: ${gist(testsFirst.summary, 1000)}`,
    !isWorker && handoff && `The worker claims (${handoff.status}): ${gist(handoff.summary, 2000)}`,
    !isWorker && handoff?.testsNeeded.length && `It asks for tests: ${gist(handoff.testsNeeded.join('; '), 2000)}`,
    feature.files.length && !isInDiff && `Files really changed: ${listed(feature.files, 40)}`,
    feature.undone &&
      `It passed before, but its work may have been undone since, in ${listed(feature.undone, 40)}. Check that it is all still there.`,
    findings && `Earlier findings: ${findings}`,
    feature.advice && `The adviser found: ${feature.advice}`,
  );
}

/** The mission's last validator gets every word. Others get the latest, and those before them that fit. */
function laterWordsText(m: Mission, { closes }: Grant): string {
  const all = laterWords(m);
  const earlier = all.slice(0, -WORDS_SHOWN);
  const shown = closes?.mission ? all : [...thoseThatFit(earlier, EARLIER_WORDS_CHARS), ...all.slice(-WORDS_SHOWN)];
  return lines(
    all.length && 'What the person has said since outranks the task, and later words outrank earlier ones.',
    shown,
    all.length > shown.length && `The rest of what they said is in ${BRIEF_FILE}.`,
  );
}

function closing(m: Mission, grant: Grant): string {
  if (grant.role !== 'adviser') return `End with ${replyFormatOf(grant)}`;
  return makesPlan(m, grant.job)
    ? lines(PLAN_KEYS, `End with ${PLAN_FORMAT}`)
    : 'End with your findings, in under 300 words.';
}

/** All that an agent is told by the engine. The first line also identifies it to the scripted model. */
export function briefOf(
  m: Mission,
  grant: Grant,
  { leftovers, project, materials }: { leftovers: string[]; project: string; materials: Materials },
): string {
  const features = featuresOf(m, grant.features);
  const subject =
    grant.role === 'adviser' ? `${grant.job} ${grant.features.join(', ')}`.trim() : grant.features.join(', ');
  const flags = grant.role === 'validator' || grant.job === 'review' ? flagsOn(m, features, m.workspace.unseen) : [];
  const [built] = grant.role === 'worker' ? features : [];
  const isShared =
    built &&
    m.settings.maxParallel > 1 &&
    [...readyFeatures(m), ...featuresBuiltBy(m, m.agents.leases)].some(
      (other) => other !== built && canRunBeside(built, other),
    );
  const resultsOf = (commands: string[]) => commands.flatMap((command) => latestCheck(m, command)?.result ?? []);
  // An old failure in a feature's own check is that feature's to mend.
  const toMend = resultsOf(features.flatMap(allChecks)).flatMap(({ unlisted = [] }) => unlisted);
  const old = oldFailuresIn(resultsOf(wideChecks(m))).filter((name) => !toMend.includes(name));
  return lines(
    `[MISSION BRIEF] ${grant.role}: ${subject}`,
    `Goal: ${m.task}`,
    imagesText(m),
    JOBS[grant.job].brief,
    features.map((feature) => featureLines(m, grant, feature, materials)),
    wideChecks(m)
      .slice(0, 10)
      .map((command) => `Mission-wide check: ${checkText(materials, grant.role, command)}`),
    old.length &&
      `These tests failed before the mission, and count against no agent: ${testsText(old)}.${grant.role === 'validator' ? ' If one of your features was to mend one, report FAIL.' : ''}`,
    grant.job === 'plan' &&
      m.baseline.faults.length &&
      `The last plan cannot be used. ${mendChecksText(m)}\nIt was: ${clip(JSON.stringify(planOf(m)), 8000)}`,
    notesText(m),
    project,
    grant.role === 'validator' && 'You may write only tests of any kind, fixtures, and files in .mission/reports/.',
    isShared && 'Other workers may run beside you: keep to your files.',
    grant.role === 'worker' &&
      m.workspace.unseen.length &&
      `Changed outside any accepted handoff, perhaps half done: ${listed(m.workspace.unseen)}`,
    leftovers.length && `Still running from an earlier agent; kill it if it is in your way: ${listed(leftovers)}`,
    m.findings.advice && `The adviser found: ${m.findings.advice}`,
    grant.job === 'plan' && statementsForPlanner(m, STATEMENTS_CHARS),
    lastValidatorText(m, grant),
    laterWordsText(m, grant),
    flags.slice(0, FLAGS_SHOWN).map((flag) => `Look into: ${flag}`),
    materials.diffs.map(diffText),
    exampleText(materials),
    closing(m, grant),
  );
}

export function reminderOf(m: Mission, { role, features }: Grant): string {
  const subject = featuresOf(m, features).map(
    ({ spec }) => `${spec.id} (${oneLine(spec.doneWhen ?? spec.description, 120)})`,
  );
  const duty = {
    worker: 'Source only; end with HANDOFF.',
    validator: 'Tests only; end with REPORT.',
    adviser: 'Read only.',
  }[role];
  return `[MISSION] You are the ${role}${subject.length ? ` on ${listed(subject, 3)}` : ''}. ${duty}`;
}
