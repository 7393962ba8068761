import { posix } from 'node:path';
import { scriptsIn } from '../../ecosystems/scripts.ts';

// The usual build command is not approved as a check, so it is never run. Its output is told from the project's files.

const BUILD_FOLDER =
  /(?:^|\/)(?:dist|[._]?build|(?:cmake-)?build-[^/]+|out|target|obj|bin|gen|_*generated_*|\.(?:nuxt|output))\//;
const COMPILED = /\.(?:o|a|so|dylib|dll|exe|class|jar|node|wasm|pyd)$/;
const BUILD_SCRIPT = /build|compile|bundle|generate|codegen|^(?:prepare|prepack|postinstall)$/;
const ALWAYS_BUILDS =
  /^(?:Cargo\.toml|go\.mod|pom\.xml|build\.(?:gradle(?:\.kts)?|sbt)|CMakeLists\.txt|meson\.build|Package\.swift|mix\.exs|pubspec\.yaml|setup\.py|.+\.[cf]sproj)$/;
const DESCRIBES_A_BUILD =
  /^(?:package\.json|tsconfig(?:\.\w+)?\.json|(?:GNU)?[Mm]akefile|[Jj]ustfile|pyproject\.toml)$/;

/** A folder that has a build, and the text that says what the build writes. */
export type Build = { folder: string; text: string };

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** The snapshot's files that may show a build which writes one of the `ignored` paths. */
export const buildFilesFor = (ignored: string[], recorded: string[]): string[] =>
  recorded.filter(
    (path) =>
      [ALWAYS_BUILDS, DESCRIBES_A_BUILD].some((names) => names.test(posix.basename(path))) &&
      ignored.some((each) => each.startsWith(folderOf(path))),
  );

export function buildIn(path: string, text: string): Build | undefined {
  const [name, folder] = [posix.basename(path), folderOf(path)];
  if (ALWAYS_BUILDS.test(name)) return { folder, text: '' };
  if (name === 'pyproject.toml') return text.includes('[build-system]') ? { folder, text } : undefined;
  if (name.startsWith('tsconfig')) return { folder, text: /"outDir"\s*:\s*"[^"]*"/.exec(text)?.[0] ?? '' };
  if (name !== 'package.json') return { folder, text };
  const scripts = Object.entries(scriptsIn(text)).filter(([script]) => BUILD_SCRIPT.test(script));
  return scripts.length ? { folder, text: scripts.map(([, body]) => body).join('\n') } : undefined;
}

/** Whether a build around this ignored file or folder would make it again. */
export function isBuildOutput(path: string, builds: Build[], recorded: Set<string>): boolean {
  const isCompiledBeside = ['ts', 'tsx'].some((source) =>
    recorded.has(path.replace(/(?:js(?:\.map)?|d\.ts)$/, source)),
  );
  return builds.some(({ folder, text }) => {
    if (!path.startsWith(folder)) return false;
    const inside = path.slice(folder.length);
    const isNamed = text.split(/[^\w./@-]+/).some((word) => posix.join(word, '/') === posix.join(inside, '/'));
    return BUILD_FOLDER.test(inside) || COMPILED.test(inside) || isCompiledBeside || isNamed;
  });
}
