import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { processTable } from '../../src/io/process/tree.ts';
import type { Cast } from '../../src/scripted/cast.ts';
import { hostEnv } from '../../src/scripted/host.ts';
import {
  CLAUDE,
  handoff,
  homeWith,
  obedient,
  readEvents,
  report,
  sampleProject,
  scratch,
  scriptedModel,
  startMissionCli,
  until,
  write,
} from '../support/index.ts';

export const PERMISSIONS = ['--', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,Agent'];

export const RUN_MODES = [
  { name: 'supervised', mode: [] },
  { name: 'direct', mode: ['--direct'] },
];

export const feature = (id, more = {}) => ({ id, description: `Write ${id}.txt`, check: `test -f ${id}.txt`, ...more });
export const planOf = (...features) => ({ goal: 'Write the files', features });

export function* worker({ features: [id] }) {
  yield write(`${id}.txt`, id);
  yield handoff();
}

export function* validator() {
  yield report();
}

/**
 * A project with `plan.json`, and a `mission` command whose Claude Code is the real one on a scripted model. `env` may
 * be a function of that model's address.
 */
export async function stage(cast: Cast = {}, { plan = planOf(feature('a')), settings = {}, env = {} } = {}) {
  const cwd = sampleProject({ 'plan.json': JSON.stringify(plan) });
  const home = homeWith(settings);
  const model = await scriptedModel({ main: obedient(), worker, validator, ...cast });
  // `exec` keeps the pid, so this lists every Claude Code that was launched.
  const tools = scratch();
  const binary = join(tools, 'claude');
  const log = join(tools, 'pids');
  writeFileSync(binary, `#!/bin/sh\necho $$ >> '${log}'\nexec '${CLAUDE}' "$@"\n`, { mode: 0o755 });
  const given = typeof env === 'function' ? env(model.url) : env;
  const start = (args, more = {}) =>
    startMissionCli(args, {
      cwd,
      home,
      env: hostEnv(model.url, home, { MISSION_CLAUDE_BIN: binary, ...given, ...more }),
    });
  const mission = async (args, more = {}) => {
    const ended = await start(args, more).done;
    model.failure.throwIfAborted();
    return ended;
  };
  return {
    cwd,
    home,
    model,
    start,
    mission,
    run: (...args) => mission(['run', ...args, ...PERMISSIONS]),
    startRun: (...args) => start(['run', ...args, ...PERMISSIONS]),
    hosts: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').map(Number) : []),
    requestsOf: (actor) => model.requests.filter((request) => request.actor === actor),
    /** Each dispatch, as `worker a`. */
    dispatches: () => readEvents(cwd, 'leased').map(({ grant }) => `${grant.role} ${grant.features}`.trim()),
    until: (probe) => until(probe, model),
  };
}

export const jsonLines = (stdout) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export function transcriptsIn(home) {
  const folder = join(home, '.claude');
  const files = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.jsonl'));
  return files.map((path) => readFileSync(join(folder, path), 'utf8')).join('');
}

export async function living(pids) {
  const table = await processTable();
  return pids.filter((pid) => table.some((row) => row.pid === pid));
}

/** A shell command that never ends, and the pid that it reports once it runs. */
export function sleeper() {
  const file = join(scratch(), 'pid');
  const script = join(scratch({ 'sleep.sh': `echo $$ > '${file}'\nexec sleep 170\n` }), 'sleep.sh');
  return { command: `sh ${script}`, pid: () => existsSync(file) && Number(readFileSync(file, 'utf8')) };
}
