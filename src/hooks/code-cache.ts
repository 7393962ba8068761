import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';

// The bundler loads this ahead of each hook. It keeps V8's bytecode for the large chunks, since compiling them is half
// of what a hook adds to Node's own start-up. Node has such a cache of its own only from version 22.

/** A chunk's name holds the hash of its code, so a cache under that name is never stale. */
const CHUNK = /-[A-Z0-9]{8}\.cjs$/;
const WORTHWHILE_LENGTH = 8000;

function cachedAt(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/** V8 does not verify a cache, so it is flushed before it gets its name. One that can't be written costs only time. */
function save(folder: string, path: string, script: Script): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.${process.pid}`, script.createCachedData(), { flush: true });
    renameSync(`${path}.${process.pid}`, path);
  } catch {}
}

function cacheIn(folder: string): void {
  const { extensions } = createRequire(process.execPath);
  const uncached = extensions['.js'];
  extensions['.cjs'] = (module, filename) => {
    const code = CHUNK.test(filename) ? readFileSync(filename, 'utf8') : '';
    if (code.length < WORTHWHILE_LENGTH) return uncached(module, filename);
    // One for each caller, since a cache holds only the functions that its first run used.
    const path = join(folder, [basename(filename), basename(module.parent?.filename ?? ''), process.version].join('.'));
    const cachedData = cachedAt(path);
    const script = new Script(`(function(module,exports,require,__filename,__dirname){${code}\n})`, {
      filename,
      cachedData,
    });
    // At exit, so that it also holds the functions that were compiled on first use.
    if (!cachedData || script.cachedDataRejected) process.once('exit', () => save(folder, path, script));
    script.runInThisContext()(module, module.exports, (id: string) => module.require(id), filename, dirname(filename));
  };
}

const data = process.env.CLAUDE_PLUGIN_DATA;
if (data) cacheIn(join(data, 'code-cache'));
