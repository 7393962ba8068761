import { fields, type RawPath, type Store, storeGit } from '../git/git.ts';

/** The blob that an index has for each path whose file may differ from it. A stand-in is always among them. */
export type Touched = Map<RawPath, string | undefined>;

export async function touchedIn(store: Store, index: string): Promise<Touched> {
  const output = fields(await storeGit(store, ['diff-files', '-z', '--raw', '--ignore-submodules'], { index }));
  return new Map(output.flatMap((path, at) => (at % 2 ? [[path, output[at - 1]?.split(' ')[2]]] : [])));
}
