/**
 * Plays over standard streams. It prints R, P or S on a line, and then reads the opponent's move,
 * or `reset` for a new match. An argument, if given, is the seed.
 */
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { Random } from 'pincer';
import { BehaviorSubject } from 'rxjs';
import { MOVES, type Round } from './game.js';
import { choose, player } from './player.js';

const random = new Random(process.argv[2] ?? randomUUID());
let ours = 0;

function newMatch() {
  const rounds = new BehaviorSubject<Round | null>(null);
  rounds.pipe(player).subscribe((gains) => {
    ours = choose(gains, random);
    process.stdout.write(`${MOVES[ours]}\n`);
  });
  return rounds;
}

const WORDS = ['rock', 'paper', 'scissors'];
const input = createInterface({ input: process.stdin });
// The opponent has left.
process.stdout.on('error', () => process.exit());

let rounds = newMatch();
let line = 0;
for await (const text of input) {
  line++;
  const word = text.trim().toLowerCase();
  const theirs = WORDS.findIndex((name) => word === name || word === name[0]);
  if (theirs >= 0) rounds.next({ ours, theirs });
  else if (word === 'reset') rounds = newMatch();
  else if (word !== '') {
    console.error(
      `Line ${line}: ${JSON.stringify(text.slice(0, 40))} is no move. Send R, P, S or reset.`,
    );
    process.exit(1);
  }
}
