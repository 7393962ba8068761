import { isLongEnough, isPath, isSecretName, passwordsInAddress } from './secret-values.ts';

const MASK = '[redacted]';

/** The values of the variables whose names say that they are secret, and the passwords in addresses. */
export function secretsIn(env: Record<string, string | undefined>): string[] {
  const values = Object.entries(env).flatMap(([name, value = '']) =>
    isSecretName(name) && !isPath(value) ? [value.trim()] : passwordsInAddress(value),
  );
  return [...new Set(values.filter(isLongEnough))];
}

// Linear time: each pattern starts at a fixed word, and each run is either bounded or consumed by the match.
const WHOLE_SECRETS = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\w\s+/=\\:,]+|-(?!----END)){0,2000}(?:-----END [A-Z ]{1,40}-----)?/g,
  /(?<![\w-])sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}/g,
  /\b(?:[sr]k_(?:live|test)|whsec|gh[pousr]|npm|hf)_[A-Za-z\d]{20,}/g,
  /\b(?:github_pat_|glpat-|xox[abeprs]-|pypi-AgE|AIza)[\w-]{20,}/g,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
];

const NAME = '(?:api[_-]?key|(?:access|secret|private)[_-]?key|secret|token|passw(?:or)?d|passphrase)';

/** The first group is the label, which stays. */
const LABELLED_SECRETS = [
  /(:\/\/[^\s:@/]{0,200}:)(?![$<{])[^\s@/]{1,200}(?=@)/g,
  /(\bauthorization["']?[:=] {0,3}["']?(?:bearer|basic|token) )[\w.~+/=-]{8,}/gi,
  /(\bBearer )(?=[\w.~+/-]{0,60}\d)[\w.~+/=-]{16,}/g,
  /((?:(?:API|ACCESS|SECRET|PRIVATE)_?KEY|SECRET|TOKEN|PASSW(?:OR)?D)=["']?)(?![$<{[=])[^\s"'`]{6,}/g,
  new RegExp(`(${NAME}["']? {0,3}[:=] {0,3}["'])(?![$<{[])(?=[^\\s"']{0,60}\\d)[^\\s"']{8,500}(?=["'])`, 'gi'),
  // Without quotes it may be an identifier or a call, so it takes a longer run with digits among its letters.
  new RegExp(`(${NAME}(?:=|: ))(?=[\\w+/-]{0,60}\\d[a-z]{1,8}\\d)[\\w+/=-]{12,500}(?![\\w(.])`, 'gi'),
];

/** A secret may be quoted in JSON or a URL, or printed a line at a time. Longest first, as one may hold another. */
function spellings(secrets: readonly string[]): string[] {
  return secrets
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(secret.toWellFormed()),
      ...secret.split(/[\r\n]+/),
    ])
    .filter(isLongEnough)
    .sort((a, b) => b.length - a.length);
}

/** Masks the given values and whatever has the shape of a credential. Redact before cutting: half a key has no shape. */
export function redact(text: string, secrets: readonly string[]): string {
  let clean = text;
  for (const spelling of new Set(spellings(secrets))) clean = clean.replaceAll(spelling, MASK);
  for (const shape of WHOLE_SECRETS) clean = clean.replace(shape, MASK);
  for (const shape of LABELLED_SECRETS) clean = clean.replace(shape, `$1${MASK}`);
  return clean;
}
