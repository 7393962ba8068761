import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { inFile, type Parsed, refused } from '../../engine/document/parsed.ts';
import { flatten } from '../../engine/settings/dotted.ts';
import { EMPTY_SETTINGS, editSettingsText, readSettingsText } from '../../engine/settings/file-text.ts';
import type { SourcedLayer } from '../../engine/settings/resolve.ts';
import { isUserOnly, type SettingsLayer } from '../../engine/settings/settings.ts';
import { entryAt } from '../files/entry.ts';
import { readText } from '../files/text-file.ts';

type SettingsFile = { source: 'user' | 'project'; base: string; path: string };

/** The user's file, then the project's. A project at the home directory has only the one. */
function filesOf(home: string, root: string | undefined): SettingsFile[] {
  const file = (source: SettingsFile['source'], base: string) => ({
    source,
    base,
    path: join(base, '.mission', 'config.json'),
  });
  const hasProject = root !== undefined && real(root) !== real(home);
  return hasProject ? [file('user', home), file('project', root)] : [file('user', home)];
}

const real = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

function attempt<T>(action: () => Parsed<T>): Parsed<T> {
  try {
    return action();
  } catch (error) {
    return refused([(error as Error).message]);
  }
}

function all<T>(results: Parsed<T>[]): Parsed<T[]> {
  const problems = results.flatMap((result) => (result.ok ? [] : result.problems));
  if (problems.length > 0) return { ok: false, problems };
  return { ok: true, value: results.flatMap((result) => (result.ok ? [result.value] : [])) };
}

export function readLayers(home: string, root: string | undefined): Parsed<SourcedLayer[]> {
  const read = all(filesOf(home, root).map((file) => attempt(() => readLayer(file))));
  return read.ok ? { ok: true, value: read.value.flat() } : read;
}

function readLayer({ source, base, path }: SettingsFile): Parsed<SourcedLayer[]> {
  if (source === 'project' && existsSync(path) && !real(path).startsWith(join(real(base), sep))) {
    return refused([`${path} is a link out of the project. Put a real file in its place.`]);
  }
  const text = readText(path);
  if (text === undefined) return { ok: true, value: [] };
  const layer = inFile(path, readSettingsText(text));
  return layer.ok ? { ok: true, value: [{ source, layer: layer.value }] } : layer;
}

/** Gives the files written, the copies that a reset keeps among them. Every file is checked before any is written. */
export function changeSettings(
  home: string,
  root: string | undefined,
  change: SettingsLayer | 'reset',
): Parsed<string[]> {
  return attempt(() => {
    const files = filesOf(home, root);
    return change === 'reset' ? reset(files) : assign(files, change);
  });
}

function refuseLink(path: string): void {
  if (entryAt(path)?.isSymbolicLink()) {
    throw new Error(
      `${path} is a link, and Mission writes through none. Edit the settings by hand, or remove the link.`,
    );
  }
}

function assign(files: SettingsFile[], layer: SettingsLayer): Parsed<string[]> {
  const edits = all(
    files.flatMap((file) => {
      const entries = flatten(layer).filter(([key]) => file === (isUserOnly(key) ? files[0] : files.at(-1)));
      if (entries.length === 0) return [];
      refuseLink(dirname(file.path));
      refuseLink(file.path);
      const edited = inFile(file.path, editSettingsText(readText(file.path) ?? '', entries));
      return [edited.ok ? { ok: true as const, value: { path: file.path, text: edited.value } } : edited];
    }),
  );
  if (!edits.ok)
    return refused([...edits.problems, 'Nothing was changed. Mend the file, or run /mission-config reset.']);
  for (const { path, text } of edits.value) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, text);
  }
  return { ok: true, value: edits.value.map(({ path }) => path) };
}

function reset(files: SettingsFile[]): Parsed<string[]> {
  const paths = files.map(({ path }) => path).filter((path) => entryAt(path) && !isBlank(path));
  for (const path of paths) refuseLink(dirname(path));
  const written = paths.flatMap((path) => {
    let number = 1;
    while (entryAt(`${path}.${number}.bak`)) number++;
    // Renaming keeps whatever was there, even a link or bytes that cannot be read.
    const copy = `${path}.${number}.bak`;
    renameSync(path, copy);
    writeFileAtomic.sync(path, EMPTY_SETTINGS);
    return [path, copy];
  });
  return { ok: true, value: written };
}

function isBlank(path: string): boolean {
  const entry = entryAt(path);
  return !!entry?.isFile() && entry.size === EMPTY_SETTINGS.length && readFileSync(path, 'utf8') === EMPTY_SETTINGS;
}
