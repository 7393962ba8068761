import { decisionsOf } from '../app/commands/receipts.ts';
import { differences } from '../engine/jev/replay.ts';
import { parseAssignments } from '../engine/settings/assign.ts';
import { flatten } from '../engine/settings/dotted.ts';
import { replayText } from '../views/replay.ts';
import { complain, EXIT, print, type Subcommand } from './invocation.ts';

export const run: Subcommand = async ({ project, words }) => {
  // No mission's id has a dot, and every setting that can be replayed has.
  const id = /[=.]/.test(words[0] ?? '') ? undefined : words[0];
  const settings = words.slice(id === undefined ? 0 : 1);
  const layer = parseAssignments(settings);
  if (!layer.ok) return complain(layer.problems);
  const others = flatten(layer.value).filter(([key]) => !/^jev\.(?:mode$|thresholds\.)/.test(key));
  if (others.length)
    return complain(
      others.map(([key]) => `${key} cannot be replayed. Use jev.mode or jev.thresholds.<question>.<act|note>.`),
    );
  const decisions = await decisionsOf(project, id);
  const found = differences(decisions, layer.value);
  print(replayText(decisions, found, settings));
  return found.length ? EXIT.failed : EXIT.ok;
};
