import { show, suggest } from '../../../base/errors.js';
import { faultOfCall, type InteractionData } from '../interaction.js';
import { COMMENT, GARBLED, NOT_UTF8, open, ProblemReport, wordsIn, type Source } from './source.js';

/** A block of an interactions file. */
export interface InteractionBlock {
  readonly interaction: InteractionData;
  readonly file: string;
  readonly line: number;
  /** The first line on which each primitive is called, by its spelling there. */
  readonly calls: ReadonlyMap<string, number>;
}

/** The blocks of an interactions file of the IODA NetLogo extension. Throws a `FileError` if any is wrong. */
export function parseInteractions(source: Source): InteractionBlock[] {
  const report = new ProblemReport();
  const blocks = readInteractions(source, report);
  report.close();
  return blocks;
}

export function readInteractions(source: Source, report: ProblemReport): InteractionBlock[] {
  const { file, lines } = open(source, 'interactions');
  const reader = new BlockReader(file, report);
  for (const text of lines) reader.read(text);
  reader.abandon();
  return [...reader.blocks.values()];
}

const OPENERS = ['INTERACTION', 'EXCLUSIVE', 'PARALLEL'];
const PARTS = ['TRIGGER', 'CONDITION', 'ACTIONS'];
const MAX_CALLS = 200;
const HEADER = '[EXCLUSIVE|PARALLEL] INTERACTION name';

interface OpenBlock extends InteractionBlock {
  readonly interaction: {
    name: string;
    exclusive: boolean;
    trigger: string[][];
    condition: string[][];
    actions: string[];
  };
  readonly calls: Map<string, number>;
}

class BlockReader {
  readonly blocks = new Map<string, InteractionBlock>();
  #line = 0;
  #block: OpenBlock | undefined;
  #calls = 0;
  /** The last line of primitives, which a more deeply indented line continues. */
  #last: { calls: string[]; indent: number } | undefined;

  constructor(
    private readonly file: string,
    private readonly report: ProblemReport,
  ) {}

  read(text: string): void {
    this.#line++;
    const words = this.#wordsOf(text);
    if (words.length === 0) return;
    const keyword = words[0].toUpperCase();
    const indent = text.replaceAll('\t', '        ').search(/\S/);
    if (OPENERS.includes(keyword) || words[1]?.toUpperCase() === 'INTERACTION') this.#begin(words);
    else if (keyword === 'END') this.#end(words);
    else if (PARTS.includes(keyword)) this.#part(keyword, words.slice(1), indent);
    else this.#other(words, indent);
  }

  /** Reports a block that is still open. */
  abandon(): void {
    const block = this.#block;
    if (block?.interaction.name)
      this.report.error(
        this.file,
        block.line,
        `${block.interaction.name} has no END. Add one after its last line.`,
      );
    this.#close();
  }

  #wordsOf(text: string): string[] {
    const at = text.search(/[^\p{L}\p{M}\p{N}\s_?:-]/u);
    const content = at < 0 ? text : text.slice(0, at);
    const rest = at < 0 ? '' : text.slice(at).trim();
    const hasWords = /[\p{L}\p{N}]/u.test(content);
    if (hasWords && rest[0] === GARBLED) this.#error(NOT_UTF8);
    else if (!/^\s*--/.test(text) && this.#hidesCode(rest, hasWords))
      this.#error(
        `${show(rest)} would be read as a comment. Part the words with spaces alone, or put ; before a comment.`,
      );
    return hasWords ? content.trim().split(/\s+/) : [];
  }

  /** Whether `rest`, which begins with a symbol, seems meant as more than a comment. */
  #hidesCode(rest: string, followsWords: boolean): boolean {
    const [first] = wordsIn(rest);
    if (!first || COMMENT.test(rest.replace(/^"/, ''))) return false;
    if (followsWords || (this.#block && rest[0] === '"')) return true;
    return [...OPENERS, ...PARTS, 'END'].includes(first.toUpperCase());
  }

  #begin(words: string[]): void {
    this.abandon();
    const mode = words[0].toUpperCase();
    const [keyword = '', name = '', ...extra] = words.slice(mode === 'INTERACTION' ? 0 : 1);
    if (!OPENERS.includes(mode)) this.#unknown(words[0], OPENERS.slice(1));
    else if (keyword.toUpperCase() !== 'INTERACTION' || !name || extra.length > 0)
      this.#error(`A block starts with "${HEADER}", and the name is one word.`);
    this.#open(name, mode === 'EXCLUSIVE');
  }

  #open(name: string, exclusive = false): OpenBlock {
    const interaction = { name, exclusive, trigger: [], condition: [], actions: [] };
    this.#calls = 0;
    return (this.#block = { interaction, file: this.file, line: this.#line, calls: new Map() });
  }

  #end(words: string[]): void {
    if (!this.#block) this.#error(`This END closes nothing. Start a block with "${HEADER}".`);
    else if (words.length > 1)
      this.#error(`END stands alone. Move ${show(words[1])} to a new line.`);
    this.#close();
  }

  #close(): void {
    const block = this.#block;
    this.#block = this.#last = undefined;
    if (!block?.interaction.name) return;
    const key = block.interaction.name.toLowerCase();
    const earlier = this.blocks.get(key);
    if (earlier)
      this.report.warn(
        this.file,
        block.line,
        `This block replaces the one on line ${earlier.line}.`,
      );
    this.blocks.set(key, block);
  }

  #part(keyword: string, words: string[], indent: number): void {
    if (!this.#block) this.#error(`${keyword} is outside a block. Start one with "${HEADER}".`);
    // A nameless block takes the lines that follow a bad start, which are then no further errors.
    const { interaction } = this.#block ?? this.#open('');
    if (words.length === 0)
      this.#error(`${keyword} names no primitive. Add one, or remove the line.`);
    let calls: string[] = [];
    if (keyword === 'TRIGGER') interaction.trigger.push(calls);
    else if (keyword === 'CONDITION') interaction.condition.push(calls);
    else if ((calls = interaction.actions).length > 0)
      this.#error('A block has one ACTIONS line. Join this one to the first.');
    this.#last = { calls, indent };
    this.#add(words, calls);
  }

  #other(words: string[], indent: number): void {
    const last = this.#last;
    const known = this.#block ? [...PARTS, 'END'] : OPENERS;
    const misspelt = suggest(words[0].toUpperCase(), known).startsWith('Did');
    if (last && indent > last.indent && !misspelt) return this.#add(words, last.calls);
    this.#unknown(words[0], known);
    if (!this.#block && misspelt) this.#open('');
  }

  #add(words: string[], calls: string[]): void {
    const block = this.#block as OpenBlock;
    if ((this.#calls += words.length) > MAX_CALLS) {
      this.#error(`A block calls at most ${MAX_CALLS} primitives. Merge some into one.`);
      this.report.close();
    }
    for (const word of words) {
      const fault =
        [...PARTS, 'END'].includes(word.toUpperCase()) && word === word.toUpperCase()
          ? `${word} is a keyword. Move it to a new line.`
          : faultOfCall(word, calls === block.interaction.actions);
      if (fault) this.#error(fault);
      else calls.push(word);
      if (!block.calls.has(word)) block.calls.set(word, this.#line);
    }
  }

  #unknown(word: string, known: string[]): void {
    const remedy = suggest(word.toUpperCase(), known);
    this.#error(`${show(word)} is no keyword here. ${remedy} A comment starts with ;`);
  }

  #error(message: string): void {
    this.report.error(this.file, this.#line, message);
  }
}
