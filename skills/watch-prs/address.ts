// A pull request's address, as people paste it and as Daybell keeps it: https://host/owner/repo/pull/7.
import { UsageError } from '../../rules/errors.ts';
import { isLoopback } from '../_kit/http.ts';

const GITHUB = 'https://github.com';
const REPOSITORY = String.raw`(?<repository>\w[\w-]{0,99}/(?!\.\.?[/#])[\w.-]{1,100})`;
const NUMBER = String.raw`0*(?<number>[1-9]\d{0,9})`;
const SHORT = new RegExp(`^${REPOSITORY}#${NUMBER}$`);
const LONG = new RegExp(
  String.raw`^(?:https?://)?(?:www\.)?(?<host>[^\s/@]+)/${REPOSITORY}/pulls?/${NUMBER}(?:[/?#.]\S*)?$`,
  'i',
);
// What a chat, a mail or the end of a sentence puts around a link.
const WRAPPING = /^[<(["'`]{1,3}|[>)\]"'`.,;:!?]{1,4}$/g;

/** The sites whose pull requests this API serves. A server that is not Enterprise is a way to github.com. */
export function sitesOf(api: string): [string, ...string[]] {
  const { origin, hostname, pathname } = new URL(api);
  if (/^api\.(github|.+\.ghe)\.com$/.test(hostname)) return [origin.replace('//api.', '//')];
  return pathname.endsWith('/api/v3') && !isLoopback(hostname) ? [origin] : [GITHUB, origin];
}

/** Undefined when the text is not the address of a pull request. */
export function parseAddress(typed: string, api: string): string | undefined {
  const bare = typed.replace(WRAPPING, '');
  const { host, repository, number } = (SHORT.exec(bare) ?? LONG.exec(bare))?.groups ?? {};
  if (!repository) return undefined;
  const sites = sitesOf(api);
  const site = sites.find((served) => !host || new URL(served).host === host.toLowerCase());
  if (site) return `${site}/${repository}/pull/${number}`;
  throw new UsageError(
    `That pull request is not on ${new URL(sites[0]).host}, which is the GitHub that Daybell reads. ` +
      'For another, set github.base_url in config.yaml, like https://git.example.com/api/v3.',
  );
}

export function partsOf(url: string): { site: string; repository: string; number: string } {
  const { origin, pathname } = new URL(url);
  const [, owner, name, , number = ''] = pathname.split('/');
  return { site: origin, repository: `${owner}/${name}`, number };
}

/** "owner/repo#7" */
export function shortName(url: string): string {
  const { repository, number } = partsOf(url);
  return `${repository}#${number}`;
}
