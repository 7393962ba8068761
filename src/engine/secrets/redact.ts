import { isFingerprint, maskFingerprint } from './fingerprint.ts';
import { MASK, maskShapes } from './shapes.ts';
import { isDistinctive, isLongEnough, isPath, isSecretName, isTestValue, passwordsInAddress } from './values.ts';

/** Each is searched for in the whole text, so their number bounds the time. */
const MAX_FOUND = 50;
const MAX_FOUND_CHARS = 500;

/** The values of the variables whose names say that they are secret, and the passwords in addresses. */
export function secretsIn(env: Record<string, string | undefined>): string[] {
  const values = Object.entries(env).flatMap(([name, value = '']) =>
    isSecretName(name) && !isPath(value) ? [value.trim()] : passwordsInAddress(value),
  );
  return [...new Set(values.filter(isLongEnough))];
}

/** A value that was found under a label can be masked elsewhere, unless it is also a word. */
const unmistakable = (found: string[]): string[] =>
  found
    .filter((value) => value.length <= MAX_FOUND_CHARS && isDistinctive(value) && !isTestValue(value) && !isPath(value))
    .slice(0, MAX_FOUND);

/** The secrets that a text gives away by their shape or label, to be masked wherever they turn up bare. */
export const secretsGivenIn = (text: string): string[] => unmistakable(maskShapes(text).found);

/** A secret may be quoted in JSON or a URL, or printed a line at a time. Longest first, as one may hold another. */
export function spellings(secrets: readonly string[]): string[] {
  const all = secrets.flatMap((secret) => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret.toWellFormed()),
    ...secret.split(/[\r\n]+/),
  ]);
  return [...new Set(all)].filter(isLongEnough).sort((a, b) => b.length - a.length);
}

const maskValues = (text: string, values: string[]): string =>
  values.reduce((now, value) => now.replaceAll(value, MASK), text);

/** One list serves every string of an event or a report, so it is spelt out once. */
const spelt = new WeakMap<readonly string[], string[]>();

/** Masks the given secrets alone, each a value or a fingerprint. */
export function maskKnown(text: string, secrets: readonly string[]): string {
  const values = spelt.get(secrets) ?? spellings(secrets.filter((secret) => !isFingerprint(secret)));
  spelt.set(secrets, values);
  return secrets.filter(isFingerprint).reduce(maskFingerprint, maskValues(text, values));
}

/** Masks the given secrets and whatever has the shape of a credential. Redact before cutting: half a key has no shape. */
export function redact(text: string, secrets: readonly string[]): string {
  const { masked, found } = maskShapes(maskKnown(text, secrets));
  return maskValues(masked, spellings(unmistakable(found)));
}
