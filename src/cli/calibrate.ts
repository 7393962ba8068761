import { samplesOf } from '../app/commands/receipts.ts';
import { currentSettings } from '../app/store/settings.ts';
import { calibrationText } from '../views/calibration.ts';
import { complain, EXIT, print, type Subcommand } from './invocation.ts';

export const run: Subcommand = async ({ project, words: [id] }) => {
  const resolved = currentSettings(project);
  if (!resolved.ok) return complain(resolved.problems);
  const { missions, problems } = await samplesOf(project, id);
  if (problems.length) complain(problems, EXIT.ok);
  return print(calibrationText(missions, resolved.value.settings.jev.thresholds));
};
