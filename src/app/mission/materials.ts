import { posix } from 'node:path';
import type { CheckResult } from '../../engine/checks/check-result.ts';
import { placeOf, testsNamedBy } from '../../engine/checks/missing-tests.ts';
import { languageOf } from '../../engine/ecosystems/all.ts';
import { isTest } from '../../engine/ecosystems/layout.ts';
import type { Offer } from '../../engine/mission/schedule/eligibility.ts';
import { resultOn } from '../../engine/mission/state/checks.ts';
import { featuresOf, ownChecks } from '../../engine/mission/state/feature.ts';
import { layoutOf, type Mission, wideChecks } from '../../engine/mission/state/mission.ts';
import { workToShow } from '../../engine/mission/work-to-show.ts';
import { nearest } from '../../engine/proof/signs/nearest.ts';
import { redact } from '../../engine/secrets/redact.ts';
import type { Diff, Materials } from '../../views/materials.ts';
import { awaitingTestsOf } from '../checks/missing-tests.ts';
import type { Ports } from '../ports.ts';

/** Reading a file costs an agent a whole request, which is more than this. */
const INLINE_CHARS = 16_000;
const FILE_CHARS = 500_000;
const GIT_HEADER = /^diff --git .*\n(?:(?:(?:new|deleted) file mode|index) .*\n)+(?=--- )/gm;
const LIKE_A_TEST = /(?:test|spec)/i;

type Start = { tree: string; results: CheckResult[] };

/** What an agent would otherwise spend its first requests on finding. */
export async function gatherMaterials(ports: Ports, m: Mission, offer: Offer, start: Start): Promise<Materials> {
  const [diffs, awaiting, example] = await Promise.all([
    diffsFor(ports, m, offer, start.tree),
    awaitingTestsOf(ports, m, offer.features, start),
    offer.role === 'validator' ? exampleTest(ports, m, offer, start.tree) : undefined,
  ]);
  const known = wideChecks(m).flatMap((command) => resultOn(m, command, start.tree, 'project') ?? []);
  return { results: [...start.results, ...known], diffs, awaiting, example };
}

async function diffsFor({ workspace, secrets }: Ports, m: Mission, offer: Offer, tree: string): Promise<Diff[]> {
  const diffs: Diff[] = [];
  let room = INLINE_CHARS;
  for (const work of workToShow(m, offer)) {
    const patch = redact(await workspace.patch(work.from, tree, work.paths, FILE_CHARS), secrets.all());
    const text = patch.replace(GIT_HEADER, '').trimEnd();
    if (text.length > room)
      diffs.push({
        ...work,
        file: workspace.keepText(`diffs/${m.agents.runs.length + 1}-${diffs.length + 1}.txt`, patch),
      });
    else if (text) diffs.push({ ...work, text });
    if (text.length <= room) room -= text.length;
  }
  return diffs;
}

/** The test that the check runs or, if there is none yet, the one that lies nearest to the work. */
async function exampleTest(ports: Ports, m: Mission, offer: Offer, tree: string): Promise<Materials['example']> {
  const layout = layoutOf(m);
  const features = featuresOf(m, offer.features);
  const paths = await ports.workspace.pathsIn(tree);
  const named = features.flatMap(ownChecks).flatMap((command) => testsNamedBy(command, layout));
  const work = [...named, ...features.flatMap(({ files, spec }) => (files.length ? files : (spec.files ?? [])))];
  const languages = new Set(work.flatMap((path) => languageOf(path) ?? []));
  const isCandidate = (path: string): boolean => {
    const language = LIKE_A_TEST.test(posix.basename(path)) && languageOf(path);
    return !!language && (!languages.size || languages.has(language)) && isTest(path, layout);
  };
  const [path = nearest(paths.filter(isCandidate), work, 1)[0]] = named.flatMap((file) => placeOf(file, paths) ?? []);
  const [text] = path ? await ports.workspace.textsAt([{ tree, path }]) : [];
  return path && text && !text.startsWith('\0') ? { path, text: redact(text, ports.secrets.all()) } : undefined;
}
