import { createHash } from 'node:crypto';
import { MASK } from './shapes.ts';

/**
 * A fingerprint finds a secret in text without holding it: its length, a sum that picks the places worth hashing, a salt
 * and 32 bits of a salted hash. It travels in lists of secrets, told apart by a first character that no variable can hold.
 */
const MARK = '\0';
const SUMS = 256;

export const isFingerprint = (secret: string): boolean => secret.startsWith(MARK);

const hashOf = (salt: string, value: string): string =>
  createHash('sha256').update(salt).update(value).digest('hex').slice(0, 8);

export function fingerprintOf(secret: string, salt: string): string {
  const sum = secret.split('').reduce((total, unit) => total + unit.charCodeAt(0), 0);
  return `${MARK}${[secret.length, sum % SUMS, salt, hashOf(salt, secret)].join(':')}`;
}

export function maskFingerprint(text: string, fingerprint: string): string {
  const [size, wanted, salt = '', hash] = fingerprint.slice(MARK.length).split(':');
  const [length, wantedSum] = [Number(size), Number(wanted)];
  let [sum, missed] = [0, ''];
  for (let end = 1; end <= text.length; end++) {
    sum += text.charCodeAt(end - 1) - (end > length ? text.charCodeAt(end - 1 - length) : 0);
    if (end < length || sum % SUMS !== wantedSum) continue;
    const piece = text.slice(end - length, end);
    if (piece !== missed && hashOf(salt, piece) === hash) return text.replaceAll(piece, MASK);
    missed = piece;
  }
  return text;
}
