import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runOutcomeText } from '../../src/views/outcomes.ts';
import { handoff, homeWith, obedient, readEvents, report, runClaude, sampleProject, write } from '../support/index.ts';

/** Passes once `src/<id>.js` holds the word "good". Far quicker than a test runner. */
export const checkOf = (id: string) => `sh check.sh ${id}`;

export const FILES = {
  'check.sh': 'grep -qs good "src/$1.js" || { echo "Error: $1 is not good"; exit 1; }\n',
  'src/app.js': '// app\n',
  'test/app.test.js': '// test\n',
  '.env': 'TOKEN=hunter2-hunter2\n',
  '.env.example': 'TOKEN=example-value\n',
  '.gitignore': 'dist\n*.log\n',
};

/** The settings under which the orchestrator dispatches every agent. */
export const BY_HAND = { dispatch: 'orchestrator' };

export const feature = (id: string, more = {}) => ({ id, description: `Build ${id}`, check: checkOf(id), ...more });
export const ONE = { features: [feature('a')] };
export const TWO = { features: [feature('a'), feature('b', { dependencies: ['a'] })] };

/** After a FAIL it changes something, or the next PASS would withdraw that on the same files. */
export function* worker({ features: [id], attempt, text }) {
  yield write(`src/${id}.js`, text?.includes('A validator failed it') ? `// good ${attempt}\n` : '// good\n');
  yield handoff();
}

export function* validator() {
  yield report();
}

export const setting = (settings = {}, files = {}) => ({
  cwd: sampleProject({ ...FILES, ...files }),
  home: homeWith({ allowedChecks: ['*'], ...settings }),
});

export const castOf = (cast = {}) => ({ main: obedient(ONE), worker, validator, ...cast });

/** Runs `/enter-mission` to its end. Whoever the cast leaves out does sound work. */
export async function mission(cast = {}, { settings = {}, files = {}, ...options } = {}) {
  const place = { ...setting(settings, files), ...options };
  const run = await runClaude({ prompt: '/enter-mission Build the shop', cast: castOf(cast), ...place });
  return { ...run, cwd: place.cwd, home: place.home };
}

export const fileIn = (cwd: string, path: string) => readFileSync(join(cwd, path), 'utf8');
export const endings = (cwd: string) => readEvents(cwd, 'released').map(({ outcome }) => runOutcomeText(outcome));

/** Something that actors and the test can wait for. */
export function signal() {
  let fire: () => void;
  const fired = new Promise<void>((resolve) => {
    fire = resolve;
  });
  return Object.assign(fired, { fire: () => fire() });
}
