// Installs the packages of the project, or of the folder given, if they are missing or out of date.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.argv[2] ?? '.';
const changed = (file) => statSync(join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changed('node_modules/.package-lock.json') < changed('package-lock.json') - 60_000) {
  // Standard output belongs to the command that follows.
  execSync('npm ci --ignore-scripts --include=dev', { cwd: folder, stdio: ['ignore', 2, 2] });
}
