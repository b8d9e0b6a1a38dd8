/**
 * Runs `work` with a controller that `parent` also aborts.
 * `AbortSignal.any` would leave something behind on a long-lived parent each time.
 */
export async function within<T>(
  parent: AbortSignal | undefined,
  work: (scope: AbortController) => Promise<T>,
): Promise<T> {
  parent?.throwIfAborted();
  const scope = new AbortController();
  const abort = () => scope.abort(parent?.reason);
  parent?.addEventListener("abort", abort);
  try {
    return await work(scope);
  } finally {
    parent?.removeEventListener("abort", abort);
  }
}
