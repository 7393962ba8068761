import type { Ecosystem } from './ecosystem.ts';
import { c } from './known/c.ts';
import { dart } from './known/dart.ts';
import { dotnet } from './known/dotnet.ts';
import { elixir } from './known/elixir.ts';
import { go } from './known/go.ts';
import { javascript } from './known/javascript.ts';
import { jvm } from './known/jvm.ts';
import { php } from './known/php.ts';
import { python } from './known/python.ts';
import { ruby } from './known/ruby.ts';
import { rust } from './known/rust.ts';
import { swift } from './known/swift.ts';

export const ECOSYSTEMS: Ecosystem[] = [javascript, python, go, rust, jvm, dotnet, swift, ruby, php, elixir, c, dart];

/** An id that this release doesn't know is left out. */
export const ecosystemsNamed = (ids: string[]): Ecosystem[] => ECOSYSTEMS.filter(({ id }) => ids.includes(id));

/** The ecosystem in whose language the file is written. */
export function languageOf(path: string): Ecosystem | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '';
  return ECOSYSTEMS.find(({ extensions }) => extensions.includes(extension));
}
