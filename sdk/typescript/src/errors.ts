import type { Problem } from "./wire.js";

/** Anything that the SDK throws. */
export class PlenumError extends Error {}

/** The hub said no. `code` is stable, and `problem` is the whole reply. */
export class Refused extends PlenumError {
  readonly code: string;

  constructor(readonly problem: Problem) {
    super(`${problem.detail} (${problem.code})`);
    this.code = problem.code;
  }
}

/** The hub stayed away or busy. A write may have been made all the same. */
export class Unreachable extends PlenumError {}

export function isRefusal(error: unknown, ...codes: string[]): boolean {
  return error instanceof Refused && codes.includes(error.code);
}

export function ignoreRefusal(error: unknown): void {
  if (!(error instanceof Refused)) throw error;
}
