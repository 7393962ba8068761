import { isDistinctive, isPath, isSecretName, looksRandom } from './values.ts';

export const MASK = '[redacted]';

/** Each pattern has two groups: a label, which stays, and the value. `holds` has the last word on a match. */
type Shape = [pattern: RegExp, holds?: (value: string, label: string, before: string) => boolean];

// Linear time: each pattern starts at a fixed word or sign, and each run is either bounded or consumed by the match.
const UNLABELLED: Shape[] = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\w\s+/=\\:,]+|-(?!----END)){0,2000}(?:-----END [A-Z ]{1,40}-----)?/,
  /(?<![\w-])sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}/,
  /\b(?:[sr]k_(?:live|test)|whsec|gh[pousr]|npm|hf)_[A-Za-z\d]{20,}/,
  /\b(?:github_pat_|glpat-|xox[abeprs]-|pypi-AgE|AIza)[\w-]{20,}/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
].map(({ source }) => [new RegExp(`()(${source})`, 'g')]);

const NAME = '(?:api[_-]?key|(?:access|secret|private)[_-]?key|secret|token|passw(?:or)?d|passphrase)';
const NO_VARIABLE = String.raw`(?![$<{[)}\]]|%\w+%|%s\b)`;
/** A shell's word, less its quotes. */
const WORD = String.raw`${NO_VARIABLE}((?<=')[^'\n]{1,200}(?=')|(?<=")[^"\n]{1,200}(?=")|(?!-)[^\s"'\`;|&)]{1,200})`;

