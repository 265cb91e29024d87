/**
 * What kind of thing went wrong. Programs branch on this; people read the message.
 *
 * @example
 * const isMisuse = (code: ErrorCode): boolean => code === "bad-option";
 */
export type ErrorCode =
  | "bad-option"
  | "bad-data"
  | "bad-model"
  | "bad-file"
  | "too-large"
  | "too-few-rows"
  | "diverged"
  | "separable"
  | "not-converged"
  | "ill-conditioned"
  | "aborted"
  | "worker-failed"
  | "database";

/**
 * The one error that fall-line throws. Its message names the place, the value and the cure.
 *
 * @example
 * try {
 *   fit([1, 2, 3], [3, 5, 7], { method: "batch", rate: 1 });
 * } catch (error) {
 *   if (error instanceof FallLineError) console.log(error.code); // "diverged"
 * }
 */
export class FallLineError extends Error {
  override readonly name = "FallLineError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
