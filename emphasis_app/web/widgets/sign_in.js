// The server answers the password with a cookie, which scripts cannot read.

/** @param {RequestInit} request */
const send = (request) => fetch(new URL("sign-in", location.href), request).catch(() => {});

/**
 * Gives whether there was a password to try.
 * @param {string} password
 */
export async function signIn(password) {
  if (password) await send({ method: "POST", body: JSON.stringify(password) });
  return Boolean(password);
}

export async function signOut() {
  await send({ method: "DELETE" });
  return ["", false];
}
