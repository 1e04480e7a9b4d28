// Mesa in a process of its own. PYTHON names an interpreter that has it.
import { spawn, spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const PYTHON = process.env.PYTHON ?? 'python3';

/** Ends this process with a note if there is no Mesa. */
export async function startMesa() {
  if (spawnSync(PYTHON, ['-c', 'import mesa, networkx']).status !== 0) {
    console.log(`Skipped: ${PYTHON} lacks Mesa 3 or NetworkX. Set PYTHON to one that has them.`);
    process.exit(0);
  }
  const script = fileURLToPath(new URL('serve.py', import.meta.url));
  const child = spawn(PYTHON, ['-B', script], { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const answer = async () => JSON.parse((await lines.next()).value);
  console.log(await answer());
  return {
    run: (job) => (child.stdin.write(`${JSON.stringify(job)}\n`), answer()),
    stop: () => child.stdin.end(),
  };
}
