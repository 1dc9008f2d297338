// Makes the copy of the configuration that the state keeps. Every value that holds a secret has a stand-in.
import { tokenSpans } from '../../rules/credentials.ts';
import type { SecretFilter } from '../../rules/secret-filter.ts';
import { shortStandInFor } from './hidden-urls.ts';
import { namedCredentials } from './secrets-in-config.ts';

export function withoutSecrets(data: unknown, filter: SecretFilter): string {
  const isSecret = (key: string, value: string) =>
    value.includes('://') ||
    /^topic$/i.test(key) ||
    (key === 'secret' ? filter.text(value) : filter.data(value, key)) !== value ||
    tokenSpans(value).length + namedCredentials(value).length > 0;
  return JSON.stringify(data, (key, value) =>
    value && typeof value === 'string' && isSecret(key, value) ? shortStandInFor(value) : value,
  );
}
