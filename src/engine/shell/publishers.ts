import { byName } from './call.ts';
import { knownStart } from './marks.ts';
import { type Options, readOptions } from './options.ts';

/** Whether these arguments make a program publish, or change something on another machine. */
type Publishes = (args: string[]) => boolean;

interface Manner {
  /** The options that take a value and may come before the subcommand. */
  valued?: string;
  /** The options with which it only reports, besides `--dry-run`. */
  dry?: string;
}

const isDryRun = (arg: string): boolean => /^--?(?:help|dry-?run(?:=(?!false$|none$).*)?|whatif)$/i.test(arg);

const when =
  (test: (words: string, options: Options) => boolean, { valued, dry = '' }: Manner = {}): Publishes =>
  (args) => {
    const options = readOptions(args, valued);
    return !options.has(dry) && test(options.operands.join(' '), options);
  };

/** `pattern` is a regular expression for whole words at the start of the operands. */
function verbs(pattern: string, manner?: Manner): Publishes {
  return when((words) => new RegExp(`^(?:${pattern})(?: |$)`).test(words), manner);
}

const always = (dry = ''): Publishes => when(() => true, { dry: `version h ${dry}` });
const either =
  (...tests: Publishes[]): Publishes =>
  (args) =>
    tests.some((test) => test(args));

const LOCAL_HOST = /^(?:[^.]*|127\..*|0\.0\.0\.0|.*\.(?:localhost|local|test|docker\.internal))$/;

