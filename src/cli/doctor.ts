import { currentSettings } from '../app/store/settings.ts';
import { counted } from '../engine/wording.ts';
import { pluginRoot } from '../io/plugin-root.ts';
import { checkMission } from '../scripted/doctor-mission.ts';
import {
  checkClaude,
  checkGit,
  checkHostSettings,
  checkJev,
  checkNode,
  checkProject,
  checkRecords,
  checkSettings,
  type Finding,
} from '../scripted/doctor-setup.ts';
import { findClaude } from '../supervisor/host.ts';
import { EXIT, print, type Subcommand } from './invocation.ts';

const TEXT_COLUMN = 23;

/** Prints the findings, and gives how many failed. */
function show(...findings: Finding[]): number {
  for (const { state, name, text } of findings)
    print(`${state.padEnd(6)}${name}`.padEnd(TEXT_COLUMN) + text.replaceAll('\n', `\n${' '.repeat(TEXT_COLUMN)}`));
  return findings.filter(({ state }) => state === 'FAIL').length;
}

export const run: Subcommand = async ({ project, cwd, flags }) => {
  const claude = findClaude(cwd, project.env, []);
  const settings = currentSettings(project);
  const missing = show(await checkNode(project), await checkGit(project), await checkClaude(project, claude));
  let failed = missing + show(checkHostSettings(project), checkSettings(settings), await checkRecords(project));
  if (settings.ok) failed += show(await checkProject(project, settings.value.settings));
  failed += show(await checkJev(project, settings, flags.has('live')));
  if (claude.ok && !missing) {
    print('\nRehearsing a short mission in this Claude Code, with a scripted model and no account.');
    failed += show(...(await checkMission(claude.value.binary, pluginRoot())));
  } else print('\nThe rehearsal needs Node, git and Claude Code, so it was not run.');
  print(failed ? `\n${counted(failed, 'check')} failed.` : '\nMission works here.');
  return failed ? EXIT.failed : EXIT.ok;
};
