import { type Choice, type Collection, choose, type ReadCollection, readEach } from '../account.ts';
import { faultOf, ServiceError } from '../service-error.ts';

/**
 * An undefined entry of `listed` is one that could not be understood. This throws when the trouble is the
 * account's, so that a lost grant or an outage is one problem, not many.
 */
export async function readChosen<Entry extends Choice, Item>(
  listed: readonly (Entry | undefined)[],
  wanted: readonly string[] | undefined,
  setting: string,
  read: ReadCollection<Entry, Item>,
): Promise<Collection<Item>[]> {
  const entries = listed.filter((entry) => entry !== undefined);
  const { chosen, unknown } = choose(entries, wanted, setting);
  if (!wanted && entries.length < listed.length) {
    const error = new ServiceError(`its entry is malformed. Name the others in ${setting}`, 'refused');
    unknown.push({ name: '(no name)', items: [], error });
  }
  const found = await readEach(chosen, read);
  const errors = found.flatMap(({ error }) => error ?? []);
  const withFault = (fault: string) => errors.find((error) => faultOf(error) === fault);
  const general = withFault('access') ?? (errors.length === found.length && withFault('passing'));
  if (general) throw general;
  return [...found, ...unknown];
}
