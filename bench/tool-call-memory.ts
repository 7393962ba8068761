import { execFileSync, spawn } from 'node:child_process';
import { utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { hookServerCommand } from '../src/module/connection.ts';
import { bareEnv } from '../src/scripted/host.ts';

const CALLS = 10_000;
const CALLS_PER_CHANGE = 100;

/** Drives the child as the module does. The mission's orchestrator must have made its first call. */
export async function childMemory(root: string, { cwd, home, session }: Record<'cwd' | 'home' | 'session', string>) {
  const [program = '', ...args] = hookServerCommand(root);
  const env = { ...bareEnv(home), CLAUDE_CODE_SESSION_ID: session };
  const child = spawn(program, args, { cwd, env, stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function ask(topic: string, body: unknown): Promise<void> {
    child.stdin.write(`${JSON.stringify({ id: 0, topic, body })}\n`);
    if (!JSON.parse((await answers.next()).value).body) throw new Error(`The child gave no answer to ${topic}.`);
  }
  const sizes: number[] = [];
  try {
    for (let call = 1; call <= CALLS; call++) {
      const [tool_name, tool_input] = [
        ['Read', { file_path: `lib/file-${call}.js` }],
        ['Write', { file_path: join(tmpdir(), `note-${call}.txt`), content: 'text\n'.repeat(1000) }],
        ['Bash', { command: `grep -rn value lib/${call} | head` }],
      ][call % 3] as [string, object];
      await ask('judge', { hook_event_name: 'PreToolUse', session_id: session, cwd, tool_name, tool_input });
      if (call % CALLS_PER_CHANGE) continue;
      // A new stamp makes the child read the whole mission again, as after a commit.
      utimesSync(join(home, '.mission/config.json'), call, call);
      await ask('view', null);
      sizes.push(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024);
    }
  } finally {
    child.kill();
  }
  const [early, last, most] = [sizes[9], sizes.at(-1), Math.max(...sizes)].map((size) => size?.toFixed(0));
  return `${early} MB after 1,000 calls, ${last} MB after 10,000, ${most} MB at most`;
}
