/** A file that only this process can reach, and that goes when it is closed. */
export interface SpillFile {
  /** Returns the position of the bytes. */
  append(bytes: Uint8Array): number;
  read(position: number, into: Uint8Array): void;
  close(): void;
}

/** Where parsed values are kept: in memory up to a budget, and then in a file, if there can be one. */
export class Storage {
  private file?: SpillFile;
  private room: number;
  private readonly createFile?: () => SpillFile;

  constructor(budget = Number.POSITIVE_INFINITY, createFile?: () => SpillFile) {
    this.room = budget;
    this.createFile = createFile;
  }

  get spilled(): boolean {
    return this.file !== undefined;
  }

  /** Writes the bytes and returns their position, or returns undefined if they may stay in memory. */
  spill(bytes: Uint8Array): number | undefined {
    this.room -= bytes.length;
    if (this.room >= 0) return undefined;
    this.file ??= this.createFile?.();
    return this.file?.append(bytes);
  }

  read(position: number, into: Uint8Array): void {
    this.file?.read(position, into);
  }

  close(): void {
    this.file?.close();
  }
}
