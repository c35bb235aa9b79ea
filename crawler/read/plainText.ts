/** Lays out text as a browser would: spaces collapse, and line breaks count only between words. */
export class PlainText {
  private text = '';
  private breaks = 0;
  private spaced = false;

  addWords(words: string): void {
    const collapsed = words.replace(/[\s\u200b]{2,}|[^\S ]|\u200b/g, ' ');
    const trimmed = collapsed.trim();
    if (collapsed.startsWith(' ')) this.spaced = true;
    if (!trimmed) return;
    this.addVerbatim(trimmed);
    this.spaced = collapsed.endsWith(' ');
  }

  addVerbatim(text: string): void {
    if (this.text) this.text += this.breaks ? '\n'.repeat(this.breaks) : this.spaced ? ' ' : '';
    this.text += text;
    this.breaks = 0;
    this.spaced = false;
  }

  addLineBreak(): void {
    this.breaks = Math.min(this.breaks + 1, 2);
  }

  endLine(): void {
    this.breaks ||= 1;
  }

  endParagraph(): void {
    this.breaks = 2;
  }

  toString(): string {
    return this.text;
  }
}
