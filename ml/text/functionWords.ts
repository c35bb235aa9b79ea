/** The glue of English prose. Code, logs and other languages have little of it. */
export const FUNCTION_WORDS: ReadonlySet<string> = new Set(
  `a about after again all also am an and any are as at be because been before but by can can't cannot could
  did didn't do does doesn't don't for from get got had has have he here how i i'm i've if in into is isn't it
  it's its just like me more my need no not now of on one only or other our out please same see should so some
  still than thank thanks that that's the their them then there these they this those to too try up use using
  very want was we were what when where which who why will with work works would you you're your`.split(
    /\s+/,
  ),
);

export function isContentWord(token: string): boolean {
  return token.length > 2 && !token.startsWith('<') && !FUNCTION_WORDS.has(token);
}
