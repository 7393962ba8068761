import { guardContextOf } from '../app/session/guard-context.ts';
import { describeLayout, layoutNow } from '../app/session/layout-now.ts';
import { currentSettings } from '../app/store/settings.ts';
import { suggestion } from '../engine/document/nearest.ts';
import { quoted } from '../engine/document/parsed.ts';
import { judgeCommand } from '../engine/guard/command.ts';
import type { EarlierWork, Role } from '../engine/guard/context.ts';
import { lines } from '../engine/wording.ts';
import { earlierWorkOf } from '../io/workspace/work-note.ts';
import { complain, print, type Subcommand } from './invocation.ts';

const ROLES: Role[] = ['orchestrator', 'worker', 'validator', 'other'];

export const run: Subcommand = async ({ project, cwd, words, rest, options: { role: named = 'worker' } }) => {
  const command = words[0] ?? rest.join(' ');
  const role = ROLES.find((each) => each === named);
  if (!role)
    return complain([
      `There is no role ${quoted(named)}. ${suggestion(named, ROLES, `Use one of: ${ROLES.join(', ')}.`)}`,
    ]);
  if (!command) return complain(["Give the command in quotes: mission explain --role worker 'rm -r test'"]);
  const resolved = currentSettings(project);
  if (!resolved.ok) return complain(resolved.problems);
  const { settings } = resolved.value;
  const layout = await layoutNow(project, settings);
  const guardContext = guardContextOf(project, { layout, allowedPaths: settings.allowedPaths });
  const earlierWork = (): EarlierWork => earlierWorkOf(project, guardContext.disk);
  const verdict = judgeCommand({ role }, command, cwd, { ...guardContext, earlierWork });
  const judged = lines(`${verdict.decision} (${verdict.rule})`, verdict.decision !== 'allow' && verdict.reason);
  return print(`${judged}\n\n${describeLayout(project, layout, settings)}`);
};
