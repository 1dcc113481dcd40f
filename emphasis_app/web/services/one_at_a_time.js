/**
 * Makes a function that runs `work` one call at a time, and once more if it was called meanwhile.
 * @param {(isOutdated: () => boolean) => Promise<void>} work
 */
export function oneAtATime(work) {
  let busy = false;
  let again = false;
  return async () => {
    again = true;
    if (busy) return;
    busy = true;
    try {
      while (again) {
        again = false;
        await work(() => again);
      }
    } finally {
      busy = false;
    }
  };
}
