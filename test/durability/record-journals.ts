// `npx tsx test/durability/record-journals.ts` adds this release's journals to test/fixtures. Older ones stay as they are.

import { readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runChecks } from '../../src/app/checks/run-checks.ts';
import { update } from '../../src/app/mission/transact.ts';
import { portsOf } from '../../src/app/real-ports.ts';
import { planChecks } from '../../src/engine/checks/plan.ts';
import { limitMet } from '../../src/engine/mission/schedule/usage-limit.ts';
import { VERSION } from '../../src/engine/version.ts';
import { installedClaude } from '../../src/scripted/host.ts';
import { playScript } from '../../src/scripted/play.ts';
import { temporaryFolder, writeTree } from '../../src/scripted/project.ts';
import { handoff, report } from '../../src/scripted/replies.ts';
import { stageStory } from '../../src/scripted/story.ts';
import { jevServer } from '../support/jev-server.ts';
import { stageIn } from './stage.ts';

const ROOT = resolve(import.meta.dirname, '../..');

async function record(name: string, play: (folder: string) => Promise<string>) {
  const folder = temporaryFolder('fixture');
  const cwd = await play(folder);
  const files = ['journal.jsonl', 'state.json', 'features.json'].map((file) => [
    file,
    readFileSync(join(cwd, '.mission', file), 'utf8').replaceAll(folder, ''),
  ]);
  writeTree(join(ROOT, 'test/fixtures/journals', `${VERSION}-${name}`), Object.fromEntries(files));
  rmSync(folder, { recursive: true });
}

/** The demo's mission in the real host, with a scripted Jev. */
await record('cart', async (folder) => {
  const jev = await jevServer();
  const story = stageStory(folder);
  const env = { JEV_API_KEY: 'scripted-jev-key', TYPESAFE_BASE_URL: jev.url };
  await playScript({ ...story, binary: installedClaude(ROOT), plugins: [ROOT], env });
  await jev.close();
  return story.cwd;
});

const DETOURS = {
  features: [
    { id: 'loop', description: 'Make loop.txt', loop: { maxIterations: 3, until: 'test -e loop.txt' } },
    {
      id: 'pick',
      kind: 'decision',
      dependencies: ['loop'],
      question: 'Which?',
      routes: { left: { to: 'send' }, right: { to: 'spare' } },
    },
    { id: 'send', description: 'Send it', sideEffect: true },
    { id: 'spare', description: 'The other way' },
    { id: 'hard', description: 'Make hard.txt', dependencies: ['send'], check: 'test -e hard.txt' },
  ],
};

/** The rarer turns, played through the built hooks. It is left unfinished. */
await record('detours', async (folder) => {
  const stage = stageIn(folder);
  const { cwd, hook, slash } = stage;
  const say = (prompt: string) => hook('UserPromptSubmit', { prompt });
  const work = async (id: string, files = {}) => {
    const end = await stage.launch('worker', id);
    writeTree(cwd, files);
    await end(handoff().text);
    return end;
  };
  const pass = async (id: string) => (await stage.launch('validator', id))(report().text);
  const stop = () => hook('Stop', { last_assistant_message: 'Done.' });

  await slash('enter-mission', 'Take every detour');
  const tool_input = { file_path: join(cwd, '.mission/features.json'), content: JSON.stringify(DETOURS) };
  await hook('PreToolUse', { tool_name: 'Write', tool_use_id: 'plan', tool_input });
  await stop();
  await slash('mission-config', 'allowedChecks=["*"] worker=sonnet');
  await stop();
  await say('A word first.');
  await stop();
  await say('continue');
  await hook('TaskCompleted', { task_id: '1', task_subject: 'hard' });
  await work('loop');
  await work('loop', { 'loop.txt': '' });
  await pass('loop');
  await say('continue');
  await stage.cli(['answer', 'left']);
  await stage.launch('worker', 'send');
  await slash('exit-mission');
  await slash('enter-mission');
  await stage.cli(['answer', 'again']);
  writeTree(cwd, { 'stray.txt': '', '.mission/state.json': '{}' });
  await work('send', { 'send.js': 'send();' });
  await pass('send');
  const endAgain = await work('hard');
  for (let refusals = 0; refusals < 3; refusals++) await endAgain(handoff().text);
  await (await stage.launch('adviser', 'hard'))('Nothing writes hard.txt.');
  await work('hard', { 'hard.txt': '' });
  await pass('hard');
  rmSync(join(cwd, 'hard.txt'));
  await say('continue');
  await stop();
  await pass('hard');
  return cwd;
});

/** The turns that a person's own doings bring. It is left paused. */
await record('interruptions', async (folder) => {
  const stage = stageIn(folder, {
    checks: ['sh check.sh'],
    features: [
      { id: 'a', description: 'Make a', check: 'sh check.sh' },
      { id: 'review', kind: 'checkpoint', question: 'Fine?', dependencies: ['a'] },
    ],
  });
  const { cwd, hook, slash } = stage;
  writeTree(cwd, { 'check.sh': 'date +%N > junit.xml' });
  await stage.enter();
  const transcript_path = join(folder, 'transcript.jsonl');
  const image = { type: 'image', source: { media_type: 'image/png', data: 'AAAA' } };
  const pasted = { timestamp: new Date(), message: { content: [image] } };
  writeTree(folder, { 'transcript.jsonl': `${JSON.stringify(pasted)}\n` });
  await hook('UserPromptSubmit', { prompt: 'continue', transcript_path });
  const end = await stage.launch('worker', 'a');
  await slash('mission-config', 'maxRounds=7');
  writeTree(cwd, { 'test/stray.js': '' });
  await end(handoff({ undo: ['test/stray.js'] }).text);
  await update(portsOf(stage.project), (m) => limitMet(m, { name: 'session limit', until: Date.now() + 1 }));
  await update(portsOf(stage.project), () => [
    { type: 'formatted', changes: [] },
    { type: 'result-due' },
    { type: 'start-refused', reason: 'A rule forbids it.' },
    { type: 'cost-shared', lease: 'none', costUsd: 0.01 },
    { type: 'suites-found', added: [], unapproved: ['npm test'] },
  ]);
  await (await stage.launch('validator', 'a'))(report().text);
  const ports = portsOf(stage.project);
  const copy = { folder: writeTree(join(folder, 'copy'), { 'check.sh': 'exit 1' }), tree: 'copy' };
  const m = await ports.journal.read();
  await runChecks(ports, m, planChecks(m, { kind: 'task', features: ['a'] }), copy);
  await stage.cli(['answer', 'needs changes']);
  return cwd;
});