const isPassword = (value: string): boolean =>
  isDistinctive(value) && !isPath(value) && !/^[\w.]+[([]|:\/\/|^[a-z_]+(?:\.[a-z_]\w*)+$|^\d+-[a-z]+$/i.test(value);
const isKey = (value: string): boolean =>
  looksRandom(value) && !isPath(value) && !/^(?:sha\d+|md5)[-:]|^[A-Z\d]+(?:_[A-Z\d]+)+$/.test(value);

const SETTINGS: Shape[] = [
  [/(:\/\/[^\s:@/]{0,200}:)(?![$<{[])([^\s/"]{1,200})(?=@)/g],
  [/(https?:\/\/)([\w-]{20,200})(?=:?@)/g, isKey],
  [/(\bauthorization["']?[:=] {0,3}["']?(?:bearer|basic|token) )([\w.~+/=-]{8,})/gi],
  [/(\bBearer )(?=[\w.~+/-]{0,60}\d)([\w.~+/=-]{16,})/g],
  [/((?:(?:API|ACCESS|SECRET|PRIVATE)_?KEY|SECRET|TOKEN|PASSW(?:OR)?D)=["']?)(?![$<{[=])([^\s"'`]{6,})/g],
  [new RegExp(`(${NAME}["']? {0,3}[:=] {0,3}["'])(?![$<{[])(?=[^\\s"']{0,60}\\d)([^\\s"']{8,500})(?=["'])`, 'gi')],
  // Without quotes it may be an identifier or a call, so it takes a longer run with digits among its letters.
  [new RegExp(`(${NAME}(?:=|: ))(?=[\\w+/-]{0,60}\\d[a-z]{1,8}\\d)([\\w+/=-]{12,500})(?![\\w(]|\\.\\w)`, 'gi')],
  [new RegExp(`(_(?:PASS|PWD)=["']?)${WORD}`, 'g'), isPassword],
  [
    /(\b[A-Z][A-Z\d_]{0,60}_KEY(?:=|: )["']?)([\w+/=-]{12,500})/g,
    (value, label) => isKey(value) && isSecretName(label.replace(/\W+$/, '')) && !OTHER_KEY.test(label),
  ],
  [/([?&](?:key|sig|signature|auth)=|\bauthorization: |\bcookie: [\w.-]{1,60}=)([\w%.+/=-]{12,500})/gi, isKey],
];

/** `-p` and `-u` mean other things to other programs. */
const optionOf = (programs: string, option: string): Shape => [
  new RegExp(String.raw`( ${option})(?<=\b(?:${programs}) (?:[^\n|;&]|\\\n|(?<![& ])&){0,600}?)${WORD}`, 'g'),
];
const USER = String.raw`[ =]?["']?[^\s:"']{0,200}:`;

const COMMAND_LINES: Shape[] = [
  optionOf(String.raw`curl(?:\.exe)?`, `(?:-[a-zA-Z]{0,5}[uU]|--(?:proxy-)?user)${USER}["']?`),
  optionOf('https?|xh', `(?:-a|--auth)${USER}`),
  optionOf(String.raw`mysql\w{0,8}|mariadb|7z`, `-p["']?`),
  optionOf('mongo(?:sh|dump|restore|import|export)?|(?:docker|podman|az|oc|registry) login', `-p ["']?`),
  optionOf('redis-cli', `(?:-a|--pass) ["']?`),
  optionOf('sqlcmd|bcp|mosquitto_[ps]ub', `-P ["']?`),
  [new RegExp(`(\\bsshpass -p ?["']?|-pass(?:in|out)? pass:|-(?:store|key)pass ["']?)${WORD}`, 'g')],
  [new RegExp(`(--(?:[a-z]{1,12}-)?pass(?:word|wd|phrase)?=["']?)${WORD}`, 'g')],
  [
    new RegExp(`(--(?:[a-z]{1,12}-){0,2}(?:pass(?:word|wd|phrase)?|token|secret|api-?key)[ =]["']?)${WORD}`, 'g'),
    isPassword,
  ],
  [/((?:\s-u|--user) ["']?)([\w-]{12,200})(?=:["']?\s)/g, isKey],
];

const PASSWORD_WORD =
  '(?<![a-z])(?:pass(?:word|wd|phrase|code|wort)|pwd?|mot de passe|contraseña|senha|пароль|密码|パスワード)';
const KEY_WORD =
  '(?<![a-z])(?:(?:api)?key|token|secret|credentials?|schlüssel|clé(?: api)?|clave(?: api)?|ключ|密钥|令牌|キー|トークン)';
const VERB = String.raw` (?:is|was|ist|est|es|to|should be|will be)(?: now| still)?\b`;
const WHOSE = String.raw` (?:for|of|to|on|from|in|I|we)(?: [\w.@'-]{1,40}){1,4}?(?:${VERB}|(?=:\s))`;
/** "is", "for staging is", a colon or just a space, with any quotes and Markdown. */
const LINK = String.raw`(?:(?:${WHOSE}|${VERB})?[*\`"']{0,2}(?:\s{0,2}[:=]\*{0,2}\s{0,4}|\s{1,2})| ?[是为は：]{1,2} ?)[*\`"'“‘(]{0,3}`;
const KEY_VALUE = String.raw`([\w+/=-]{12,500}(?:[.:~][\w+/=-]{6,500}){0,3})`;

const OTHER_KEY =
  /(?:cache|primary|foreign|idempotency|partition|sort|public|row|object|storage|lookup|gpg|page|cursor)[ _-](?:key|token)[^a-z]/i;
/** As in "the checksum of the key is …", where the value is a hash. */
const ABOUT_ONE =
  /\b(?:commit|revision|checksum|sha-?\d*|md5|hash|digest|fingerprint|uuid|id) (?:of|for|that|which|with) [^.,;\n]*$/i;
const NAMES_A_HASH = /\b(?:commit|revision|checksum|sha-?\d*|md5|hash|digest|fingerprint|uuid|id)\b/i;

const isStated = (label: string, before: string): boolean => !ABOUT_ONE.test(before) && !NAMES_A_HASH.test(label);
/** A rule such as `length>=8`, or a mail address. */
const NO_PASSWORD = /^[a-z_]+[<>=]+\d+$|^[\w.+-]+@[\w-]+(?:\.[a-z]+)+$/i;

const SENTENCES: Shape[] = [
  [
    new RegExp(
      String.raw`(${PASSWORD_WORD}${LINK})${NO_VARIABLE}([!-~]{5,200}?)(?=[.,;:?)*\`"'”’]{0,4}(?:[^!-~]|$)|["'\`][,}\]])`,
      'gi',
    ),
    (value, label, before) =>
      isStated(label, before) &&
      !value.includes(MASK) &&
      !NO_PASSWORD.test(value) &&
      (isPassword(value) || (/ is [`"'“‘]$/.test(label) && /^[\w-]{8,}$/.test(value))),
  ],
  [
    new RegExp(`(${KEY_WORD}${LINK})${KEY_VALUE}`, 'gi'),
    (value, label, before) => isKey(value) && isStated(label, before) && !OTHER_KEY.test(before.slice(-12) + label),
  ],
  [
    /((?:^|\s)[`"']?)([^\s`"']{6,200})(?=[`"']? (?:as|is) (?:the|my|our|your) (?:\w{1,20} )?(?:api[ _-]?key|token|secret|password)(?:[.,;]|$| (?:for|to|and|when|in)\b))/gim,
    (value, _, before) => isPassword(value) && !NAMES_A_HASH.test(before.slice(-10)),
  ],
];

const SHAPES = [...UNLABELLED, ...SETTINGS, ...COMMAND_LINES, ...SENTENCES];

/** Masks what its shape or its label shows to be a secret, and gives the values that it masked. */
export function maskShapes(text: string): { masked: string; found: string[] } {
  const found = new Set<string>();
  let masked = text;
  for (const [pattern, holds] of SHAPES)
    masked = masked.replace(pattern, (match: string, label: string, value: string, at: number, whole: string) => {
      if (holds && !holds(value, label, whole.slice(Math.max(0, at - 60), at))) return match;
      found.add(value);
      return label + MASK;
    });
  return { masked, found: [...found] };
}
