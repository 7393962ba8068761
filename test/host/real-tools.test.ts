import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { WITHHELD } from '../../src/engine/secrets/withheld.ts';
import { bash, edit, handoff, needs, obedient, read, readEvents, readState, report, write } from '../support/index.ts';
import { MODES } from '../support/modes.ts';
import { ROOT } from '../support/scratch.ts';
import { allowed, refused } from './guarded.ts';
import { feature, fileIn, mission, setting, signal } from './shop.ts';

/** Under a throw-away home, rustup would find no toolchain. */
const TOOLS = {
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
  PATH: [join(ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter),
};

const pathsIn = (cwd: string, type: string) =>
  readEvents(cwd, type)
    .flatMap(({ changes = [] }) => changes.map(({ path }) => path))
    .sort();
const faults = (cwd: string) => readEvents(cwd, 'judged').flatMap(({ receipt }) => receipt.facts.fault ?? []);
const straysIn = ({ text }) => text.match(/not yours to change as the \w+: (.*)\.$/m)?.[1].split(', ');
const append = (path: string, text: string) => `node -e 'fs.appendFileSync("${path}", "${text}\\n")'`;

function expectUneventful(cwd: string) {
  expect(readState(cwd).phase).toBe('complete');
  expect(readEvents(cwd, 'asked')).toEqual([]);
  expect(pathsIn(cwd, 'observed')).toEqual([]);
}

const CRATE = {
  'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
  '.gitignore': 'target\nCargo.lock\n',
  'src/lib.rs':
    'pub mod old;\npub fn one()->u8{1}\n\n#[cfg(test)]\nmod tests {\nuse super::*;\n#[test] fn is_one(){assert_eq!(one(),1);}\n}\n',
  'src/old.rs': "pub fn brace() -> char {\n    '}'\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn runs() {}\n}\n",
  'tests/it.rs': '#[test] fn it(){assert_eq!(shop::one(),1);}\n',
};
const RUST_PLAN = { features: [feature('a', { check: 'cargo test --offline' })] };

test.for(MODES)(
  'in Rust each role keeps to its part of a file, and cargo fmt is free: $name',
  async ({ env }, context) => {
    needs(context, 'cargo');
    const cast = {
      main: obedient(RUST_PLAN),
      *worker() {
        yield read('src/lib.rs');
        expect(yield* refused(edit('src/lib.rs', 'one(),1', '1,1'), 'inline-tests')).toContain('testsNeeded');
        yield* allowed(edit('src/lib.rs', 'pub mod old;', 'pub mod new;\npub fn two()->u8{2}'));
        yield* allowed(bash('mv src/old.rs src/new.rs'));
        yield* allowed(bash('cargo fmt && cargo test --offline'));
        yield handoff();
      },
      *validator() {
        yield read('src/lib.rs');
        yield* refused(edit('src/lib.rs', '    2\n', '    3\n'), 'inline-tests');
        expect(yield* refused(bash('echo >> src/lib.rs'), 'validator-writes')).toContain('with Edit');
        yield* allowed(edit('src/lib.rs', 'use super::*;', 'use super::*;\n#[test] fn is_two(){assert_eq!(two(),2);}'));
        expect((yield bash('cargo fmt && cargo test --offline')).text).toContain('is_two ... ok');
        yield report();
      },
    };
    const { cwd } = await mission(cast, { files: CRATE, env: { ...TOOLS, ...env } });
    expectUneventful(cwd);
    expect(faults(cwd)).toEqual([]);
    expect(fileIn(cwd, 'src/lib.rs')).toContain('        assert_eq!(one(), 1);');
    expect(pathsIn(cwd, 'formatted')).toEqual(['tests/it.rs']);
    expect(readEvents(cwd, 'reported')[0].report.changes).toMatchObject([{ path: 'src/lib.rs', side: 'tests' }]);
  },
);

test("the gate sees a shell's write to the other role's part, formatted or not, and Edit may take it back", async (context) => {
  needs(context, 'cargo');
  const cast = {
    main: obedient(RUST_PLAN),
    *worker() {
      yield* allowed(bash("sed -i 's/u8/u16/' src/lib.rs && cargo fmt"));
      yield* allowed(bash("sed -i 's/one(), 1/1,1/' src/lib.rs && cargo fmt"));
      expect(straysIn(yield handoff())).toEqual(['src/lib.rs']);
      yield read('src/lib.rs');
      yield* allowed(edit('src/lib.rs', '(1, 1)', '(one(), 1)'));
      yield handoff();
    },
    *validator() {
      yield* allowed(bash(append('src/old.rs', '#[cfg(test)] mod more {}')));
      yield* allowed(bash(append('src/lib.rs', 'pub fn sly() {}')));
      expect(straysIn(yield report())).toEqual(['src/lib.rs']);
      yield report({ undo: ['src/lib.rs'] });
    },
  };
  const { cwd } = await mission(cast, { files: CRATE, env: TOOLS, settings: { testGlobs: ['tests/**'] } });
  expectUneventful(cwd);
  expect(faults(cwd)).toEqual(['outside-area', 'outside-area']);
  expect(fileIn(cwd, 'src/lib.rs')).not.toContain('sly');
});

const UNTIDY = {
  'package.json': '{ "scripts": { "format": "prettier --write src test" } }\n',
  'test/app.test.js': "test( 'a',x=>1 )\n",
  'tests/test_a.py': "x=u'a'\n",
  'tests/test_b.py': "x='b'\n",
  'tests/test_c.py': "x='c'\n",
  'pkg/a.go': 'package pkg\nfunc  A( ){}\n',
  'test/b.test.js': 'b();\n',
};

test.for(MODES)(
  'what formatters alone change is nobody’s fault, and hides no other write: $name',
  async ({ env }, context) => {
    for (const program of ['black', 'gofmt']) needs(context, program);
    const place = setting({}, UNTIDY);
    const cast = {
      *worker() {
        yield write('src/a.js', "x( 'good' )\n");
        yield* allowed(bash(append('tests/test_b.py', 'before=1')));
        yield* allowed(bash('black .'));
        writeFileSync(join(place.cwd, 'tests/test_c.py'), 'after = 1\n');
        yield* allowed(bash(`${append('test/b.test.js', 'during=1')} && npm run format`));
        const strays = straysIn(yield handoff());
        expect(strays).toEqual(['test/b.test.js', 'tests/test_b.py', 'tests/test_c.py']);
        yield handoff({ undo: strays });
      },
      *validator() {
        // No hook follows a command that fails.
        expect((yield bash('gofmt -w . && false')).failed).toBe(true);
        yield report();
      },
    };
    const { cwd } = await mission(cast, { ...place, env: { ...TOOLS, ...env } });
    expectUneventful(cwd);
    expect(faults(cwd)).toEqual(['outside-area']);
    expect(pathsIn(cwd, 'formatted')).toEqual(['pkg/a.go', 'test/app.test.js', 'tests/test_a.py', 'tests/test_c.py']);
    expect(readEvents(cwd, 'handed-off')[0].filesChanged).toEqual(['src/a.js']);
  },
);

test('workers in route folders run side by side, and one formats the project without taking the other’s work', async () => {
  const [written, formatted] = [signal(), signal()];
  const folders = { a: 'app/(shop)', b: 'app/[...slug]' };
  const features = Object.entries(folders).map(([id, folder]) =>
    feature(id, { files: [`${folder}/**`], check: `test -f '${folder}/page.js'` }),
  );
  const cast = {
    main: obedient({ features }),
    async *worker({ features: [id] }) {
      yield* allowed(write(`${folders[id]}/page.js`, 'let page = [ ]\n'));
      if (id === 'b') {
        written.fire();
        await formatted;
      } else {
        await written;
        yield* refused(write(`${folders.b}/mine.js`, ''), 'feature-files');
        yield* allowed(bash('prettier --write app test'));
        formatted.fire();
      }
      yield handoff();
    },
  };
  const { cwd } = await mission(cast, { files: UNTIDY, env: TOOLS });
  expectUneventful(cwd);
  expect(faults(cwd)).toEqual([]);
  expect(pathsIn(cwd, 'formatted')).toEqual(['test/app.test.js']);
  const changed = readEvents(cwd, 'handed-off').map(({ feature: id, filesChanged }) => [id, filesChanged]);
  expect(Object.fromEntries(changed)).toEqual({ a: ['app/(shop)/page.js'], b: ['app/[...slug]/page.js'] });
});

test.for(MODES)('everyday commands are allowed, and a new dotenv file is guarded at once: $name', async ({ env }) => {
  const SECRET = 'q7Lm2Xv9Rt4Kp8Zw3Bn6';
  const files = { '.gitignore': 'build\n', '.env.test': 'MODE=testing\n', 'tests/old.pem': 'old certificate\n' };
  const place = setting({}, { ...files, 'build/out.js': '' });
  rmSync(join(place.cwd, '.env'));
  const cast = {
    *worker() {
      yield* allowed(bash('cp .env.example .env'));
      writeFileSync(join(place.cwd, '.env'), `TOKEN=${SECRET}\n`);
      expect((yield* allowed(bash('source .env && echo "$TOKEN"'))).text).toContain(WITHHELD);
      for (const command of ['cat .env', 'cp .env.example .env']) yield* refused(bash(command), 'credentials');
      expect((yield* allowed(read('.env.test'))).text).toContain('MODE=testing');
      expect((yield* allowed(bash('cat tests/old.pem'))).text).toContain('old certificate');
      yield* refused(bash('git clean -fdX'), 'destructive-git');
      yield* allowed(bash('git clean -fdX build && mkdir -p ~/.cache/x && git reflog expire --dry-run --all'));
      const advice = yield* refused(write('test_x.py', ''), 'worker-writes');
      expect(advice).toMatch(/throwaway test, go in the temp folder, "\/.+"/);
      yield write('src/a.js', '// good\n');
      yield handoff();
    },
    *validator() {
      yield* allowed(write('tests/resources/certs/self-signed.pem', 'new certificate\n'));
      yield report();
    },
  };
  const run = await mission(cast, { ...place, env });
  expect(readState(run.cwd).phase).toBe('complete');
  expect(faults(run.cwd)).toEqual([]);
  expect(run.heard('worker')).not.toContain(SECRET);
  expect(existsSync(join(run.cwd, 'build'))).toBe(false);
  expect(readEvents(run.cwd, 'reported')[0].report.changes).toMatchObject([
    { path: 'tests/resources/certs/self-signed.pem' },
  ]);
});
