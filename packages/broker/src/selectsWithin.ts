type Selector = Record<string, string>;

/** Whether a selector picks no pod that the approved one does not. A Service without one picks its endpoints by hand. */
export function selectsWithin(approved: Selector, selector: Selector): boolean {
  const terms = Object.entries(approved);
  if (!terms.length) return !Object.keys(selector).length;
  return terms.every(([key, value]) => selector[key] === value);
}
