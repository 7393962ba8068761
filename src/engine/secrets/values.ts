/** Names that hold a digit and are no secret. */
const TECHNICAL =
  /(?<![a-z\d])(?:(?:sha|md|utf|base|argon|pbkdf|aes|rsa|[her]s|oauth|ed|v)-?\d+(?:id)?|[ie]\d+[ne]|k8s|2fa)(?![a-z\d])/gi;

/** Generated, as opposed to words with a number among them. */
export function looksRandom(value: string): boolean {
  const count = (pattern: RegExp): number => value.replace(TECHNICAL, '').match(pattern)?.length ?? 0;
  const digitFlips = count(/\d(?=[a-z])|[a-z](?=\d)/gi);
  const caseFlips = count(/[a-z](?=[A-Z])|[A-Z](?=[A-Z][a-z])/g);
  // Names in camel case flip too, but only once a word.
  return (
    value.length >= 12 &&
    (digitFlips >= Math.min(5, Math.max(3, value.length / 8)) || digitFlips + caseFlips > Math.max(5, value.length / 4))
  );
}

/** Letters mixed with digits or signs, so that it will not turn up in ordinary text. */
export const isDistinctive = (value: string): boolean =>
  looksRandom(value) ||
  (value.length >= 6 && /\p{L}/u.test(value) && /[\d@#$%^&]|[!*+?]\w/.test(value.replace(TECHNICAL, '')));

const SAYS_SO =
  /^(?:test(?:ing|s)?|dummy|fake|example|sample|placeholder|mock|stub|local(?:host)?|dev(?:elopment)?|your|changeme|insecure|unused|invalid|wrong|x{3,})$/;
const STOCK_WORDS =
  'test|dummy|fake|dev|local|pass(?:word|wd)?|secret|token|key|api|admin|root|user|guest|demo|postgres|mysql|mongo|redis|minio|app|db|jwt|ci|my|super|very|some|any|not|real|change|me|this|here|default|production|required|undefined|none|null|true|false|foo|bar|baz|abc(?:def)?|a';
const ONLY_STOCK_WORDS = new RegExp(`^(?:${STOCK_WORDS}){1,6}\\d{0,3}$|^0?1234(?:56?7?8?9?0?)?$|^(.)\\1*$`);

/** A value that anyone can see is made up, such as `postgres`, `test-secret` or `changeme123`. */
export function isTestValue(value: string): boolean {
  if (value.endsWith('EXAMPLE')) return true;
  const words = value.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  return (
    ONLY_STOCK_WORDS.test(value.toLowerCase().replace(/[-_.]/g, '')) ||
    (words.some((word) => SAYS_SO.test(word)) && !value.split(/[-_]/).some(looksRandom))
  );
}

export const isPath = (value: string): boolean =>
  /^(?:~|\.{1,2})\/|^[A-Z]:\\|^[\w./-]+\.(?:json|pem|key|crt|p12|txt|ya?ml|[cm]?[jt]s|py|md)$/.test(value) ||
  (/^\/[\w.-]+\/[\w./-]+$/.test(value) && !value.split('/').some(looksRandom));

/** Shorter values are words such as "true" or "admin"; masking those everywhere would garble the text. */
export const isLongEnough = (value: string): boolean => value.length >= 8 || isDistinctive(value);

const SECRET_NAME =
  /(?:^|_)(?:(?:API)?KEYS?|PASS|CREDENTIALS?|[A-Z]*(?:TOKEN|SECRET|PASS(?:WORD|WD|PHRASE)))(?:_|\d*$)|_(?:PWD?|SALT)$/i;
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|UR[LI]|NAME|TYPE|HELPER|MS|SECONDS|TTL|EXPIR\w+|LENGTH|HEADER|PREFIX|ALGORITHM|ISSUER|AUDIENCE|ENDPOINT|HOST|REGION|PROVIDER|ENABLED)$|^GIT_CONFIG_KEY_/i;

export function isSecretName(name: string): boolean {
  const spelt = name.replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, '_');
  return SECRET_NAME.test(spelt) && !ABOUT_A_SECRET.test(spelt);
}

/** The password in an address such as `postgres://app:…@db/shop`, as written and as the server gets it. */
export function passwordsInAddress(value: string): string[] {
  const [, user, password] = /^[\w+:]{1,30}:\/\/([^\s:/]*):([^\s/]+)@/.exec(value) ?? [];
  if (!password || password === user || /^\$[{A-Z]/.test(password) || isTestValue(password)) return [];
  return [password, new URLSearchParams(`p=${password.replace(/[+&]/g, encodeURIComponent)}`).get('p') ?? password];
}
