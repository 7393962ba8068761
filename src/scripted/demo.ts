import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { installedClaude } from './host.ts';
import { eventLines, exchangeLines } from './narration.ts';
import { playScript } from './play.ts';
import { temporaryFolder } from './project.ts';
import { stageStory } from './story.ts';

// A reader such as `head` may leave early; the demo must still end its host and remove its folder.
process.stdout.on('error', () => {});

function print(lines: string[]): void {
  for (const line of lines) console.log(line);
}

const root = resolve(import.meta.dirname, '../..');
const binary = installedClaude(root);
const folder = temporaryFolder('demo');
const story = stageStory(folder);

print([
  'A mission in the real Claude Code, with the real plugin and real tests.',
  'The model is scripted: it needs no account, and its mistakes are planned. What Mission says is not scripted.',
  '',
  `> ${story.prompt}`,
  '',
]);

const run = await playScript({
  ...story,
  binary,
  plugins: [root],
  onExchange: (exchange) => print(exchangeLines(exchange)),
  onEvent: (event) => print(eventLines(event)),
});

const statePath = join(story.cwd, '.mission/state.json');
const phase = existsSync(statePath) ? JSON.parse(readFileSync(statePath, 'utf8')).phase : 'not started';
if (phase === 'complete') {
  print(['', '> cat .mission/summary.md', '', readFileSync(join(story.cwd, '.mission/summary.md'), 'utf8')]);
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
} else {
  console.error(`\nThe mission did not complete (phase: ${phase}). Its files are kept in ${story.cwd}.\n${run.stderr}`);
  process.exitCode = 1;
}
