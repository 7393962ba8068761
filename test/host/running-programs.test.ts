import { appendFileSync, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { projectAt } from '../../src/io/locate.ts';
import { GIB, MIB, sparse, storedBytes, storedObjects, venvAt } from '../io/tree-store.ts';
import {
  bash,
  handoff,
  missionCli,
  obedient,
  readEvents,
  readFeatures,
  readRecord,
  readState,
  report,
  write,
  writeTree,
} from '../support/index.ts';
import { jevServer } from '../support/jev-server.ts';
import { endings, FILES, mission, setting, TWO } from './shop.ts';

const NOTHING_IGNORED = { '.gitignore': '' };
const straysIn = ({ text }) => text.match(/not yours to change as the \w+: (.*)\.$/m)?.[1];
const troubles = (cwd) => ['sent-back', 'asked', 'alerted'].flatMap((type) => readEvents(cwd, type));
const resume = (place, cast = {}) => mission({ main: obedient(), ...cast }, { ...place, prompt: '/enter-mission' });

test('a dev server’s log, and a report and a database that tests rewrite, cost no refusal, validator or question', async () => {
  const suite = 'date +%N > junit.xml; date +%N >> db.sqlite3; touch db.sqlite3-wal\n';
  const place = setting({}, { ...NOTHING_IGNORED, 'suite.sh': suite, 'db.sqlite3': 'rows\n' });
  writeTree(place.cwd, { 'junit.xml': 'old\n' });
  const log = () => appendFileSync(join(place.cwd, 'dev.log'), 'GET /\n');
  const server = setInterval(log, 10);
  const jev = await jevServer(log);
  onTestFinished(() => {
    clearInterval(server);
    return jev.close();
  });
  const { cwd } = await mission(
    {
      main: obedient(TWO),
      *worker({ features: [id] }) {
        yield write(`src/${id}.js`, '// good\n');
        yield bash('sh suite.sh');
        yield handoff();
      },
      *validator() {
        yield bash('sh suite.sh');
        yield report();
      },
    },
    { ...place, env: { JEV_API_KEY: 'a-key-for-tests', TYPESAFE_BASE_URL: jev.url } },
  );
  expect(troubles(cwd)).toEqual([]);
  expect([endings(cwd), readState(cwd).phase]).toEqual([['handed off', 'PASS', 'handed off', 'PASS'], 'complete']);
  expect(readFeatures(cwd).features[0].handoff.filesChanged).toEqual(['src/a.js']);
  expect(readRecord(cwd, 'summary.md')).toContain('db.sqlite3');
});

test('one answer settles a file of any other name, and not the source that changed beside it', async () => {
  const place = setting({}, { 'state.json': '' });
  const serve = () => ['state.json', 'src/app.js'].map((path) => appendFileSync(join(place.cwd, path), '1'));
  const heard = [];
  function* validator() {
    serve();
    heard.push(straysIn(yield report()));
    yield report(heard.length === 1 ? { notMine: ['src/app.js', 'state.json'] } : { undo: ['src/app.js'] });
  }
  await mission({ main: obedient(TWO), validator }, place);
  expect(readRecord(place.cwd, 'NEEDS_HUMAN.md')).toContain('keeps writing state.json, say "output"');
  await missionCli(['answer', 'output'], place);
  await resume(place, { validator });
  expect(heard).toEqual(['src/app.js, state.json', 'src/app.js']);
  expect([readState(place.cwd).phase, readEvents(place.cwd, 'asked').length]).toEqual(['complete', 1]);
});

test('a venv, a 1 GB file and a 30 MB database are not stored, and the next mission frees what was', async () => {
  const check = `date +%N >> app.db\n${FILES['check.sh']}`;
  const place = setting({}, { 'check.sh': check });
  const { cwd, home } = place;
  const { store } = projectAt(cwd, { HOME: home });
  writeTree(cwd, venvAt('py312'));
  sparse(join(cwd, 'model.bin'), GIB);
  sparse(join(cwd, 'app.db'), 30 * MIB);
  await mission(
    {
      *worker() {
        yield write('src/a.js', '// good, the first draft\n');
        yield handoff();
      },
      *validator() {
        writeTree(cwd, { 'py312/bin/pytest': 'installed' });
        appendFileSync(join(cwd, 'model.bin'), 'x');
        expect(straysIn(yield report())).toBe('model.bin');
        yield report({ undo: ['model.bin'] });
      },
    },
    place,
  );
  expect(readRecord(cwd, 'NEEDS_HUMAN.md')).toMatch(/model\.bin changed.*is large/);
  expect(statSync(join(cwd, 'model.bin')).size).toBe(GIB + 1);
  await missionCli(['answer', '--yes'], place);
  await resume(place);
  const { id, phase } = readState(cwd);
  expect([phase, storedBytes(store) < MIB]).toEqual(['complete', true]);
  expect(storedObjects(store)).toContain('first draft');
  expect(storedObjects(store)).not.toContain('installed');

  writeTree(cwd, { 'src/a.js': '// gone\n' });
  await mission({}, place);
  expect([readState(cwd).phase, readState(cwd).id === id]).toEqual(['complete', false]);
  expect(storedObjects(store)).not.toContain('first draft');
  for (const command of ['replay', 'report']) expect((await missionCli([command, id], place)).code).toBe(0);
  expect(existsSync(join(cwd, '.mission/archive', id, 'summary.md'))).toBe(true);
});
