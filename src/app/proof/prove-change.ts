import { firstUndone } from '../../engine/proof/change/nature.ts';
import { type LineEdit, withEdit } from '../../engine/proof/mutants/mutants.ts';
import { onlyLacksCode, type Trial } from '../../engine/proof/trial/reading.ts';
import { VERDICTS, type Verdict } from '../../engine/proof/trial/verdicts.ts';
import { type Proving, whyUnloaded } from './unloaded.ts';

/** A mutant that does not compile is not counted, and another takes its place. */
const MUTANTS_JUDGED = 6;
export const MUTANTS_MADE = 10;

/** Shows that the checks fail without a change, unless they are known to, and that they kill one of its mutants. */
export async function proveChange(proving: Proving, mutants: LineEdit[], failedBefore: boolean): Promise<Verdict> {
  const { files, written, commands, trials } = proving;
  const runWithout = (): Promise<Trial> =>
    trials.run(commands, { texts: Object.fromEntries(files.map(({ path, without }) => [path, without])) });
  const passesWithout = async (): Promise<Verdict> =>
    (await whyUnloaded(proving)) ??
    VERDICTS.passesWithout(
      commands,
      written.map(({ path }) => path),
      written.map(firstUndone).find(Boolean),
    );

  let without = failedBefore ? undefined : await runWithout();
  if (without?.reading === 'passed') return passesWithout();
  const { killed, missed } = await tryMutants(proving, mutants, !!without && onlyLacksCode(without));
  // A mutant that survived has shown this already, and then it costs no run.
  if (!(await trials.canPass(commands))) return VERDICTS.failsInCopy(commands);
  if (killed) return VERDICTS.killed(killed);
  if (missed.length) {
    // If taking the change out of the copy made the check fail, it is the copy that is tested.
    const unloaded = without ? undefined : await whyUnloaded(proving);
    return unloaded ?? VERDICTS.missed(commands, missed);
  }
  without ??= await runWithout();
  if (without.reading === 'passed') return passesWithout();
  return onlyLacksCode(without) && mutants.length ? VERDICTS.nothingRan : VERDICTS.failsWithout;
}

/**
 * A test that calls new code and asserts nothing notices its absence, and any crash. So where `needsAssertion`, a crash
 * is a kill only if no other mutant is missed.
 */
async function tryMutants(
  { ports, work, files, commands, trials }: Proving,
  mutants: LineEdit[],
  needsAssertion: boolean,
): Promise<{ killed?: LineEdit; missed: LineEdit[] }> {
  const deadline = ports.now() + work.m.settings.proofSeconds * 1000;
  const [missed, crashed]: [LineEdit[], LineEdit[]] = [[], []];
  for (const mutant of mutants) {
    const text = withEdit(files.find(({ path }) => path === mutant.path)?.text ?? '', mutant);
    const { reading } = await trials.run(commands, { texts: { [mutant.path]: text } });
    if (reading === 'failed' || reading === 'hung' || (reading === 'crashed' && !needsAssertion))
      return { killed: mutant, missed };
    if (reading === 'crashed') crashed.push(mutant);
    if (reading === 'passed') missed.push(mutant);
    else if (!(await trials.canPass(commands))) break;
    if (missed.length + crashed.length === MUTANTS_JUDGED || ports.now() >= deadline) break;
  }
  return { killed: missed.length ? undefined : crashed[0], missed };
}
