import { cpus } from 'node:os';

const USUAL = [
  'requests',
  'prompts',
  'tool-call',
  'interfaces',
  'gate',
  'shell',
  'snapshot',
  'plan',
  'parallel',
  'runner',
];
/** These take long, and measure safety and not speed. */
const ON_REQUEST = ['crash', 'soak', 'false-done', 'proofs'];

const names = process.argv.length > 2 ? process.argv.slice(2) : USUAL;
const unknown = names.find((name) => ![...USUAL, ...ON_REQUEST].includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${[...USUAL, ...ON_REQUEST].join(', ')}.`);
  process.exit(1);
}

console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} cores. The model is scripted.`);
for (const name of names) {
  const { run } = await import(`./${name}.ts`);
  console.log(`\n## ${name}\n${(await run()).join('\n')}`);
}
