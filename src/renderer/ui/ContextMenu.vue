<script setup lang="ts">
import { useTemplateRef, watch } from 'vue'
import { openMenu, type MenuAction } from './menu'

const box = useTemplateRef('box')

watch(
  openMenu,
  (menu) => {
    if (!menu || !box.value) return
    box.value.showModal()
    box.value.style.left = `${Math.max(0, Math.min(menu.x, innerWidth - box.value.offsetWidth))}px`
    box.value.style.top = `${Math.max(0, Math.min(menu.y, innerHeight - box.value.offsetHeight))}px`
  },
  { flush: 'post' }
)

/** Closing the dialog first gives the keyboard back to where it was. */
function close(): void {
  box.value?.close()
  openMenu.value = null
}

function activate(action: MenuAction): unknown {
  close()
  return action.run()
}

function move(step: number): void {
  const buttons = [...(box.value?.querySelectorAll<HTMLElement>('button:enabled') ?? [])]
  buttons.at((buttons.indexOf(document.activeElement as HTMLElement) + step) % buttons.length)?.focus()
}
</script>

<template>
  <dialog
    v-if="openMenu"
    ref="box"
    role="menu"
    @cancel="close"
    @click.self="close"
    @contextmenu.prevent="close"
    @keydown.down.prevent="move(1)"
    @keydown.up.prevent="move(-1)"
  >
    <template v-for="(item, index) in openMenu.items" :key="index">
      <hr v-if="item === 'separator'" />
      <div v-else-if="'heading' in item" class="section-title">{{ item.heading }}</div>
      <button
        v-else
        class="quiet"
        :role="item.checked === undefined ? 'menuitem' : 'menuitemcheckbox'"
        :aria-checked="item.checked"
        :disabled="item.enabled === false"
        @click="activate(item)"
      >
        <span class="tick" aria-hidden="true">{{ item.checked ? '✓' : '' }}</span>
        <span class="spacer ellipsis">{{ item.title }}</span>
        <span v-if="item.hint" class="dim">{{ item.hint }}</span>
      </button>
    </template>
  </dialog>
</template>

<style scoped>
dialog {
  min-width: 180px;
  max-width: 560px;
  margin: 0;
  padding: 4px;
  border: 1px solid var(--border);
  border-radius: 6px;
  background: var(--bg);
  color: inherit;
  box-shadow: var(--shadow);
}
dialog::backdrop {
  background: none;
}
button {
  display: flex;
  align-items: center;
  width: 100%;
  padding-left: 2px;
  text-align: left;
}
.tick {
  flex: none;
  width: 16px;
}
button .dim {
  padding-left: 20px;
}
hr {
  margin: 4px 0;
  border: 0;
  border-top: 1px solid var(--border);
}
</style>
