/** Orders text with the numbers in it by their value. */
export const inNaturalOrder: (a: string, b: string) => number = new Intl.Collator('en', { numeric: true }).compare
