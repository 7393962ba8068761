import type { CheckResult } from '../../checks/check-result.ts';
import { countsOf, take } from '../../ecosystems/counts.ts';

/** The latest result of each check is part of the state, which every hook reads. */
const NAMES_KEPT = 40;

/** A runner's name for a test, less its file, package and suite. */
export function titleIn(name: string): string {
  // Rust's name ends with a path of modules, which changes when a file moves.
  if (name.includes(' > '))
    return name.slice(name.lastIndexOf(' > ') + ' > '.length).replace(/^(?:\w+::)+(?=\w+$)/, '');
  const [, path = '', parameters = ''] = /^([^[]*)(.*)$/s.exec(name) ?? [];
  if (path.includes(' ')) return name;
  return (path.split(/::|[.#](?=[tT]est(?!\.)|Example|Fuzz)/).at(-1) ?? '') + parameters;
}

/** A port, a time or a line number in a title differs from run to run. */
const keyOf = (name: string): string => titleIn(name).replace(/[\p{L}\d]+/gu, (word) => (/\d/.test(word) ? '#' : word));

/** Which tests passed in the baseline's run, and not in the later one. Undefined where only their counts can tell. */
export function lostNames(before: CheckResult, now: CheckResult): CheckResult['lost'] {
  if (!before.names || !now.names) return undefined;
  const [earlier, later] = [new Set(before.names.passed), new Set(now.names.passed)];
  const moved = countsOf([...later].filter((name) => !earlier.has(name)).map(keyOf));
  const lost = [...earlier].filter((name) => !later.has(name) && !take(moved, keyOf(name)));
  const unnamed = (passed: Set<string>, { tests }: CheckResult): number => (tests?.passed ?? 0) - passed.size;
  if (lost.length ? unnamed(later, now) - unnamed(earlier, before) >= lost.length : unnamed(earlier, before) > 0)
    return undefined;
  // Spread evenly, so that a large loss in one file does not hide the next.
  const step = Math.ceil(lost.length / NAMES_KEPT);
  return { count: lost.length, names: lost.filter((_, at) => at % step === 0) };
}
