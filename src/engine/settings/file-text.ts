import { applyEdits, modify, stripComments } from 'jsonc-parser';
import { parseDocument } from '../document/jsonc.ts';
import type { Parsed } from '../document/parsed.ts';
import type { Entry } from './dotted.ts';
import { settingsFileSchema } from './keys.ts';
import type { SettingsLayer } from './settings.ts';

export const EMPTY_SETTINGS = '{}\n';

/** A file with nothing in it but comments sets nothing. */
const withObject = (text: string): string =>
  stripComments(text).trim() === '' ? `${text}\n${EMPTY_SETTINGS}`.trimStart() : text;

export function readSettingsText(text: string): Parsed<SettingsLayer> {
  const parsed = parseDocument(withObject(text), settingsFileSchema);
  if (!parsed.ok) return parsed;
  const { $schema: _, ...layer } = parsed.value;
  return { ok: true, value: layer };
}

/** Sets values and leaves the rest of the text, comments included. It may mend a bad value, but never keeps one. */
export function editSettingsText(text: string, entries: Entry[]): Parsed<string> {
  const before = readSettingsText(text);
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: 2 };
  let edited = withObject(text);
  try {
    for (const [key, value] of entries) {
      // A key added last would come between the old last one and the comment at the end of its line.
      const edits = modify(edited, key.split('.'), value, { formattingOptions, getInsertionIndex: () => 0 });
      edited = applyEdits(edited, edits);
    }
  } catch (error) {
    if (before.ok) throw error;
    return before;
  }
  const after = readSettingsText(edited);
  if (after.ok) return { ok: true, value: edited };
  return before.ok ? after : before;
}
