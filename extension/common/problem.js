/** A failure whose message is fit to show. The codes are the host's, `away` and `mismatch`. */
export class Problem extends Error {
  /** @param {{code: string, message: string}} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }

  /** @param {unknown} error */
  static from(error) {
    if (error instanceof Problem) return error;
    const message = error instanceof Error ? error.message : String(error);
    return new Problem({ code: "internal", message });
  }

  /** Whether the same request may succeed another time. */
  get passing() {
    return !["invalid", "too_large", "unknown_type", "internal"].includes(this.code);
  }
}