/** An address whose host is not known is most often the project's own server. */
function isRemoteUrl(url: string): boolean {
  const [, host = ''] = /^(?:\w+:\/\/)?(?:[^/@]*@)?([^/:?#]*)/.exec(url) ?? [];
  return !LOCAL_HOST.test(knownStart(host).toLowerCase());
}

export const isRemotePath = (path: string): boolean => /^[^/]{2,}:/.test(path);

/** With no method named, a request that has a body is a POST. */
const sends = ([method]: string[], hasBody: boolean): boolean =>
  method === undefined ? hasBody : !/^(?:get|head|options)$/i.test(method);

const CURL_BODY = 'd F T data data-raw data-binary data-urlencode form json upload-file';
const WGET_BODY = 'post-data post-file body-data body-file';
const FIELDS = 'f F field raw-field input';

const forge = either(
  verbs(
    '(?!(?:alias|auth|config|extension|search|help) )\\S+ (?:\\S+-key |autolink |ci )?(?:create|new|merge|accept|close|reopen|edit|update|update-branch|comment|note|review|approve|revoke|revert|ready|rebase|lock|unlock|pin|unpin|transfer|develop|delete|delete-asset|upload|fork|rename|archive|unarchive|sync|set|add|remove|cancel|rerun|retry|trigger|run|enable|disable|copy|link|unlink|(?:item|field)-(?!list)\\w+)',
    { valued: 'R repo', dry: 'h' },
  ),
  when(
    (words, { has, values }) =>
      words === 'api graphql'
        ? has('input') || values(FIELDS).some((field) => /^query=(?:@|\s*mutation\b)/.test(field))
        : words.startsWith('api ') && sends(values('X method'), has(FIELDS)),
    { valued: `${FIELDS} X H q t method header jq template hostname` },
  ),
);

/** What a script does is not read, but these names say it. */
const DEPLOY_SCRIPT = '(?:deploy|publish)(?:[:_-](?!\\S*(?:dry|check|test|local|build))\\S+)?';
const NPM = { valued: 'C w F prefix cwd dir workspace filter registry otp userconfig loglevel', dry: 'h' };
const REGISTRY =
  '(?:workspace \\S+ |workspaces foreach )?(?:npm )?(?:publish|unpublish|deprecate|undeprecate|(?:dist-tags?|tag|owner|team|org) (?:add|rm|remove|set|create|destroy)|access (?:set|grant|revoke|public|restricted)|token (?:create|revoke))';
const nodeRegistry = verbs(`${REGISTRY}|run(?:-script)? (?:${DEPLOY_SCRIPT}|release)`, NPM);

/** For the tools that put any number of nouns before the verb. */
const CLOUD_VERB =
  '(?!config |auth |components |extension |bicep |help )(?:(?!(?:list|describe|show|read|get) )\\S+ ){0,5}(?:create|delete|deploy|update|patch|set|add|remove|import|submit|start|stop|restart|reset|resize|scale|enable|disable|upload|publish|execute|push|up|rm|(?:set|add|remove|update|upload|delete)-\\S+)';

/** A bucket is written only when it is the target, which comes last. */
const intoBucket = (words: string): boolean =>
  /(?:^| )(?:rm|mb|rb|mv) .*\w:\/\/|(?:^| )(?:cp|sync|rsync) (?:\S+ )+\w+:\/\/\S*$/.test(words);

const AWS_READ =
  /^(?:(?:configure|sso|help|login|logout)\b|\S*$|\S+ (?:describe|list|get|head|batch-get|search|lookup|filter|validate|simulate|estimate|scan|query|select|wait|tail|help|update-kubeconfig))/;
const SSH_READ =
  /^\S+(?: (?:cat|ls|head|tail|grep|df|du|ps|uptime|uname|hostname|whoami|echo|true|exit)\b[^;&|<>`$\n]*)?$/;

const PUBLISHERS = byName<Publishes>({
  'gh glab': forge,
  'npm pnpm': nodeRegistry,
  'yarn bun': either(nodeRegistry, verbs(`${DEPLOY_SCRIPT}|release`, NPM)),
  'make just task': verbs(`(?:\\S+ )*${DEPLOY_SCRIPT}`, { valued: 'C f', dry: 'n' }),
  'uv poetry pdm hatch flit maturin deno jsr lerna changeset vsce ovsx': verbs('publish|unpublish|upload', {
    valued: 'C directory project',
  }),
  twine: verbs('upload'),
  cargo: verbs('(?:\\+\\S+ )?(?:publish|yank)', { dry: 'n' }),
  gem: verbs('push|yank'),
  rake: verbs('release|deploy'),
  'dotnet nuget': verbs('(?:nuget )?(?:push|delete)'),
  'mvn mvnw': verbs('(?:\\S+ )*(?:deploy(?::\\S+)?|release:(?:prepare|perform)|jib:build)', { valued: 'f P pl' }),
  'gradle gradlew sbt': verbs('(?:\\S+ )*(?:\\S*:)?(?:publish(?!\\w*Local)\\w*|jib)', { valued: 'x p', dry: 'm' }),
  'dart flutter': verbs('pub publish', { dry: 'n' }),
  mix: verbs('hex\\.publish'),
  pod: verbs('trunk (?:push|delete)'),
  'semantic-release release-it np gh-pages': always('d preview'),
  goreleaser: verbs('release', { dry: 'snapshot' }),
  'publish-module publish-script publish-psresource send-mailmessage': always(),

  'docker podman buildah nerdctl docker-compose': either(
    verbs('(?:(?:image|manifest|compose) )?push|buildx imagetools create|stack (?:deploy|rm)', {
      valued: 'H c f p host context file',
    }),
    when((words, { has }) => /^(?:\S+ )?(?:build|bake)\b/.test(words) && has('push')),
  ),
  'skopeo crane oras': verbs('push|delete|tag|(?:copy|cp) \\S+ (?!dir:|oci|docker-|containers-)\\S+'),
  'kubectl oc': verbs(
    'apply(?! view)|create|delete|patch|replace|edit|scale|autoscale|set|label|annotate|expose|run|drain|cordon|uncordon|taint|rollout (?:restart|undo|pause|resume)',
    { valued: 'n s f namespace context kubeconfig cluster server', dry: 'h local' },
  ),
  'helm helmfile': verbs('install|upgrade|uninstall|delete|rollback|push|apply|sync|destroy', {
    valued: 'n f e namespace kube-context kubeconfig',
  }),
  'terraform tofu terragrunt': (args) =>
    verbs('(?:run-all )?(?:apply|destroy|import|taint|untaint|force-unlock|state (?:rm|mv|push))')(
      args.filter((arg) => !arg.startsWith('-')),
    ),
  pulumi: verbs('up|update|destroy|import|stack rm', { valued: 'C s cwd stack', dry: 'preview-only' }),
  'cdk cdktf sam serverless sls sst eb azd railway kamal skaffold': verbs(
    'deploy|destroy|remove|delete|bootstrap|up|down',
    {
      valued: 's stage profile',
    },
  ),
  'ansible-playbook': always('C check syntax-check list-tasks list-hosts list-tags'),

  aws: when(
    (words, { values }) =>
      values('endpoint-url').every(isRemoteUrl) &&
      (words.startsWith('s3 ') ? intoBucket(words) : !AWS_READ.test(words)),
    { valued: 'profile region output endpoint-url query exclude include acl cache-control content-type' },
  ),
  gsutil: when(intoBucket, { valued: 'h o x' }),
  'gcloud az doctl': either(verbs(CLOUD_VERB), when(intoBucket)),
  rclone: when(
    (words, { operands }) => /^(?:copy|sync|move|delete|purge)/.test(words) && isRemotePath(operands.at(-1) ?? ''),
    { dry: 'n' },
  ),
  // With no subcommand, it deploys.
  vercel: verbs('|\\.\\S*|deploy|redeploy|promote|rollback|rm|remove|alias set|(?:env|domains|dns) (?:add|rm)', {
    valued: 't S token scope cwd',
    dry: 'v h version',
  }),
  'netlify netlify-cli ntl firebase firebase-tools fly flyctl wrangler heroku supabase eas': verbs(
    '(?!emulators)(?:\\S+[ :]){0,2}(?:deploy|publish|launch|push|submit|rollback|destroy|delete|put)|(?:env|config|secrets)[ :](?:set|unset)',
    { valued: 'a c e P app config env project', dry: 'local' },
  ),

  curl: when(
    (_, { has, values, operands }) =>
      sends(values('X request'), has(CURL_BODY) && !has('G get')) && [...operands, ...values('url')].some(isRemoteUrl),
    {
      valued: `${CURL_BODY} X H o u A e b c D w m x K request header output user user-agent cookie cookie-jar write-out max-time connect-timeout cacert cert key resolve url`,
    },
  ),
  wget: when((_, { has, values, operands }) => sends(values('method'), has(WGET_BODY)) && operands.some(isRemoteUrl), {
    valued: `${WGET_BODY} method O o P header output-document`,
  }),
  'http https xh': when(
    (words, { operands }) => /^(?:POST|PUT|PATCH|DELETE) /i.test(words) && isRemoteUrl(operands[1] ?? ''),
    { valued: 'a auth', dry: 'offline' },
  ),
  scp: when((_, { operands }) => isRemotePath(operands.at(-1) ?? '')),
  rsync: when((_, { operands }) => operands.length > 1 && isRemotePath(operands.at(-1) ?? ''), {
    valued: 'e f exclude include filter',
    dry: 'n list-only',
  }),
  ssh: (args) => {
    const words = readOptions(args, 'i p l o F J L R D', true).operands.join(' ');
    return words !== '' && !SSH_READ.test(words);
  },
});

export const publishes = (program: string, args: string[]): boolean =>
  (PUBLISHERS.get(program)?.(args) ?? false) && !args.some(isDryRun);
