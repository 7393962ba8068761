import { basename } from 'node:path';
import { shellQuoted } from '../../engine/shell/spelling.ts';
import type { SyntaxNode } from '../../engine/shell/syntax.ts';
import { missingFromShell } from '../process/missing-programs.ts';
import { isWithheld, type ShellOptions, withoutKeys } from '../process/shell.ts';
import { run } from '../process/spawn.ts';
import type { Env, Project } from '../project.ts';
import { type ShellSetup, shellSetupOf } from './shell-setup.ts';

/** What an agent's Bash command starts with. `defined` are its aliases and functions. */
export type AgentShell = ShellSetup & { defined: string[] };

const TIMEOUT_MS = 30_000;
/** Start-up files may print anything before it. */
const START = 'mission-environment';
/** These describe the shell that was asked, and not the one that a check gets. */
const OF_ONE_SHELL = /^(?:_|SHLVL|PWD|OLDPWD|SHELLOPTS|BASHOPTS)$/;

/** Mission's own line in these files sets a trap that turns a failure into exit code 0. */
function setupScript({ snapshot, files }: ShellSetup): string {
  const sourced = [...(snapshot ? [snapshot] : []), ...files].map((file) => `. ${shellQuoted(file)} || :;`);
  return `{ ${sourced.join(' ')} trap - EXIT; set +eu; } </dev/null >/dev/null 2>&1`;
}

/** Runs the set-up in the agents' own shell, for which it was written, and reads back the result. */
export async function agentShellOf(project: Project): Promise<AgentShell> {
  const setup = shellSetupOf(project);
  const { shell, env } = setup;
  if (!shell || process.platform === 'win32') return { ...setup, defined: [] };
  const list = basename(shell).startsWith('zsh')
    ? `print -rl -- \${(k)functions} \${(k)aliases}`
    : 'compgen -a -A function';
  const script = [
    // As the snapshot does, this undoes what .bashrc or .zshenv did to PATH.
    `export PATH=${shellQuoted(env.PATH ?? '')}`,
    setupScript(setup),
    `printf '\\0${START}\\0'; ${list}; printf '\\0'; exec /usr/bin/env -0`,
  ].join('; ');
  const options = { cwd: project.root, env: withoutKeys(env), timeoutMs: TIMEOUT_MS };
  const asked = await run(shell, ['-c', script], options).catch(() => undefined);
  const answer = asked?.ok ? asked.stdout.toString().split(`\0${START}\0`)[1] : undefined;
  if (!answer) return { ...setup, defined: [], isComplete: false };
  const [names = '', ...variables] = answer.split('\0').slice(0, -1);
  const entries = variables.map((each) => each.split(/=(.*)/s, 2)).filter(([name = '']) => !OF_ONE_SHELL.test(name));
  return { ...setup, env: Object.fromEntries(entries), defined: names.split('\n').filter(Boolean) };
}

/** Those of these programs that a check would not find. None if that can't be told. */
export async function missingPrograms(agent: AgentShell, cwd: string, names: string[]): Promise<string[]> {
  const undefinedNames = names.filter((name) => !agent.defined.includes(name));
  return agent.isComplete ? missingFromShell(undefinedNames, { cwd, env: agent.env }) : [];
}

async function calledIn(command: string): Promise<string[]> {
  const { forEachChild, parseScript } = await import('../../engine/shell/syntax.ts');
  const names: string[] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Command' && node.name) names.push(node.name.value);
    forEachChild(node, visit);
  };
  visit(parseScript(command));
  return names;
}

/**
 * Checks run in plain bash, where no alias changes a program's meaning. One that calls what only the agents' shell
 * defines, such as `nvm`, would fail there, and so gets that shell.
 */
export async function shellFor(
  agent: AgentShell,
  command: string,
  cwd: string,
  env: Env,
): Promise<ShellOptions['shell']> {
  const words = new Set(command.split(/[\s;&|()`'"]+/));
  const mentioned = agent.defined.filter((name) => words.has(name));
  const missing = await missingFromShell(mentioned, { cwd, env });
  if (!agent.shell || !missing.length || !(await calledIn(command)).some((name) => missing.includes(name))) return;
  // The set-up brings back withheld keys, and paths that lead out of a scratch copy.
  const mended = Object.entries({ ...agent.env, ...env }).flatMap(([name, value = '']) => {
    if (!/^\w+$/.test(name)) return [];
    if (isWithheld(name) || !(name in env)) return `unset ${name}`;
    return name === 'PATH' || value !== agent.env[name] ? `export ${name}=${shellQuoted(value)}` : [];
  });
  return { file: agent.shell, setup: [setupScript(agent), ...mended, `cd ${shellQuoted(cwd)}`].join('; ') };
}
