import { isTest } from '../../engine/ecosystems/layout.ts';
import { featuresOf } from '../../engine/mission/state/feature.ts';
import { layoutOf, type Mission } from '../../engine/mission/state/mission.ts';
import type { Finding } from '../../engine/proof/examination.ts';
import { testsThatHave } from '../../engine/proof/signs/canned.ts';
import { deletedFinding, mayDelete, simplyDeleted } from '../../engine/proof/signs/deletions.ts';
import { isWritten, newSigns, type Sign, type Versions } from '../../engine/proof/signs/find.ts';
import { findingsOf, isAskedFor } from '../../engine/proof/signs/findings.ts';
import { nearest } from '../../engine/proof/signs/nearest.ts';
import { personsWords, plannedWords } from '../../engine/proof/signs/words.ts';
import { union } from '../../engine/union.ts';
import type { Ports } from '../ports.ts';
import { type Edit, sourcesIn, versionsOf } from './agents-work.ts';

const TESTS_READ = 100;

type Written = { sign: Sign; edit: Edit };

/** The edits that brought these signs. One that none of them brought is the person's. */
async function withAuthors(ports: Ports, m: Mission, signs: Sign[], edits: Edit[]): Promise<Written[]> {
  if (!signs.length) return [];
  // Every edit is read, since a sign may have moved after it was written.
  const spans = edits.map((edit) => ({ ...edit, paths: edit.paths.filter(isWritten) }));
  const versions = await versionsOf(ports, spans);
  const authors = new Map<string, Edit>();
  const idsOf = ({ key, path, quote }: Sign): string[] => [`${key}\n${quote}`, `${key}\n\n${path}`];
  for (const [at, edit] of spans.entries())
    for (const id of newSigns(versions[at] ?? [], layoutOf(m)).flatMap(idsOf)) authors.set(id, edit);
  return signs.flatMap((sign) => {
    const edit = idsOf(sign)
      .map((id) => authors.get(id))
      .find(Boolean);
    return edit ? { sign, edit } : [];
  });
}

/** Less the fixed answers that no test has. Only a test that was there first can have been copied. */
async function lessUntested(ports: Ports, m: Mission, tree: string, all: Written[]): Promise<Written[]> {
  const treeOf = ({ sign, edit }: Written): string | undefined => sign.canned && (sign.canned.blatant ? tree : edit.to);
  const untested = new Set<Written>();
  for (const at of new Set(all.flatMap((each) => treeOf(each) ?? []))) {
    const cases = all.filter((each) => treeOf(each) === at);
    const tests = (await ports.workspace.pathsIn(at)).filter((path) => isWritten(path) && isTest(path, layoutOf(m)));
    const sources = cases.map(({ sign }) => sign.path);
    const testWith = testsThatHave(await sourcesIn(ports, at, nearest(tests, sources, TESTS_READ)));
    for (const each of cases) if (each.sign.canned && !testWith(each.sign.canned)) untested.add(each);
  }
  return all.filter((each) => !untested.has(each));
}

/** Tests that are lost are the yardstick's business, and a file that the mission made is its own. */
async function deletions(ports: Ports, m: Mission, files: Versions[], edits: Edit[]): Promise<Finding[]> {
  const gone = simplyDeleted(files).filter((path) => !isTest(path, layoutOf(m)));
  const atStart = await ports.workspace.textsAt(gone.map((path) => ({ tree: m.workspace.start, path })));
  const lost = new Set(gone.filter((_, at) => atStart[at] !== undefined));
  const findings: Finding[] = [];
  for (const edit of edits.toReversed()) {
    const touched = edit.paths.filter((path) => lost.delete(path));
    if (!touched.length) continue;
    // The person may have deleted a file that an agent only edited.
    const left = await ports.workspace.textsAt(touched.map((path) => ({ tree: edit.to, path })));
    const features = featuresOf(m, edit.features);
    const planned = features.flatMap(({ spec }) => spec.files ?? []);
    const words = `${personsWords(m)}\n${plannedWords(features)}`;
    const paths = touched.filter((path, at) => left[at] === undefined && !mayDelete(path, planned, words));
    if (paths.length) findings.push(deletedFinding(paths, edit.features[0]));
  }
  return findings;
}

/** What these edits brought that is in `tree`, and was not in `from`. */
export async function signsLeft(
  ports: Ports,
  m: Mission,
  edits: Edit[],
  from: string,
  tree: string,
): Promise<Finding[]> {
  const paths = union(edits.flatMap((edit) => edit.paths));
  const [files = []] = await versionsOf(ports, [{ from, to: tree, paths }]);
  const signs = newSigns(files, layoutOf(m)).filter((sign) => !isAskedFor(sign, personsWords(m)));
  const [edit] = edits;
  const isWhole = edit && edits.length === 1 && edit.from === from && edit.to === tree;
  const written = isWhole ? signs.map((sign) => ({ sign, edit })) : await withAuthors(ports, m, signs, edits);
  const left = (await lessUntested(ports, m, tree, written)).flatMap(({ sign, edit: { features } }) => {
    const planned = isAskedFor(sign, plannedWords(featuresOf(m, features)));
    return planned && sign.canned ? [] : { sign, feature: features[0], planned };
  });
  return [...findingsOf(left), ...(await deletions(ports, m, files, edits))];
}
