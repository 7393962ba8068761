import { languageOf } from '../ecosystems/all.ts';
import { wordsOfName } from '../proof/signs/name-uses.ts';
import { blocksIn } from './blocks.ts';
import { sentencesIn } from './sentences.ts';
import { isDocument } from './specs.ts';

/** What a statement orders that the files alone can contradict. `name` is a file's for `change` and `create`. */
export type Demand = { kind: 'change' | 'create' | 'add' | 'remove'; name: string; renamedTo?: string };

const EDITS = 'update|edit|modify|change|rewrite|reword|extend|correct|translate|bump|replace';
const WRITES = 'document|describe|mention|explain|note|record|list|append|put|write';
const ADDS = 'add|create|introduce|implement|support|accept|expose|provide';
const REMOVES = 'remove|delete|drop|rename';
const isOneOf = (verbs: string, verb: string): boolean => verbs.split('|').includes(verb);

const ORDER = new RegExp(
  `(^|[:;] |,? (?:and|then) |, )(?:(?:please|also|then|finally),? ){0,2}(${EDITS}|${WRITES}|${ADDS}|${REMOVES}|fix) `,
  'gi',
);
/** A sentence with one of these leaves a choice. */
const HEDGED =
  /\b(?:if|unless|or|either|optional(?:ly)?|maybe|perhaps|later|(?:as|where|when) (?:needed|necessary|appropriate))\b/i;
