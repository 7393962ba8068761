import { openDocument } from '../document/jsonc.ts';
import { type Parsed, refused } from '../document/parsed.ts';
import { checkValue } from '../document/problems.ts';
import { flatten, isTree } from '../settings/dotted.ts';
import { isUserOnly } from '../settings/settings.ts';
import { readFlow } from './jevflow.ts';
import { MAX_FEATURES, type PlanFile, writtenPlanSchema } from './written.ts';

export const TOO_MANY = `a plan holds at most ${MAX_FEATURES} features, included ones counted. Split it into missions.`;

/** Reads one file's form, in either format. Its graph is checked once the includes are unfolded. */
export function readPlanFile(text: string): Parsed<PlanFile> {
  const opened = openDocument(text);
  if (!opened.ok) return opened;
  const { value, place } = opened.value;
  if (!isTree(value)) return refused([`${place([])}: a plan is an object. Write {"features": [ … ]}.`]);

  const listKey = 'phases' in value && !('features' in value) ? 'phases' : 'features';
  const list = value[listKey];
  if (Array.isArray(list) && list.length > MAX_FEATURES) return refused([`${place([listKey])}: ${TOO_MANY}`]);
  if (listKey === 'phases') return readFlow(opened.value);

  const parsed = checkValue(value, writtenPlanSchema, place);
  if (!parsed.ok) return parsed;
  const { goal, version, checks, knownFailures, general, notes, setup, start, features } = parsed.value;
  const settings = parsed.value.settings ?? {};
  const userOnly = flatten(settings).filter(([key]) => isUserOnly(key));
  if (userOnly.length > 0) {
    return refused(
      userOnly.map(
        ([key]) =>
          `${place(['settings', ...key.split('.')])}: a plan cannot set this. Remove it; a person sets it with /mission-config.`,
      ),
    );
  }
  return {
    ok: true,
    value: {
      goal,
      version,
      checks: checks ?? [],
      knownFailures,
      general,
      forBriefs: notes,
      setup,
      start,
      features,
      settings,
      notes: [],
      place,
    },
  };
}
