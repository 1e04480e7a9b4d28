import type { Command } from 'commander';
import { startWorker, type WorkerOptions } from '../../experiments/sweep/queue/worker.js';
import { onInterrupt } from '../../node/terminal.js';
import { wholeNumber } from '../options.js';

export function define(command: Command): void {
  command
    .argument('<models...>', 'the only models that it will run: names of examples, or files')
    .requiredOption('--redis <url>', 'the Redis or Valkey server that holds the queue')
    .option('--workers <n>', 'threads (default: one for each core)', wholeNumber(1))
    .option('--lock <seconds>', 'silence after which its runs go to another', wholeNumber(1), 10)
    .action(async (models: string[], options: WorkerOptions) => {
      const worker = await startWorker(models, { ...options, onNotice: console.error });
      onInterrupt(() => void worker.close());
      console.error(`Waiting for runs of ${models.join(', ')}.`);
      await worker.closed;
    });
}
