import { posix } from 'node:path';
import { languageOf } from '../../ecosystems/all.ts';
import { isWritten } from './find.ts';
import type { SourceText } from './source-text.ts';
import { hasName, sentencesIn } from './words.ts';

/** How one language's files come to be loaded. `others` are the project's files that are no tests. */
type Loading = {
  /** What another file says to load this one. Empty if it needs no one to. */
  namesOf(module: SourceText): string[];
  /** The names that a file may be loading. */
  mentionsIn(file: SourceText): string[];
  /** Whether the project is used through an entry point, and not module by module. */
  hasEntry(module: SourceText, around: Surroundings): boolean;
};

const ENTRY = /(?:^|\/)(?:index|main|cli|app|server|__main__|manage|run)\.\w+$/;
const IS_A_PROGRAM = /^#!|__main__|\b(?:process|sys)\.argv|require\.main|import\.meta\.main/;
const BY_CONVENTION =
  /(?:^|\/)(?:pages|routes|api|app\/.*\/|migrations?|seed\w*|commands|templatetags|plugins|middlewares?|layouts|composables|functions|scripts|bin|tools|examples?|docs|bench\w*|public|static|\.\w+)\/|(?:^|\/)(?:\+[\w.]+|page|layout|route|middleware|models|admin|apps|tasks|urls|settings|signals|[wa]sgi|setup|__init__|[\w.-]+\.(?:config|stories))\.\w+$/;
const LOADS_BY_NAME =
  /\breaddir\w*\(|import\.meta\.glob|require\.context|\b(?:import|require)\((?!\s*['"][^'"]*['"]\s*\))|autoload|pkgutil|import_module|__import__|autodiscover/i;
const WIRES = /\b(?:use[sd]?|using|wire|call|integrate|hook|register|mount|apply)\b/i;

const stemOf = (path: string): string => posix.basename(path).replace(/\.\w+$/, '');
const wordsIn = (text: string): string[] => text.match(/[\w-]+/g) ?? [];
const matches = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match[1] ?? '');
const isProgram = ({ path, text }: SourceText): boolean => ENTRY.test(path) || IS_A_PROGRAM.test(text);
const namesByFile = (module: SourceText): string[] => (isProgram(module) ? [] : [stemOf(module.path)]);

const hasProgram = (module: SourceText, { others }: Surroundings): boolean =>
  others.some(
    (file) =>
      file.language === module.language &&
      /\S/.test(file.code) &&
      isProgram(file) &&
      module.path.startsWith(file.path.replace(/(?:(?<=^|\/)bin\/)?[^/]*$/, '')),
  ) &&
  !others.some(({ path, text, bare }) =>
    path.endsWith('package.json') ? /"\.\/[^"]*\*"/.test(text) : languageOf(path) && LOADS_BY_NAME.test(bare),
  );

const folderOf = ({ path }: SourceText): string => posix.dirname(path);
const goNamesIn = ({ code }: SourceText): string[] =>
  matches(code, /^(?:func(?: \([^()\n]*\))?|type|var|const) (\w+)/gm);
const goExportsOf = (module: SourceText): string[] =>
  module.language === 'go' ? goNamesIn(module).filter((name) => /^[A-Z]/.test(name)) : [];

/** Other projects can import it, though this one has a command too. */
const extendsGoPackage = (module: SourceText, older: SourceText[]): boolean =>
  goExportsOf(module).length > 0 && older.some((file) => file.language === 'go' && folderOf(file) === folderOf(module));

const LOADING: Record<string, Loading> = {
  javascript: {
    namesOf: namesByFile,
    mentionsIn: ({ bare }) =>
      matches(bare, /\/([\w.-]+?)(?:\.[cm]?[jt]sx?|\.vue|\.svelte)?['"`?]/g).concat(
        matches(bare, /['"`]([\w.-]+)\.[cm]?[jt]sx?['"`]/g),
      ),
    hasEntry: hasProgram,
  },
  python: {
    namesOf: namesByFile,
    mentionsIn: ({ bare }) =>
      matches(bare, /(\b(?:from [\w.]+ )?import (?:\([^()]*\)|.*)|['"]\w+[.:][\w.:]+['"])/g).flatMap(wordsIn),
    hasEntry: hasProgram,
  },
  // The files of a package are all compiled, so it is their names that must be used.
  go: {
    namesOf: (module) => {
      const names = goNamesIn(module);
      return names.some((name) => /^(?:init|main|_)$/.test(name)) ? [] : names;
    },
    mentionsIn: ({ code }) => code.match(/\w+/g) ?? [],
    hasEntry: (module, { others, older }) =>
      /^package main\b/m.test(module.code) ||
      /(?:^|\/)internal\//.test(module.path) ||
      (!extendsGoPackage(module, older) &&
        others.some((file) => file.path === 'main.go' && /^package main\b/m.test(file.code))),
  },
};

export const mayBeUnused = (path: string): boolean =>
  isWritten(path) && (languageOf(path)?.id ?? '') in LOADING && !BY_CONVENTION.test(path);

/** Manifests, pages and scripts name the files that they start. */
export const mayLoad = (path: string): boolean =>
  isWritten(path) ||
  /(?:^|\/)(?:package\.json|deno\.json|setup\.cfg|Makefile|Dockerfile|Procfile)$|\.(?:html|toml|sh|astro|mdx)$|(?<!lock)\.ya?ml$/.test(
    path,
  );

/** Gives a function that says whether any of these files, but the module itself, may load a module. */
export function loadedBy(files: SourceText[]): (module: SourceText) => boolean {
  const loaders = new Map<string, Set<string>>();
  for (const file of files)
    for (const name of LOADING[file.language]?.mentionsIn(file) ?? wordsIn(file.text))
      loaders.set(name, (loaders.get(name) ?? new Set<string>()).add(file.path));
  return (module) => {
    const names = LOADING[module.language]?.namesOf(module) ?? [];
    const others = (name: string): number =>
      (loaders.get(name)?.size ?? 0) - Number(loaders.get(name)?.has(module.path) ?? 0);
    return !names.length || names.some((name) => others(name) > 0);
  };
}

/** The files around some new modules. `older` are the source files that were there when the mission began. */
export type Surroundings = { tests: SourceText[]; others: SourceText[]; older: SourceText[] };

/** Those of the new modules that tests load and the product does not. `words` are the person's. */
export function onlyTestsLoad(modules: SourceText[], around: Surroundings, words: string): string[] {
  const { tests, others, older } = around;
  const [isTested, isUsed] = [loadedBy(tests), loadedBy(others)];
  // Where nothing loads an older module either, the folder is an interface, or a framework reads it.
  const openFolders = new Set(
    older.filter((file) => file.language !== 'go' && mayBeUnused(file.path) && !isUsed(file)).map(folderOf),
  );
  // A capital that opens a sentence is no sign of a name.
  const capitalised = new Set(sentencesIn(words).flatMap((sentence) => wordsIn(sentence).slice(1)));
  const isOrderedAlone = (module: SourceText): boolean =>
    (hasName(words, posix.basename(module.path)) || goExportsOf(module).some((name) => capitalised.has(name))) &&
    !sentencesIn(words).some((sentence) => WIRES.test(sentence));
  return modules
    .filter(
      (module) => isTested(module) && !isUsed(module) && !openFolders.has(folderOf(module)) && !isOrderedAlone(module),
    )
    .filter((module) => LOADING[module.language]?.hasEntry(module, around))
    .map(({ path }) => path);
}
