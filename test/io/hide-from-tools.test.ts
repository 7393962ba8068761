import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hideFromTools } from '../../src/io/journal/hide-from-tools.ts';
import { archive } from '../../src/io/journal/own-folder.ts';
import { projectFrom } from '../../src/io/project.ts';
import { scratch, write } from '../support/test-folder.ts';

function projectWith(files: Record<string, string>) {
  const project = projectFrom(scratch(), scratch(), {});
  write(project.dir, files);
  return { project, namesIn: (folder) => readdirSync(join(project.dir, folder)).sort() };
}

test('code and settings get a suffix once, while notes, pictures and repositories keep their names', () => {
  const names = ['.prettierrc', 'a_test.go', 'notes.md', 'package.json', 'shot.png'];
  const { project, namesIn } = projectWith({
    ...Object.fromEntries(names.map((name) => [`kept/1/${name}`, ''])),
    'kept/2/.git/a.pack': '',
  });
  hideFromTools(project);
  hideFromTools(project);
  expect(namesIn('kept/1')).toEqual([
    '.prettierrc.kept',
    'a_test.go.kept',
    'notes.md',
    'package.json.kept',
    'shot.png',
  ]);
  expect(namesIn('kept/2/.git')).toEqual(['a.pack']);
});

test('an agent at work keeps its script, and a second of that name replaces nothing', () => {
  const { project, namesIn } = projectWith({ 'worker-logs/try.js': 'second', 'worker-logs/try.js.kept': 'first' });
  hideFromTools(project, { spareAgents: true });
  expect(namesIn('worker-logs')).toEqual(['try.js', 'try.js.kept']);
  hideFromTools(project);
  const texts = namesIn('worker-logs').map((name) => readFileSync(join(project.dir, 'worker-logs', name), 'utf8'));
  expect(texts).toEqual(['second', 'first']);
});

test('nothing is renamed or written through a link', () => {
  const outside = scratch({ 'a.js': '' });
  const { project } = projectWith({ 'reports/round-1.md': '' });
  for (const name of ['kept', 'reports/more']) symlinkSync(outside, join(project.dir, name));
  symlinkSync(join(outside, 'new'), join(project.dir, 'biome.json'));
  hideFromTools(project);
  expect(readdirSync(outside)).toEqual(['a.js']);
});

test('archiving hides what earlier releases kept, and leaves the records their names', () => {
  const records = { 'journal.jsonl': '', 'features.json': '' };
  const { project, namesIn } = projectWith({ ...records, 'archive/old/kept/1/a.test.js': '' });
  hideFromTools(project);
  archive(project, 'last');
  expect(namesIn('archive/old/kept/1')).toEqual(['a.test.js.kept']);
  expect(namesIn('archive/last')).toEqual(['features.json', 'journal.jsonl']);
});
