// Runs the named suites, or all of them, each in a process of its own: npm run bench -- models
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';

const folder = new URL('suites/', import.meta.url);
const all = readdirSync(folder).map((file) => file.replace(/\.js$/, ''));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;

const unknown = chosen.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown}". Choose from: ${all.join(', ')}.`);
  process.exit(1);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of chosen) {
  console.log(`\n## ${name}`);
  const suite = fileURLToPath(new URL(`${name}.js`, folder));
  if (spawnSync(process.execPath, [suite], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
