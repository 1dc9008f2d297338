const SECRET_PARAMETER =
  /token|key|auth|secret|sig|pass|pwd|session|access|code|hash|jwt|private|^(k|t|u|uid)$/i;
const SECRET_FOLDER = /\/(private|secret|token|key|auth|premium|members?|subscribers?)\/./i;
// YouTube's ids look like tokens, and are public.
const PUBLIC_PARAMETER = /^(channel|playlist)_id$/;

/** A UUID, or a run of letters and digits that no one would call a word. */
function looksRandom(text: string): boolean {
  const runs = text.match(/[a-z\d]{16,}/gi) ?? [];
  const isMixedCase = (run: string) => /[a-z]/.test(run) && (run.match(/[A-Z]/g)?.length ?? 0) > 4;
  // A name has a number or two, as in "mp3" or "web3in2027". Even a short token has digits all through it.
  const isJumbled = /\d[a-z]+\d+[a-z]+\d/i.test(text);
  return (
    isJumbled ||
    /[\da-f]{8}(-[\da-f]{4}){3}-/i.test(text) ||
    runs.some((run) => /\d/.test(run) || isMixedCase(run))
  );
}

/** Errs towards yes: a public URL that is kept as a secret still works. */
export function isPrivateUrl({ username, password, pathname, searchParams }: URL): boolean {
  return (
    Boolean(username || password) ||
    looksRandom(pathname) ||
    SECRET_FOLDER.test(pathname) ||
    [...searchParams].some(
      ([name, value]) =>
        !PUBLIC_PARAMETER.test(name) &&
        (SECRET_PARAMETER.test(name) || looksRandom(name) || /[\w+/=.-]{16}/.test(value)),
    )
  );
}
