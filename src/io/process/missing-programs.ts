import { CHECK_SHELL, withoutKeys } from './shell.ts';
import { type Place, run } from './spawn.ts';

const TIMEOUT_MS = 10_000;
const PROBE = 'for name do if command -v -- "$name" >/dev/null 2>&1; then printf y; else printf n; fi; done';

/** The names that a check's shell would not find. None if it can't be asked. */
export async function missingFromShell(names: string[], { cwd, env = {} }: Place): Promise<string[]> {
  if (!names.length || process.platform === 'win32') return [];
  const [shell, ...flags] = CHECK_SHELL;
  const options = { cwd, env: withoutKeys(env), timeoutMs: TIMEOUT_MS };
  const probe = await run(shell, [...flags, '-c', PROBE, shell, ...names], options).catch(() => undefined);
  // BASH_ENV may print something first.
  const answers = probe?.ok ? probe.stdout.toString().slice(-names.length) : '';
  return names.filter((_, at) => answers[at] === 'n');
}
