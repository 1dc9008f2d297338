// GitHub's search, with the same pull requests for each query.
import { HOUR, iso } from '../../../rules/time.ts';
import { TOKEN } from '../../../skills/_kit/github.ts';
import { saveSecret } from '../../../state/secrets-file.ts';
import { type Fixture, serveOnLoopback } from '../stand-ins/fixture.ts';
import { MORNING } from './homes.ts';

export async function workload(home: string, scale: 1 | 10): Promise<Fixture & { size: string }> {
  const items = Array.from({ length: 10 * scale }, (_, index) => ({
    title: `Change number ${index}`,
    html_url: `https://github.com/acme/app/pull/${index + 1}`,
    created_at: iso(MORNING - index * HOUR),
    user: { login: 'ada' },
    body: 'What it changes, and why. '.repeat(100),
  }));
  const body = JSON.stringify({ total_count: items.length, incomplete_results: false, items });
  const { url, close } = await serveOnLoopback((_, response) => response.end(body));
  await saveSecret(home, TOKEN, 'benchmark-token');
  return { config: `review-queue: { base_url: "${url}" }\n`, size: `${items.length} pull requests`, close };
}
