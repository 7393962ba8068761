// A preload. KILL_AT="<n> <share>" kills the process at its nth change to the disk, after that share of the bytes of a
// write. FULL_UNDER=<folder> fails all that needs space there with ENOSPC.
const fs = require('node:fs');

const [killAt, share] = (process.env.KILL_AT ?? '').split(' ').map(Number);
const fullUnder = process.env.FULL_UNDER;
const WRITES = ['writeFileSync', 'appendFileSync', 'writeSync'];
const MAKES = ['mkdirSync', 'mkdir'];
const OTHERS = ['renameSync', 'truncateSync', 'fdatasyncSync', 'rmSync', 'rmdir', 'utimes'];

const paths = new Map();
const { openSync } = fs;
fs.openSync = (path, ...rest) => {
  const file = openSync(path, ...rest);
  paths.set(file, String(path));
  return file;
};

let changes = 0;
let nested = false;
for (const name of [...WRITES, ...MAKES, ...OTHERS]) {
  const real = fs[name];
  fs[name] = (target, ...rest) => {
    const path = typeof target === 'number' ? paths.get(target) : String(target);
    if (nested || !path) return real(target, ...rest);
    nested = true;
    try {
      const writes = WRITES.includes(name);
      if (++changes === killAt) {
        if (writes) real(target, Buffer.from(rest[0]).subarray(0, Math.round(Buffer.byteLength(rest[0]) * share)));
        process.kill(process.pid, 'SIGKILL');
      }
      if (fullUnder && path.startsWith(fullUnder) && (writes || (MAKES.includes(name) && !fs.existsSync(path)))) {
        const error = Object.assign(new Error(`ENOSPC: no space left on device, '${path}'`), { code: 'ENOSPC' });
        if (name === 'mkdir') return process.nextTick(rest.at(-1), error);
        if (writes) real(target, '');
        throw error;
      }
      return real(target, ...rest);
    } finally {
      nested = false;
    }
  };
}
