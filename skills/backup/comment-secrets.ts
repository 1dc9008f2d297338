// Finds the comments in config.yaml that may hold a password. One can be noted in any language, so a comment is
// doubtful unless it reads as a plain remark.
import { Lexer } from 'yaml';
import { looksLikeCredential } from '../../rules/credentials.ts';
import type { Span } from '../../rules/secret-filter.ts';
import { STARTER_CONFIG } from '../../state/create-home.ts';

/** A word, or a model or room such as "FritzBox7590", "B2" or "104a". "Summer2024" and "gmail:" are neither. */
const PLAIN_WORD =
  /^\(?(?:[\p{L}\p{M}'’]+|(?:[A-Z][a-z]+){2}\d{1,4}|[A-Za-z]{0,3}\d{1,4}[A-Za-z]{0,2})[),.;?]*$/u;
const LOGIN_WORD =
  /pass|secret|token|log-?in|admin|wi-?fi|\b(?:pwd?|key|pin)\b|contrase|clave|senha|kennwort|wachtwoord|парол|密码|パスワード/i;
const APP_PASSWORD = /\b(?:[a-z]{4}[ -]){3}[a-z]{4}\b/;

function isRemark(comment: string): boolean {
  const words = comment.match(/[^\s#-]+/g) ?? [];
  return (
    comment.trim().split(/\s+/).length > 3 &&
    words.every((word) => PLAIN_WORD.test(word)) &&
    !(LOGIN_WORD.test(comment) || APP_PASSWORD.test(comment) || looksLikeCredential(comment))
  );
}

export function doubtfulComments(text: string): Span[] {
  const starterLines = STARTER_CONFIG.split('\n');
  const spans: Span[] = [];
  let offset = 0;
  let isValue = false;
  for (const token of new Lexer().lex(text)) {
    // A script of several lines has the shell's comments.
    if (isValue ? /^\s/.test(token) : token.startsWith('#'))
      for (const { index, 0: comment } of token.matchAll(/(?<!\S)#.+/g))
        if (!starterLines.includes(comment) && !isRemark(comment))
          spans.push([offset + index, offset + index + comment.length]);
    // The lexer's own marks, such as the one before a value, are not in the text.
    isValue = token === '\x1f';
    if (text.startsWith(token, offset)) offset += token.length;
  }
  return spans;
}
