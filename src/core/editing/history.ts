import { reversed, type Edit } from './stroke.ts'

const UNDO_STEPS = 200

/** `undo` and `redo` return the edit to apply. */
export class History {
  readonly #done: Edit[] = []
  #undone: Edit[] = []

  get canUndo(): boolean {
    return this.#done.length > 0
  }

  get canRedo(): boolean {
    return this.#undone.length > 0
  }

  record(edit: Edit): void {
    if (this.#done.push(edit) > UNDO_STEPS) this.#done.shift()
    this.#undone = []
  }

  undo(): Edit | undefined {
    const edit = this.#done.pop()
    if (edit) this.#undone.push(edit)
    return edit && reversed(edit)
  }

  redo(): Edit | undefined {
    const edit = this.#undone.pop()
    if (edit) this.#done.push(edit)
    return edit
  }
}
