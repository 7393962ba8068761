const DRIVE = /^(?:[\\/]{2}[?.][\\/])?([a-z]):(?:[\\/]|$)/i;

export const isWindowsPath = (path: string): boolean => DRIVE.test(path) || path.startsWith('\\\\');

/** One spelling for every system, Git Bash's: `D:\proj` becomes `/d/proj`. */
export function posixSpelling(path: string): string {
  if (!isWindowsPath(path)) return path.replace(/^\/cygdrive(?=\/[a-z](?:\/|$))/i, '');
  return path.replace(DRIVE, (_, drive: string) => `/${drive.toLowerCase()}/`).replaceAll('\\', '/');
}

/** Leaves `..` in place: after a link, only the disk knows where it leads. */
export function absolute(path: string, cwd: string): string {
  const spelt = posixSpelling(isWindowsPath(cwd) && !isWindowsPath(path) ? path.replaceAll('\\', '/') : path);
  return spelt.startsWith('/') ? spelt : `${posixSpelling(cwd).replace(/\/$/, '')}/${spelt}`;
}

/** One word that a shell reads back as this very text. */
export const shellQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
