// One write to one of the owner's files, made only if the file is still as it was read.
import {
  accessSync,
  chmodSync,
  chownSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  unlinkSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf } from '../../rules/errors.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../home.ts';
import { isPresent } from '../read-file.ts';
import { syncToDisk } from '../transaction.ts';
import { uniqueId } from '../unique-id.ts';
import { exchange } from './exchange.ts';
import { addition, rebase } from './versions.ts';

export interface Edit {
  path: string;
  /** The bytes that the edit was worked out from, or undefined if there was no file. */
  before: Buffer | undefined;
  /** Null removes the file, or the link to it. */
  after: Buffer | null;
  /** Its lines depend on each other, so any outside change calls for a new edit, even an added line. */
  isDocument?: boolean;
  /** It is closed to other users, if all of them could read it. */
  isPrivate?: boolean;
}

/** Another program got in the way, so the edit has to be worked out again. */
export class Conflict extends Error {
  constructor(path: string, what = 'keeps changing it') {
    super(`Could not edit ${path}: another program ${what}. Close that program, and try again.`);
  }
}

export const NOTHING = Buffer.alloc(0);

// A longer append could be cut short by a crash.
const LONGEST_APPEND = 4096;
const MOST_REBASES = 20;

export function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    // This throws if the path cannot be reached.
    isPresent(path);
    return path;
  }
}

function readAll(descriptor: number): Buffer {
  const bytes = Buffer.alloc(fstatSync(descriptor).size);
  return bytes.subarray(0, readSync(descriptor, bytes, { position: 0 }));
}

export class Write implements Disposable {
  readonly edit: Edit;
  readonly realPath: string;
  readonly stats: Stats | undefined;
  /** The file just before the write, and just after. They hold any outside change since it was read. */
  found: Buffer = NOTHING;
  left: Buffer = NOTHING;
  readonly #appended: Buffer | undefined;
  readonly #staged: string;
  #descriptor: number | undefined;

  constructor(edit: Edit) {
    const { path, before, after } = edit;
    this.edit = edit;
    this.realPath = realPathOf(path);
    this.stats = statSync(this.realPath, { throwIfNoEntry: false });
    if (!this.stats !== !before) throw new Conflict(path);
    this.#staged = join(dirname(this.realPath), `.${basename(this.realPath)}.daybell-${uniqueId()}`);
    this.#removeOtherStaged();
    const added = before && after ? addition(before, after) : undefined;
    if (added && (added.length <= LONGEST_APPEND || this.#isHardLinked())) this.#appended = added;
  }

  /** Whether a program that has the file open would be left writing to one that is gone. */
  get displaces(): boolean {
    return this.stats !== undefined && !this.#appended;
  }

  /** A writer that wakes after its lock was taken over then has nothing to rename, and so does no harm. */
  #removeOtherStaged(): void {
    const folder = dirname(this.realPath);
    mkdirSync(folder, PRIVATE_FOLDER);
    for (const name of readdirSync(folder))
      if (name.startsWith(`.${basename(this.realPath)}.daybell-`))
        rmSync(join(folder, name), { force: true });
  }

  #isHardLinked(): boolean {
    return statSync(this.realPath).nlink > 1;
  }

