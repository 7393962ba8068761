import { createHash } from 'node:crypto';
import { placesOfName } from '../../src/engine/proof/signs/name-uses.ts';
import { DEFAULT_SETTINGS } from '../../src/engine/settings/settings.ts';

/** No call of a use case needs as many transactions. One that does is going round in circles. */
const MAX_TRANSACTIONS = 300;

export const FOLDER = '/project';

function memoryJournal(clock) {
  let [latest, text] = [undefined, ''];
  const journal = {
    entries: [],
    transactions: 0,
    peek: () => latest,
    keep({ m, events }, at) {
      if (!events.length) return;
      [latest, text] = [m, JSON.stringify(m)];
      journal.entries.push({ at, events });
    },
    read: async () => journal.peek(),
    baselineResults: async () =>
      journal.entries.flatMap(({ events }) => events.flatMap((event) => (event.baseline ? event.results : []))),
    async append(transaction) {
      if (++journal.transactions > MAX_TRANSACTIONS) throw new Error('The use case never ends.');
      // From text, like the cache on disk, so that no earlier reader sees the change.
      const [m, at] = [JSON.parse(text), ++clock.now];
      const committed = { m, ...transaction(m, at, []) };
      journal.keep(committed, at);
      return committed;
    },
  };
  return journal;
}

function memoryWorkspace() {
  const files = new Map<string, string>();
  const trees = new Map<string, Map<string, string>>();
  let writes = 0;
  const workspace = {
    folder: FOLDER,
    checkedOut: 'main',
    filesIn: (tree) => trees.get(tree),
    files,
    write: (path) => void files.set(path, `blob${++writes}`),
    tree() {
      const id = createHash('sha1')
        .update(JSON.stringify([...files].sort()))
        .digest('hex');
      if (!trees.has(id)) trees.set(id, new Map(files));
      return id;
    },
    snapshot: async () => workspace.tree(),
    changes: async (from, to) =>
      trees.get(from) &&
      [...new Set([...trees.get(to).keys(), ...trees.get(from).keys()])]
        .filter((path) => trees.get(from).get(path) !== trees.get(to).get(path))
        .map((path) => ({
          path,
          blob: trees.get(to).get(path) ?? null,
          kind: trees.get(to).has(path) ? (trees.get(from).has(path) ? 'modified' : 'added') : 'deleted',
          added: 1,
          removed: 0,
        })),
    patch: async () => '',
    keepText: (name) => `.mission/${name}`,
    pathsIn: async (tree) => [...trees.get(tree).keys()],
    pathsWith: async (tree, word) =>
      [...trees.get(tree)].flatMap(([path, text]) => (placesOfName(String(text), word).length ? path : [])),
    textIn: async () => '',
    textsAt: async (wanted) => wanted.map(({ tree, path }) => trees.get(tree)?.get(path)),
    /** The files of the scratch copy, as it was last filled. */
    copied: new Map(),
    inCopy: (action) =>
      action({
        folder: '/copy',
        env: {},
        async fill(tree, layers) {
          workspace.copied = new Map(trees.get(tree));
          for (const layer of layers)
            for (const path of layer.paths) workspace.copied.set(path, trees.get(layer.tree).get(path));
        },
      }),
    ignoredPaths: async () => [],
    filesAt: async () => [],
    branch: async () => workspace.checkedOut,
    stampOf: (path) => files.get(path),
    /** The paths of the files in `.mission/`. */
    records: new Set(),
    hasRecord: (path) => workspace.records.has(path),
    uncommitted: async () => [],
  };
  return workspace;
}

function note() {
  let value: unknown;
  return {
    read: () => value,
    write(written) {
      value = written;
    },
  };
}

/**
 * The ports of `src/app/ports.ts` for a project that exists only in memory. `world` is what a test may change:
 * `red` holds the commands that fail, `run` gives a check's result from the files that it finds, `missing` are the
 * programs that there aren't, `toolUses` are what an agent's transcript shows,
 * `opinion` is Jev's, and `onCheck` and `onJev` happen while those are waited for.
 */
export function memoryPorts(settings) {
  const world = {
    now: 0,
    red: new Set(),
    opinion: undefined,
    ran: [],
    missing: [],
    toolUses: undefined,
    run() {},
    onCheck() {},
    onJev() {},
  };
  const approved = new Set();
  const banners = new Map();
  const current = {
    ...DEFAULT_SETTINGS,
    ...settings,
    jev: { ...DEFAULT_SETTINGS.jev, baseUrl: 'https://jev.invalid' },
  };
  const ports = {
    now: () => world.now,
    journal: memoryJournal(world),
    workspace: memoryWorkspace(),
    async runCheck(command, { folder }) {
      const red = world.red.has(command);
      world.ran.push({ command, folder });
      world.onCheck();
      const files = folder === FOLDER ? ports.workspace.files : ports.workspace.copied;
      const usual = { code: red ? 1 : 0, timedOut: false, ms: 1, output: red ? `Error: ${command}` : '' };
      return { ...usual, ...world.run(command, files) };
    },
    missingPrograms: async (names) => names.filter((name) => world.missing.includes(name)),
    withLock: (_, action) => action(),
    approvals: {
      isApproved: () => (command) => approved.has(command),
      approve: (commands) => commands.map((command) => approved.add(command)),
    },
    settings: {
      of: () => current,
      current: () => ({ ok: true, value: { settings: current } }),
      commandLine: () => ({ ok: true, value: {} }),
    },
    secrets: { all: () => [], remember() {} },
    jev: {
      get hasKey() {
        return world.opinion !== undefined;
      },
      async ask() {
        world.onJev();
        return world.opinion;
      },
    },
    host: {
      attended: false,
      bypass: false,
      isSandboxed: () => false,
      transcriptTail: () => [],
      toolUses: () => world.toolUses,
      toolCalls: () => world.toolCalls,
    },
    processes: { startedBy: async () => [], living: async () => [] },
    notes: {
      banner: (key) => banners.get(key) ?? banners.set(key, note()).get(key),
      brief: () => note(),
      processes: note(),
      work: note(),
      formatterRun: () => note(),
      rewrites: note(),
      proofs: note(),
      copies: note(),
      agentBranch: note(),
    },
    writeReport: async () => {},
  };
  return { ports, world, settings: current };
}
