import { counted, listed, oneLine } from '../../wording.ts';
import type { Finding } from '../examination.ts';
import type { FeatureProof } from '../feature-proof.ts';
import type { LineEdit } from '../mutants/mutants.ts';

/** What proving a feature came to. One that is unproven has the `kind` of its gap and, if its validator can close it, a `remedy`. */
export type Verdict = Omit<FeatureProof, 'runs'> & Partial<Pick<Finding, 'kind' | 'remedy'>>;

export type Proved = Verdict & Pick<FeatureProof, 'runs'>;

const proven = (text: string): Verdict => ({ outcome: 'proven', text });
const exempt = (text: string): Verdict => ({ outcome: 'exempt', text });
const unproven = (kind: string, text: string, remedy?: string): Verdict => ({
  outcome: 'unproven',
  kind,
  text,
  remedy,
});
const untestable = (why: string): Verdict => unproven('not-provable', `Its tests could not be proved: ${why}`);

const EDITS_SHOWN = 3;
const FILES_SHOWN = 4;
const MAX_CODE = 90;

/** A long line is cut to the part that differs. */
function editText({ path, line, before, after }: LineEdit): string {
  const differsAt = before.length > MAX_CODE ? [...before].findIndex((letter, at) => letter !== after[at]) : 0;
  const start = differsAt > MAX_CODE / 2 ? differsAt - MAX_CODE / 3 : 0;
  const code = (text: string): string =>
    `\`${start ? '…' : ''}${oneLine(text.slice(start).toWellFormed(), MAX_CODE)}\``;
  return `${path}:${line} ${code(before)} ${after.trim() ? `becomes ${code(after)}` : 'is deleted'}`;
}

const commandsText = (commands: string[]): string =>
  commands.map((command) => `\`${oneLine(command, 120)}\``).join(' and ');
const filesText = (paths: string[]): string => listed(paths, FILES_SHOWN);

const STRENGTHEN =
  'Mission made those edits in a scratch copy; the project is as you left it. In a test file that the feature’s check runs, call the changed code and assert the exact result, so that the check would fail after such an edit. Do not edit the source. If the code is wrong, or does nothing, give a FAIL.';
const LOAD =
  'Mission tried that in a scratch copy; the project is as you left it. In a test file that the check runs, import the real code from that file, with no mock in its place, and assert exact results. If nothing uses the file, give a FAIL.';
const KEEP_BEHAVIOUR =
  'A refactor must pass the tests as they were before it. If it changed behaviour, put the tests back and give a FAIL that says what changed. If the old tests only reached into internals that are gone, say so in your summary.';

export const VERDICTS = {
  noSource: exempt('It changes no source code.'),
  onlyRemarks: exempt('It changes only comments, types, markup or layout.'),
  onlyRemoves: exempt('It only removes code.'),
  noCheck: unproven('no-check', 'It changes source code and has no check of its own.'),
  failedBefore: proven('Its check failed before the change, which allows no mutant.'),
  failsWithout: proven('Its check fails without the change, which allows no mutant that runs.'),
  effectSeen: exempt(
    'Its check failed before its side effect and passes now. Altered code could repeat the effect, so none was run.',
  ),
  effectUnseen: untestable('its check passed before the work began, and altered code could repeat its side effect.'),
  keepsBehaviour: proven('It passes the tests as they were before it, and a check loads what it changed.'),
  noCopy: untestable('no scratch copy of the project could be made.'),
  unreadable: untestable('Mission’s snapshots do not hold the text of what it changed.'),
  nothingRan: untestable('without the change, and with each mutant that was tried, the code did not compile or load.'),

  killed: (edit: LineEdit): Verdict => proven(`Its check fails without the change, and when ${editText(edit)}.`),
  failsInCopy: (commands: string[]): Verdict =>
    untestable(
      `${commandsText(commands)} does not pass in an unchanged copy of the project, which has another path and no .git.`,
    ),
  testsOriginal: (commands: string[], paths: string[]): Verdict =>
    untestable(
      `in a copy of the project, ${commandsText(commands)} passes with ${filesText(paths)} unparsable. It seems to test a build, an installed package, a running server or the original folder.`,
    ),
  neverLoaded: (commands: string[], paths: string[]): Verdict =>
    unproven(
      'weak-tests',
      `No test loads what it changed: ${commandsText(commands)} still passes with ${filesText(paths)} made unparsable.`,
      LOAD,
    ),
  passesWithout: (commands: string[], paths: string[], edit: LineEdit | undefined): Verdict =>
    unproven(
      'weak-tests',
      `${commandsText(commands)} still passes with its changes to ${filesText(paths)} taken out${edit ? `, so that ${editText(edit)}` : ''}.`,
      STRENGTHEN,
    ),
  missed: (commands: string[], edits: LineEdit[]): Verdict =>
    unproven(
      'weak-tests',
      `Its tests missed ${counted(edits.length, 'edit')} to its code. ${commandsText(commands)} still passes when ${edits.slice(0, EDITS_SHOWN).map(editText).join('; or when ')}.`,
      STRENGTHEN,
    ),
  changesBehaviour: (command: string, paths: string[], tests: string[]): Verdict =>
    unproven(
      'refactor',
      `It is a refactor, but ${commandsText([command])} fails with ${filesText(paths)} as before it${tests.length ? `: ${oneLine(listed(tests, EDITS_SHOWN), 300)}` : ''}.`,
      KEEP_BEHAVIOUR,
    ),
};
