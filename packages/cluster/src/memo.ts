/** Runs each piece of work once, and gives everyone who asks for it the same result or the same failure. */
export class Memo {
  readonly #results = new Map<string, Promise<unknown>>();

  once<T>(key: readonly unknown[], work: () => Promise<T>): Promise<T> {
    const id = JSON.stringify(key);
    let result = this.#results.get(id);
    if (!result) {
      result = work();
      // Work that is started ahead of need may never be awaited.
      result.catch(() => {});
      this.#results.set(id, result);
    }
    return result as Promise<T>;
  }
}
