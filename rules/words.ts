// Comparing text as people type it.

/** The same for texts that differ only in letter case, spacing, or the way a character is encoded. */
export function fold(text: string): string {
  return text.normalize('NFKC').toUpperCase().toLowerCase().replace(/[‘’]/g, "'").replace(/\s+/g, ' ').trim();
}

/** Lower-case words without accents or punctuation. C++ and C# keep their signs. */
export function plainWords(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .replace(/\p{M}|['’]/gu, '')
    .toLowerCase();
  return plain.match(/[\p{L}\p{N}]+[+#]*/gu) ?? [];
}

/** "car" is not in "Oscar". Scripts without letter case have no such edges to go by. Give it folded text. */
export function hasWords(text: string, words: string): boolean {
  const parts = text.split(words);
  return parts
    .slice(1)
    .some((after, index) => !/[\p{Ll}\d]$/u.test(parts[index] ?? '') && !/^[\p{Ll}\d]/u.test(after));
}
