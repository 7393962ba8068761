export interface Options {
  operands: string[];
  /** How many operands came before `--`, if it was given. */
  beforeDashes: number | undefined;
  /** Whether any of these space-separated names was given. Names have no dashes. */
  has(names: string): boolean;
  values(names: string): string[];
}

/**
 * Reads arguments as getopt does. `valued` lists the options that take a value; with `?` after its name, an option
 * takes only an attached one (`-i.bak`). A wrapper's options end at its first operand, hence `stopEarly`.
 */
export function readOptions(args: string[], valued = '', stopEarly = false): Options {
  const takesValue = new Set(valued.split(' '));
  const given: [name: string, value?: string][] = [];
  let operands: string[] = [];
  let beforeDashes: number | undefined;
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? '';
    const isOperand = !arg.startsWith('-') || arg === '-';
    if (arg === '--' || (isOperand && stopEarly)) {
      if (!isOperand) beforeDashes = operands.length;
      operands = operands.concat(args.slice(isOperand ? at : at + 1));
      break;
    }
    if (isOperand) operands.push(arg);
    else if (arg.startsWith('--')) {
      const equals = arg.indexOf('=');
      if (equals >= 0) given.push([arg.slice(2, equals), arg.slice(equals + 1)]);
      else given.push([arg.slice(2), takesValue.has(arg.slice(2)) ? args[++at] : undefined]);
    } else {
      for (let index = 1; index < arg.length; index++) {
        const name = arg.charAt(index);
        if (takesValue.has(name) || takesValue.has(`${name}?`)) {
          given.push([name, arg.slice(index + 1) || (takesValue.has(name) ? args[++at] : '')]);
          break;
        }
        given.push([name]);
      }
    }
  }
  const named = (names: string): typeof given => {
    const wanted = names.split(' ');
    return given.filter(([name]) => wanted.includes(name));
  };
  return {
    operands,
    beforeDashes,
    has: (names) => named(names).length > 0,
    values: (names) => named(names).flatMap(([, value]) => value ?? []),
  };
}
