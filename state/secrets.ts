// Tokens, passwords and secret URLs: from the environment, else from secrets.env in the home.
import { secretsIn } from './config/hidden-urls.ts';
import { parseLine, readLines, SECRET_NAME } from './secrets-file.ts';

// A shorter value would be found inside ordinary words.
const SHORTEST_REDACTED = 4;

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
    return new Map(
      readLines(this.#home)
        .map(parseLine)
        .filter((entry) => entry !== undefined),
    );
  }

  /** The numbers of the lines that are neither a secret, a comment nor blank. */
  strayLines(): number[] {
    return readLines(this.#home).flatMap((line, index) =>
      /^\s*(#|$)/.test(line) || parseLine(line) ? [] : index + 1,
    );
  }

  inEnvironment(): Map<string, string> {
    return new Map(
      Object.entries(process.env).flatMap(([name, value]) =>
        value && SECRET_NAME.test(name) ? [[name, value]] : [],
      ),
    );
  }

  get(name: string): string | undefined {
    return this.#onTrial[name] || process.env[name] || this.inFile().get(name) || undefined;
  }

  /** Every secret in each form that it may be quoted in, longest first. */
  values(): string[] {
    const values = [...this.#alsoHidden, ...Object.values(this.#onTrial), ...this.inEnvironment().values()];
    try {
      values.push(...this.inFile().values());
    } catch {
      // A file that cannot be read has given nothing away.
    }
    // Through bytes, as a URL goes: half a surrogate pair cannot be encoded.
    const encoded = (value: string) => encodeURIComponent(Buffer.from(value).toString());
    return values.flatMap((value) => [value, encoded(value)]).sort((a, b) => b.length - a.length);
  }

  /** For text that came from a library or a server, which may quote what it was sent, or only a URL's path. */
  redact(text: string): string {
    const values = this.values();
    const parts = values.flatMap((value) =>
      URL.canParse(value) ? [new URL(value).pathname.slice(1), new URL(value).password] : [],
    );
    return [...values, ...parts]
      .filter((value) => value.length >= SHORTEST_REDACTED)
      .reduce((clean, value) => clean.replaceAll(value, '[secret]'), text);
  }
}

export function secretsOf(home: string, settings: object): Secrets {
  return new Secrets(home, secretsIn(settings));
}
