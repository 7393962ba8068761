/** `born` tells a process from a later one with the same pid. */
export type ProcessRow = { pid: number; parent: number; group: number; born: string };

export type Member = Pick<ProcessRow, 'pid' | 'born'>;

const identity = ({ pid, born }: Member): string => `${pid} ${born}`;

export function stillLiving<T extends Member>(members: T[], table: ProcessRow[]): T[] {
  const living = new Set(table.map(identity));
  return members.filter((member) => living.has(identity(member)));
}

/** These processes and all that descend from them now. A child must be seen before its parent dies, or the link is lost. */
export function withDescendants(roots: number[], table: ProcessRow[]): Member[] {
  const pids = new Set(roots);
  for (let known = 0; known < pids.size; ) {
    known = pids.size;
    for (const { pid, parent, group } of table) if (pids.has(parent) || pids.has(group)) pids.add(pid);
  }
  return table.filter(({ pid }) => pids.has(pid)).map(({ pid, born }) => ({ pid, born }));
}

export type ProcessWithCommand = ProcessRow & { command: string };
