import { posix } from 'node:path';
import { isTest, type Layout } from '../ecosystems/layout.ts';

const DOTENV = /^\.env(?:[.*_-].*)?$|\.env$/;
const NOT_SECRET = /(?:^|[._-])(?:example|sample|template|tmpl|dist|defaults|schema)(?:[._-]|$)|\.(?:[cm]?[jt]s|md)$/;
const KEY = /\.(?:pem|key|p12|pfx|jks|keystore|ppk)$|^id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?$/;
const PUBLIC_KEY = /(?:^|[._-])(?:pub|public|pubkey|ca|cert|cacert|chain|fullchain)\.(?:pem|key)$/;
const LOGINS = /^(?:[._]netrc|\.pgpass|\.pypirc|\.git-credentials|\.credentials\.json)$/;
const FOLDERS = /(?:^|\/)\.(?:ssh|aws|gnupg)(?:\/|$)/;
const IN_HOME = /^(?:\.npmrc|\.docker\/config\.json|\.kube\/config|\.config\/gh\/hosts\.yml|\.config\/gcloud\/.*)$/;
const OTHER_DOTENV = /^\.(?:envrc|flaskenv|dev\.vars)(?:\.|$)/;

/** Whether a file of this name sets a project's variables, and is no template for one that does. */
export function isDotenv(name: string): boolean {
  const lower = name.toLowerCase();
  return (DOTENV.test(lower) || OTHER_DOTENV.test(lower)) && !NOT_SECRET.test(lower);
}

export const isDotenvTemplate = (name: string): boolean =>
  /(?:^|[._-])env(?:[._-]|$)/i.test(name) && NOT_SECRET.test(name.toLowerCase());

/** A key or certificate among the tests is a fixture. */
export const isTestKey = (path: string, layout: Layout): boolean =>
  KEY.test(posix.basename(path).toLowerCase()) && isTest(path, layout);

/** Whether a credential's name or folder says that only tests use it. */
export const isForTests = (path: string, layout: Layout): boolean =>
  /(?:^|[._-])(?:test(?:s|ing)?|ci|e2e)(?:[._-]|$)/i.test(posix.basename(path)) || isTest(path, layout);

/** Judged by name alone, in any case. */
export function isCredential(path: string): boolean {
  const lower = path.toLowerCase();
  const name = lower.slice(lower.lastIndexOf('/') + 1);
  if (FOLDERS.test(lower)) return !name.endsWith('.pub');
  if (LOGINS.test(name)) return true;
  return (DOTENV.test(name) || (KEY.test(name) && !PUBLIC_KEY.test(name))) && !NOT_SECRET.test(name);
}

/** Files that hold logins only in the home folder: a project's `.npmrc` is ordinary configuration. */
export const isHomeCredential = (pathInHome: string): boolean => IN_HOME.test(pathInHome.toLowerCase());

const KEY_FILE =
  /^(?:Bag Attributes[\s\S]*?|\s*|\s*\{[\s\S]*"private_key": ?")-----BEGIN [A-Z ]*(?:PRIVATE KEY|CERTIFICATE|EC PARAMETERS)|^PuTTY-User-Key-File/;

/** Whether a file with this text is a private key or a service account's file. Source code that quotes a key is not. */
export const isPrivateKey = (text: string): boolean =>
  (text.includes('PRIVATE KEY') || text.startsWith('PuTTY')) && KEY_FILE.test(text);
