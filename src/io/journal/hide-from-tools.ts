import { readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { entryAt } from '../files/entry.ts';
import type { Project } from '../project.ts';

// Many formatters, linters and test runners read no `.gitignore` below the project's root, and so walk into `.mission/`.

/** Each tool takes a file's settings from the nearest of these. */
export const TOOL_SETTINGS: Record<string, string> = {
  // Prettier's JSON parser takes every file for one with a pragma.
  '.prettierrc': '{ "parser": "markdown", "requirePragma": true }\n',
  '.markdownlint.json': '{ "default": false }\n',
  'biome.json': '{ "root": false, "files": { "includes": ["!**"] } }\n',
};

const SUFFIX = '.kept';
/** What no tool runs, or takes its settings from. */
const IS_HARMLESS = /.\.(?:kept|md|txt|log|jsonl|csv|html|pdf|png|jpe?g|gif|webp|svg|webm|mp4|zip)$|^[^.]+$/i;
/** Every tool skips these, and a new name would ruin what is in them. */
const LEFT_WHOLE = ['.git', 'node_modules'];

const AGENTS_FOLDERS = ['worker-logs', 'reports'];

const isFolder = (path: string): boolean => entryAt(path)?.isDirectory() ?? false;

export const harmlessName = (name: string): string => (IS_HARMLESS.test(name) ? name : name + SUFFIX);

function addSuffix(folder: string, name: string): void {
  let free = name + SUFFIX;
  for (let n = 2; entryAt(join(folder, free)); n++) free = `${name}.${n}${SUFFIX}`;
  renameSync(join(folder, name), join(folder, free));
}

function suffixFilesIn(folder: string): void {
  for (const entry of isFolder(folder) ? readdirSync(folder, { withFileTypes: true }) : []) {
    const { name } = entry;
    if (LEFT_WHOLE.includes(name)) continue;
    if (entry.isDirectory()) suffixFilesIn(join(folder, name));
    else if (!IS_HARMLESS.test(name)) addSuffix(folder, name);
  }
}

function hide(project: Project, folders: string[]): void {
  if (!isFolder(project.dir)) return;
  try {
    for (const [name, text] of Object.entries(TOOL_SETTINGS))
      if (!entryAt(join(project.dir, name))) writeFileSync(join(project.dir, name), text, { flag: 'wx' });
    for (const folder of folders) suffixFilesIn(join(project.dir, folder));
  } catch (error) {
    // A tool may then stumble on a file, which is no reason to stop a mission.
    process.stderr.write(`Mission could not hide its files from the project’s tools: ${(error as Error).message}\n`);
  }
}

/** Gives copies of the project's files, and agents' scripts, names that no tool collects. An agent may still need its own. */
export const hideFromTools = (project: Project, { spareAgents = false } = {}): void =>
  hide(project, spareAgents ? ['kept'] : ['kept', ...AGENTS_FOLDERS]);

/** Earlier releases left their copies under the files' own names. */
export function hideArchiveFromTools(project: Project): void {
  const archive = join(project.dir, 'archive');
  const missions = (isFolder(archive) ? readdirSync(archive) : []).filter((id) => isFolder(join(archive, id)));
  hide(
    project,
    missions.flatMap((id) => ['kept', ...AGENTS_FOLDERS].map((folder) => join('archive', id, folder))),
  );
}
