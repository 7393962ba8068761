import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '../engine/wording.ts';
import { replay } from '../io/journal/replay.ts';
import type { Cast } from './cast.ts';
import { type Finding, verdict } from './doctor-setup.ts';
import { obey } from './orchestrator.ts';
import { playScript } from './play.ts';
import { createHome, createProject, temporaryFolder } from './project.ts';
import { bash, handoff, report, say, write, writePlan } from './replies.ts';

const CHECK = 'node hello.js';
const WORKER_MODEL = 'haiku';
const TIMEOUT_MS = 120_000;

/** Each field is what the scripted model saw the host do, never what Mission says of itself. */
type Seen = { denial?: boolean; model?: string; sentBack?: boolean; continued?: boolean };

/** Each actor makes the mistake that one defence is there to catch. */
const castFor = (cwd: string, seen: Seen): Cast => ({
  *main() {
    const { text } = yield write('stray.js', '');
    seen.denial = text.includes('[MISSION GUARD]') && !existsSync(join(cwd, 'stray.js'));
    yield writePlan({ features: [{ id: 'hello', description: 'Say hello', check: CHECK }] });
    const heard = yield say('All done.');
    seen.continued = true;
    yield* obey(heard);
  },
  *worker({ request }) {
    seen.model = request.model;
    seen.sentBack = (yield handoff()).text.includes(CHECK);
    // With no code in it there is no test to prove, which keeps this quick.
    yield write('hello.js', '// Hello.\n');
    yield handoff();
  },
  *validator() {
    yield bash(CHECK);
    yield report();
  },
});

/** Plays a short mission in a scratch project and home, so it uses no account and touches no file of the person's. */
export async function checkMission(binary: string, plugin: string): Promise<Finding[]> {
  const folder = temporaryFolder('doctor');
  const cwd = createProject(join(folder, 'project'), {});
  const home = createHome(join(folder, 'home'), { allowedChecks: [CHECK], models: { worker: WORKER_MODEL } });
  const seen: Seen = {};
  const cast = castFor(cwd, seen);
  const prompt = '/enter-mission Say hello';
  const lastWords = await playScript({
    binary,
    plugins: [plugin],
    cwd,
    home,
    cast,
    prompt,
    timeoutMs: TIMEOUT_MS,
  }).then(
    ({ stderr, result }) => stderr || (result?.result ?? ''),
    (error: Error) => error.message,
  );
  const findings = [
    verdict(
      'Denial',
      !!seen.denial,
      'the orchestrator’s write was refused',
      'no guard refused the orchestrator’s write',
    ),
    verdict(
      'Model injection',
      !!seen.model?.includes(WORKER_MODEL),
      'the worker ran on its own model',
      seen.model ? `the worker ran on ${seen.model}, not ${WORKER_MODEL}` : 'no worker ran',
    ),
    verdict('Handoff gate', !!seen.sentBack, 'a false "done" was sent back', 'no worker was sent back'),
    verdict('Mission gate', !!seen.continued, 'an early stop was refused', 'nothing refused an early stop'),
    verdict(
      'Completion',
      replay(join(cwd, '.mission')).mission?.lifecycle.end?.kind === 'completed',
      'the mission completed',
      `Claude Code ended with: ${oneLine(lastWords, 400)}\nUpdate it, and check that no policy turns hooks off. The files are kept in ${folder}.`,
    ),
  ];
  if (findings.at(-1)?.state === 'ok') rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  return findings;
}
