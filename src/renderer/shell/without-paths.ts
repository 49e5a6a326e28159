/** A path may hold spaces, so it is taken to run to the ": " that leads to a reason, or to the end of the line. */
const PATH = /(?<![^\s'"(])(?:\/(?=\S)|[a-z]:[\\/]|\\\\).*?(?=: |$)/gim

export function withoutPaths(message: string): string {
  return message.replace(PATH, '(hidden path)')
}