/** After one of these, a verb is forbidden, is an example, or says what the product does when it runs. */
const NO_ORDER =
  /n['’]t\b|\b(?:not|never|no|non|without|avoid|out of scope|future|e\.g|examples?|such as|should|must|will|can|may|would|makes?|lets?|have|when(?:ever)?|on|after|before|each|every|run|reproduce|steps?)\b/i;
const ASIDE =
  /[,;:] | [-–—] | \(|\b(?<![-./`])(?:that|which|who|where|when|while|so|because|since|but|except|like|as|such as|e\.g|using|by|with|without|than|instead|about|how|what|to (?!the\b|an?\b)[a-z]+(?= ))\b(?![-/`]|\.\w)/;

const FILE =
  /(?<![\w./-])(?:\.\/)?([\w./-]*\w\.[a-z]\w{0,7}|README|CHANGELOG|Makefile|Dockerfile|readme|changelog)(?![\w/(-]|\.\w)/g;
const IS_OBJECT = /^(?:(?:the|a|an|new|file|both) |\S+\.\w+`? and )*[`'"]?$/;
const ENDS_OBJECT = /^[`'"]?(?: file)?(?:[.!]?\s*$| (?:and|to|for|accordingly|too|also)\b)/;
const IS_PLACE = /\b(?:to|in|into) (?:the )?[`'"]?$/;
const IS_SOURCE = /\bfrom (?:the )?[`'"]?$/;
const ONLY_REFERS =
  /(?:ed|shown|given|found|written|links?|references?|pointers?|paths?|similar|next|according|calls?|access) (?:to|in|into|from) (?:the )?[`'"]?$/;
const LIVES_ELSEWHERE = /(?:^|[\s`])--\w|\b(?:option|flag|command|support|mode|test)s?\b/;
const DATA = /\.(?:csv|tsv|log|db|sqlite|jsonl?|txt|out)$/;
const MANIFEST = /(?:^|\/)(?:package|[jt]sconfig|composer|requirements[\w-]*)\.\w+$/;

function fileDemands(verb: string, object: string): Demand[] {
  return [...object.matchAll(FILE)].flatMap(({ 0: found, 1: name = '', index }): Demand[] => {
    const [before, after] = [object.slice(0, index), object.slice(index + found.length)];
    if (!ENDS_OBJECT.test(after)) return [];
    if (IS_OBJECT.test(before)) {
      const isNew = isOneOf('add|create', verb) && (isDocument(name) || (name.includes('/') && !!languageOf(name)));
      if (isNew) return /\bto\b|\band\b/.test(after) ? [] : [{ kind: 'create', name }];
      return isOneOf(`${EDITS}|${REMOVES}`, verb) ? [{ kind: 'change', name }] : [];
    }
    // A fault is often mended elsewhere than where it shows, and a file's options and tests may be in other files.
    if (languageOf(name) && (verb === 'fix' || LIVES_ELSEWHERE.test(before))) return [];
    if (ONLY_REFERS.test(before) || (DATA.test(name) && !MANIFEST.test(name))) return [];
    if (isOneOf('implement|support|accept', verb) && !languageOf(name)) return [];
    const isPlace = IS_PLACE.test(before) || (isOneOf(REMOVES, verb) && IS_SOURCE.test(before));
    return isPlace && !/\bto \S*$/.test(isOneOf(`${EDITS}|rename`, verb) ? before : '')
      ? [{ kind: 'change', name }]
      : [];
  });
}

const THING =
  'option|flag|switch|function|method|class|field|property|parameter|argument|setting|variable|constant|helper|type|key';
const NAMED = new RegExp(
  String.raw`^(?:(?:the|an?|new|old|unused|deprecated|${THING}|called|named) )*(\x60?)(--[a-z][\w-]*|[A-Za-z_]\w*)(\([^()]*\))?(?:[ =][A-Z<][\w>]*)?\1( (?:${THING})\b)?(?=[.!]?$| )(.*)`,
  's',
);
const WHOLE_PROJECT = /\b(?:everywhere|throughout|across|(?:whole|entire) (?:project|code ?base|repo\w*))\b/i;
const NEW_NAME = /\bto `?(--[\w-]+|\w+)(?![\w-]|\.\w)/;

function nameDemands(verb: string, object: string): Demand[] {
  const [, quote, name = '', call, thing, rest = ''] = NAMED.exec(object) ?? [];
  const isFlag = name.startsWith('--');
  // A name with capitals only inside, such as GitHub or iOS, may be a product's.
  const isCode =
    isFlag ||
    quote ||
    call ||
    name.includes('_') ||
    (thing && /[a-z][A-Z]/.test(name)) ||
    /^[a-z]{2,}[A-Z][a-z]/.test(name);
  if (!isCode || name.length < 3) return [];
  // In "a `foo` test", the name only describes what is asked for.
  if (!thing && !/^(?:[.!]?\s*$| (?:to|and|in|for|from|of|on|everywhere|throughout|across)\b)/.test(rest)) return [];
  if (isOneOf(ADDS, verb)) return [{ kind: 'add', name }];
  if (!isOneOf(REMOVES, verb)) return [];
  const isPartial =
    /\b(?:in|from|of|on|for)\b/.test(rest) ||
    (!isFlag && wordsOfName(name).length < 2) ||
    /param|arg|variable/.test(thing ?? '');
  if (isPartial && !WHOLE_PROJECT.test(rest)) return [];
  if (verb !== 'rename') return [{ kind: 'remove', name }];
  const renamedTo = NEW_NAME.exec(rest)?.[1];
  return renamedTo ? [{ kind: 'remove', name, renamedTo }] : [];
}

/** A longer sentence is not read, which bounds the time. */
const MAX_SENTENCE_CHARS = 600;

function demandsOfSentence(sentence: string): Demand[] {
  if (sentence.length > MAX_SENTENCE_CHARS || sentence.endsWith('?') || HEDGED.test(sentence)) return [];
  // Words in quotes are a message or a command.
  const text = sentence.replace(/"[^"]* [^"]*"|“[^”]*”|`(?!--|\w+\()[^` ]+ [^`]*`(?![\w-])/g, '…');
  const orders = [...text.matchAll(ORDER)];
  return orders.flatMap(({ 0: found, 1: joint = '', 2: verb = '', index }, at) => {
    const before = text.slice(0, index);
    if (NO_ORDER.test(before) || (joint.startsWith(' ') && /\b(?:that|which|to|so)\b/.test(before))) return [];
    const [object = ''] = text.slice(index + found.length, orders[at + 1]?.index).split(ASIDE, 1);
    return [fileDemands, nameDemands].flatMap((read) => read(verb.toLowerCase(), object.trimEnd()));
  });
}

/** Only a plain order in English counts: whatever could be read in two ways demands nothing. */
export const demandsIn = (statement: string): Demand[] =>
  blocksIn(statement)
    .flatMap(({ kind, text }) => (kind === 'prose' ? sentencesIn(text) : []))
    .flatMap(demandsOfSentence);

/** Whether the items under this heading or lead-in are no orders. */
export const isLeadInToNoOrders = (leadIn: string): boolean => NO_ORDER.test(leadIn) || HEDGED.test(leadIn);
