/** Runs the game's callback. An error in it is reported, and does not stop the work that is under way. */
export function callSafely(callback: () => void, onError: (error: unknown) => void = console.error): void {
  try {
    callback();
  } catch (error) {
    onError(error);
  }
}
