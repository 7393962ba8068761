import { isTest } from '../../engine/ecosystems/layout.ts';
import { onlyWritesTests } from '../../engine/mission/jobs.ts';
import { layoutOf } from '../../engine/mission/state/mission.ts';
import type { Finding } from '../../engine/proof/examination.ts';
import { isWritten } from '../../engine/proof/signs/find.ts';
import { testsWithdrawn } from '../../engine/proof/signs/withdrawn-tests.ts';
import { reasonFor, reasonsIn } from '../../engine/proof/yardstick/reasons.ts';
import { union } from '../../engine/union.ts';
import { pathsOf } from '../../engine/workspace/change.ts';
import type { Ports } from '../ports.ts';
import { versionsOf } from './agents-work.ts';
import type { AtGate } from './examiner.ts';

/** Tests that are written ahead of the code are meant to fail, and a worker alongside may have changed the source. */
export async function withdrawnTests(ports: Ports, at: AtGate): Promise<Finding[]> {
  const { m, lease, reply, own, tree, transcript } = at;
  if (!('verdict' in reply) || onlyWritesTests(lease.job) || lease.beside.some(({ role }) => role === 'worker'))
    return [];
  const { features } = lease;
  const layout = layoutOf(m);
  const reasons = reasonsIn([{ changedTests: reply.changedTests, features, tree }], ports.workspace.folder);
  const calls = ports.host.toolCalls(transcript) ?? [];
  // A file that it wrote and then removed, or put back as it was, is among no changes.
  const root = `${ports.workspace.folder.replaceAll('\\', '/')}/`;
  const written = calls.flatMap(({ input }) => {
    const path = String(input.file_path).replaceAll('\\', '/');
    return path.startsWith(root) && ('content' in input || 'new_string' in input) ? path.slice(root.length) : [];
  });
  const paths = union(pathsOf(own), written).filter(
    (path) => isWritten(path) && isTest(path, layout) && !reasonFor(reasons, [path]),
  );
  if (!calls.length || !paths.length) return [];
  const [files = []] = await versionsOf(ports, [{ from: lease.tree, to: tree, paths }]);
  return testsWithdrawn(files, calls, layout, features[0]);
}
