import { SingleBar } from 'cli-progress';
import type { Progress } from '../experiments/sweep/scheduling/scheduler.js';

interface ProgressBar {
  update: (progress: Progress) => void;
  /** Prints a message above the bar. */
  say: (message: string) => void;
  stop: () => void;
}

const WIDTH = 30;

/** A bar on standard error. Where that is no terminal, it is a line every ten seconds. */
export function progressBar(): ProgressBar {
  let latest: Progress | undefined;
  // The pace is measured from the first new result, so start-up and resumed runs do not skew it.
  let first: number | undefined;
  // A study that chooses its runs batch by batch cannot tell how many are still to come.
  let grown = false;

  function line(): string {
    const { total, done, resumed, failed } = latest as Progress;
    const timed = done - resumed - 1;
    const left =
      first && timed > 0 && done < total && ((Date.now() - first) / timed) * (total - done);
    return [
      `${'█'.repeat(Math.floor((done / total) * WIDTH)).padEnd(WIDTH, '░')} ${done}/${total}`,
      resumed > 0 && `${resumed} resumed`,
      failed > 0 && `${failed} failed`,
      left && `${duration(left / 1000)} left${grown ? ' in this batch' : ''}`,
    ]
      .filter(Boolean)
      .join(' · ');
  }

  const bar = new SingleBar({
    format: line,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
    linewrap: true,
    synchronousUpdate: false,
    gracefulExit: false,
  });
  return {
    update(progress) {
      const starting = !latest;
      grown ||= progress.total > (latest ?? progress).total;
      latest = progress;
      if (progress.done > progress.resumed) first ??= Date.now();
      if (starting) bar.start(progress.total, 0);
    },
    say: (message) => console.error(process.stderr.isTTY ? `\r\x1b[K${message}` : message),
    stop: () => bar.stop(),
  };
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
