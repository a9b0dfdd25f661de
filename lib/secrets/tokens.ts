// Tokens that give themselves away by how they begin.
import { isExample, isWords } from "./looks.ts";
import { findLongWords } from "./scan.ts";
import type { Span } from "./span.ts";

/** Lengths are minimums, since vendors lengthen their tokens. The first kind that fits names it. */
const TOKENS: Record<string, RegExp> = {
  anthropic: /sk-ant-[\w-]{20}/,
  openrouter: /sk-or-[\w-]{32}/,
  openai: /sk-[\w-]{32}/,
  google: /AIza[\w-]{35}|GOCSPX-[\w-]{24}|(?:ya29\.(?:c\.)?|AQ\.Ab|1\/\/0)[\w-]{36}/,
  huggingface: /(?:hf|api_org)_[^\W_]{32}/,
  ai: /(?:gsk_|xai-|pplx-|r8_|csk-|nvapi-|tgp_v1_|pcsk_|lsv2_|wandb_v1_|jina_|rpa_|tvly-)[\w-]{30}/,
  launchdarkly: /sdk-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/,
  firecrawl: /fc-[\da-f]{32}\b/,
  aws: /A[KS]IA[A-Z\d]{16}\b|(?:ABSK|bedrock-api-key-|IQoJb3JpZ2lu)[\w+/]{80,}/,
  azure: /[\w~.]{3}\dQ~[\w~.-]{31,34}/,
  terraform: /[^\W_]{14}\.atlasv1\.[\w-]{60}/,
  digitalocean: /do[opr]_v1_\w{40}/,
  cloud: /(?:HRKU-|vc[aikpr]_|nf[pcou]_|rnd_|dd[po]_|pul-|tskey-|sha256~|LTAI)[\w-]{20}/,
  fly: /fm[12][ar]?_[\w+/]{40,}|fo1_[\w-]{40}/,
  database: /(?:sbp_|sb_secret_|pscale_|napi_|mdb_sa_sk_|dapi|AstraCS:\w{20,30}:)[\w-]{30}/,
  vault: /(?:hv[sbr]\.|dp\.(?:pt|sa|ct|st(?:\.\w{1,30})?)\.|ops_eyJ|AGE-SECRET-KEY-1)[\w-]{24}/,
  github: /gh[pousr]_\w{30}|github_pat_\w{40}/,
  gitlab: /gl(?:pat|ptt|dt|rt|cbt|ft|oas|soat|imt|agent)-[\w-]{20,}(?:\.\w+)*|GR1348941[\w-]{20}/,
  atlassian: /AT(?:ATT|CTT|BB)[\w=-]{28,}/,
  ci: /(?:CCIPAT_|bk[a-z]{2}_|sq[apu]_|sgp_)\w{36}/,
  npm: /npm_[^\W_]{36}/,
  pypi: /pypi-Ag[\w-]{40}/,
  registry: /(?:dckr_[po]at_|rubygems_|CLOJARS_|AKCp|cmVmdGtu)[\w-]{24}|(?:oy2|cio)[^\W_]{32}/,
  slack: /(?:xoxe\.)?(?:xox[a-z]|xapp)-[\w%-]{20,}/,
  telegram: /(?:bot)?\d{8,10}:AA[\w-]{32}/,
  discord: /[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27}/,
  meta: /EAA[B-Z][^\W_]{90,}(?![\w+/=])/,
  twilio: /SK[\da-f]{32}\b/,
  stripe: /(?:[sr]k_(?:live|test|prod)|whsec)_\w{16}/,
  payment:
    /(?:sq0(?:atp|csp)-|pdl_live_|APP_USR-(?=\d{9})|EZ[AT]K|FLWSECK[_-]|shp(?:at|ca|pa|ss)_)[\w-]{20}/,
  square: /EAAA[\w-]{60}(?![\w+/=-])/,
  mailchimp: /[\da-f]{32}-us\d/,
  sendgrid: /SG\.[\w-]{16,32}\.[\w-]{32}/,
  mail: /(?:x(?:key|smtp)sib-|mlsn\.)\w{32}|key-[\da-f]{32}\b|re_[^\W_]{8}_[^\W_]{24}/,
  monitoring:
    /(?:sntry[su]_|glsa_|glc_|eyJrIjoi|NR[AI][KI]-|phx_)[\w+/=]{27,}|dt0c01\.\w{24}\.\w{64}/,
  service: /(?:lin_api_|ntn_|figd_|PMAK-|apify_api_|CFPAT-|pat-(?:na|eu)1-|sl\.(?:u\.)?)[\w-]{36}/,
  notion: /secret_[^\W_]{43}/,
  airtable: /pat[^\W_]{14}\.[\da-f]{64}/,
  mapbox: /sk\.eyJ[\w-]{20,2000}\.[\w-]{20}/,
  token:
    /(?:sk_[^\W_]{32}|fw_[^\W_]{24})|(?!pk_|pub)[a-z]{2,12}_(?:live|server|api|pat|sk|token|secret)_[^\W_]{24}/,
  // A service that is not listed: a short prefix, then a long mix of both cases and digits. Ids that
  // sort by time start with 01, and names in code have words in a row.
  prefixed:
    /(?!pk_|phc_)[a-z]{2,8}_(?!01|\w{0,30}?(?:[A-Z][a-z]{3,20}){3})(?=[^\W_]{0,30}[a-z][A-Z])(?=[^\W_]{0,30}\d[A-Za-z])[^\W_]{32}/,
  jwt: /eyJ[\w-]{10,2000}\.(?:ey[\w-]{10,}\.|[\w-]*\.[\w-]+\.[\w-]+\.)[\w-]*/,
};

const ANY = Object.values(TOKENS).map(({ source }) => source).join("|");
/** A token starts a word, or follows an escape such as `\n`, `%3D` or a terminal's colour. */
const START = String
  .raw`(?<=^|[^\w+-]|(?:^|[^\w-])[_+-]|\\[nrt]|%[\dA-F]{2}|[[;]\d{1,2}m)(?!(?<=\\)[nrt])`;
const TOKEN = new RegExp(String.raw`${START}(?:${ANY})[\w-]*(?:=+(?![\w$]))?`, "g");
/** Most long words are names and paths, with neither a digit nor two capitals together. */
const UNLIKE_A_NAME = /\d|[A-Z]{2}/;
const KINDS = Object.entries(TOKENS).map(([kind, { source }]) =>
  [kind, new RegExp(`^(?:${source})`)] as const
);

/** The service or sort of service that a token belongs to, if its beginning tells. */
export function kindOfToken(value: string): string | undefined {
  return KINDS.find(([, pattern]) => pattern.test(value))?.[0];
}

/** Such as `sk-folding-cube-large-with-shadow`. */
function isName(token: string): boolean {
  return !/[A-Z\d]{20}|[^\W_]{30}/.test(token) && isWords(token.slice(4));
}

export function* findTokens(text: string): Iterable<Span> {
  for (const { start, end } of findLongWords(text)) {
    // The character on each side tells where a token may start and end.
    const offset = Math.max(0, start - 1);
    const word = text.slice(offset, end + 1);
    if (!UNLIKE_A_NAME.test(word)) continue;
    for (let match; (match = TOKEN.exec(word));) {
      if (isName(match[0]) || isExample(match[0])) continue;
      yield { start: offset + match.index, end: offset + match.index + match[0].length };
    }
  }
}