  /** Does all that is slow or may be refused, and changes nothing. */
  stage(): void {
    const { after, isPrivate } = this.edit;
    if (!after) return;
    if (this.stats) accessSync(this.realPath, constants.W_OK);
    if (isPrivate && this.stats && this.stats.mode & constants.S_IRWXO)
      chmodSync(this.realPath, PRIVATE_FILE);
    if (this.#appended) return;
    if (this.stats && this.#isHardLinked())
      throw new Error(
        'it has a hard link, which this edit would break. Use a symbolic link, or edit it by hand',
      );
    writeFileSync(this.#staged, after, { flag: 'wx', mode: PRIVATE_FILE, flush: true });
    if (!this.stats) return;
    const { uid, gid, mode } = statSync(this.realPath);
    const made = statSync(this.#staged);
    try {
      if (made.uid !== uid || made.gid !== gid) chownSync(this.#staged, uid, gid);
    } catch (cause) {
      throw new Error('this edit would change its owner or group. Make it yours, or edit it by hand', {
        cause,
      });
    }
    if (made.mode !== mode) chmodSync(this.#staged, mode);
  }

  /** Opens the file as it is now, and returns what it is to become. */
  check(): Buffer {
    const { path, before = NOTHING, after, isDocument } = this.edit;
    if (!this.stats) return after ?? NOTHING;
    this.#close();
    this.#descriptor = openSync(this.realPath, this.#appended ? constants.O_RDWR | constants.O_APPEND : 'r');
    this.found = readAll(this.#descriptor);
    if (this.found.equals(before)) return after ?? NOTHING;
    const rebased = after && !isDocument && rebase(before, after, this.found);
    if (!rebased) throw new Conflict(path);
    return rebased;
  }

  commit(): void {
    const { path, after } = this.edit;
    this.left = this.check();
    if (!after) unlinkSync(path);
    else if (!this.stats) this.#create();
    else if (this.#appended) this.#append(this.#descriptor as number, this.#appended);
    else this.#replace(after);
    syncToDisk(dirname(after ? this.realPath : path));
  }

  #create(): void {
    try {
      // Unlike a rename, a link fails if a file has appeared.
      linkSync(this.#staged, this.realPath);
      unlinkSync(this.#staged);
    } catch (error) {
      if (existsSync(this.realPath)) throw new Conflict(this.edit.path);
      if (codeOf(error) === 'ENOENT') throw error;
      // FAT and some network disks have no links.
      renameSync(this.#staged, this.realPath);
    }
  }

  #append(descriptor: number, bytes: Buffer): void {
    const written = writeSync(descriptor, bytes);
    if (written < bytes.length) {
      ftruncateSync(descriptor, fstatSync(descriptor).size - written);
      throw Object.assign(new Error('short write'), { code: 'ENOSPC' });
    }
    fsyncSync(descriptor);
  }

  #replace(after: Buffer): void {
    // There is no O_CREAT, since a writer whose lock was taken over must not make the staged file again.
    const staged = openSync(this.#staged, constants.O_WRONLY | constants.O_APPEND);
    try {
      let synced = after;
      for (let rebases = 0; !addition(synced, this.left); rebases++) {
        if (rebases === MOST_REBASES) throw new Conflict(this.edit.path);
        synced = this.left;
        ftruncateSync(staged);
        writeFileSync(staged, synced);
        fsyncSync(staged);
        this.left = this.check();
      }
      // Lines that have only just been added are synced afterwards, or more would have come meanwhile.
      writeFileSync(staged, this.left.subarray(synced.length));
      this.#putInPlace();
      fsyncSync(staged);
    } finally {
      closeSync(staged);
    }
  }

  #putInPlace(): void {
    if (statSync(this.realPath).ino !== fstatSync(this.#descriptor as number).ino)
      throw new Conflict(this.edit.path);
    if (!exchange(this.#staged, this.realPath)) {
      renameSync(this.#staged, this.realPath);
    } else if (existsSync(this.#staged)) {
      // This is the file that was really displaced, even if it was saved after the check.
      const displaced = openSync(this.#staged, 'r');
      this.#close();
      this.#descriptor = displaced;
      unlinkSync(this.#staged);
    }
  }

  /** What the displaced file holds now, if another program has written to it since the check. */
  lateVersion(): Buffer | undefined {
    const isGone = this.displaces && fstatSync(this.#descriptor as number).nlink === 0;
    const bytes = isGone ? readAll(this.#descriptor as number) : this.found;
    return bytes.equals(this.found) ? undefined : bytes;
  }

  #close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  [Symbol.dispose](): void {
    this.#close();
    rmSync(this.#staged, { force: true });
  }
}
