import { samplesOf } from '../app/receipts.ts';
import { currentSettings } from '../app/settings.ts';
import { calibrationText } from '../views/calibration.ts';
import { complain, EXIT, print, type Run } from './invocation.ts';

export const run: Run = async ({ site, words: [id] }) => {
  const resolved = currentSettings(site);
  if (!resolved.ok) return complain(resolved.problems);
  const { missions, problems } = await samplesOf(site, id);
  if (problems.length) complain(problems, EXIT.ok);
  return print(calibrationText(missions, resolved.value.settings.jev.thresholds));
};
