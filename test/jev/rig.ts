import type { Cast } from '../../src/scripted/cast.ts';
import {
  afterFile,
  handoff,
  homeWith,
  missionCli,
  readEvents,
  report,
  runClaude,
  runHook,
  sampleProject,
  writeTree,
} from '../support/index.ts';
import { jevServer } from '../support/jev-server.ts';
import { featureOf, hostFor, jevEnv } from './hooked.ts';

export const PLAN = { features: [featureOf('cart')] };

export const receiptsIn = (cwd: string) => readEvents(cwd, 'judged').map(({ receipt }) => receipt);

async function stage(respond, settings, files = {}) {
  const jev = await jevServer(respond);
  afterFile(jev.close);
  return { jev, cwd: sampleProject(files), home: homeWith({ allowedChecks: ['*'], ...settings }) };
}

/** A started mission whose built hooks talk to a scripted Jev. `script.now` is its answer to every request. */
export async function hookedMission({ plan = PLAN as object, settings = {}, env = {}, files = {} } = {}) {
  const script = { now: undefined };
  const { jev, cwd, home } = await stage(() => script.now, settings, files);
  const options = { cwd, home, env: { ...jevEnv(jev.url), ...env } };
  const host = hostFor(async (hook, payload) => (await runHook(hook, payload, options)).output, home);
  await host.enter(plan);
  return {
    ...host,
    jev,
    cwd,
    home,
    script,
    answer(answers) {
      script.now = { answers };
    },
    receipts: () => receiptsIn(cwd),
    cli: (...args: string[]) => missionCli(args, { cwd, home }),
    async build(id: string) {
      const worker = await host.dispatch('worker', id);
      writeTree(cwd, { [`${id}.txt`]: `${id} ${readEvents(cwd, 'leased').length}` });
      await worker.end(handoff());
      await worker.notify();
    },
    async judge(id: string, verdict = 'PASS') {
      const validator = await host.dispatch('validator', id);
      await validator.end(report({ verdict }));
      await validator.notify();
    },
  };
}

/** A mission in the real Claude Code. With no `respond` there is no key. */
export async function realMission(cast: Cast, respond?, { settings = {}, env = {}, args = [] as string[] } = {}) {
  const { jev, cwd, home } = await stage(respond, settings);
  const keyed = respond ? jevEnv(jev.url) : { TYPESAFE_BASE_URL: jev.url };
  const run = await runClaude({
    cwd,
    home,
    cast,
    args,
    prompt: '/enter-mission Write the cart',
    env: { ...keyed, ...env },
  });
  return { ...run, jev, cwd, receipts: receiptsIn(cwd) };
}
