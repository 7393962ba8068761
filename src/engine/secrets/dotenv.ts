import {
  isDistinctive,
  isLongEnough,
  isPath,
  isSecretName,
  isTestValue,
  looksRandom,
  passwordsInAddress,
} from './values.ts';

/** A line that is commented out counts too: it is often the key of another environment. */
const ASSIGNMENT =
  /^[ \t#]*(?:(?:export|set)[ \t]+|\$env:)?([\w.-]+)[ \t]*(?:=|:[ \t])[ \t]*(?:(["'`])((?:\\.|(?!\2)[^\\])*)\2[ \t;,]*(?:#.*)?$|(.*))/gm;

/** Each name with each way to read its value, since dotenv libraries, Docker and shells differ over `#`, quotes and `\`. */
export function readDotenv(text: string): [name: string, value: string][] {
  return [...text.replace(/\r\n?/g, '\n').matchAll(ASSIGNMENT)].flatMap(([, name = '', , quoted, bare = '']) => {
    const unescaped = quoted?.replace(/\\(.)/g, (_, next: string) => (next === 'n' ? '\n' : next));
    const readings =
      quoted === undefined
        ? [bare.split(/(?:^|\s)#/)[0], bare.split('#')[0]].map((value) => value?.replace(/^["']|["']\s*$/g, ''))
        : [quoted, unescaped];
    return [...new Set(readings)].map((value = ''): [string, string] => [name, value.trim()]);
  });
}

/** What these name is public, however random it looks. */
const IDENTIFIER =
  /(?:^|_)(?:ID|UUID|SHA\d*|COMMIT|REV(?:ISION)?|VERSION|RELEASE|TAG|IMAGE|CHECKSUM|DIGEST|HOST(?:NAME)?|BUCKET|MODEL|NAME|PATH|DIR)$/i;
const REFERENCE = /^\$(?:\{.*\}|\(.*\)|[A-Z_]+)$|^<.*>$/;
/** As often a field's name as a secret: `SORT_KEY=created_at`. */
const SOME_KEY = /(?<!API|SECRET|ACCESS|PRIVATE|SIGNING|ENCRYPTION|MASTER)_KEYS?$/i;
const SHORTEST_RANDOM = 20;

function secretsOfEntry(name: string, value: string): string[] {
  if (REFERENCE.test(value) || isPath(value)) return [];
  const isNamed = isSecretName(name) && (!SOME_KEY.test(name) || isDistinctive(value));
  const whole = isNamed && !isTestValue(value) && !/^https?:\/\/[^@?]*$/.test(value) ? [value] : [];
  const inConnectionString = [...value.matchAll(/(?:^|[;&? ])(?:password|pwd)=([^;& ]+)/gi)]
    .map(([, password = '']) => password)
    .filter((password) => !isTestValue(password));
  // A webhook's address, a list of keys or a piece of JSON holds its secret among ordinary parts. A host's name is one.
  const parts = IDENTIFIER.test(name)
    ? []
    : value
        .replace(/(?<=:\/\/|@)[\w.-]{1,255}(?![^/\s]{0,255}@)/g, '')
        .split(value.includes('://') ? /[^\w+-]+/ : /[^\w+/-]+/)
        .filter((part) => part.length >= SHORTEST_RANDOM && looksRandom(part));
  return [...whole, ...passwordsInAddress(value), ...inConnectionString, ...parts];
}

/** The values that a name or their look shows to be secret. Modes, ports, hosts and made-up values are not. */
export function secretsInDotenv(text: string): string[] {
  const entries = readDotenv(text);
  // A local password is often just the name of the user or of the database.
  const names = new Set(entries.flatMap(([name, value]) => (/(?:USER|NAME|_DB|DATABASE)$/i.test(name) ? [value] : [])));
  return entries
    .flatMap(([name, value]) => secretsOfEntry(name, value))
    .filter((secret) => isLongEnough(secret) && (!names.has(secret) || looksRandom(secret)));
}
