/** A cmdlet's arguments, by the full names of its parameters in lower case. */
export interface Parameters {
  /** What the first of these parameters that was given holds. */
  get(...names: string[]): string[];
  has(name: string): boolean;
}

/** An argument's values. `isName` is set for a bare word that starts with a dash. */
export type Value = { items: string[]; isName: boolean };

const VALUED =
  'path literalpath filepath destination destinationpath value name newname itemtype type target filter include exclude encoding pattern inputobject totalcount tail head first last depth context delimiter width uri outfile infile method body form headers contenttype timeoutsec argumentlist workingdirectory verb redirectstandardoutput redirectstandarderror childpath command compressionlevel erroraction errorvariable warningaction outvariable ea'.split(
    ' ',
  );
const SWITCHES = ['recurse', 'append', 'whatif', 'force', 'file', 'directory', 'list', 'quiet'];
const SAME: Record<string, string> = { literalpath: 'path', filepath: 'path', type: 'itemtype' };

/**
 * Binds arguments as PowerShell does: in any case, by a name's start, and the rest to `positions` in order, the last of
 * which takes what is left. An unknown name is a switch, which also serves `rm -rf` where `rm` is the Unix program.
 */
export function bind(args: Value[], positions: string[]): Parameters {
  const bound = new Map<string, string[]>();
  const loose: string[][] = [];
  for (let at = 0; at < args.length; at++) {
    const { items = [], isName = false } = args[at] ?? {};
    if (!isName) {
      loose.push(items);
      continue;
    }
    const [, typed = '', attached] = /^-+([^:]*)(?::(.+)?)?$/s.exec(items[0] ?? '') ?? [];
    const start = typed.toLowerCase();
    if (start === '') continue;
    const known = start.length === 1 ? SWITCHES : [...positions, ...SWITCHES, ...VALUED];
    const name = known.find((each) => each === start) ?? known.find((each) => each.startsWith(start)) ?? start;
    const takesValue = VALUED.includes(name) && attached === undefined;
    const value = takesValue ? (args[++at]?.items ?? []) : attached ? [attached, ...items.slice(1)] : [];
    if (attached !== 'false') bound.set(Object.hasOwn(SAME, name) ? (SAME[name] ?? name) : name, value);
  }
  const open = positions.filter((name) => !bound.has(name));
  for (const [at, name] of open.entries()) {
    if (at < loose.length) bound.set(name, loose.slice(at, at === open.length - 1 ? undefined : at + 1).flat());
  }
  return {
    get: (...names) => names.map((name) => bound.get(name)).find(Boolean) ?? [],
    has: (name) => bound.has(name),
  };
}
