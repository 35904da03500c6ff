// The part of a stack that the user can change.

/** A method of the JDK, or an entry that stands for frames which the agent left out. */
const NOT_OWN = /^(javax?|jdk|sun|com\.sun|\.\.)\./;

/**
 * A stack from its innermost frame outside the JDK; all of it, if it has none.
 * @param {string[]} stack
 */
export const ownFrames = (stack) => stack.slice(Math.max(0, stack.findIndex((method) => !NOT_OWN.test(method))));
