/** The ids on a prompt's `Feature:` line, as models write it: bold, quoted, in a list, or followed by a description. */
export function featuresNamed(prompt: string): string[] {
  const line = /^[ \t>*_`"'#-]*Features?[*_]*[ \t]*:(.*)$/im.exec(prompt)?.[1] ?? '';
  const ids = new Set<string>();
  for (const part of line.replace(/\([^()]*\)|[*`"']/g, ' ').split(/,| and /)) {
    const [id, prose] = part.trim().split(/\s+/, 2);
    if (id) ids.add(id.normalize().replace(/[.:;]$/, ''));
    if (prose) break;
  }
  return [...ids];
}

const BY_ENGINE = '[MISSION] Started by the engine.';

/** What the module dispatches with. The guard puts the brief in its place. */
export const enginePrompt = (features: string[]): string => `${BY_ENGINE}\nFeature: ${features.join(', ')}`;

export const isEnginePrompt = (prompt: string): boolean => prompt.startsWith(BY_ENGINE);
