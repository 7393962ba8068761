import { parseDocument } from '../document/jsonc.ts';
import { suggestion } from '../document/nearest.ts';
import { inFile, type Parsed, quoted, refused } from '../document/parsed.ts';
import { checkValue } from '../document/problems.ts';
import { type Entry, flatten, nest } from './dotted.ts';
import { SETTING_TYPES } from './keys.ts';
import { DEFAULT_SETTINGS, layerSchema, type SettingsLayer } from './settings.ts';

const ROLES = Object.keys(DEFAULT_SETTINGS.models);
const HAS_DEFAULT = new Set(flatten(DEFAULT_SETTINGS).map(([key]) => key));

/** Reads `key=value` words. One bad word refuses them all. */
export function parseAssignments(words: readonly string[]): Parsed<SettingsLayer> {
  const read = words.map(assignment);
  const checked = checkValue(nest(read.flatMap((one) => (one.ok ? [one.value] : []))), layerSchema);
  const problems = [...read, checked].flatMap((one) => (one.ok ? [] : one.problems));
  return problems.length > 0 ? refused(problems) : checked;
}

function assignment(word: string): Parsed<Entry> {
  const equals = word.indexOf('=');
  if (equals < 1) {
    return refused([
      `${quoted(word)}: write key=value with no spaces around the =, and quote a value that has spaces.`,
    ]);
  }
  const name = word.slice(0, equals);
  const key = ROLES.includes(name) ? `models.${name}` : name;
  const type = SETTING_TYPES.get(key);
  if (type === undefined) return refused([`${quoted(name)}: no such setting. ${keyMend(name)}`]);
  const value = inFile(key, typed(key, type, word.slice(equals + 1).trim()));
  return value.ok ? { ok: true, value: [key, value.value] } : value;
}

function keyMend(name: string): string {
  const keys = [...SETTING_TYPES.keys()];
  const related = keys.filter((key) => key.startsWith(`${name}.`) || key.endsWith(`.${name}`));
  if (related.length > 0) return `Use ${related.join(' or ')}.`;
  return suggestion(name, [...keys, ...ROLES], '/mission-config lists the settings.');
}

/** Text that does not fit its type is passed on as it is, for the schema to explain. */
function typed(key: string, type: string, text: string): Parsed<unknown> {
  const value = (result: unknown): Parsed<unknown> => ({ ok: true, value: result });
  if (!HAS_DEFAULT.has(key) && /^(none|null|)$/i.test(text)) return value(null);
  if (type === 'number' && /^-?(\d+|\d*\.\d+)$/.test(text)) return value(Number(text));
  if (type === 'boolean' && /^(true|false)$/i.test(text)) return value(text.toLowerCase() === 'true');
  if (type === 'enum') return value(text.toLowerCase());
  if (type !== 'array') return value(text);
  if (!text.startsWith('[')) return value(text === '' ? [] : [text]);
  const list = parseDocument(text, layerSchema.shape.allowedChecks);
  return list.ok
    ? list
    : refused([`write a list as JSON, such as '${key}=["a","b"]' (in a shell, with those quotes).`]);
}

// The JSON list comes first so that it keeps its quotes. A quote opens only at the start of a word or of its value,
// so the apostrophe in "don't" is a letter.
const WORD =
  /([\w.]+=\[(?:"(?:[^"\\]|\\.)*"|[\s,])*\])(?!\S)|(-{0,2}[\w.][\w.-]*=)?(?:"([^"]*)"|'([^']*)'|“([^“”]*)”|‘([^‘’]*)’)(?!\S)|\S+/g;

/** Splits a slash command's arguments. A backslash is a plain character, as in a Windows path. */
export function splitWords(text: string): string[] {
  return Array.from(text.matchAll(WORD), ([word, , key = '', ...inQuotes]) => {
    const inner = inQuotes.find((part) => part !== undefined);
    return inner === undefined ? word : key + inner;
  });
}

/** `b` over `a`. A list is replaced whole. */
export const mergeLayers = (a: SettingsLayer, b: SettingsLayer): SettingsLayer => nest([...flatten(a), ...flatten(b)]);
