/** What every report's page has. */
import { Markup, markup } from './markup.js';

const STYLE = new Markup(`
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 80rem; margin: 2rem auto; padding: 0 1rem }
p { max-width: 48rem }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)); gap: 1rem; margin: 1rem 0 }
svg { border: 1px solid #8884; border-radius: 6px }
.sheet { overflow-x: auto }
table { border-collapse: collapse; font-size: 13px; white-space: nowrap; font-variant-numeric: tabular-nums }
th, td { padding: 0.2rem 0.5rem; border-bottom: 1px solid #8884; text-align: left }
.number { text-align: right }
.clear { font-weight: 650 }
.cut { background: #e69f0028 }`);

/** One page, with no script, that fetches nothing. */
export const pageOf = (name: string, what: string, body: Markup): Markup =>
  markup`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${name}: ${what}</title><style>${STYLE}</style>
<h1>${name}</h1>
${body}
</html>
`;

/** The part of a study's manifest that its page shows. */
interface StudyOrigin {
  readonly model: { readonly name: string; readonly hash: string };
  readonly versions: Readonly<Record<'pincer' | 'rxjs' | 'node', string>>;
}

/** The page of a model's study. `what` says which sort it is. */
export const studyPage = ({ model, versions }: StudyOrigin, what: string, body: Markup): Markup =>
  pageOf(
    model.name,
    what,
    markup`${body}
<p>Model code <code>${model.hash}</code>, Pincer ${versions.pincer}, RxJS ${versions.rxjs}, Node ${versions.node}.</p>`,
  );
