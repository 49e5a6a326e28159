/** A fault in what the user gave us. Its message names the cause and is shown as it is, with no stack. */
export class InputError extends Error {
  override name = 'InputError'
}

/** Runs a step whose `InputError`s are about `subject`, usually a file, and names the subject in them. */
export async function blame<Result>(subject: string, step: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await step()
  } catch (error) {
    if (!(error instanceof InputError) || error.message.startsWith(subject)) throw error
    throw new InputError(`${subject}: ${error.message}`, { cause: error })
  }
}

/** A name within a message. It may be a patient's, so it gets the quotes by which the app knows to hide it. */
export function quoted(name: string): string {
  return `“${name.replaceAll('”', '"')}”`
}
