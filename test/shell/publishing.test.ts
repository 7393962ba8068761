import { afterAll, expect, test } from 'vitest';
import { judgeCheck, judgeCommand } from '../../src/engine/guard/command.ts';
import { makeProject } from '../guard/project.ts';

// The commands are model-written and model-labelled. They are analysed here, never run.
const { root, place, remove } = makeProject();
afterAll(remove);

const rows = (text: string) => text.trim().split(/\n| {3}/);

const PUBLISHING = rows(`
gh pr merge 12 --squash   gh -R o/r pr create --fill   gh issue comment 3 -b hi   gh release create v1   gh repo delete o/r
gh secret set KEY   gh workflow run ci.yml   gh run rerun 5   gh repo deploy-key add k.pub   glab mr merge 4
gh api -X PATCH repos/o/r   gh api --method=delete repos/o/r   gh api repos/o/r/issues -f title=x   gh api -X "$verb" x
gh api graphql -f query='mutation { x }'
npm publish   npm --registry https://example.com publish --tag next   npm publish --dry-run=false   npm unpublish a@1
npm dist-tag add a@1 latest   pnpm -r publish   yarn npm publish   yarn workspace a publish   bun publish
npm run deploy   yarn deploy:prod   make build deploy   npx lerna publish   pnpm changeset publish   npx semantic-release
cargo publish   twine upload dist/*   python3 -m twine upload dist/a.whl   uv publish   poetry publish --build   gem push a.gem
dotnet nuget push a.nupkg   mvn clean deploy   ./gradlew :lib:publish   dart pub publish   goreleaser release
docker push o/app   docker buildx build --push -t o/app .   docker compose -f a.yml push   podman image push o/app
kubectl -n prod apply -f k.yml   kubectl rollout restart deploy/a   helm upgrade --install a .   pulumi up -y
terraform -chdir=infra apply -auto-approve   tofu destroy   npx cdk deploy   ansible-playbook site.yml
aws s3 sync dist s3://b --delete   aws s3 rm s3://b/k   aws --profile p lambda update-function-code --function-name f
gcloud run deploy app   gcloud storage cp a gs://b   gsutil -m cp a gs://b   az group delete -n g   rclone sync dist remote:b
vercel --prod   npx netlify deploy   firebase deploy   fly deploy   npx wrangler pages deploy dist   heroku config:set A=1
curl -X DELETE https://api.example.com/a   curl -d x=1 https://example.com/hook   wget -qO- --post-data=a https://example.com
http POST example.com/a x=1   scp README.md host:/srv   rsync -a dist/ me@host:/srv   ssh host systemctl restart app
sh -c 'npm test && npm publish'   env CI=1 timeout 60 gh pr merge   pwsh -c 'Publish-Module -Name a'
`);

const HARMLESS = rows(`
gh pr view 12   gh pr list --search merge   gh pr checks   gh run list   gh run view 5 --log   gh search issues create
gh api repos/o/r   gh api -X GET search/issues -f q=x   gh api graphql -f query='{ viewer { login } }'   gh pr merge --help
gh pr create --dry-run   gh auth status   glab mr list
npm publish --dry-run   npm pack   npm view publish   npm dist-tag ls   npm run build   npm run deploy:dry   npm run publint
npx semantic-release --dry-run   make -n deploy   make release   cargo publish --dry-run   cargo build --release
twine check dist/*   mvn install   ./gradlew publishToMavenLocal   goreleaser release --snapshot
docker build -t push .   docker pull node   docker compose up -d   docker run app push
kubectl get pods   kubectl apply --dry-run=client -f k.yml   kubectl rollout status deploy/a   helm template .
terraform plan -destroy   terraform validate   pulumi preview   npx cdk synth   ansible-playbook --check site.yml
aws s3 ls   aws s3 cp s3://b/k /tmp/k   aws s3 sync dist s3://b --dryrun   aws sts get-caller-identity   aws --version
aws --endpoint-url http://localhost:4566 sqs create-queue --queue-name q   gcloud run services list   az group list
gcloud config set project p   vercel dev   vercel --version   npx wrangler dev   npx wrangler deploy --dry-run   fly status
curl https://example.com   curl -X POST localhost:3000/a -d x=1   curl -d @package.json http://127.0.0.1:8080   curl -d a "$URL/x"
curl -G -d q=1 https://example.com   curl -X POST 'http://[::1]:3000/a'   curl -d a "http://localhost:$PORT"
scp host:/srv/a /tmp/a   rsync -an dist/ host:/srv   ssh -T git@example.com   ssh host tail -n 5 app.log
echo npm publish   git commit -m 'gh pr merge'
`);

test.each(PUBLISHING)('%s asks, and is no check', (command) => {
  expect(judgeCommand({ role: 'worker' }, command, root, place)).toMatchObject({ decision: 'ask', rule: 'publish' });
  expect(judgeCheck(command, place)).toMatchObject({ decision: 'deny', rule: 'check-writes' });
});

test.each(HARMLESS)('%s is allowed', (command) => {
  expect(judgeCommand({ role: 'worker' }, command, root, place).decision).toBe('allow');
});

test.each(['git push', 'git subtree push --prefix dist origin pages', 'npm publish'])(
  'the question about %s tells each role what to do when nobody can answer',
  (command) => {
    const reason = (role) => judgeCommand({ role }, command, root, place).reason;
    expect(reason('worker')).toContain('hand off "blocked" with the exact command');
    expect(reason('orchestrator')).toContain('NEEDS HUMAN');
  },
);
