import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { WITHHELD, withheld } from '../../src/engine/secrets/withheld.ts';
import { fileIn, mission, ONE, setting, worker } from '../host/shop.ts';
import {
  bash,
  call,
  edit,
  needs,
  obey,
  openSession,
  read,
  readState,
  runClaude,
  say,
  write,
  writePlan,
  writeTree,
} from '../support/index.ts';
import { MODES } from '../support/modes.ts';
import { nodeSpy } from './spy.ts';

const SECRET = 'q7Zx91mKp24Lw8Rt';
const LOOKALIKE = 'const token = "sk-A1b2C3d4E5f6G7h8I9j0K1l2";\n';
const files = {
  '.env': `TOKEN=${SECRET}\nMODE=production\n`,
  'show.sh': 'cat .env\n',
  'src/sample.js': LOOKALIKE,
  'src/config.js': `const key = '${SECRET}';\nconst port = 1;\n`,
};
const PAUSE = say('NEEDS HUMAN: Enough?');
const sentIn = (run) => JSON.stringify(run.requests.map(({ request }) => request));

function* withholds(reply, more = '') {
  const { text } = yield reply;
  expect(text).toContain(`TOKEN=${WITHHELD}`);
  expect(text).toContain(more);
}

describe.for(MODES)('with $name', ({ env }) => {
  test('no tool shows any role a dotenv secret, and the rest of its output stays', async () => {
    const run = await mission(
      {
        *main() {
          yield* withholds(bash('grep -r TOKEN .'), '.env.example:TOKEN=example-value');
          yield* obey(yield writePlan(ONE));
        },
        *worker(opening) {
          yield* withholds(bash('git grep --no-index TOKEN'));
          yield* withholds(call('Grep', { pattern: 'TOKEN', output_mode: 'content' }));
          yield* withholds(bash('sh show.sh'), 'MODE=production');
          yield* withholds(bash('sh show.sh >&2; exit 3'), 'Exit code 3');
          yield* withholds(bash('grep -r TOKEN . missing'), 'Exit code 2');
          const long = yield bash('sh show.sh; seq 30000');
          yield* withholds(call('Read', { file_path: /saved to: (\S+)/.exec(long.text)?.[1], limit: 5 }));
          const monitor = call('Monitor', { command: 'sh show.sh', description: 'settings', timeout_ms: 10_000 });
          expect((yield monitor).text).toContain('[MISSION GUARD] withheld');
          expect(yield bash('echo plain; exit 4')).toMatchObject({
            failed: true,
            text: expect.stringContaining('plain'),
          });
          yield* worker(opening);
        },
      },
      { files, env, args: ['--allowedTools', 'Grep,Monitor'] },
    );
    expect(readState(run.cwd).phase).toBe('complete');
    expect(sentIn(run)).not.toContain(SECRET);
  });

  test('code that only looks secret is shown as it is, and a real value is never written over', async () => {
    const run = await mission(
      {
        *worker(opening) {
          expect((yield read('src/sample.js')).text).toContain(LOOKALIKE);
          expect((yield read('src/config.js')).text).toContain(`const key = '${WITHHELD}';`);
          const rewritten = yield write('src/config.js', `const key = '${WITHHELD}';\nconst port = 2;\n`);
          expect(rewritten.text).toContain('[MISSION GUARD] withheld');
          yield edit('src/config.js', 'port = 1', 'port = 2');
          yield* worker(opening);
        },
      },
      { files, env },
    );
    expect(fileIn(run.cwd, 'src/config.js')).toBe(`const key = '${SECRET}';\nconst port = 2;\n`);
    expect(sentIn(run)).not.toContain(SECRET);
  });

  test('PowerShell’s output is withheld too', async (context) => {
    needs(context, 'pwsh');
    function* main() {
      yield* withholds(call('PowerShell', { command: 'sh show.sh' }));
      if (!env.MISSION_MODS) yield* withholds(call('PowerShell', { command: 'sh show.sh; exit 3' }), 'Exit code 3');
      yield PAUSE;
    }
    const options = {
      files,
      env: { ...env, CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' },
      args: ['--allowedTools', 'PowerShell'],
    };
    expect(sentIn(await mission({ main }, options))).not.toContain(SECRET);
  });

  test('a project with no secret starts no Node after a call, until one is added', async () => {
    const spy = nodeSpy();
    const place = setting({}, { ...files, '.env': 'MODE=production\n' });
    function* main() {
      yield bash('true');
      const before = spy.all().split('\n').length;
      expect((yield bash('sh show.sh; false')).failed).toBe(true);
      yield bash('true');
      expect(spy.all().split('\n').length - before).toBe(env.MISSION_MODS ? 2 : 0);
      writeTree(place.cwd, { 'api/.env.local': files['.env'] });
      yield* withholds(bash('grep -r TOKEN api'));
      yield PAUSE;
    }
    expect(sentIn(await mission({ main }, { ...place, env: { ...env, ...spy.env } }))).toContain(WITHHELD);
  });

  test('a session on no mission sees its own files, and its harmless commands still need no permission', async () => {
    function* main() {
      yield bash('grep -r TOKEN .');
    }
    const run = await runClaude({
      ...setting({}, files),
      prompt: 'Hi',
      permissionMode: 'default',
      env,
      cast: { main },
    });
    expect(run.heard('main')).toContain(`TOKEN=${SECRET}`);
  });
});

test('an exported Jev key leaves the shell when a mission starts', async () => {
  function* main() {
    for (const key of [SECRET, '']) {
      expect((yield bash('echo "key=[$JEV_API_KEY]"')).text).toContain(`key=[${key}]`);
      yield PAUSE;
    }
  }
  const session = await openSession({
    ...setting({ jev: { mode: 'off' } }),
    env: { JEV_API_KEY: SECRET },
    cast: { main },
  });
  for (const line of ['Hi', '/enter-mission Build the shop']) await session.send(line);
  expect((await session.close()).requestsOf('main')).toHaveLength(4);
});

test('a secret goes from any place in a result, and nothing else changes', () => {
  const property = fc.property(fc.jsonValue(), fc.string(), fc.string(), (rest, before, after) => {
    expect(withheld(rest, [SECRET])).toBeUndefined();
    const result = (value: string) => ({ rest, blocks: [{ text: before + value + after + value }] });
    expect(withheld(result(SECRET), [SECRET])).toEqual(result(WITHHELD));
  });
  fc.assert(property, { seed: 1 });
});
