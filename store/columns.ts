/** Maps a record's camel-case fields to a table's columns. */

const columnOf = (field: string): string => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** For a SELECT. */
export function selection(fields: readonly string[]): string {
  return fields.map((field) => `${columnOf(field)} AS ${field}`).join();
}

/** For an UPDATE with the changes as its named parameters. The names are the program's, never a user's. */
export function assignments(changes: object): string {
  return Object.keys(changes)
    .map((field) => `${columnOf(field)} = @${field}`)
    .join();
}
