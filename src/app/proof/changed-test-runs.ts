import { passes } from '../../engine/checks/check-result.ts';
import { latestCheck } from '../../engine/mission/state/checks.ts';
import { wideChecks } from '../../engine/mission/state/mission.ts';
import type { Versions } from '../../engine/proof/signs/find.ts';
import type { Comparison } from '../../engine/proof/yardstick/compare.ts';
import type { Difference } from '../../engine/proof/yardstick/findings.ts';
import { lossesIn, type Rerun } from '../../engine/proof/yardstick/lost-runs.ts';
import { type Reason, reasonFor } from '../../engine/proof/yardstick/reasons.ts';
import { disarms, mayConfigure, settingsIn } from '../../engine/proof/yardstick/runner-settings.ts';
import { union } from '../../engine/union.ts';
import type { Ports } from '../ports.ts';
import { versionsOf } from './agents-work.ts';
import type { History } from './changed-test-files.ts';

/** A script or config that an agent changed, with the trees in which it was already as it is now. */
type Setting = Versions & { feature?: string; sameIn: Set<string> };

const differsFor =
  (commands: string[]) =>
  ({ path, before, after }: Versions): boolean =>
    mayConfigure(path, commands) && settingsIn(path, before, commands) !== settingsIn(path, after, commands);

async function changedByAgents(
  ports: Ports,
  { m, tree, edits, reasons }: History,
  files: Versions[],
  differs: (file: Versions) => boolean,
): Promise<Setting[]> {
  const paths = files.map(({ path }) => path);
  const runs = wideChecks(m).flatMap((command) => latestCheck(m, command)?.tree ?? []);
  const trees = union(
    runs,
    reasons.map((reason) => reason.tree),
  );
  const versions = await versionsOf(ports, [
    ...edits.map((edit) => ({ ...edit, paths: paths.filter((path) => edit.paths.includes(path)) })),
    ...trees.map((from) => ({ from, to: tree, paths })),
  ]);
  const changedIn = versions.map((span) => new Set(span.filter(differs).map(({ path }) => path)));
  return files.flatMap((file) => {
    const author = edits.findLast((_, at) => changedIn[at]?.has(file.path));
    const sameIn = new Set(trees.filter((_, at) => !changedIn[edits.length + at]?.has(file.path)));
    return author ? { ...file, feature: author.features[0], sameIn } : [];
  });
}

/** A slow check's last run is older than the files. Its names hold for as long as the settings that it ran with. */
function rerunsOf({ m, tree }: History, settings: Setting[]): Rerun[] {
  return m.baseline.runs.flatMap((before) => {
    const last = wideChecks(m).includes(before.command) ? latestCheck(m, before.command) : undefined;
    if (!last || !passes(last.result)) return [];
    const stillHolds = last.result.lost && settings.length > 0 && settings.every(({ sameIn }) => sameIn.has(last.tree));
    return last.tree === tree || stillHolds ? { before, now: last.result } : [];
  });
}

/** The tests that the checks no longer run, and the checks that can no longer fail. `files` may configure them. */
export async function differencesInRuns(
  ports: Ports,
  history: History,
  commands: string[],
  files: Versions[],
  comparison: Comparison,
): Promise<Difference[]> {
  const byAgents = await changedByAgents(ports, history, files.filter(differsFor(commands)), differsFor(commands));
  const reasonAmong = (suspects: Setting[], names: string[]): Reason | undefined =>
    reasonFor(
      history.reasons.filter(({ tree }) => suspects.every(({ sameIn }) => sameIn.has(tree))),
      [...suspects.map(({ path }) => path), ...names],
    );
  const disarmed = byAgents.flatMap((setting) => {
    const command = commands.find((each) => disarms(setting, each));
    if (!command) return [];
    const text = `\`${command}\` can no longer fail since ${setting.path} was changed, with no reason given.`;
    return { file: setting.path, feature: setting.feature, text, reason: reasonAmong([setting], []) };
  });
  const bearsOnRuns = differsFor(wideChecks(history.m));
  const settings = byAgents.filter(bearsOnRuns);
  // Then only the person has changed what runs.
  if (!settings.length && files.some(bearsOnRuns)) return disarmed;
  const since = settings.length ? ` since the change to ${settings.map(({ path }) => path).join(', ')}` : '';
  const lost = lossesIn(rerunsOf(history, settings), comparison, settings.length > 0).map(
    ({ command, file = command, text }): Difference => ({
      file: settings[0]?.path ?? file,
      feature: settings[0]?.feature,
      text: `${text}${since}, with no reason given.`,
      reason: reasonAmong(settings, [file]),
    }),
  );
  return [...disarmed, ...lost];
}
