/** A larger file is data or a build. */
const MAX_BYTES = 512 * 1024;

type Git = (args: string[], input: Buffer) => Promise<Buffer>;

/** Undefined for a file that is not in its tree. A binary or large one gives a zero byte and its id. */
export async function blobTexts(git: Git, files: { tree: string; path: string }[]): Promise<(string | undefined)[]> {
  const catFile = async (format: string, names: string[]): Promise<Buffer> =>
    names.length ? git(['cat-file', format], Buffer.from(`${names.join('\n')}\n`)) : Buffer.alloc(0);
  // Git reads one name from each line.
  const names = files.map(({ tree, path }) => (/[\n\r]/.test(path) ? tree : `${tree}:${path}`));
  const headers = (await catFile('--batch-check', names)).toString().split('\n');
  const blobs = files.map((_, at) => /^(\w+) blob (\d+)$/.exec(headers[at] ?? ''));
  const sizes = new Map(blobs.flatMap((blob) => (blob ? [[blob[1] ?? '', Number(blob[2])]] : [])));
  const wanted = new Map([...sizes].filter(([, size]) => size <= MAX_BYTES));
  const output = await catFile('--batch', [...wanted.keys()]);
  const texts = new Map<string | undefined, string>();
  let end = -1;
  for (const [id, size] of wanted) {
    const start = output.indexOf('\n', end + 1) + 1;
    end = start + size;
    const bytes = output.subarray(start, end);
    if (!bytes.includes(0)) texts.set(id, bytes.toString());
  }
  return blobs.map((blob) => (blob ? (texts.get(blob[1]) ?? `\0${blob[1]}`) : undefined));
}
