import { type Entry, flatten } from './dotted.ts';
import { SETTING_TYPES } from './keys.ts';
import {
  BASE_URL_MEND,
  isSafeBaseUrl,
  isUserOnly,
  type Settings,
  type SettingsLayer,
  settingsFrom,
} from './settings.ts';

const PRECEDENCE = ['Claude Code’s model', 'user', 'project', 'plan', 'command line'] as const;
const TYPESAFE_URL = 'https://api.typesafe.ai';

export type SourcedLayer = { source: (typeof PRECEDENCE)[number]; layer: SettingsLayer };
export type Resolved = {
  settings: Settings;
  /** For every dotted key: a layer's source, `default` or `TYPESAFE_BASE_URL`. */
  sources: Record<string, string>;
  /** A sentence for each value that was set and not applied. */
  ignored: string[];
};

export function resolveSettings(layers: readonly SourcedLayer[], env: Record<string, string | undefined>): Resolved {
  const values = new Map<Entry[0], Entry[1]>();
  const sources: Record<string, string> = Object.fromEntries([...SETTING_TYPES.keys()].map((key) => [key, 'default']));
  const ignored: string[] = [];

  const ordered = layers.toSorted((a, b) => PRECEDENCE.indexOf(a.source) - PRECEDENCE.indexOf(b.source));
  for (const { source, layer } of ordered) {
    for (const [key, value] of flatten(layer)) {
      if (isUserOnly(key) && (source === 'project' || source === 'plan')) {
        ignored.push(`${key} in the ${source}'s settings is ignored. Set it yourself: /mission-config ${key}=…`);
        continue;
      }
      values.set(key, value);
      sources[key] = source;
    }
  }

  if (!values.get('jev.baseUrl')) {
    const fromEnv = env.TYPESAFE_BASE_URL?.trim();
    const url = fromEnv || TYPESAFE_URL;
    sources['jev.baseUrl'] = fromEnv ? 'TYPESAFE_BASE_URL' : 'default';
    // An unsafe address leaves none: falling back would send the key and the digest to a host that nobody chose.
    if (isSafeBaseUrl(url)) values.set('jev.baseUrl', url);
    else ignored.push(`TYPESAFE_BASE_URL is not a safe address, so Jev has none. ${BASE_URL_MEND}`);
  }
  return { settings: settingsFrom([...values]), sources, ignored };
}
