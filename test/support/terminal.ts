import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DUMMY_KEY, hostArgs, hostEnv } from '../../src/scripted/host.ts';
import { type ClaudeOptions, until, withDefaults } from './claude.ts';
import { afterFile, scratch } from './scratch.ts';

function skipOnboarding(home: string, cwd: string) {
  const path = join(home, '.claude.json');
  const settings = {
    ...(existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {}),
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY], rejected: [] },
    projects: { [cwd]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(path, JSON.stringify(settings));
}

/** Claude Code's terminal interface, ready for input, in a tmux server of its own. Call `needs(context, 'tmux')` first. */
export async function openTerminal(options: Omit<ClaudeOptions, 'prompt'>) {
  const { model, ...settings } = await withDefaults(options);
  const { binary, cwd, home } = settings;
  skipOnboarding(home, cwd);
  const config = scratch({ 'tmux.conf': 'set -g remain-on-exit on\n' });
  const server = ['-u', '-S', join(config, 'socket'), '-f', join(config, 'tmux.conf')];
  const env = hostEnv(model.url, home, { LANG: 'C.UTF-8', ...settings.env });
  const tmux = (...args: string[]) => execFileSync('tmux', [...server, ...args], { cwd, env, encoding: 'utf8' });

  tmux('new-session', '-d', '-x', '200', '-y', '100', binary, ...hostArgs(settings));
  const pid = Number(tmux('display-message', '-p', '#{pane_pid}'));
  const stop = () => {
    const pane = spawnSync('tmux', [...server, 'display-message', '-p', '#{pane_dead}'], { env, encoding: 'utf8' });
    // On a mere hang-up the host goes on writing to its home, which is about to be removed.
    if (pane.stdout.trim() === '0') process.kill(pid, 'SIGKILL');
    spawnSync('tmux', [...server, 'kill-server'], { env });
  };
  afterFile(stop);

  const capture = () => tmux('capture-pane', '-p', '-J', '-S', '-');
  const keys = (...names: string[]) => void tmux('send-keys', ...names);
  // As bytes, since tmux reads a final semicolon as the end of its own command.
  const type = (text: string) => keys('-H', ...[...Buffer.from(text)].map((byte) => byte.toString(16)));

  async function waitFor(wanted: string | RegExp, timeout?: number) {
    const shown = () => (typeof wanted === 'string' ? capture().includes(wanted) : wanted.test(capture()));
    await until(shown, model, timeout).catch((cause) => {
      model.failure.throwIfAborted();
      throw new Error(`The terminal never showed ${wanted}:\n${capture().trimEnd()}`, { cause });
    });
    return capture();
  }

  /** Types one line and presses Enter once it shows: an Enter in the same burst would count as part of a paste. */
  async function submit(line: string) {
    const echoes = () => capture().split(line.slice(0, 80)).length;
    const before = echoes();
    type(line);
    await until(() => echoes() > before, model);
    keys('Enter');
  }

  function close() {
    stop();
    model.failure.throwIfAborted();
  }

  await waitFor('❯');
  return { model, home, type, keys, submit, waitFor, capture, close };
}
