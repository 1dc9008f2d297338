// Finds what may be a credential in a command line. No list could know every program, so it goes by shape.
import type { Span } from '../../rules/secret-filter.ts';

// A YAML string in single quotes doubles the shell's.
const SHELL_WORD = /(?:''.+?''|"[^"]*"|'[^']*'|[^\s;|<>])+/g;
const QUOTED = /^(\\?["']+)(.*?)\\?["']+$/s;

/** The words after which programs take a login, a password or a key. */
const LOGIN_OPTION = /^(?:-[aPpUuw]|password|--?[\w-]*(?:user|pass|pwd|auth|login|key|token|secret)[\w-]*)$/;
/** These standard programs take no login, whatever their options are called. */
const TAKES_NO_LOGIN =
  /^(?:cp|date|df|diff|du|grep|ls|mkdir|ps|python[\d.]*|rsync|sort|tar|tee|uname|uniq|wc)$/;
/** An option or a variable with its value attached, as in `-pVALUE` and `NAME=VALUE`, but not find's `-print`. */
const ATTACHED =
  /^(?:([\w-]+)=|(?!-(?:print[f0]?|prune|path|perm|user|atime|amin)$)(-[a-zA-Z])(?=.{3}))(.+)/s;
const LOGIN_VARIABLE = /pass|pw|auth|key|token|secret/i;
/** A path, a variable, another option, a checksum program, or too short to be a password. */
const HARMLESS = /^(?:[~.]*\/|\$[{(A-Za-z_]|-|sha\d+sum$|.{0,2}$)/;
const USER_AND_PASSWORD = /^\w+[/:][^@/]+@\w/;
const READS_PASSWORD = /^(?:-S|--[\w-]*stdin)$/;
const FILE_NAME = /^[\w./-]+\.[a-z]{2,4}$/;
const ADDRESS = /^(?:[a-z][a-z\d+]*:\/\/([^/?]*)|([\w-]+(?:\.[\w-]+)+(?::\d+)?)(?=\/))(.*)/is;
const SENDS_DATA = /(?<![\w-])(?:-[a-zA-Z]{0,4}[dFT]|--(?:data|json|form|post|upload)|POST|PUT)\b/;

const looksMadeUp = (word: string) => word.length >= 8 && /\d/.test(word) && /[a-z]/i.test(word);

function isSecret(word: string, followsLogin: boolean, sendsData: boolean): boolean {
  const [address, host = '', bareHost = '', rest = ''] = ADDRESS.exec(word) ?? [];
  if (USER_AND_PASSWORD.test(word)) return true;
  if (!address) return !HARMLESS.test(word) && (followsLogin || (looksMadeUp(word) && !FILE_NAME.test(word)));
  if (/@/.test(host) || /[?&][\w-]*(?:key|token|secret|sig|pass|auth|appid)\w*=/i.test(rest)) return true;
  // Whoever knows an address that takes messages can send them, and often read them.
  if (sendsData || /ntfy|hook|ping|push/i.test(host + bareHost + rest)) return rest.length > 1;
  return rest.split(/[/?&=.]/).some(looksMadeUp);
}

export interface Word {
  text: string;
  start: number;
}

export function shellWords({ text, start }: Word): Word[] {
  return Array.from(text.matchAll(SHELL_WORD), (word) => ({ text: word[0], start: start + word.index }));
}

function unquoted(word: Word): Word {
  const [, quote, text = ''] = QUOTED.exec(word.text) ?? [];
  return quote ? { text, start: word.start + quote.length } : word;
}

/** Whether the options at the end of these words belong to a program that takes no login. */
function endsInPlainProgram(words: readonly Word[]): boolean {
  const at = words.findLastIndex(({ text }) => !text.startsWith('-'));
  // In `mysql -u python -p …` it is a user's name.
  return TAKES_NO_LOGIN.test(words[at]?.text ?? '') && !LOGIN_OPTION.test(words[at - 1]?.text ?? '');
}

export function commandSecrets(words: readonly Word[]): Span[] {
  const sendsData = words.some(({ text }) => SENDS_DATA.test(text));
  const isPipedPassword = words.some(({ text }) => READS_PASSWORD.test(text));
  return words.flatMap((word, index): Span[] => {
    const whole = unquoted(word);
    const [, name, letter = '', attached] = ATTACHED.exec(whole.text) ?? [];
    const value = attached
      ? unquoted({ text: attached, start: whole.start + whole.text.length - attached.length })
      : whole;
    const option = attached ? letter : unquoted(words[index - 1] ?? { text: '', start: 0 }).text;
    const isPort =
      /^-p \d{1,5}$/i.test(`${option} ${value.text}`) &&
      !words.slice(Math.max(0, index - 2), index).some(({ text }) => text.endsWith('sshpass'));
    const followsLogin =
      (LOGIN_OPTION.test(option) &&
        !isPort &&
        !(/^-.$/.test(option) && endsInPlainProgram(words.slice(0, index)))) ||
      LOGIN_VARIABLE.test(name ?? '') ||
      (isPipedPassword && option === 'echo');
    // An argument may be a command line of its own, as after `sh -c`.
    const inner = followsLogin ? [] : shellWords(whole);
    if (inner.length > 1) return commandSecrets(inner);
    return isSecret(value.text, followsLogin, sendsData)
      ? [[value.start, value.start + value.text.length]]
      : [];
  });
}
