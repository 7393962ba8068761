import { placeOf } from '../app/place.ts';
import { currentSettings } from '../app/settings.ts';
import { suggestion } from '../engine/document/nearest.ts';
import { quoted } from '../engine/document/parsed.ts';
import { judgeCommand } from '../engine/guard/command.ts';
import type { EarlierWork, Role } from '../engine/guard/place.ts';
import { lines } from '../engine/wording.ts';
import { earlierWorkOf } from '../io/work-note.ts';
import { complain, print, type Run } from './invocation.ts';

const ROLES: Role[] = ['orchestrator', 'worker', 'validator', 'other'];

export const run: Run = async ({ site, cwd, words, rest, options: { role: named = 'worker' } }) => {
  const command = words[0] ?? rest.join(' ');
  const role = ROLES.find((each) => each === named);
  if (!role)
    return complain([
      `There is no role ${quoted(named)}. ${suggestion(named, ROLES, `Use one of: ${ROLES.join(', ')}.`)}`,
    ]);
  if (!command) return complain(["Give the command in quotes: mission explain --role worker 'rm -r test'"]);
  const resolved = currentSettings(site);
  if (!resolved.ok) return complain(resolved.problems);
  const place = placeOf(site, resolved.value.settings);
  const earlierWork = (): EarlierWork => earlierWorkOf(site, place.disk);
  const verdict = judgeCommand({ role }, command, cwd, { ...place, earlierWork });
  return print(lines(`${verdict.decision} (${verdict.rule})`, verdict.decision !== 'allow' && verdict.reason));
};
