import { posix, win32 } from 'node:path';
import { MAX_DOCUMENT_CHARS } from '../document/jsonc.ts';
import { inFile, type Parsed, quoted, refused } from '../document/parsed.ts';
import type { Place } from '../document/problems.ts';
import type { FeatureSpec } from './plan.ts';
import { readPlanFile, TOO_MANY } from './plan-file.ts';
import { MAX_FEATURES, type PlanFile, type WrittenFeature } from './written.ts';

const MAX_INCLUDE_DEPTH = 8;

/** Gives a file's text by its project-relative path, or undefined if there is none. May throw. */
export type Load = (path: string) => string | undefined;
/** A feature, and a way to name the place where one of its keys was written. */
export type Placed = { spec: FeatureSpec; place: Place };

type Unfolded = { features: Placed[]; knownFailures: string[]; forBriefs: string[]; notes: string[] };

export const leavesProject = (path: string): boolean =>
  win32.isAbsolute(path) || /^(~\/|[a-z]:)/i.test(path) || path.split('/').includes('..');

/** Flattens a plan and all that it includes. Stops at the first include that cannot be read. */
export function unfold(top: PlanFile, file: string, load: Load): Parsed<Unfolded> {
  const features: Placed[] = [];
  const notes = new Set(top.notes);
  const knownFailures = new Set<string>();
  const forBriefs = new Set<string>();
  // Counted for each use: a small file can include a large one thousands of times.
  let includedChars = 0;

  function open(written: string, chain: string[], where: () => string): Parsed<[string, PlanFile]> {
    const refuse = (message: string) => refused([`${where()}: ${message}`]);
    const relative = written.replaceAll('\\', '/');
    const path = posix.join(posix.dirname(chain.at(-1) ?? ''), relative);
    if (leavesProject(relative.replaceAll('..', '.')) || leavesProject(path) || /\p{Cc}/u.test(path)) {
      return refuse(`${quoted(written)} is not in the project. Move the file in, and give its path from this file.`);
    }
    if (chain.includes(path)) {
      const circle = [...chain.slice(chain.indexOf(path)), path].join(' → ');
      return refuse(`the includes form a circle: ${circle}. Remove one of them.`);
    }
    if (chain.length > MAX_INCLUDE_DEPTH)
      return refuse(`includes nest at most ${MAX_INCLUDE_DEPTH} deep. Flatten them.`);
    let text: string | undefined;
    try {
      text = load(path);
    } catch (error) {
      return refuse(error instanceof Error ? error.message : String(error));
    }
    if (text === undefined) {
      return refuse(`there is no file ${quoted(path)}. Create it, or give its path from this file's folder.`);
    }
    includedChars += text.length;
    if (includedChars > MAX_DOCUMENT_CHARS) {
      return refuse(`the included files pass the limit of ${MAX_DOCUMENT_CHARS} characters in all. Include less.`);
    }
    const parsed = inFile(path, readPlanFile(text));
    return parsed.ok ? { ok: true, value: [path, parsed.value] } : parsed;
  }

  function add(plan: PlanFile, chain: string[], group: string | undefined): string[] {
    const label = group === undefined ? '' : `${chain.at(-1)}: `;
    for (const name of plan.knownFailures ?? []) knownFailures.add(name);
    for (const note of plan.forBriefs ?? []) forBriefs.add(note);
    for (const [index, written] of plan.features.entries()) {
      const place: Place = (path) => label + plan.place(['features', index, ...path]);
      const spec = specOf(written, group);
      if (features.push({ spec, place }) > MAX_FEATURES) return [`${place([])}: ${TOO_MANY}`];
      if (!written.include) continue;
      if (spec.kind !== 'group') return [`${place(['kind'])}: a feature with "include" is a group. Remove "kind".`];

      const opened = open(written.include, chain, () => place(['include']));
      if (!opened.ok) return opened.problems;
      const [path, included] = opened.value;
      spec.description ||= included.goal ?? `The plan in ${path}`;
      const checks = [...new Set([...included.checks, ...(spec.check ? [spec.check] : [])])];
      if (checks.length > 0) spec.check = allOf(checks);
      for (const note of included.notes) notes.add(`${path}: ${note}`);
      if (Object.keys(included.settings).length > 0) notes.add(`${path}: an included plan's settings are not applied.`);
      if (included.setup || included.start) notes.add(`${path}: an included plan's setup and start are not used.`);
      const problems = add(included, [...chain, path], spec.id);
      if (problems.length > 0) return problems;
    }
    return [];
  }

  const problems = add(top, [posix.normalize(file.replaceAll('\\', '/'))], undefined);
  return problems.length > 0
    ? { ok: false, problems }
    : {
        ok: true,
        value: { features, knownFailures: [...knownFailures], forBriefs: [...forBriefs], notes: [...notes] },
      };
}

/** Without the brackets, the `||` or `;` of one check would hide the failure of another, and a `cd` would move it. */
function allOf(checks: string[]): string {
  const bracketed = (check: string): string => {
    if (/[#\n]/.test(check)) return `( ${check}\n)`;
    return checks.length > 1 && /[;&|]|^(cd|exec|exit)\b/.test(check) ? `( ${check} )` : check;
  };
  return checks.length === 1 ? checks.join('') : checks.map(bracketed).join(' && ');
}

/** A backslash before a bracket is a glob's escape. Any other is a Windows separator. */
const globOf = (written: string): string => written.replace(/\\(?![[\](){}])/g, '/').replace(/^(\.\/)+(?=.)/, '');

function specOf(written: WrittenFeature, group: string | undefined): FeatureSpec {
  const full = (id: string): string => (group === undefined ? id : `${group}/${id}`);
  const all = (ids: string[]): string[] => [...new Set(ids.map(full))];
  const routes = Object.entries(written.routes ?? {}).map(([label, { when, to }]) => [
    label,
    { ...(when && { when }), to: all([to].flat()) },
  ]);
  const optional = {
    doneWhen: written.doneWhen,
    check: written.check,
    files: written.files?.length ? written.files.map(globOf) : undefined,
    covers: written.covers?.length ? written.covers : undefined,
    milestone: written.milestone,
    refactor: written.refactor || undefined,
    loop: written.loop,
    onFail: written.onFail && full(written.onFail),
    sideEffect: written.sideEffect || undefined,
    dynamic: written.dynamic || undefined,
    question: written.question,
    routes: written.routes && Object.fromEntries(routes),
    minConfidence: written.minConfidence,
    parent: written.parent ? full(written.parent) : group,
  };
  return {
    id: full(written.id),
    description: written.description ?? written.question ?? '',
    dependencies: all(written.dependencies ?? []),
    kind: written.kind ?? (written.include ? 'group' : 'work'),
    ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value !== undefined && value !== null)),
  };
}
