// Where a host has cut a text before it could be masked, the word at the cut may be half a secret.

export function withoutFirstWord(text: string): string {
  return text.replace(/^\S+/, "");
}

export function withoutLastWord(text: string): string {
  return text.replace(/(?<!\S)\S+$/, "");
}
