// Tokens, passwords and secret URLs: from the environment, else from secrets.env in the home.
import { SecretFilter } from '../rules/secret-filter.ts';
import { type Form, formsOfTopic } from '../rules/secret-forms.ts';
import { formsInConfig, secretsIn } from './config/secrets-in-config.ts';
import { configTextIfAny } from './config/text.ts';
import {
  addSeen,
  type Entry,
  entriesIn,
  formsOfEntry,
  parseLine,
  readLines,
  readSeen,
  SECRET_NAME,
} from './secrets-file.ts';

// Finding every form of every secret costs more than reading the files that they are in.
let last: { sources: string; filter: SecretFilter } | undefined;

/** The password in a proxy's address, which a command or git may quote. */
function proxyPasswords(): Entry[] {
  return Object.keys(process.env).flatMap((name): Entry[] => {
    const [, password] =
      (/_proxy$/i.test(name) && /^(?:\w+:\/\/)?[^:/]*:(?!\/\/)(.+)@/.exec(process.env[name] ?? '')) || [];
    return password ? [[name, password]] : [];
  });
}

/** The filter has to work whatever is wrong with a file, since errors pass through it too. */
function unlessUnreadable<Value>(read: () => Value, otherwise: Value): Value {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

export class Secrets {
  readonly #home: string;
  readonly #alsoHidden: readonly string[];
  readonly #onTrial: Record<string, string>;

  /** `alsoHidden` are the secrets that the configuration itself holds. `onTrial` are not saved yet. */
  constructor(home: string, alsoHidden: readonly string[] = [], onTrial: Record<string, string> = {}) {
    this.#onTrial = onTrial;
    this.#home = home;
    this.#alsoHidden = alsoHidden;
  }

  inFile(): Map<string, string> {
    return new Map(entriesIn(readLines(this.#home)));
  }

  /** The numbers of the lines that are neither a secret, a comment nor blank. */
  strayLines(): number[] {
    return readLines(this.#home).flatMap((line, index) =>
      /^\s*(#|$)/.test(line) || parseLine(line) ? [] : index + 1,
    );
  }

  inEnvironment(): Map<string, string> {
    const variables = Object.entries(process.env) as Entry[];
    return new Map(variables.filter(([name, value]) => value && SECRET_NAME.test(name)));
  }

  get(name: string): string | undefined {
    return this.#onTrial[name] || process.env[name] || this.inFile().get(name) || undefined;
  }

  #stored(): Entry[] {
    // Every line counts, even one that a later line overrides.
    const inFile = entriesIn(unlessUnreadable(() => readLines(this.#home), []));
    return [...Object.entries(this.#onTrial), ...this.inEnvironment(), ...proxyPasswords(), ...inFile];
  }

  #forms(stored = this.#stored()): Form[] {
    return [...stored.flatMap(formsOfEntry), ...this.#alsoHidden.flatMap(formsOfTopic)];
  }

  /** From now on the filter knows the present secrets even if they are changed, removed or cannot be read. */
  remember(): void {
    addSeen(this.#home, this.#forms());
  }

  /** For the secrets as they are at this moment, whether or not config.yaml is valid. */
  filter(): SecretFilter {
    const [stored, config] = [this.#stored(), configTextIfAny(this.#home)];
    const seen = unlessUnreadable(() => readSeen(this.#home), new Set<string>());
    const sources = JSON.stringify([stored, this.#alsoHidden, ...seen]) + config;
    if (last?.sources === sources) return last.filter;
    const inConfig = formsInConfig(config, (name) => stored.some(([other]) => other === name));
    last = { sources, filter: new SecretFilter([...this.#forms(stored), ...inConfig], seen) };
    return last.filter;
  }

  redact(text: string): string {
    return text && this.filter().text(text);
  }
}

export function secretsOf(home: string, settings: object): Secrets {
  return new Secrets(home, secretsIn(settings));
}
