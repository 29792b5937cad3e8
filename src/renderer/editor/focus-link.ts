import { watch } from 'vue'
import { useBuilds } from '../stores/builds'
import { useFocus } from '../stores/focus'
import { Range, type editor } from './monaco'

const LINKED: editor.IModelDecorationOptions = {
  isWholeLine: true,
  className: 'linked-line',
  marginClassName: 'linked-margin'
}

/** The views follow the cursor, and the editor marks the lines of what is selected in a view. */
export function linkToFocus(view: editor.ICodeEditor, documentId: () => string | undefined): void {
  const focus = useFocus()
  const marks = view.createDecorationsCollection()

  function followCursor(): void {
    const id = documentId()
    const line = view.getPosition()?.lineNumber
    if (id === undefined || line === undefined || !view.hasWidgetFocus()) return
    if (focus.sourceId !== id || focus.cursorLine !== line) void focus.followLine(id, line)
  }
  view.onDidChangeCursorPosition(followCursor)
  view.onDidFocusEditorText(followCursor)
  view.onDidChangeModel(() => queueMicrotask(followCursor))

  watch(
    () => (focus.sourceId === documentId() && focus.selectedIn !== 'editor' ? focus.links.lines : []),
    (lines, before) => {
      marks.set(lines.map((line) => ({ range: new Range(line, 1, line, 1), options: LINKED })))
      if (lines.length === 0 || lines[0] === before[0] || view.hasTextFocus()) return
      view.setPosition({ lineNumber: lines[0], column: 1 })
      view.revealLineInCenterIfOutsideViewport(lines[0])
    }
  )

  // A function that is picked in the method list scrolls into view.
  watch(
    () =>
      focus.sourceId === documentId() &&
      focus.selection === null &&
      focus.methodKey !== null &&
      focus.subject?.method.name,
    (name) => {
      const line = useBuilds().active?.outline.functions.find((func) => func.name === name)?.line
      if (line !== undefined) view.revealRangeNearTopIfOutsideViewport(new Range(line, 1, line + 5, 1))
    },
    { immediate: true }
  )
}
