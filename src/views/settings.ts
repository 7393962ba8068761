import { flatten } from '../engine/settings/dotted.ts';
import { SETTING_TYPES } from '../engine/settings/keys.ts';
import type { Resolved } from '../engine/settings/resolve.ts';
import { isUserOnly } from '../engine/settings/settings.ts';
import { plain } from './plain.ts';

const UNSET: Record<string, string> = { maxSteps: 'ten per feature', testGlobs: 'found from the project' };

function valueText(key: string, value: unknown): string {
  if (value === undefined) return UNSET[key] ?? 'none';
  return plain(typeof value === 'string' && !/\s/.test(value) ? value : JSON.stringify(value));
}

/** Each value, and where it comes from. */
export function settingsText({ settings, sources, ignored }: Resolved): string {
  const values = new Map(flatten(settings));
  const keys = [...SETTING_TYPES.keys()];
  const width = Math.max(...keys.map((key) => key.length)) + 2;
  const rows = keys.map((key) => {
    const name = isUserOnly(key) ? `${key}*` : key;
    return `${name.padEnd(width)}${valueText(key, values.get(key)).padEnd(12)}  (${sources[key] ?? 'default'})`;
  });
  return [
    ...rows,
    '',
    '* Only from ~/.mission/config.json or your own command line.',
    'Change with /mission-config key=value …; /mission-config reset restores the defaults.',
    ...ignored.map((sentence) => plain(sentence)),
  ].join('\n');
}
