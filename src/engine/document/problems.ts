import * as z from 'zod/mini';
import { suggestion } from './nearest.ts';
import { type Parsed, quoted, refused } from './parsed.ts';

export type Path = readonly PropertyKey[];
/** Names a place in the input for a message. */
export type Place = (path: Path) => string;

export function pathText(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    return /^[\p{L}$_][\p{L}\p{N}_-]{0,79}$/u.test(String(step)) ? `.${String(step)}` : `[${quoted(String(step))}]`;
  });
  return steps.join('').replace(/^\./, '') || 'top level';
}

export function checkValue<T>(value: unknown, schema: z.ZodMiniType<T>, place: Place = pathText): Parsed<T> {
  try {
    return check(value, schema, place);
  } catch (error) {
    // zod passes a list's issues as arguments, and some 100,000 of them overflow the stack.
    if (!(error instanceof RangeError)) throw error;
    return refused([`${place([])}: too many entries are wrong to list them. Check the form of the longest list.`]);
  }
}

function check<T>(value: unknown, schema: z.ZodMiniType<T>, place: Place): Parsed<T> {
  // A finished issue no longer holds its schema, so the keys that were allowed are noted on the way.
  const allowed = new Map<string[], string[]>();
  const result = z.safeParse(schema, value, {
    error: (issue) => {
      if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodMiniObject) {
        allowed.set(issue.keys, Object.keys(issue.inst._zod.def.shape));
      }
      return explain(issue);
    },
  });
  if (result.success) return { ok: true, value: result.data };

  function* problems(issues: readonly z.core.$ZodIssue[], base: Path): Generator<string> {
    for (const issue of issues) {
      const path = [...base, ...issue.path];
      const meant =
        issue.code === 'invalid_union' ? issue.errors.find((branch) => !branch.some(isWrongType)) : undefined;
      if (meant) yield* problems(meant, path);
      else if (issue.code === 'unrecognized_keys') {
        const names = allowed.get(issue.keys) ?? [];
        for (const key of issue.keys) {
          const mend = suggestion(key, names, `Remove it, or use one of: ${names.join(', ')}.`);
          yield `${place([...path, key])}: unknown key. ${mend}`;
        }
      } else yield `${place(path)}: ${issue.message}`;
    }
  }
  return refused(problems(result.error.issues, []));
}

const isWrongType = (issue: z.core.$ZodIssue): issue is z.core.$ZodIssueInvalidType =>
  issue.code === 'invalid_type' && issue.path.length === 0;

const TYPE_NAMES: Record<string, string> = {
  string: 'text in double quotes',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list in [ ]',
  object: 'an object in { }',
  record: 'an object in { }',
};
const typeName = (type: string): string => TYPE_NAMES[type] ?? type;

function found(input: unknown): string {
  if (input === undefined) return 'missing';
  if (typeof input === 'string') return `found ${quoted(input)}`;
  if (input === null || typeof input !== 'object') return `found ${String(input)}`;
  return Array.isArray(input) ? 'found a list' : 'found an object';
}

function oneOf(input: unknown, values: readonly unknown[]): string {
  const names = values.map(String);
  const guess = typeof input === 'string' ? suggestion(input, names, '') : '';
  return `${found(input)}. ${guess} Use ${names.length > 1 ? 'one of: ' : ''}${names.join(', ')}.`.replace('.  ', '. ');
}

function explain(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type': {
      const inQuotes = issue.expected === 'number' && typeof issue.input === 'string';
      return `${found(issue.input)}. Write ${typeName(issue.expected)}${inQuotes ? ' such as 3, without quotes' : ''}.`;
    }
    case 'invalid_value':
      return oneOf(issue.input, issue.values);
    case 'invalid_union': {
      const types = issue.errors.flat().filter(isWrongType);
      if (types.length > 0)
        return `${found(issue.input)}. Write ${types.map((t) => typeName(t.expected)).join(', or ')}.`;
      return 'matches none of the allowed forms. Check its spelling.';
    }
    case 'too_small':
      if (issue.origin === 'string' || issue.origin === 'array') {
        return issue.minimum === 1
          ? 'is empty. Fill it in.'
          : `is too short. Make its length ${issue.minimum} or more.`;
      }
      return `${found(issue.input)}. Use a number ${issue.inclusive ? 'of at least' : 'above'} ${issue.minimum}.`;
    case 'too_big':
      if (issue.origin === 'string') return `is too long. Keep it to ${issue.maximum} characters.`;
      if (issue.origin === 'array') return `is too long. Keep it to ${issue.maximum} entries.`;
      return `${found(issue.input)}. Use a number ${issue.inclusive ? 'of at most' : 'below'} ${issue.maximum}.`;
    case 'invalid_format':
      return `${found(issue.input)}. Write it in this form: ${issue.pattern ?? issue.format}.`;
    default:
      return `${found(issue.input)}, which is not allowed here. Change or remove it.`;
  }
}
