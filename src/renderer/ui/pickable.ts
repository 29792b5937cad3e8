/** A row of a list that narrows as the user types. */
export interface Pickable {
  title: string
  hint?: string
}
