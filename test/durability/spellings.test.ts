import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectAround, projectAt } from '../../src/io/locate.ts';
import { readEvents, scratch, writeTree } from '../support/index.ts';
import { stageIn } from './stage.ts';

function linkTo(folder: string) {
  const link = join(scratch(), 'link');
  symlinkSync(folder, link);
  return link;
}

test('a project reached through a link, as macOS’s /tmp is, has the same store', () => {
  const [root, env] = [scratch(), { HOME: scratch() }];
  expect(projectAt(`${linkTo(root)}/`, env)).toEqual(projectAt(root, env));
});

test('~/.mission is never taken for a project’s, however HOME is spelt', () => {
  const home = scratch({ '.mission/config.json': '{}', 'notes/a.txt': '' });
  for (const HOME of [home, `${home}/`, linkTo(home)])
    expect(projectAround(join(home, 'notes'), { HOME }).root).toBe(join(home, 'notes'));
});

test('the hooks’ shell commands bear spaces, quotes and accents in every path', async () => {
  const stage = stageIn(writeTree(join(scratch(), `Zoë's "work" $HOME (x86)`), {}));
  await stage.enter();
  expect(await stage.guard()).toBe('deny');
  await stage.slash('exit-mission');
  expect(await stage.guard()).toBeUndefined();
});

test('a journal that Windows saved with CRLF and a byte-order mark still takes events', async () => {
  const stage = stageIn(scratch());
  await stage.enter();
  await stage.speak();
  writeFileSync(stage.journal, `\ufeff${readFileSync(stage.journal, 'utf8').replaceAll('\n', '\r\n')}`);
  await stage.dispatch('call');
  writeFileSync(stage.journal, readFileSync(stage.journal, 'utf8').slice(1));
  expect(readEvents(stage.cwd).map(({ type }) => type)).toEqual([
    'started',
    'numbered',
    'surveyed',
    'on-branch',
    'planned',
    'vetted',
    'spoke',
    'leased',
  ]);
});
