import { withoutWrittenText } from '../jev/outbound.ts';
import { isFingerprint } from './fingerprint.ts';
import { maskKnown, secretsGivenIn } from './redact.ts';
import { maskShapes } from './shapes.ts';
import { isPath, isTestValue } from './values.ts';

const LOOPBACK = /\blocalhost\b|\b127\.0\.0\.1\b|\[::1\]/;
/** A pattern or a name that a check searches for, a key's first line included. */
const SEARCHED_FOR = /^[\\.(*^%]|\.[*+]|\[[\^\w]+-|^(?:process|os)\.|^-----BEGIN [A-Z ]+-----(?![\s\S]*[\w+/]{40})/;

/** Whether a check's command holds a real secret, as opposed to a variable's name or a value made up for a test. */
export function holdsSecret(command: string, secrets: readonly string[]): boolean {
  const real = secrets.filter((secret) => isFingerprint(secret) || !isTestValue(secret));
  if (maskKnown(command, real) !== command) return true;
  const isHarmless = (value: string): boolean =>
    isTestValue(value) ||
    isPath(value) ||
    SEARCHED_FOR.test(value) ||
    command.includes(`${value}:${value}`) ||
    (/^[a-z_-]{1,16}$/.test(value) && (LOOPBACK.test(command) || !/:\/\/|@|\s(?:-h|--host)\b/.test(command)));
  return !maskShapes(command).found.every((value) => isHarmless(value.replace(/[;,]$/, '')));
}

const COMMAND =
  /"input":\{(?:"\w+":(?:"(?:[^"\\]|\\.)*"|\w+),)*"command":("(?:[ !#-[\]-\uffff]|\\["\\/bfnrt]|\\u[\da-f]{4})*")/g;

/** The secrets on the command lines in a transcript's lines. What a command writes to a file is code, and is left out. */
export const secretsInCommands = (transcript: string[]): string[] =>
  transcript.flatMap((line) =>
    [...line.matchAll(COMMAND)].flatMap(([, json = '']) => secretsGivenIn(withoutWrittenText(JSON.parse(json)))),
  );
