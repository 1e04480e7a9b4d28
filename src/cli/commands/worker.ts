import type { Command } from 'commander';
import { startWorker, type WorkerOptions } from '../../experiments/sweep/queue/worker.js';
import { onInterrupt } from '../../node/terminal.js';
import { wholeNumber, workersOption } from '../options.js';

export function define(command: Command): void {
  command
    .argument('<models...>', "the only models that it will run: examples' names, or files")
    .requiredOption('--redis <url>', 'the Redis or Valkey server that holds the queue (required)')
    .addOption(workersOption())
    .option(
      '--lock <seconds>',
      'the silence after which its runs go to another worker (default: 10)',
      wholeNumber(1),
      10,
    )
    .action(async (models: string[], options: WorkerOptions) => {
      const worker = await startWorker(models, { ...options, onNotice: console.error });
      onInterrupt(() => void worker.close());
      console.error(`Waiting for runs of ${models.join(', ')}.`);
      await worker.closed;
    });
}
